//! From a character to its symbol, by one look-up.

use crate::dense::Symbol;
use crate::text::fold::{Folding, simplified_code_point};
use crate::text::scan::{Alphabet, Class};

#[derive(Clone, Debug)]
pub(super) struct Symbols {
    /// By code point: the symbol's index plus one, or 0 for a character that has none.
    table: Box<[u32]>,
    len: usize,
}

impl Symbols {
    /// Takes a model's characters in order. Only those that `alphabet` decodes are looked up.
    pub fn new(characters: impl Iterator<Item = char> + Clone, alphabet: &Alphabet) -> Self {
        let mut table = vec![0; characters.clone().max().map_or(0, |last| last as usize + 1)];
        let mut len = 0;
        for c in characters {
            len += 1;
            if alphabet.class(c) == Class::Decoded {
                table[c as usize] = len;
            }
        }
        Self { table: table.into(), len: len as usize }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn of(&self, code_point: u32) -> Symbol {
        let index = self.table.get(code_point as usize).and_then(|entry| entry.checked_sub(1));
        index.map_or(Symbol::UNKNOWN, |index| Symbol::new(index as usize))
    }
}

/// The symbols of the characters that UTF-8 writes in three bytes, as it does nearly all Han, in text
/// that has not been folded. A traditional character has the symbol of its simplified form, and one that
/// folding would rewrite has none.
#[derive(Debug)]
pub(super) struct UnfoldedSymbols(Box<[u16; 1 << 16]>);

impl UnfoldedSymbols {
    #[cold]
    pub fn new(symbols: &Symbols, folding: Folding) -> Self {
        let entry = |code_point: u32| {
            char::from_u32(code_point).filter(|&c| Folding::Common.is_settled_character(c))?;
            let is_simplified = folding == Folding::ToSimplified;
            let folded = if is_simplified { simplified_code_point(code_point) } else { code_point };
            u16::try_from(*symbols.table.get(folded as usize)?).ok()
        };
        let table = Vec::from_iter((0..1 << 16).map(|code_point| entry(code_point).unwrap_or(0)));
        Self(table.try_into().expect("an entry for each code point"))
    }

    #[inline(always)]
    pub fn of(&self, [lead, second, third]: [u8; 3]) -> Option<Symbol> {
        let low_bits = usize::from(second & 0x3f) << 6 | usize::from(third & 0x3f);
        let entry = self.0[usize::from(lead & 0xf) << 12 | low_bits];
        (lead >> 4 == 0xe && entry > 0).then(|| Symbol::new(usize::from(entry - 1)))
    }
}
