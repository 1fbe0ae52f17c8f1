//! Bytes into text: the one place where that happens.

use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;

use encoding_rs::DecoderResult;

use crate::error::{Error, Result, error};

const READ_BYTES: usize = 1 << 16;
const UTF_8_BOM: &[u8] = "\u{feff}".as_bytes();

/// A text encoding, parsed from a label such as `"gbk"`, `"big5"` or `"shift_jis"`. The default
/// is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        encoding
            .map(Self)
            .ok_or_else(|| error!(InvalidOption, "there is no encoding called {label:?}"))
    }
}

pub(super) struct Decoder<R> {
    source: BufReader<R>,
    decoder: encoding_rs::Decoder,
    buffer: String,
    is_finished: bool,
    /// The first bytes of the source, up to the length of a byte-order mark.
    head: Vec<u8>,
}

/// Text that one read gave.
pub(super) struct Piece<'a> {
    pub text: &'a str,
    /// The name of the encoding, if the bytes that follow are not valid in it.
    pub invalid: Option<&'static str>,
}

impl<R: Read> Decoder<R> {
    pub fn new(source: R) -> Self {
        Self {
            source: BufReader::with_capacity(READ_BYTES, source),
            decoder: Encoding::default().0.new_decoder(),
            buffer: " ".repeat(2 * READ_BYTES),
            is_finished: false,
            head: Vec::new(),
        }
    }

    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { decoder: encoding.0.new_decoder(), ..self }
    }

    /// Whether the source began with the byte-order mark of UTF-8, which no piece includes.
    pub fn has_utf8_bom(&self) -> bool {
        self.head == UTF_8_BOM
    }

    /// The next piece, which may be empty, or `None` at the end. It reads once at most.
    pub fn read(&mut self) -> io::Result<Option<Piece<'_>>> {
        if self.is_finished {
            return Ok(None);
        }
        let (bytes, is_last) = match self.source.fill_buf() {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => (&[][..], false),
            bytes => bytes.map(|bytes| (bytes, bytes.is_empty()))?,
        };
        let (outcome, taken, len) =
            self.decoder.decode_to_str_without_replacement(bytes, &mut self.buffer, is_last);
        self.head.extend(bytes[..taken].iter().take(UTF_8_BOM.len() - self.head.len()));
        self.source.consume(taken);
        self.is_finished = is_last && outcome == DecoderResult::InputEmpty;
        let is_invalid = matches!(outcome, DecoderResult::Malformed(..));
        let invalid = is_invalid.then(|| self.decoder.encoding().name());
        Ok(Some(Piece { text: &self.buffer[..len], invalid }))
    }
}
