//! The methods by which an [`Hmm`] learns.

use super::baum_welch::run_updates;
use super::counts::Counts;
use super::expect::{Corpus, ModelSize};
use super::options::BaumWelch;
use super::report::FitReport;
use super::update::update;
use crate::dense::input::observed::Sequence;
use crate::dense::query::hmm::Hmm;
use crate::error::Result;

impl Hmm {
    /// Runs Baum-Welch from this model, over all of `sequences` together.
    pub fn fit(
        &self,
        sequences: &[impl Sequence],
        mut options: BaumWelch,
    ) -> Result<(Hmm, FitReport)> {
        let corpus = Corpus::new(sequences);
        // Memory is needed for the models before and after an update.
        corpus.check_memory(ModelSize::of(&self.weights), 2)?;
        run_updates(self, &corpus, &mut options, 0)
    }

    /// Runs Baum-Welch from several random models of this size, and keeps the best result.
    #[cfg(feature = "random")]
    pub fn fit_random(
        states: usize,
        symbols: usize,
        sequences: &[impl Sequence],
        options: BaumWelch,
    ) -> Result<(Hmm, FitReport)> {
        super::random_start::fit_random(states, symbols, &Corpus::new(sequences), options)
    }

    /// The counts that this model expects of `sequences`: the E-step of Baum-Welch.
    pub fn expected_counts(&self, sequences: &[impl Sequence]) -> Result<Counts> {
        let corpus = Corpus::new(sequences);
        corpus.check_memory(ModelSize::of(&self.weights), 0)?;
        corpus.expected_counts(self)
    }

    /// The model that best fits `counts`: the M-step of Baum-Welch.
    pub fn update(&self, counts: &Counts, options: &BaumWelch) -> Result<Hmm> {
        update(self, counts, options)
    }
}
