//! Decoding a run with a B/M/E/S model, and reading its paths as words.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use super::confidence::word_posterior;
use super::marks::Text;
use super::roles::StateRoles;
use super::rules::token_by_rule;
use super::run::Run;
use super::token::Token;
use crate::dense::query::posteriors;
use crate::dense::shared::Path;
use crate::dense::{Decoder, Hmm, State};
use crate::error::Result;
use crate::search::failure::SearchFailure;
use crate::search::options::Floor;

/// After a dead end, at most this many units are tried at once, so that many take linear time.
const RETRY_UNITS: usize = 1 << 12;

/// A model whose states mark each unit's place in its word.
#[derive(Debug)]
pub(super) struct Chain {
    pub hmm: Arc<Hmm>,
    pub roles: StateRoles,
}

/// Some units of a run. Nearly always a whole run is one stretch with a path.
pub(super) enum Stretch<'t, 'g> {
    /// It has a path, which ends with these weights.
    Decoded(&'g [f64]),
    /// No path gets through it, so it is one token.
    Undecodable(Token<'t, 'g>),
}

impl Chain {
    pub fn new(hmm: Arc<Hmm>, state_names: impl Iterator<Item = impl Display>) -> Result<Self> {
        Ok(Self { roles: StateRoles::new(&hmm, state_names)?, hmm })
    }

    #[inline(always)]
    pub fn cut<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        run: &Run,
        decoder: &mut Decoder,
        path: &mut Path<State>,
        each: &mut impl FnMut(Token<'t, 'g>),
    ) {
        let mut units = 0..0;
        while let Some(stretch) = self.decode_next(text, run, &mut units, decoder, path) {
            match stretch {
                Stretch::Undecodable(token) => each(token),
                Stretch::Decoded(_) => {
                    self.read_words(text, run.offsets(units.clone()), path.states(), |token, _| {
                        each(token)
                    });
                }
            }
        }
    }

    pub fn cut_with_confidence<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        run: &Run,
        decoder: &mut Decoder,
        path: &mut Path<State>,
        tokens: &mut Vec<(Token<'t, 'g>, f64)>,
    ) -> Result<()> {
        let whole = run.bind(&self.hmm, 0..run.len(), &self.roles.any_end);
        posteriors::check_memory(&whole, &decoder.options)?;
        let mut units = 0..0;
        while let Some(stretch) = self.decode_next(text, run, &mut units, decoder, path) {
            match stretch {
                Stretch::Undecodable(token) => tokens.push((token, 1.0)),
                Stretch::Decoded(end) => {
                    let posteriors =
                        decoder.posteriors_of(&run.bind(&self.hmm, units.clone(), end))?;
                    self.read_words(
                        text,
                        run.offsets(units.clone()),
                        path.states(),
                        |token, word| {
                            let last = path.states()[word.end - 1];
                            tokens.push((
                                token,
                                word_posterior(&posteriors, &self.roles, word, last),
                            ));
                        },
                    );
                }
            }
        }
        Ok(())
    }

    /// Moves `units` on to the next stretch of the run, and leaves its best path in `path`.
    ///
    /// A stretch is the rest of the run, cut short wherever every path dies. A path that ends on a
    /// whole word is preferred, but any other is better than none.
    #[inline(always)]
    pub fn decode_next<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        run: &Run,
        units: &mut Range<usize>,
        decoder: &mut Decoder,
        path: &mut Path<State>,
    ) -> Option<Stretch<'t, 'g>> {
        *units = match units.end {
            done if done == run.len() => return None,
            0 => 0..run.len(),
            done => done..run.word_over(text, run.len().min(done + RETRY_UNITS) - 1).0.end,
        };
        // Whoever absorbs the floor wants jieba's words, and jieba does not mind where a path ends.
        let preferred = match decoder.options.floor {
            Floor::Count => &self.roles.whole_word_end,
            Floor::Absorb => &self.roles.model_end,
        };
        let mut end = preferred;
        loop {
            match decoder.best_path(&run.bind(&self.hmm, units.clone(), end), path) {
                Ok(()) => return Some(Stretch::Decoded(end)),
                Err(SearchFailure::Unfinished(_)) => end = &self.roles.any_end,
                Err(failure) => {
                    let (fatal, tag) = run.word_over(text, units.start + failure.position());
                    if fatal.start <= units.start {
                        units.end = fatal.end;
                        let bytes = run.bytes(units.clone());
                        let token = token_by_rule(text.text, bytes, tag, self.roles.has_tags);
                        return Some(Stretch::Undecodable(token));
                    }
                    (units.end, end) = (fatal.start, preferred);
                }
            }
        }
    }

    /// Calls `each` with every word of a path and its units.
    #[inline(always)]
    pub fn read_words<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        offsets: &[usize],
        states: &[State],
        mut each: impl FnMut(Token<'t, 'g>, Range<usize>),
    ) {
        const BATCH: usize = u64::BITS as usize - 1;
        let (mut start, mut rest) = (0, &text.text[offsets[0]..]);
        let may_have_tags = self.roles.has_tags || text.is_marked();
        for (first, batch) in (0..).step_by(BATCH).zip(states.chunks(BATCH)) {
            // Boundaries are gathered as bits first, since a branch on each would be a coin toss.
            // Bit `n` is for a word that ends before unit `n`. Bit 0 is cleared if the previous batch
            // has ended a word there, and the last unit always ends one.
            let mut ends = self.roles.boundaries(batch) & !u64::from(start == first);
            ends |= u64::from(first + batch.len() == states.len()) << batch.len();
            while ends != 0 {
                let end = first + ends.trailing_zeros() as usize;
                let offset = offsets[start];
                let (word, after) = rest.split_at(offsets[end] - offset);
                let tag =
                    if may_have_tags { self.tag_of(text, offset, states[end - 1]) } else { None };
                each(Token::new(word, offset, tag), start..end);
                (start, rest, ends) = (end, after, ends & (ends - 1));
            }
        }
    }

    /// The tag that the caller gave the word at `offset`, or else that of its last state.
    fn tag_of<'g>(&'g self, text: &Text<'_, 'g>, offset: usize, last: State) -> Option<&'g str> {
        text.span_over(offset).and_then(|span| span.tag).or(self.roles.of(last).tag.as_deref())
    }
}
