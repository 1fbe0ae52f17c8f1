//! Decoding observations with a B/M/E/S model, and reading its paths as words.

use std::ops::Range;
use std::sync::Arc;

use super::observations::Observations;
use super::states::Roles;
use crate::bits::bits;
use crate::dense::{Decoder, Hmm, Posteriors, State};
use crate::error::Result;
use crate::text::engine::interface::Request;
use crate::text::internals::{BoundInput, DecoderBuffers, SearchFailure, check_posteriors_memory};
use crate::text::scan::{Segment, tag_by_rule};
use crate::{Floor, Path};

/// After a dead end, decoding restarts on at most this many units, so that many dead ends take linear
/// time.
const RETRY_UNITS: usize = 1 << 12;

/// A model whose states give each unit its B/M/E/S label.
#[derive(Debug)]
pub(crate) struct Labeller {
    pub(super) hmm: Arc<Hmm>,
    pub(super) roles: Roles,
    viterbi: Viterbi,
}

/// The function that finds a best path. It is a pointer so that the linker can drop unused kernels.
pub(super) type Viterbi =
    fn(&mut Decoder, &BoundInput, &mut Path<State>) -> Result<(), SearchFailure>;

pub(super) const ANY_KERNEL: Viterbi = |decoder, input, path| decoder.best_path(input, path);

/// The observations to decode, and the buffers for decoding them.
#[derive(Debug, Default)]
pub(crate) struct Decoding {
    pub observations: Observations,
    path: Path<State>,
    backend: DecoderBuffers,
}

/// The units between two dead ends. Usually there is no dead end, and one stretch has all the units.
pub(super) enum Stretch<'a, 'g> {
    Decoded(Decoded<'a, 'g>),
    /// No path gets through these units, so they are one word.
    Undecodable(Segment<'g>, Range<usize>),
}

/// A stretch that has a path.
pub(super) struct Decoded<'a, 'g> {
    pub observations: &'a Observations,
    pub units: Range<usize>,
    /// The best path, and the end weights under which it was found.
    states: &'a [State],
    pub end: &'g [f64],
    pub decoder: &'a mut Decoder<'g>,
}

impl Labeller {
    pub fn new(hmm: Arc<Hmm>, state_names: &[impl AsRef<str>]) -> Result<Self> {
        Self::with_viterbi(hmm, state_names, ANY_KERNEL)
    }

    pub(super) fn with_viterbi(
        hmm: Arc<Hmm>,
        state_names: &[impl AsRef<str>],
        viterbi: Viterbi,
    ) -> Result<Self> {
        Ok(Self { roles: Roles::new(&hmm, state_names)?, hmm, viterbi })
    }

    /// Ends the observations at byte `end`, after which they can be decoded.
    #[inline]
    pub fn finish(&self, request: &Request, decoding: &mut Decoding, end: usize) {
        decoding.observations.finish(end, request.constraints, &self.roles);
    }

    /// Calls `each` with the words of the best path.
    pub fn cut<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        decoding: &mut Decoding,
        each: &mut dyn FnMut(Segment<'g>),
    ) {
        _ = self.for_each_stretch(request, decoding, &mut |stretch| {
            match stretch {
                Stretch::Undecodable(word, _) => each(word),
                Stretch::Decoded(Decoded { observations, units, states, .. }) => {
                    self.read_path(request, observations.offsets(units), states, each)
                }
            }
            Ok(())
        });
    }

    /// Calls `each` with every word of the best path, its units and its posterior.
    pub fn cut_with_confidence<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        decoding: &mut Decoding,
        each: &mut dyn FnMut(Segment<'g>, Range<usize>, f64),
    ) -> Result<()> {
        let observations = &decoding.observations;
        let whole = observations.bind(&self.hmm, 0..observations.len(), &self.roles.any_end);
        check_posteriors_memory(&whole, request.options)?;
        self.for_each_stretch(request, decoding, &mut |stretch| {
            match stretch {
                Stretch::Undecodable(word, units) => each(word, units, 1.0),
                Stretch::Decoded(decoded) => self.word_posteriors(request, decoded, each)?,
            }
            Ok(())
        })
    }

