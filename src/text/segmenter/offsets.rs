//! Byte offsets as other languages count them.

use std::ops::Range;

use crate::error::{Result, error};

/// A count is kept for the start of each block, so no lookup reads more bytes than this.
const BLOCK_BYTES: usize = 32;

/// Turns byte ranges of one text into ranges of characters, as Python counts, or of UTF-16 units,
/// as Java and JavaScript do.
///
/// Making it reads the text once. Each range then takes constant time, in any order, so tokens may
/// overlap and step back as those for a search index do.
///
/// ```
/// use hmmkit::text::Offsets;
///
/// let text = "𠮷野家 ok";
/// assert_eq!(Offsets::chars(text).range(4..10)?, 1..3);
/// assert_eq!(Offsets::utf16(text).range(4..10)?, 2..4);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Offsets<'t> {
    text: &'t str,
    unit: Unit,
    /// For each block, the units up to its end.
    totals: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Unit {
    Char,
    Utf16,
}

impl Unit {
    /// The units of the characters that start in `bytes`.
    #[inline]
    fn count(self, bytes: &[u8]) -> usize {
        let chars = bytes.iter().filter(|&&byte| !matches!(byte, 0x80..0xc0)).count();
        match self {
            Self::Char => chars,
            // A character of four bytes is a surrogate pair.
            Self::Utf16 => chars + bytes.iter().filter(|&&byte| byte >= 0xf0).count(),
        }
    }
}

impl<'t> Offsets<'t> {
    /// Counts in Unicode code points.
    pub fn chars(text: &'t str) -> Self {
        Self::new(text, Unit::Char)
    }

    /// Counts in UTF-16 code units.
    pub fn utf16(text: &'t str) -> Self {
        Self::new(text, Unit::Utf16)
    }

    fn new(text: &'t str, unit: Unit) -> Self {
        let mut total = 0;
        let totals = text.as_bytes().chunks_exact(BLOCK_BYTES).map(|block| {
            total += unit.count(block);
            total
        });
        Self { text, unit, totals: totals.collect() }
    }

    /// Converts a range of bytes, such as [`Token::range`](crate::text::Token::range). It is an
    /// error unless it is one of whole characters of the text.
    #[inline]
    pub fn range(&self, bytes: Range<usize>) -> Result<Range<usize>> {
        if self.text.get(bytes.clone()).is_none() {
            return Err(error!(
                InvalidInput,
                "bytes {bytes:?} are not whole characters of the text, which has {} bytes",
                self.text.len()
            ));
        }
        Ok(self.units_before(bytes.start)..self.units_before(bytes.end))
    }

    #[inline]
    fn units_before(&self, offset: usize) -> usize {
        let blocks = offset / BLOCK_BYTES;
        let rest = &self.text.as_bytes()[blocks * BLOCK_BYTES..offset];
        self.totals[..blocks].last().unwrap_or(&0) + self.unit.count(rest)
    }
}
