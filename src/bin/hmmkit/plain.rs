//! Words and tags as plain text.

use std::io::{self, Write};
use std::ops::Range;

use anyhow::Result;

/// Writes `items` with a space between each two.
pub fn write_spaced<T, W: Write>(
    output: &mut W,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut W, T) -> io::Result<()>,
) -> Result<()> {
    for (at, item) in items.into_iter().enumerate() {
        if at > 0 {
            output.write_all(b" ")?;
        }
        write(output, item)?;
    }
    Ok(())
}

/// Adds these `words` of `text`, with a space between each two. A short word is copied with the bytes
/// after it, which are then cut off, since a branch on its length would be a coin toss.
pub fn push_spaced(output: &mut Vec<u8>, text: &str, words: impl Iterator<Item = Range<usize>>) {
    let start = output.len();
    for word in words {
        let end = output.len() + word.len();
        match text.as_bytes()[word.start..].first_chunk::<16>() {
            Some(chunk) if word.len() <= chunk.len() => output.extend_from_slice(chunk),
            _ => output.extend_from_slice(text[word].as_bytes()),
        }
        output.truncate(end);
        output.push(b' ');
    }
    output.truncate(start.max(output.len().saturating_sub(1)));
}

/// Writes `word`, `word/tag` or `word/tag:0.9876`.
#[inline]
pub fn write_word(
    output: &mut impl Write,
    word: &str,
    tag: Option<&str>,
    confidence: Option<f64>,
) -> io::Result<()> {
    output.write_all(word.as_bytes())?;
    if let Some(tag) = tag {
        output.write_all(b"/")?;
        output.write_all(tag.as_bytes())?;
    }
    confidence.map_or(Ok(()), |confidence| write!(output, ":{confidence:.4}"))
}