    fn word_posteriors<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        Decoded { observations, units, states, end, decoder }: Decoded<'_, 'g>,
        each: &mut dyn FnMut(Segment<'g>, Range<usize>, f64),
    ) -> Result<()> {
        let posteriors =
            decoder.posteriors_of(&observations.bind(&self.hmm, units.clone(), end))?;
        let has_one_path = self.roles.has_one_path_for_each_word
            && request.is_plain(observations.bytes(units.clone()))
            && request.options.floor == Floor::Count
            && std::ptr::eq(end, &self.roles.whole_word_end[..])
            && !posteriors.may_touch_the_floor();
        let weigh = |posteriors: &Posteriors, word: Range<usize>, last: State| match has_one_path {
            true => posteriors.span(word.start, &states[word]),
            false => word_posterior(posteriors, &self.roles, word, last),
        };
        let offsets = observations.offsets(units.clone());
        self.for_each_word(states, |word| {
            let last = states[word.end - 1];
            let of_word = weigh(&posteriors, word.clone(), last);
            self.emit(request, offsets, word.clone(), last, &mut |segment, own| {
                // A deleted word is split, so this unit is a token both when it is in that word and
                // when it is alone.
                let alone = if own == word { 0.0 } else { weigh(&posteriors, own.clone(), last) };
                let own = units.start + own.start..units.start + own.end;
                each(segment, own, f64::min(of_word + alone, 1.0));
            });
        });
        decoder.recycle(posteriors);
        Ok(())
    }

    /// Decodes the observations, and calls `each` with every stretch until it fails.
    pub(super) fn for_each_stretch<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        Decoding { observations, path, backend }: &mut Decoding,
        each: &mut dyn FnMut(Stretch<'_, 'g>) -> Result<()>,
    ) -> Result<()> {
        let mut decoder = self.hmm.decoder().with_options(*request.options);
        std::mem::swap(&mut *decoder.buffers, backend);
        let mut units = 0..observations.len();
        loop {
            let end = self.decode(request, observations, &mut units, &mut decoder, path);
            let done = units.end;
            each(match end {
                Some(end) => {
                    let states = path.states();
                    Stretch::Decoded(Decoded {
                        observations,
                        units,
                        states,
                        end,
                        decoder: &mut decoder,
                    })
                }
                None => {
                    let bytes = observations.bytes(units.clone());
                    let kept = request.constraints.span_over(bytes.start).and_then(|span| span.tag);
                    let word = &request.text[bytes.clone()];
                    let tag = kept.or_else(|| self.roles.has_tags.then(|| tag_by_rule(word)));
                    Stretch::Undecodable(Segment::new(bytes, tag), units)
                }
            })?;
            if done == observations.len() {
                std::mem::swap(&mut *decoder.buffers, backend);
                return Ok(());
            }
            let last = observations.len().min(done + RETRY_UNITS) - 1;
            units = done..observations.word_over(request.constraints, last).end;
        }
    }

    /// Finds the best path through `units`, shortening them to end before any dead end. Returns the end
    /// weights that it used, or `None` if even the first word has no path.
    ///
    /// A path that ends on a whole word is preferred, but any other is better than none.
    fn decode(
        &self,
        request: &Request,
        observations: &Observations,
        units: &mut Range<usize>,
        decoder: &mut Decoder,
        path: &mut Path<State>,
    ) -> Option<&[f64]> {
        // `Floor::Absorb` is for matching jieba, which uses the model's own end weights.
        let preferred = match request.options.floor {
            Floor::Count => &self.roles.whole_word_end,
            Floor::Absorb => &self.roles.model_end,
        };
        let mut end = preferred;
        loop {
            match (self.viterbi)(decoder, &observations.bind(&self.hmm, units.clone(), end), path) {
                Ok(()) => return Some(end),
                Err(SearchFailure::Unfinished(_)) => end = &self.roles.any_end,
                Err(failure) => {
                    let fatal = observations
                        .word_over(request.constraints, units.start + failure.position());
                    if fatal.start <= units.start {
                        units.end = fatal.end;
                        return None;
                    }
                    units.end = fatal.start;
                    end = preferred;
                }
            }
        }
    }

