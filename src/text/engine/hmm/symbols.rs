//! From a character to its symbol, by one look-up.

use crate::dense::Symbol;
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
        self.of_code_point(code_point as usize).unwrap_or(Symbol::UNKNOWN)
    }

    /// The symbol of the character that UTF-8 writes as these three bytes, as it does nearly all Han.
    #[inline(always)]
    pub fn of_bytes(&self, [lead, second, third]: [u8; 3]) -> Option<Symbol> {
        let low_bits = usize::from(second & 0x3f) << 6 | usize::from(third & 0x3f);
        self.of_code_point(usize::from(lead & 0xf) << 12 | low_bits).filter(|_| lead >> 4 == 0xe)
    }

    #[inline(always)]
    fn of_code_point(&self, code_point: usize) -> Option<Symbol> {
        Some(Symbol::new(self.table.get(code_point)?.checked_sub(1)? as usize))
    }
}
