//! Finding the runs of a trained segmenter, which are the chunks of text between white space.

use std::ops::Range;

use super::units::Rules;
use crate::text::scan::{Constraints, stands_alone};

/// A longer chunk is divided, so that memory does not follow its length.
const LONGEST: usize = 1 << 18;
/// So far past that length is searched for punctuation to divide it at.
const SEARCHED: usize = 1 << 12;

/// The first chunk of `bytes`. It is empty, and at their end, if they are all white space.
#[inline]
pub(super) fn first_chunk(
    text: &str,
    bytes: Range<usize>,
    constraints: &Constraints,
) -> Range<usize> {
    let rest = text[bytes.clone()].trim_start();
    let start = bytes.end - rest.len();
    match find_space_or_limit(rest) {
        None => start..bytes.end,
        Some(at) if rest[at..].starts_with(char::is_whitespace) => start..start + at,
        Some(at) => {
            let end = start + at + len_to_divide(&rest[at..]);
            start..constraints.span_over(end - 1).map_or(end, |span| span.end)
        }
    }
}

/// The first white space, or else the first character past [`LONGEST`].
#[inline]
fn find_space_or_limit(text: &str) -> Option<usize> {
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        at += match byte {
            _ if at >= LONGEST => return Some(at),
            // The first bytes of Han, among which there is no white space.
            0xe4..=0xef => 3,
            _ => match text[at..].chars().next()? {
                c if c.is_whitespace() => return Some(at),
                c => c.len_utf8(),
            },
        };
    }
    None
}

/// Up to white space or full-width punctuation if there is any near, and otherwise one unit.
fn len_to_divide(text: &str) -> usize {
    let mut near = text.char_indices().take(SEARCHED).skip(1);
    let found = near.find(|&(at, c)| c.is_whitespace() || stands_alone(text, at));
    found.map_or_else(|| Rules::default().unit_at(text, 0).0.len(), |(at, _)| at)
}
