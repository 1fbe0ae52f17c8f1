//! The per-thread worker that runs every algorithm over an input.

use fearless_simd::Level;

use super::layouts::Layouts;
use super::likelihood::{Likelihood, Replay};
use super::n_best::NBest;
use super::path_score::{PathScore, score_path};
use super::posteriors::{ForwardBackward, Posteriors};
use super::stream::Stream;
use crate::dense::exact::forward::filter;
use crate::dense::exact::trellis::Trellis;
use crate::dense::input::bound::BoundInput;
use crate::dense::input::observed::{Sequence, View};
use crate::dense::path::Path;
use crate::dense::tables::index::State;
use crate::dense::tables::matrix::{dispatch, padded};
use crate::dense::tables::weights::Weights;
use crate::dense::viterbi::driver::Viterbi;
use crate::dense::viterbi::kernel::above_floor;
use crate::dense::viterbi::sparse;
use crate::error::{Error, Result};
use crate::limits::{DEFAULT_TRELLIS_BYTES, MAX_LOG_WEIGHT};
use crate::score::{IMPOSSIBLE, Score};
use crate::search::failure::SearchFailure;
use crate::search::options::{Floor, SearchOptions, UnknownSymbols, option_setters};
use crate::search::scratch::Scratch;

/// Runs an [`Hmm`](crate::dense::Hmm) over inputs, and reuses its buffers between them. Make one
/// for each thread.
///
/// Each method is the integer form of its namesake on [`Decoder`](crate::Decoder).
#[derive(Clone, Debug)]
pub struct Decoder<'m> {
    weights: &'m Weights,
    layouts: &'m Layouts,
    pub(crate) options: SearchOptions,
    pub(crate) buffers: Scratch<'m, Buffers>,
}

/// Made at the first search, so that a decoder is next to free until then.
pub(crate) type Buffers = Option<Box<Algorithms>>;

/// Each algorithm's scratch space, and the instruction set that they run on.
#[derive(Debug)]
pub(crate) struct Algorithms {
    level: Level,
    viterbi: Viterbi,
    /// The input of [`Decoder::try_decode_rows`], in the layout of the dense kernel.
    rows: Vec<f64>,
    n_best: sparse::Stepper,
    likelihood: Likelihood,
    forward_backward: ForwardBackward,
}

impl Algorithms {
    pub fn on(level: Level) -> Box<Self> {
        let (viterbi, n_best, likelihood, forward_backward) = Default::default();
        Box::new(Self { level, viterbi, rows: Vec::new(), n_best, likelihood, forward_backward })
    }

    #[inline(always)]
    fn of(buffers: &mut Buffers) -> &mut Self {
        buffers.get_or_insert_with(|| Self::on(Level::new()))
    }
}

impl<'m> Decoder<'m> {
    #[inline]
    pub(crate) fn new(
        weights: &'m Weights,
        layouts: &'m Layouts,
        buffers: Scratch<'m, Buffers>,
    ) -> Self {
        Self { weights, layouts, options: SearchOptions::default(), buffers }
    }

    /// Replaces all the options.
    #[must_use]
    pub fn with_options(mut self, options: SearchOptions) -> Self {
        self.options = options;
        self
    }

    /// The options in force.
    pub fn options(&self) -> SearchOptions {
        self.options
    }

    option_setters!(unknown_symbols(policy: UnknownSymbols));

    /// The best path, by Viterbi.
    pub fn decode(&mut self, input: &(impl Sequence + ?Sized)) -> Result<Path<State>> {
        let mut path = Path::default();
        self.decode_into(input, &mut path)?;
        Ok(path)
    }

    /// [`decode`](Self::decode) into a path that is reused. Once warm, it allocates nothing.
    pub fn decode_into(
        &mut self,
        input: &(impl Sequence + ?Sized),
        path: &mut Path<State>,
    ) -> Result<()> {
        self.decode_view(input.view(), path).inspect_err(|_| path.clear())
    }

    /// Not generic, so that the kernels are compiled once, in this crate.
    fn decode_view(&mut self, view: View, path: &mut Path<State>) -> Result<()> {
        self.search(view, |decoder, input| decoder.best_path(input, path))
    }

    pub(crate) fn state_count(&self) -> usize {
        self.weights.state_count()
    }

