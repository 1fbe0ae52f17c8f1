//! Decoding bytes in any encoding into numbered lines of text.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use encoding_rs::DecoderResult;

use super::text::{LineEnds, check_file_size, count_bytes, with_line_feeds};
use crate::error::{Error, Result, Setting, error};
use crate::limits::MAX_LINE_BYTES;
use crate::memory;

/// Reads text with or without a byte-order mark, and with LF, CRLF or CR line endings.
///
/// A byte-order mark decides the encoding. Without one, the encoding is never guessed. Invalid
/// bytes are an error that gives the line number, and are never replaced.
///
/// ```
/// use hmmkit::format::TextReader;
///
/// let reader = TextReader::new(&b"\xb1\xb1\xbe\xa9"[..]).encoding("gbk".parse()?);
/// assert_eq!(reader.read_to_string()?, "北京");
/// # Ok::<(), hmmkit::Error>(())
/// ```
pub struct TextReader<R> {
    decoder: Decoder<R>,
    ends: LineEnds,
    /// The start of a line whose end has not been read yet.
    pending: Lines,
}

/// Whole lines that a [`TextReader`] read together.
#[derive(Clone, Debug)]
pub struct Lines {
    text: String,
    first: usize,
    file: Option<PathBuf>,
    /// Why the first line could not be read. Such a line always starts a batch.
    fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    Invalid(&'static str),
    TooLong,
}

impl TextReader<File> {
    /// Opens the file at `path`. Errors name it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|cause| Error::from(cause).in_file(path))?;
        Ok(Self::new(file).named(path))
    }
}

impl<R: Read> TextReader<R> {
    /// Reads from `source`, which needs no buffer of its own.
    pub fn new(source: R) -> Self {
        let pending = Lines { text: String::new(), first: 1, file: None, fault: None };
        Self { decoder: Decoder::new(source), ends: LineEnds::default(), pending }
    }

    /// The encoding of text that has no byte-order mark. Set it before reading.
    #[must_use]
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.decoder.decoder = encoding.0.new_decoder();
        self
    }

    /// The file that errors should name.
    #[must_use]
    pub fn named(mut self, file: impl Into<PathBuf>) -> Self {
        self.pending.file = Some(file.into());
        self
    }

    /// The file that errors name, if there is one.
    pub fn file(&self) -> Option<&Path> {
        self.pending.file.as_deref()
    }

    /// The next whole lines, or `None` at the end. It returns as soon as one line is complete, so
    /// input from a terminal or a pipe can be processed line by line.
    pub fn read_lines(&mut self) -> Result<Option<Lines>> {
        let Self { decoder, ends, pending } = self;
        while let Some(piece) = decoder.read().map_err(|cause| pending.locate(cause.into()))? {
            let old_len = pending.text.len();
            ends.push(piece.text, &mut pending.text);
            if piece.invalid.is_some() {
                ends.flush(&mut pending.text);
            }
            let new = &pending.text[old_len..];
            if old_len + new.find('\n').unwrap_or(new.len()) > MAX_LINE_BYTES {
                pending.fault = Some(Fault::TooLong);
            }
            let whole = new.rfind('\n').map(|at| pending.take_before(old_len + at + 1));
            pending.fault = pending.fault.or(piece.invalid.map(Fault::Invalid));
            if pending.fault.is_some() {
                pending.text.clear();
            }
            if whole.is_some() {
                return Ok(whole);
            }
        }
        ends.flush(&mut pending.text);
        if pending.fault.is_some() {
            pending.text.push('\n');
        }
        Ok((!pending.text.is_empty()).then(|| pending.take_before(pending.text.len())))
    }

    /// The next whole lines as they were written, or `None` at the end. They keep their line endings
    /// and a UTF-8 byte-order mark, so offsets in all the text so far are those of a UTF-8 file.
    ///
    /// A bad line is an error that ends the reading. Use this or [`read_lines`](Self::read_lines)
    /// on one reader, and not both.
    pub fn read_verbatim(&mut self) -> Result<Option<String>> {
        let is_first = self.pending.first == 1;
        let mut text = self.read_to_line_end().map_err(|error| self.pending.locate(error))?;
        if is_first && !text.is_empty() && self.decoder.head == UTF_8_BOM {
            text.insert(0, '\u{feff}');
        }
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    fn read_to_line_end(&mut self) -> Result<String> {
        let Lines { text, first, fault, .. } = &mut self.pending;
        while fault.is_none()
            && let Some(piece) = self.decoder.read()?
        {
            let new = piece.text;
            if text.len() + new.find(['\n', '\r']).unwrap_or(new.len()) > MAX_LINE_BYTES {
                *fault = Some(Fault::TooLong);
                break;
            }
            *fault = piece.invalid.map(Fault::Invalid);
            let mut plain = String::new();
            self.ends.push(new, &mut plain);
            if fault.is_some() {
                self.ends.flush(&mut plain);
            }
            *first += count_bytes(&plain, b'\n');
            text.push_str(new);
            if let Some(at) = new.rfind(['\n', '\r']) {
                let rest = text.split_off(text.len() - new.len() + at + 1);
                return Ok(std::mem::replace(text, rest));
            }
        }
        fault.map_or_else(|| Ok(std::mem::take(text)), |fault| Err(fault.at_line(*first)))
    }

    /// All the lines that are left, or the first error. Text that would fill the memory is refused.
    pub fn read_all_lines(mut self) -> Result<Vec<Lines>> {
        let mut all = Vec::new();
        let mut held = 0;
        let mut growth = memory::Growth::default();
        while let Some(mut lines) = self.read_lines()? {
            if let Some(fault) = lines.fault {
                return Err(lines.locate(fault.at_line(lines.first)));
            }
            lines.text.shrink_to_fit();
            held += lines.text.len() + size_of::<Lines>();
            growth.check(held as u64).map_err(|error| lines.locate(error))?;
            all.push(lines);
        }
        Ok(all)
    }

    /// All the text that is left, up to [`MAX_FILE_BYTES`](crate::limits::MAX_FILE_BYTES).
    pub fn read_to_string(mut self) -> Result<String> {
        self.read_rest().map_err(|error| self.pending.locate(error))
    }

    fn read_rest(&mut self) -> Result<String> {
        let Lines { text, first, fault, .. } = &mut self.pending;
        while fault.is_none()
            && let Some(piece) = self.decoder.read()?
        {
            let len = text.len() + piece.text.len();
            check_file_size(len as u64)?;
            if len > text.capacity() {
                memory::check(len as u64)?;
            }
            text.push_str(piece.text);
            *fault = piece.invalid.map(Fault::Invalid);
        }
        text.shrink_to_fit();
        let text = std::mem::take(text);
        match fault {
            Some(fault) => Err(fault.at_line(*first + count_bytes(&with_line_feeds(text)?, b'\n'))),
            None => Ok(text),
        }
    }

    /// Calls `each` with every line of a data file. Errors get the file and the line.
    #[cfg(any(feature = "text", feature = "interchange"))]
    pub(crate) fn for_each_line(&mut self, mut each: impl FnMut(&str) -> Result<()>) -> Result<()> {
        while let Some(lines) = self.read_lines()? {
            for (number, line) in lines.iter() {
                // Files that were joined end to end keep their byte-order marks.
                each(line?.trim_start_matches('\u{feff}'))
                    .map_err(|error| lines.locate(error.at_line(number)))?;
            }
        }
        Ok(())
    }
}

