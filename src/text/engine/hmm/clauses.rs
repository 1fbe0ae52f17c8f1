//! A fast path for a four-state B/M/E/S model on short clauses that have no constraints and need no
//! floor score, which is nearly all text. It finds the word ends in one pass, with no trellis and no
//! traceback. For an HMM without a dictionary, it reads such clauses straight from the text.

use std::sync::OnceLock;

use super::marked_paths::{MarkedPaths, by_lane};
use super::states::Roles;
use crate::bits::bits;
use crate::dense::{Hmm, State, Symbol};
use crate::text::fold::{Folding, simplified_code_point};
use crate::text::internals::{IMPOSSIBLE, Layout};
use crate::text::scan::{Alphabet, Category, Segment};
use crate::{Floor, MIN_FLOAT, SearchOptions};

/// The longest clause that the fast path takes, in units.
const MAX_CLAUSE_UNITS: usize = u64::BITS as usize;

/// The model's weights, laid out for the butterfly kernel.
#[derive(Debug)]
pub(super) struct Clauses {
    layout: Layout,
    pub symbols: Symbols,
    /// Symbols for unfolded text, built on first use. Only an HMM without a dictionary needs them.
    unfolded_symbols: OnceLock<UnfoldedSymbols>,
    /// By symbol.
    emissions: Vec<[f64; 4]>,
    closes_word: [u64; 4],
    end: [f64; 4],
    /// Whether the fast path is also right under `Floor::Absorb`. That needs a model that ends only on
    /// whole words, and has no symbol that every state lacks.
    can_absorb: bool,
}

/// Where the words of a clause end.
#[derive(Clone, Copy)]
pub(super) struct WordEnds {
    /// A bit for each unit that ends a word. Bit 0 is the first unit.
    bits: u64,
    units: usize,
}

impl Clauses {
    /// Returns `None` unless the model has the plain B/M/E/S shape. Only the states of `hmm` are read.
    /// `emissions` are those that are allowed and above the floor.
    pub fn new(
        hmm: &Hmm,
        roles: &Roles,
        symbols: Symbols,
        emissions: impl Iterator<Item = (Symbol, State, f64)>,
    ) -> Option<Self> {
        if !roles.has_one_path_for_each_word || roles.has_tags {
            return None;
        }
        let layout = Layout::new(&hmm.weights)?;
        let states = [0, 1, 2, 3].map(State::new);
        let closes =
            states.map(|state| u64::from(roles.label(state).closes()) << (MAX_CLAUSE_UNITS - 1));
        let end = states.map(|state| roles.whole_word_end[state.index()]);
        let end = end.map(|weight| if weight > MIN_FLOAT { weight } else { IMPOSSIBLE });
        let mut rows = vec![[IMPOSSIBLE; 4]; symbols.len()];
        emissions.for_each(|(symbol, state, weight)| rows[symbol.index()][state.index()] = weight);
        rows.iter_mut().for_each(|row| *row = by_lane(&layout, *row));
        Some(Self {
            symbols,
            unfolded_symbols: OnceLock::new(),
            emissions: rows,
            closes_word: by_lane(&layout, closes),
            end: by_lane(&layout, end),
            can_absorb: roles.whole_word_end == roles.model_end
                && !hmm.weights.candidates().has_blank_symbols,
            layout,
        })
    }

    /// Whether the fast path gives the same answer as a search with these options.
    #[inline(always)]
    pub fn supports(&self, options: &SearchOptions) -> bool {
        !options.prunes(4)
            && options.max_trellis_bytes >= MAX_CLAUSE_UNITS as u64
            && (options.floor == Floor::Count || self.can_absorb)
    }

    /// Cuts clauses of three-byte characters, and the punctuation between them, from byte `at` on, and
    /// returns where it stopped. The text need not be folded or scanned, since this stops before any
    /// clause that folding could change or extend.
    #[inline(always)]
    pub fn cut<'g>(
        &self,
        alphabet: &Alphabet,
        folding: Folding,
        floor: Floor,
        text: &str,
        mut at: usize,
        each: &mut impl FnMut(Segment<'g>),
    ) -> usize {
        let symbols =
            self.unfolded_symbols.get_or_init(|| UnfoldedSymbols::new(&self.symbols, folding));
        while at < text.len() {
            let characters = text.as_bytes()[at..].as_chunks().0.iter().take(MAX_CLAUSE_UNITS);
            if let Some(ends) = self.decode(floor, characters.map_while(|&c| symbols.of(c))) {
                let end = at + 3 * ends.units;
                if matches!(
                    category_at(alphabet, text, end),
                    Some(Category::Decoded | Category::Joined)
                ) {
                    break;
                }
                ends.emit(|unit| at + 3 * unit, each);
                at = end;
            }
            if category_at(alphabet, text, at) != Some(Category::Alone)
                || category_at(alphabet, text, at + 3) == Some(Category::Joined)
            {
                break;
            }
            each(Segment::new(at..at + 3, None));
            at += 3;
        }
        at
    }

    /// Decodes one clause. Returns `None` if it is empty or too long, or if every path needs the floor.
    #[inline(always)]
    pub fn decode(&self, floor: Floor, symbols: impl Iterator<Item = Symbol>) -> Option<WordEnds> {
        let emissions =
            |unknown| move |symbol: Symbol| self.emissions.get(symbol.index()).unwrap_or(unknown);
        match floor {
            Floor::Count => self.run::<false>(symbols.map(emissions(&[0.0; 4]))),
            Floor::Absorb => self.run::<true>(symbols.map(emissions(&[IMPOSSIBLE; 4]))),
        }
    }

    #[inline(always)]
    fn run<'a, const ABSORBS: bool>(
        &self,
        mut rows: impl Iterator<Item = &'a [f64; 4]>,
    ) -> Option<WordEnds> {
        let mut paths = MarkedPaths::begin(&self.layout, &self.closes_word, rows.next()?);
        let mut units = 1;
        for row in rows {
            paths.step::<ABSORBS>(&self.layout, &self.closes_word, row);
            units += 1;
        }
        let marks = paths.finish(&self.layout, &self.end).filter(|_| units <= MAX_CLAUSE_UNITS)?;
        Some(WordEnds { bits: marks >> (MAX_CLAUSE_UNITS - units), units })
    }
}

/// The category of the character at byte `at`. One that folding may rewrite counts as joined, since it may
/// combine with the character before it, or vanish from between two.
#[inline(always)]
fn category_at(alphabet: &Alphabet, text: &str, at: usize) -> Option<Category> {
    let c = text[at..].chars().next()?;
    Some(if Folding::Common.is_stable_character(c) {
        alphabet.category(c)
    } else {
        Category::Joined
    })
}

impl WordEnds {
    /// Calls `each` with every word, given where each unit starts and where the last ends.
    #[inline(always)]
    pub fn emit<'g>(self, offset_of: impl Fn(usize) -> usize, each: &mut impl FnMut(Segment<'g>)) {
        let mut start = offset_of(0);
        for last in bits(self.bits) {
            let end = offset_of(last + 1);
            each(Segment::new(start..end, None));
            start = end;
        }
    }
}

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
            if alphabet.category(c) == Category::Decoded {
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
            char::from_u32(code_point).filter(|&c| Folding::Common.is_stable_character(c))?;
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
