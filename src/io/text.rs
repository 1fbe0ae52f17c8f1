//! Normalising line endings, and reading a whole file within the size limit. These also work without
//! the `files` feature.

use std::io::Read;

use crate::error::{Error, Result, error};
use crate::limits::MAX_FILE_BYTES;
use crate::memory;

/// LF, CR, CRLF and CR CR LF each end one line. The last is CRLF after Windows has converted it again.
///
/// A CR ends its line at once, so that nobody waits to see whether an LF follows.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum LineEnds {
    #[default]
    InLine,
    AfterCr,
    /// The second is a blank line, unless an LF follows.
    AfterTwoCrs,
}

impl LineEnds {
    /// Appends `piece`, which goes on from the piece before, to `text`.
    pub fn push(&mut self, piece: &str, text: &mut String) {
        if *self == Self::InLine && !piece.as_bytes().contains(&b'\r') {
            return text.push_str(piece);
        }
        for (at, part) in piece.split('\r').enumerate() {
            if at > 0 {
                if *self != Self::AfterCr {
                    text.push('\n');
                }
                *self = if *self == Self::InLine { Self::AfterCr } else { Self::AfterTwoCrs };
            }
            match part.strip_prefix('\n') {
                Some(rest) if *self != Self::InLine => {
                    *self = Self::InLine;
                    text.push_str(rest);
                }
                _ if part.is_empty() => {}
                _ => {
                    self.settle(text);
                    text.push_str(part);
                }
            }
        }
    }

    /// Says that no LF comes next.
    pub fn settle(&mut self, text: &mut String) {
        if std::mem::take(self) == Self::AfterTwoCrs {
            text.push('\n');
        }
    }
}

/// `text` with LF for every line end.
pub(crate) fn with_line_feeds(text: String) -> Result<String> {
    if !text.as_bytes().contains(&b'\r') {
        return Ok(text);
    }
    memory::check(text.len() as u64)?;
    let (mut plain, mut ends) = (String::with_capacity(text.len()), LineEnds::default());
    ends.push(&text, &mut plain);
    ends.settle(&mut plain);
    Ok(plain)
}

/// The text, with LF for every line end: ron knows no other end to a comment.
pub(crate) fn read_text(reader: impl Read) -> Result<String> {
    with_line_feeds(decode(reader)?)
}

#[cfg(feature = "files")]
fn decode(reader: impl Read) -> Result<String> {
    // Only invalid bytes give an error with a line.
    let text = super::text_reader::TextReader::new(reader).read_to_string();
    text.map_err(|error| error.line().map_or(error, invalid_at))
}

#[cfg(not(feature = "files"))]
fn decode(reader: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    let len = reader.take(crate::limits::MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_file_size(len as u64)?;
    String::from_utf8(bytes).map_err(|invalid| {
        let valid = &invalid.as_bytes()[..invalid.utf8_error().valid_up_to()];
        invalid_at(valid.split(|&byte| byte == b'\n').count())
    })
}

fn invalid_at(line: usize) -> Error {
    error!(
        Encoding,
        "not valid UTF-8; save the model as UTF-8, whatever the encoding of other text"
    )
    .at_line(line)
}

pub(crate) fn check_file_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        return Err(error!(
            LimitExceeded,
            "the file is too large: the limit is {MAX_FILE_BYTES} bytes"
        ));
    }
    Ok(())
}

/// How often `byte` is in `text`.
pub(crate) fn count_bytes(text: &str, byte: u8) -> usize {
    // Sums of bytes vectorise well, and 255 of them cannot overflow.
    let count = |chunk: &[u8]| chunk.iter().map(|&other| u8::from(other == byte)).sum::<u8>();
    text.as_bytes().chunks(255).map(|chunk| usize::from(count(chunk))).sum()
}
