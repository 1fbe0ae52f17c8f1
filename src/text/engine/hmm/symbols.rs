//! From a character to its symbol, by one look-up.

use crate::dense::Symbol;

/// By code point: the symbol's index plus one, or 0 for a character that has none.
#[derive(Debug)]
pub(super) struct Symbols(Box<[u32]>);

impl Symbols {
    pub fn new(symbols: impl Iterator<Item = (char, Symbol)> + Clone) -> Self {
        let len = symbols.clone().map(|(c, _)| c as usize + 1).max().unwrap_or(0);
        let mut table = vec![0; len];
        symbols.for_each(|(c, symbol)| table[c as usize] = symbol.index() as u32 + 1);
        Self(table.into())
    }

    #[inline(always)]
    pub fn of(&self, c: char) -> Symbol {
        self.of_code_point(c as usize).unwrap_or(Symbol::UNKNOWN)
    }

    /// The symbol of the character that UTF-8 writes as these three bytes, as it does nearly all Han.
    #[inline(always)]
    pub fn of_bytes(&self, [lead, second, third]: [u8; 3]) -> Option<Symbol> {
        let low_bits = usize::from(second & 0x3f) << 6 | usize::from(third & 0x3f);
        self.of_code_point(usize::from(lead & 0xf) << 12 | low_bits).filter(|_| lead >> 4 == 0xe)
    }

    #[inline(always)]
    fn of_code_point(&self, code_point: usize) -> Option<Symbol> {
        Some(Symbol::new(self.0.get(code_point)?.checked_sub(1)? as usize))
    }
}