impl<R> fmt::Debug for TextReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextReader").field("file", &self.pending.file).finish_non_exhaustive()
    }
}

impl Lines {
    /// Each line's number, counted from 1, and its text without the line ending.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Result<&str>)> {
        (self.first..).zip(self.text.lines()).map(|(number, line)| match self.fault {
            Some(fault) if number == self.first => {
                (number, Err(self.locate(fault.at_line(number))))
            }
            _ => (number, Ok(line)),
        })
    }

    fn locate(&self, error: Error) -> Error {
        error.in_optional_file(self.file.as_deref())
    }

    /// Takes the whole lines before `end`, and keeps the rest.
    fn take_before(&mut self, end: usize) -> Lines {
        let text = self.text.split_off(end);
        let first = self.first + count_bytes(&self.text, b'\n');
        let rest = Lines { text, first, file: self.file.clone(), fault: None };
        std::mem::replace(self, rest)
    }
}

impl Fault {
    fn at_line(self, line: usize) -> Error {
        let error = match self {
            Fault::Invalid(encoding) => {
                error!(Encoding, "not valid {encoding}").about(Setting::Encoding)
            }
            Fault::TooLong => {
                error!(LimitExceeded, "the line is too long: the limit is {MAX_LINE_BYTES} bytes")
            }
        };
        error.at_line(line)
    }
}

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

struct Decoder<R> {
    source: BufReader<R>,
    decoder: encoding_rs::Decoder,
    buffer: String,
    is_finished: bool,
    /// The first bytes of the source, up to the length of a byte-order mark. No piece has the mark.
    head: Vec<u8>,
}

/// The text that was decoded from one read.
struct Piece<'a> {
    text: &'a str,
    /// The name of the encoding, if the bytes that follow are not valid in it.
    invalid: Option<&'static str>,
}

impl<R: Read> Decoder<R> {
    fn new(source: R) -> Self {
        Self {
            source: BufReader::with_capacity(READ_BYTES, source),
            decoder: Encoding::default().0.new_decoder(),
            buffer: " ".repeat(2 * READ_BYTES),
            is_finished: false,
            head: Vec::new(),
        }
    }

    /// The next piece, which may be empty, or `None` at the end. It reads once at most.
    fn read(&mut self) -> io::Result<Option<Piece<'_>>> {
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