    /// Calls `each` with the words of a path, whose units start at `offsets`.
    pub(super) fn read_path<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        offsets: &[usize],
        states: &[State],
        each: &mut dyn FnMut(Segment<'g>),
    ) {
        let is_plain = request.is_plain(offsets[0]..offsets[states.len()]);
        self.for_each_word(states, |word| {
            let last = states[word.end - 1];
            if is_plain {
                each(Segment::new(offsets[word.start]..offsets[word.end], self.roles.tag(last)));
            } else {
                self.emit(request, offsets, word, last, &mut |segment, _| each(segment));
            }
        });
    }

    /// Calls `each` with the units of every word of a path.
    #[inline(always)]
    fn for_each_word(&self, states: &[State], mut each: impl FnMut(Range<usize>)) {
        const BATCH: usize = u64::BITS as usize - 1;
        let mut start = 0;
        for (first, batch) in (0..).step_by(BATCH).zip(states.chunks(BATCH)) {
            // Boundaries are gathered as bits first, since a branch on each would be hard to predict.
            // Bit `n` is for a word that ends before unit `n`. Bit 0 is cleared if the previous batch
            // ended a word there, and the last unit always ends one.
            let mut ends = self.roles.boundaries(batch) & !u64::from(start == first);
            ends |= u64::from(first + batch.len() == states.len()) << batch.len();
            for end in bits(ends).map(|at| first + at) {
                each(start..end);
                start = end;
            }
        }
    }

    /// Emits a word with the caller's tag, or else that of its `last` state. A deleted word is emitted
    /// unit by unit.
    fn emit<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        offsets: &[usize],
        units: Range<usize>,
        last: State,
        each: &mut impl FnMut(Segment<'g>, Range<usize>),
    ) {
        let bytes = offsets[units.start]..offsets[units.end];
        let kept = request.constraints.span_over(bytes.start);
        let tag = kept.and_then(|span| span.tag).or(self.roles.tag(last));
        if !request.is_deleted(bytes.clone()) {
            return each(Segment::new(bytes, tag), units);
        }
        for unit in units {
            each(Segment::new(offsets[unit]..offsets[unit + 1], tag), unit..unit + 1);
        }
    }
}

/// The posterior that `units` are one word with the tag of `last`, summed over all paths.
pub(super) fn word_posterior(
    posteriors: &Posteriors,
    roles: &Roles,
    units: Range<usize>,
    last: State,
) -> f64 {
    // For each state: its posterior, and the fraction of that in which no boundary has split the word
    // yet.
    let mut held: Vec<(State, f64, f64)> = Vec::new();
    for position in units.clone() {
        let before = (position == units.start && position > 0)
            .then(|| posteriors.distribution(position - 1));
        let hold = |(state, gamma): (State, f64)| {
            let arriving = |from| posteriors.transition(position - 1, from, state);
            let mass: f64 = match &before {
                _ if position == 0 => gamma,
                Some(_) if roles.label(state).opens() => gamma,
                Some(before) => {
                    before.iter().filter(|e| roles.divides(e.0, state)).map(|e| arriving(e.0)).sum()
                }
                None => held
                    .iter()
                    .filter(|e| !roles.divides(e.0, state))
                    .map(|e| arriving(e.0) * e.2)
                    .sum(),
            };
            (mass > 0.0).then_some((state, gamma, mass / gamma))
        };
        held = posteriors.distribution(position).into_iter().filter_map(hold).collect();
    }
    let after = posteriors.distribution(units.end);
    let closing = |&(state, gamma, share): &(State, f64, f64)| {
        if after.is_empty() || roles.label(state).closes() {
            return gamma * share;
        }
        let next = after.iter().filter(|next| roles.divides(state, next.0));
        share * next.map(|next| posteriors.transition(units.end - 1, state, next.0)).sum::<f64>()
    };
    let same_tag = held.iter().filter(|entry| roles.tag(entry.0) == roles.tag(last));
    same_tag.map(closing).fold(0.0, |total, mass| total + mass).min(1.0)
}
