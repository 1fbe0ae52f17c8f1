//! A shortcut for nearly all the runs of a plain B/M/E/S model: short ones, without marks, that
//! have a path clear of the floor. It goes from characters to word ends in one pass.

use super::states::StateRoles;
use crate::dense::viterbi::butterfly::Layout;
use crate::dense::viterbi::marked_paths::MarkedPaths;
use crate::dense::{Hmm, State, Symbol};
use crate::score::{IMPOSSIBLE, MIN_FLOAT};
use crate::search::options::{Floor, SearchOptions};
use crate::text::scan::alphabet::{ALONE, Alphabet, Class, Signs};
use crate::text::segmenter::token::Token;

/// The most units of a clause.
pub(crate) const LONGEST: usize = u64::BITS as usize;

/// The model by lane.
#[derive(Debug)]
pub(crate) struct Clauses {
    layout: Layout,
    closes_word: [u64; 4],
    end: [f64; 4],
    /// Whether the absorbing floor takes it too: jieba's ends must be those of whole words, and no
    /// symbol may cost every path a hit.
    can_absorb: bool,
}

/// Where the words of a clause end.
#[derive(Clone, Copy)]
pub(crate) struct WordEnds {
    /// A bit for each unit that ends a word, with the first unit's the lowest.
    bits: u64,
    pub units: usize,
}

impl Clauses {
    pub fn new(hmm: &Hmm, roles: &StateRoles) -> Option<Self> {
        let layout = Layout::new(&hmm.weights)
            .filter(|_| roles.has_one_path_for_each_word && !roles.has_tags)?;
        let states = [0, 1, 2, 3].map(State::new);
        let end = states.map(|state| roles.whole_word_end[state.index()]);
        Some(Self {
            closes_word: layout
                .by_lane(states.map(|state| u64::from(roles.of(state).closes) << (LONGEST - 1))),
            end: layout
                .by_lane(end.map(|weight| if weight > MIN_FLOAT { weight } else { IMPOSSIBLE })),
            can_absorb: roles.whole_word_end == roles.model_end
                && !hmm.weights.candidates().has_blank_symbols,
            layout,
        })
    }

    /// Whether a search with these options gives what this one does.
    #[inline(always)]
    pub fn suits(&self, options: &SearchOptions) -> bool {
        !options.prunes(4)
            && options.max_trellis_bytes >= LONGEST as u64
            && (options.floor == Floor::Count || self.can_absorb)
    }

    /// Cuts the clauses and lone signs from `at` on, as long as nothing else comes, and says where
    /// they end. The text must have no marks.
    #[inline(always)]
    pub fn cut<'t, 'g>(
        &self,
        alphabet: &Alphabet,
        floor: Floor,
        text: &'t str,
        mut at: usize,
        each: &mut impl FnMut(Token<'t, 'g>),
    ) -> usize {
        let characters = |at: usize| text.as_bytes()[at..].as_chunks().0.iter().copied();
        let class_at = |at: usize| alphabet.class_at(text, at).map(|found| found.0);
        while at < text.len() {
            let symbols =
                characters(at).take(LONGEST).map_while(alphabet.three_byte_symbols(Signs::End));
            if let Some(ends) = self.decode(floor, symbols) {
                if matches!(class_at(at + 3 * ends.units), Some(Class::Decoded(_) | Class::Joined))
                {
                    break;
                }
                ends.emit(text, |unit| at + 3 * unit, &mut *each);
                at += 3 * ends.units;
            }
            let next = characters(at).next().and_then(alphabet.three_byte_symbols(Signs::GoOn));
            if next != Some(ALONE) || class_at(at + 3) == Some(Class::Joined) {
                break;
            }
            each(Token::new(&text[at..at + 3], at, None));
            at += 3;
        }
        at
    }

    /// Takes all of `symbols`. `None` if there are none or too many, or the floor is needed.
    #[inline(always)]
    pub fn decode(&self, floor: Floor, symbols: impl Iterator<Item = Symbol>) -> Option<WordEnds> {
        let emissions = |unknown| move |symbol| self.layout.emissions(symbol).unwrap_or(unknown);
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
        let (mut paths, mut units) =
            (MarkedPaths::begin(&self.layout, &self.closes_word, rows.next()?), 1);
        for row in rows {
            paths.step::<ABSORBS>(&self.layout, &self.closes_word, row);
            units += 1;
        }
        let marks = paths.finish(&self.layout, &self.end).filter(|_| units <= LONGEST)?;
        Some(WordEnds { bits: marks >> (LONGEST - units), units })
    }
}

impl WordEnds {
    /// Calls `each` with every word, given where each unit starts in `text` and where the last ends.
    #[inline(always)]
    pub fn emit<'t, 'g>(
        self,
        text: &'t str,
        offset_of: impl Fn(usize) -> usize,
        mut each: impl FnMut(Token<'t, 'g>),
    ) {
        let (mut bits, mut start) = (self.bits, offset_of(0));
        let mut rest = &text[start..];
        while bits != 0 {
            let end = offset_of(bits.trailing_zeros() as usize + 1);
            let (word, after) = rest.split_at(end - start);
            each(Token::new(word, start, None));
            (bits, start, rest) = (bits & (bits - 1), end, after);
        }
    }
}