    /// A fast path for an input that is all full rows of scores, which goes straight to the dense kernel.
    /// Returns `None`, for [`decode_into`](Self::decode_into) to answer or explain, if the model or the
    /// options do not suit that kernel, a score is invalid, or no path is clear of the floor.
    pub(crate) fn try_decode_rows<'r, T: Into<f64> + Copy + 'r>(
        &mut self,
        rows: impl Iterator<Item = &'r [T]>,
        max_len: usize,
        path: &mut Path<State>,
    ) -> Option<()> {
        let width = padded(self.weights.state_count());
        let padded_rows = self.prepare_rows(max_len, width)?;
        let mut len = 0;
        for (padded_row, row) in padded_rows.chunks_exact_mut(width).zip(rows) {
            padded_row.iter_mut().zip(row).for_each(|(cell, &score)| *cell = score.into());
            len += 1;
        }
        (len > 0).then(|| self.decode_prepared_rows(len * width, path))?
    }

    /// Room for `len` rows, if the dense kernel suits them. The padding may hold old scores, which
    /// do no harm, since no transition leads to it.
    fn prepare_rows(&mut self, len: usize, width: usize) -> Option<&mut [f64]> {
        let Self { weights, options, .. } = *self;
        let states = weights.state_count();
        // Even a strict tagging scheme allows a quarter of all transitions, so this is rarely false.
        let is_dense = states.pow(2) <= 8 * weights.transitions.items().len();
        let suits = weights.suits_matrices()
            && is_dense
            && options.validate().is_ok()
            && options.floor == Floor::Count
            && !options.prunes(states)
            && options.allows_trellis(2 * (len * width * size_of::<f64>()) as u64);
        let rows = &mut Algorithms::of(&mut self.buffers).rows;
        suits.then(|| {
            rows.resize(rows.len().max(len * width), IMPOSSIBLE);
            &mut rows[..len * width]
        })
    }

    fn decode_prepared_rows(&mut self, cells: usize, path: &mut Path<State>) -> Option<()> {
        let Algorithms { level, viterbi, rows, .. } = Algorithms::of(&mut self.buffers);
        dispatch!(*level, _simd => check_scores(&mut rows[..cells]))?;
        let layout = self.layouts.viterbi.dense(self.weights);
        let input = BoundInput::unchecked(self.weights, [].view());
        path.clear();
        let rows = Some(&rows[..cells]);
        path.score =
            viterbi.run_dense(*level, layout, &input, rows, &self.options, &mut path.states)?;
        Some(())
    }

    /// Decodes each input, on every core, and returns the results in order.
    #[cfg(feature = "parallel")]
    pub fn decode_batch(&self, inputs: &[impl Sequence]) -> Vec<Result<Path<State>>> {
        crate::search::batch::answer_all(self, inputs, |decoder, input| decoder.decode(input))
    }

