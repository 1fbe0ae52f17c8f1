//! The per-thread worker that runs every algorithm over an input.

use fearless_simd::Level;

use crate::dense::exact::forward::LogForward;
use crate::dense::input::bound::BoundInput;
use crate::dense::input::observed::{Sequence, View};
use crate::dense::path::Path;
use crate::dense::query::hmm::Hmm;
use crate::dense::scaled::column::{Backward, Forward};
use crate::dense::tables::index::State;
use crate::dense::viterbi::driver::{Choice, Viterbi};
use crate::error::{Error, Result};
use crate::search::failure::SearchFailure;
use crate::search::options::{SearchOptions, UnknownSymbols, option_methods};

/// Runs an [`Hmm`] over inputs, and reuses its buffers between them. Make one for each thread.
///
/// Each method is the integer form of its namesake on [`Decoder`](crate::Decoder).
#[derive(Clone, Debug)]
pub struct Decoder<'m> {
    pub(crate) hmm: &'m Hmm,
    pub(crate) options: SearchOptions,
    pub(crate) level: Level,
    viterbi: Viterbi,
    pub(crate) forward: Forward,
    pub(crate) backward: Backward,
    pub(crate) log_forward: LogForward,
}

impl Hmm {
    /// A decoder with the default options. Making one allocates nothing.
    pub fn decoder(&self) -> Decoder<'_> {
        self.decoder_with(SearchOptions::default())
    }

    pub(crate) fn decoder_with(&self, options: SearchOptions) -> Decoder<'_> {
        Decoder {
            hmm: self,
            options,
            level: Level::new(),
            viterbi: Viterbi::default(),
            forward: Forward::default(),
            backward: Backward::default(),
            log_forward: LogForward::default(),
        }
    }
}

impl<'m> Decoder<'m> {
    option_methods!(options);

    /// What to do with [`Symbol::UNKNOWN`](super::Symbol::UNKNOWN).
    #[must_use]
    pub fn unknown_symbols(mut self, policy: UnknownSymbols) -> Self {
        self.options.unknown_symbols = policy;
        self
    }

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

    fn decode_view(&mut self, view: View, path: &mut Path<State>) -> Result<()> {
        let input = self.bind(view)?;
        self.best_path(&input, path).map_err(|failure| self.explain(&input, failure))?;
        input.account_for(path);
        Ok(())
    }

    /// Decodes each input, on every core, and returns the results in order.
    #[cfg(feature = "parallel")]
    pub fn decode_batch(&self, inputs: &[impl Sequence]) -> Vec<Result<Path<State>>> {
        use rayon::prelude::*;
        let worker = || self.hmm.decoder_with(self.options);
        inputs.par_iter().map_init(worker, |decoder, input| decoder.decode(input)).collect()
    }

    /// Finds the states alone: the score lacks the hits of unknown symbols. A stop is left
    /// unexplained, so that a caller can go on from it in linear time.
    #[inline(always)]
    pub(crate) fn best_path(
        &mut self,
        input: &BoundInput,
        path: &mut Path<State>,
    ) -> Result<(), SearchFailure> {
        let choice = Choice::suited_to(input, &self.options);
        self.viterbi.run(self.level, choice, input, &self.options, path)
    }

    pub(crate) fn bind<'a>(&self, view: View<'a>) -> Result<BoundInput<'a>>
    where
        'm: 'a,
    {
        BoundInput::new(self.hmm, view, &self.options, 0)
    }

    /// The error for `failure`. Pruning is to blame only if there is a path without it.
    #[cold]
    pub(crate) fn explain(&mut self, input: &BoundInput, failure: SearchFailure) -> Error {
        if matches!(failure, SearchFailure::TooLong(_))
            || !self.options.prunes(self.hmm.state_count())
        {
            return failure.into();
        }
        let unpruned = self.log_forward.likelihood(input, &self.options.without_pruning());
        unpruned.map_or_else(Error::from, |_| failure.blame_pruning())
    }
}
