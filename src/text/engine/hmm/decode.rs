//! Decoding a run with a B/M/E/S model, and reading its paths as words.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::clauses::{self, Clauses};
use super::confidence::word_posterior;
use super::states::{Bmes, StateRoles};
use crate::dense::query::posteriors;
use crate::dense::shared::Path;
use crate::dense::{Decoder, Hmm, State, Symbol};
use crate::error::Result;
use crate::search::failure::SearchFailure;
use crate::search::options::{Floor, SearchOptions};
use crate::text::scan::rules::token_by_rule;
use crate::text::scan::run::Run;
use crate::text::segmenter::text::Text;
use crate::text::segmenter::token::Token;

/// After a dead end, at most this many units are tried at once, so that many take linear time.
const RETRY_UNITS: usize = 1 << 12;

/// A model whose states mark each unit's place in its word.
#[derive(Debug)]
pub(crate) struct Chain {
    pub hmm: Arc<Hmm>,
    pub roles: StateRoles,
    clauses: Option<Clauses>,
    /// The characters that are its symbols, if it has tags to guess.
    symbols: HashMap<char, Symbol>,
}

/// What decoding a run works in.
pub(crate) struct Decoding<'a, 'm> {
    pub decoder: &'a mut Decoder<'m>,
    pub path: &'a mut Path<State>,
}

/// How far a run, or a part of one, has been decoded.
pub(crate) struct Progress {
    whole: Range<usize>,
    /// The latest stretch.
    pub units: Range<usize>,
}

impl Progress {
    #[inline(always)]
    pub fn new(whole: Range<usize>) -> Self {
        Self { units: whole.start..whole.start, whole }
    }
}

/// Some units of a run. Nearly always a whole run is one stretch with a path.
pub(crate) enum Stretch<'t, 'g> {
    /// It has a path, which ends with these weights.
    Decoded(&'g [f64]),
    /// No path gets through it, so it is one token.
    Undecodable(Token<'t, 'g>),
}

impl Chain {
    pub fn new(
        hmm: Arc<Hmm>,
        state_names: impl Iterator<Item = impl Display>,
        characters: impl Iterator<Item = char>,
    ) -> Result<Self> {
        let roles = StateRoles::new(&hmm, state_names)?;
        let symbols =
            characters.zip((0..).map(Symbol::new)).take_while(|_| roles.has_tags).collect();
        Ok(Self { clauses: Clauses::new(&hmm, &roles), hmm, roles, symbols })
    }

    /// The shortcut for short runs, if it gives what the decoder would.
    #[inline(always)]
    pub fn clauses(&self, text: &Text, options: &SearchOptions) -> Option<&Clauses> {
        self.clauses.as_ref().filter(|clauses| text.is_plain() && clauses.suits(options))
    }

    #[inline(always)]
    pub fn cut<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        run: &Run,
        units: Range<usize>,
        decoding: &mut Decoding,
        each: &mut impl FnMut(Token<'t, 'g>),
    ) {
        match self.decode_clause(text, run, units.clone(), &decoding.decoder.options) {
            Some(ends) => ends.emit(text.text, |unit| run.offsets(units.clone())[unit], each),
            None => self.cut_by_decoder(text, run, units, decoding, each),
        }
    }

    #[inline(never)]
    fn decode_clause(
        &self,
        text: &Text,
        run: &Run,
        units: Range<usize>,
        options: &SearchOptions,
    ) -> Option<clauses::WordEnds> {
        let clauses = self
            .clauses(text, options)
            .filter(|_| units.len() <= clauses::LONGEST && !run.is_scored())?;
        clauses.decode(options.floor, run.symbols()[units].iter().copied())
    }