    /// Every path, best first, each found when it is asked for.
    pub fn n_best(&mut self, input: &(impl Sequence + ?Sized)) -> Result<NBest<'m>> {
        self.search(input.view(), Self::rank_paths)
    }

    /// Starts a stream with this decoder's options.
    pub fn stream(&self) -> Stream<'m> {
        Stream::new(self.weights, self.options)
    }

    /// The probability of the input over all paths, by the forward algorithm.
    #[doc(alias = "forward")]
    pub fn likelihood(&mut self, input: &(impl Sequence + ?Sized)) -> Result<Score> {
        self.likelihood_of_pieces(&mut |feed| feed(input.view()))
    }

    /// The posteriors of states and transitions, by forward-backward.
    #[doc(alias = "gamma", alias = "xi")]
    pub fn posteriors(&mut self, input: &(impl Sequence + ?Sized)) -> Result<Posteriors<'m>> {
        self.search(input.view(), Self::posteriors_of)
    }

    /// The likeliest state at each position on its own. Together they may be an impossible path.
    pub fn decode_posterior(&mut self, input: &(impl Sequence + ?Sized)) -> Result<Path<State>> {
        let posteriors = self.posteriors(input)?;
        let states = posteriors.likeliest_states();
        self.recycle(posteriors);
        let input = self.bind(input.view())?;
        let (score, ignored_allowed) = score_path(&input, &self.options, &states)?;
        let unknown_symbols = input.unknown_symbols();
        Ok(Path { states, score: score.joint(), ignored_allowed, unknown_symbols })
    }

    /// For each position, the distribution of its state given the input up to there.
    pub fn filter(&mut self, input: &(impl Sequence + ?Sized)) -> Result<Vec<Vec<(State, f64)>>> {
        self.search(input.view(), |decoder, input| filter(input, &decoder.options))
    }

    /// Runs forward, backward and Viterbi, and keeps their tables.
    #[doc(alias = "backward", alias = "alpha", alias = "beta", alias = "delta", alias = "psi")]
    pub fn trellis(&mut self, input: &(impl Sequence + ?Sized)) -> Result<Trellis<'m>> {
        self.search(input.view(), |decoder, input| {
            Trellis::new(decoder.weights, input, &decoder.options)
        })
    }

    /// Scores `states`, one for each position, as a path for the input.
    pub fn score_path(
        &mut self,
        input: &(impl Sequence + ?Sized),
        states: &[State],
    ) -> Result<PathScore> {
        Ok(score_path(&self.bind(input.view())?, &self.options, states)?.0)
    }

    fn bind<'a>(&self, view: View<'a>) -> Result<BoundInput<'a>>
    where
        'm: 'a,
    {
        BoundInput::new(self.weights, view, &self.options, 0)
    }

    /// Checks an input, runs `search` on it, and explains a failure.
    #[inline(always)]
    fn search<T>(
        &mut self,
        view: View,
        search: impl FnOnce(&mut Self, &BoundInput) -> Result<T, SearchFailure>,
    ) -> Result<T> {
        let input = self.bind(view)?;
        search(self, &input).map_err(|failure| self.explain(failure, &input))
    }

    /// The error for a search that failed. Pruning is to blame only if there is a path without it.
    #[cold]
    fn explain(&mut self, failure: SearchFailure, input: &BoundInput) -> Error {
        if matches!(failure, SearchFailure::TooLong(_))
            || !self.options.prunes(self.weights.state_count())
        {
            return failure.into();
        }
        // The caller's limit was for a trellis of survivors.
        let options = self
            .options
            .without_pruning()
            .floor(Floor::Count)
            .max_trellis_bytes(self.options.max_trellis_bytes.max(DEFAULT_TRELLIS_BYTES));
        let Algorithms { level, viterbi, .. } = Algorithms::of(&mut self.buffers);
        let unpruned =
            viterbi.best_path(*level, &self.layouts.viterbi, input, &options, &mut Path::default());
        unpruned.map_or_else(Error::from, |()| failure.blame_pruning())
    }

    // `best_path`, `rank_paths` and `posteriors_of` take an input that is known to be valid. They
    // leave a failure unexplained, so that a segmenter can go on from a dead end in linear time.

    #[inline(always)]
    pub(crate) fn best_path(
        &mut self,
        input: &BoundInput,
        path: &mut Path<State>,
    ) -> Result<(), SearchFailure> {
        let Algorithms { level, viterbi, .. } = Algorithms::of(&mut self.buffers);
        viterbi.best_path(*level, &self.layouts.viterbi, input, &self.options, path)
    }

    /// [`best_path`](Self::best_path) for a program that should link no other fast kernel.
    #[allow(dead_code, reason = "for backends; see text/internals.rs")]
    pub(crate) fn best_path_by_butterfly(
        &mut self,
        input: &BoundInput,
        path: &mut Path<State>,
    ) -> Result<(), SearchFailure> {
        let viterbi = &mut Algorithms::of(&mut self.buffers).viterbi;
        viterbi.best_path_by_butterfly(&self.layouts.viterbi, input, &self.options, path)
    }

    pub(crate) fn rank_paths(&mut self, input: &BoundInput) -> Result<NBest<'m>, SearchFailure> {
        let stepper = &mut Algorithms::of(&mut self.buffers).n_best;
        NBest::new(self.weights, self.layouts, input, &self.options, stepper)
    }

    pub(crate) fn posteriors_of(
        &mut self,
        input: &BoundInput,
    ) -> Result<Posteriors<'m>, SearchFailure> {
        let Algorithms { level, forward_backward, .. } = Algorithms::of(&mut self.buffers);
        forward_backward.posteriors(*level, self.weights, self.layouts, input, &self.options)
    }

    /// Takes back the tables of posteriors that have been read, for the next ones.
    pub(crate) fn recycle(&mut self, posteriors: Posteriors) {
        Algorithms::of(&mut self.buffers).forward_backward.recycle(posteriors);
    }

    pub(crate) fn likelihood_of_pieces(&mut self, replay: &mut Replay) -> Result<Score> {
        let Algorithms { level, likelihood, .. } = Algorithms::of(&mut self.buffers);
        likelihood.of(*level, self.weights, self.layouts, &self.options, replay)
    }
}

/// Makes the scores at the floor impossible, as the vector kernels need. Returns `None` if any is NaN
/// or too large. Those are cleared too, since the buffer is used again.
#[inline(always)]
fn check_scores(scores: &mut [f64]) -> Option<()> {
    let mut are_valid = true;
    for score in scores {
        let is_valid = *score <= MAX_LOG_WEIGHT;
        are_valid &= is_valid;
        *score = if is_valid { above_floor(*score) } else { IMPOSSIBLE };
    }
    are_valid.then_some(())
}
