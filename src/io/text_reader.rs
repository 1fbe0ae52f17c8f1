//! Bytes into lines of text: the one place where that happens.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use encoding_rs::DecoderResult;

use super::size::check_file_size;
use crate::error::{Error, Result, error};
use crate::limits::MAX_LINE_BYTES;

const READ_BYTES: usize = 1 << 16;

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

/// Reads text as people save it: with or without a byte-order mark, with LF or CRLF.
///
/// A byte-order mark decides the encoding, and otherwise nothing is guessed. Bytes that are not
/// valid are an error with their line, never a replacement character.
///
/// ```
/// use hmmkit::format::TextReader;
///
/// let reader = TextReader::new(&b"\xb1\xb1\xbe\xa9"[..]).encoding("gbk".parse()?);
/// assert_eq!(reader.read_to_string()?, "北京");
/// # Ok::<(), hmmkit::Error>(())
/// ```
pub struct TextReader<R> {
    source: R,
    decoder: encoding_rs::Decoder,
    bytes: Vec<u8>,
    /// The start of a line whose end has not been read yet.
    pending: Lines,
    is_finished: bool,
    is_ron: bool,
    max_line_bytes: usize,
}

/// Whole lines that a [`TextReader`] read together.
#[derive(Clone, Debug)]
pub struct Lines {
    text: String,
    first: usize,
    file: Option<PathBuf>,
    /// The lines that could not be read, in order.
    faults: Vec<(usize, Fault)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    Invalid { encoding: &'static str, is_ron: bool },
    TooLong,
}

impl TextReader<File> {
    /// Opens the file at `path`. Errors name it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self::new(File::open(path).map_err(|cause| Error::from(cause).in_file(path))?)
            .named(path))
    }
}

impl<R: Read> TextReader<R> {
    /// Reads from `source`, which needs no buffer of its own.
    pub fn new(source: R) -> Self {
        Self {
            source,
            decoder: Encoding::default().0.new_decoder(),
            bytes: vec![0; READ_BYTES],
            pending: Lines { text: String::new(), first: 1, file: None, faults: Vec::new() },
            is_finished: false,
            is_ron: false,
            max_line_bytes: MAX_LINE_BYTES,
        }
    }

    /// The encoding of text that has no byte-order mark. Set it before reading.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { decoder: encoding.0.new_decoder(), ..self }
    }

    /// The file that errors should name.
    #[must_use]
    pub fn named(mut self, file: impl Into<PathBuf>) -> Self {
        self.pending.file = Some(file.into());
        self
    }

    pub(crate) fn for_ron(self) -> Self {
        Self { is_ron: true, ..self }
    }

    /// The next whole lines, or `None` at the end. It waits for one line at most, so a terminal
    /// or a pipe is answered line by line.
    pub fn read_lines(&mut self) -> Result<Option<Lines>> {
        while !self.is_finished {
            let searched = self.pending.text.len();
            self.read_more()?;
            let Lines { text, first, faults, .. } = &mut self.pending;
            let newest = &text[searched..];
            if searched + newest.find('\n').unwrap_or(newest.len()) > self.max_line_bytes {
                faults.retain(|fault| fault.0 != *first);
                faults.insert(0, (*first, Fault::TooLong));
            }
            if let Some(last_break) = newest.rfind('\n') {
                return Ok(Some(self.pending.split_at(searched + last_break + 1)));
            }
            if faults.first() == Some(&(*first, Fault::TooLong)) {
                text.clear();
            }
        }
        if self.pending.text.is_empty() && self.pending.faults.is_empty() {
            return Ok(None);
        }
        self.pending.text.push('\n');
        Ok(Some(self.pending.split_at(self.pending.text.len())))
    }

    /// All the text that is left, up to [`MAX_FILE_BYTES`](crate::limits::MAX_FILE_BYTES).
    pub fn read_to_string(mut self) -> Result<String> {
        while !self.is_finished {
            self.read_more()?;
            check_file_size(self.pending.text.len() as u64)
                .map_err(|error| self.pending.locate(error))?;
            if let Some(&(line, fault)) = self.pending.faults.first() {
                return Err(self.pending.locate(fault.error().at_line(line)));
            }
        }
        Ok(self.pending.text)
    }

    /// Calls `each` with every line of a data file. Errors get the file and the line.
    ///
    /// A carriage return alone ends a line too, as spreadsheets on a Mac write it. In running text
    /// it does not, because a stray one would put output and input out of step.
    #[cfg(any(feature = "text", feature = "interchange"))]
    pub(crate) fn for_each_line(&mut self, mut each: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let mut number = 0;
        while let Some(lines) = self.read_lines()? {
            for (_, text) in lines.iter() {
                for line in text?.trim_end_matches('\r').split('\r') {
                    number += 1;
                    // Files that were joined end to end keep their byte-order marks.
                    each(line.trim_start_matches('\u{feff}'))
                        .map_err(|error| lines.locate(error.at_line(number)))?;
                }
            }
        }
        Ok(())
    }

    /// The file that errors name, if there is one.
    pub fn file(&self) -> Option<&Path> {
        self.pending.file.as_deref()
    }

    fn read_more(&mut self) -> Result<()> {
        let len = loop {
            match self.source.read(&mut self.bytes) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                outcome => break outcome.map_err(|cause| self.pending.locate(cause.into()))?,
            }
        };
        self.is_finished = len == 0;
        let Lines { text, first, faults, .. } = &mut self.pending;
        let (mut bytes, mut line, mut counted) = (&self.bytes[..len], *first, 0);
        loop {
            text.reserve(bytes.len() + 16);
            let (outcome, taken) =
                self.decoder.decode_to_string_without_replacement(bytes, text, self.is_finished);
            bytes = &bytes[taken..];
            match outcome {
                DecoderResult::InputEmpty => return Ok(()),
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => {
                    line += count_breaks(&text[std::mem::replace(&mut counted, text.len())..]);
                    if faults.last().is_none_or(|fault| fault.0 != line) {
                        let encoding = self.decoder.encoding().name();
                        faults.push((line, Fault::Invalid { encoding, is_ron: self.is_ron }));
                    }
                }
            }
        }
    }
}