    #[inline(never)]
    fn cut_by_decoder<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        run: &Run,
        units: Range<usize>,
        decoding: &mut Decoding,
        each: &mut dyn FnMut(Token<'t, 'g>),
    ) {
        let mut progress = Progress::new(units);
        while let Some(stretch) = self.decode_next(text, run, &mut progress, decoding) {
            match stretch {
                Stretch::Undecodable(token) => each(token),
                Stretch::Decoded(_) => {
                    let offsets = run.offsets(progress.units.clone());
                    self.read_words(text, offsets, decoding.path.states(), |token, _| each(token));
                }
            }
        }
    }

    /// Calls `each` with every token, its units and its posterior.
    pub fn cut_with_confidence<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        run: &Run,
        units: Range<usize>,
        decoding: &mut Decoding,
        mut each: impl FnMut(Token<'t, 'g>, Range<usize>, f64),
    ) -> Result<()> {
        let whole = run.bind(&self.hmm, units.clone(), &self.roles.any_end);
        posteriors::check_memory(&whole, &decoding.decoder.options)?;
        let mut progress = Progress::new(units);
        while let Some(stretch) = self.decode_next(text, run, &mut progress, decoding) {
            let (units, states) = (progress.units.clone(), decoding.path.states());
            match stretch {
                Stretch::Undecodable(token) => each(token, units, 1.0),
                Stretch::Decoded(end) => {
                    let posteriors =
                        decoding.decoder.posteriors_of(&run.bind(&self.hmm, units.clone(), end))?;
                    let is_orderly = self.roles.has_one_path_for_each_word
                        && text.is_plain()
                        && decoding.decoder.options.floor == Floor::Count
                        && std::ptr::eq(end, &self.roles.whole_word_end[..])
                        && !posteriors.may_touch_the_floor();
                    self.read_words(text, run.offsets(units.clone()), states, |token, word| {
                        let posterior = match is_orderly {
                            true => posteriors.span(word.start, &states[word.clone()]),
                            false => word_posterior(
                                &posteriors,
                                &self.roles,
                                word.clone(),
                                states[word.end - 1],
                            ),
                        };
                        each(token, units.start + word.start..units.start + word.end, posterior);
                    });
                    decoding.decoder.recycle(posteriors);
                }
            }
        }
        Ok(())
    }

    /// The likeliest tag of `word` as one word, from those of its characters that the model knows.
    pub fn guess_tag(&self, word: &str) -> Option<&str> {
        let symbols: SmallVec<[Symbol; 8]> =
            word.chars().filter_map(|c| self.symbols.get(&c).copied()).collect();
        let last = symbols.len().checked_sub(1)?;
        let score = |states: &&[State; 4]| {
            let state = |at: usize| states[Bmes::new(at == 0, at == last) as usize];
            let moves = (0..last).map(|at| self.hmm.transition(state(at), state(at + 1)));
            let emissions =
                (0..).zip(&symbols).map(|(at, &symbol)| self.hmm.emission(state(at), symbol));
            moves.chain(emissions).fold(self.hmm.start(state(0)), |total, score| total + score)
        };
        let tag = |states: &[State; 4]| self.roles.of(states[0]).tag.as_deref();
        tag(self.roles.by_tag.iter().filter(|states| tag(states) != Some("x")).max_by_key(score)?)
    }

    /// Moves on to the next stretch, and leaves its best path in `decoding`.
    ///
    /// A stretch is all that is left, cut short wherever every path dies. A path that ends on a
    /// whole word is preferred, but any other is better than none.
    pub fn decode_next<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        run: &Run,
        Progress { whole, units }: &mut Progress,
        Decoding { decoder, path }: &mut Decoding,
    ) -> Option<Stretch<'t, 'g>> {
        *units = match units.end {
            done if done == whole.end => return None,
            done if done == whole.start => whole.clone(),
            done => done..run.word_over(text, whole.end.min(done + RETRY_UNITS) - 1).0.end,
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
        let is_bare = !self.roles.has_tags && text.is_plain();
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
                if is_bare {
                    each(Token::new(word, offset, None), start..end);
                } else {
                    self.emit_with_marks(text, offsets, start..end, states[end - 1], &mut each);
                }
                (start, rest, ends) = (end, after, ends & (ends - 1));
            }
        }
    }

    /// Gives a word the caller's tag, or else that of its last state. One that was taken away falls
    /// into its units.
    fn emit_with_marks<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        offsets: &[usize],
        units: Range<usize>,
        last: State,
        each: &mut impl FnMut(Token<'t, 'g>, Range<usize>),
    ) {
        let (start, word) =
            (offsets[units.start], &text.text[offsets[units.start]..offsets[units.end]]);
        let tag =
            text.span_over(start).and_then(|span| span.tag).or(self.roles.of(last).tag.as_deref());
        if !text.is_taken_away(word, start) {
            return each(Token::new(word, start, tag), units);
        }
        for unit in units {
            each(
                Token::new(&text.text[offsets[unit]..offsets[unit + 1]], offsets[unit], tag),
                unit..unit + 1,
            );
        }
    }
}
