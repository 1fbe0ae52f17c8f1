//! Helpers for text in memory: normalising line endings, limiting its size and counting bytes.

use crate::error::{Result, error};
use crate::limits::MAX_FILE_BYTES;
use crate::memory;

/// A state machine that converts line endings to LF. LF, CR, CRLF and CR CR LF each end one line.
/// The last is a CRLF that Windows has converted a second time.
///
/// A CR ends its line at once, so that interactive input does not wait for a possible LF.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum LineEnds {
    #[default]
    InLine,
    AfterCr,
    /// The second CR ends a blank line, unless an LF follows.
    AfterTwoCrs,
}

impl LineEnds {
    /// Appends the next `piece` of input to `text`, with its line endings converted.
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
                    self.flush(text);
                    text.push_str(part);
                }
            }
        }
    }

    /// Emits any pending line ending, once it is known that no LF follows.
    pub fn flush(&mut self, text: &mut String) {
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
    ends.flush(&mut plain);
    Ok(plain)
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