impl<R> fmt::Debug for TextReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextReader").field("file", &self.pending.file).finish_non_exhaustive()
    }
}

fn count_breaks(text: &str) -> usize {
    // Sums of bytes vectorise well, and 255 of them cannot overflow.
    let count = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    text.as_bytes().chunks(255).map(|chunk| usize::from(count(chunk))).sum()
}

impl Lines {
    /// Each line's number, counted from 1, and its text without the line ending.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Result<&str>)> {
        let mut faults = self.faults.iter().peekable();
        (self.first..).zip(self.text.lines()).map(move |(number, line)| {
            match faults.next_if(|fault| fault.0 == number) {
                None => (number, Ok(line)),
                Some((_, fault)) => (number, Err(self.locate(fault.error().at_line(number)))),
            }
        })
    }

    fn locate(&self, error: Error) -> Error {
        error.in_optional_file(self.file.as_deref())
    }

    /// Takes the whole lines before `end`, and keeps the rest.
    fn split_at(&mut self, end: usize) -> Lines {
        let text = self.text.split_off(end);
        let first = self.first + count_breaks(&self.text);
        let faults = self.faults.split_off(self.faults.partition_point(|fault| fault.0 < first));
        let rest = Lines { text, first, file: self.file.clone(), faults };
        std::mem::replace(self, rest)
    }
}

impl Fault {
    fn error(self) -> Error {
        match self {
            Fault::Invalid { encoding, is_ron: false } => {
                error!(Encoding, "not valid {encoding}; name the text's encoding with --encoding")
            }
            Fault::Invalid { encoding, is_ron: true } => {
                error!(
                    Encoding,
                    "not valid {encoding}; save the model as UTF-8 (--encoding does not apply to RON)"
                )
            }
            Fault::TooLong => {
                error!(LimitExceeded, "the line is too long: the limit is {MAX_LINE_BYTES} bytes")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    #[test]
    fn a_line_past_the_limit_fails_alone() {
        let text = format!("one\n{}\nthree", "x".repeat(5 * READ_BYTES));
        let mut reader =
            TextReader { max_line_bytes: READ_BYTES, ..TextReader::new(text.as_bytes()) };
        let mut seen = Vec::new();
        while let Some(lines) = reader.read_lines().unwrap() {
            assert!(lines.text.len() < 2 * READ_BYTES);
            seen.extend(
                lines.iter().map(|(_, line)| line.map(str::to_owned).map_err(|e| e.kind())),
            );
        }
        assert_eq!(seen, [Ok("one".into()), Err(ErrorKind::LimitExceeded), Ok("three".into())]);
    }
}
