//! Turning every kind of line end into LF.

use crate::error::Result;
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
