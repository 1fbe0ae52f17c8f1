//! Words and tags as plain text.

use std::io::{self, Write};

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
