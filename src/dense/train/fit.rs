//! The methods by which an [`Hmm`] learns.

use std::borrow::Cow;

use super::baum_welch::run_updates;
use super::counts::Counts;
use super::expect::{Corpus, ModelSize};
use super::options::BaumWelch;
use super::report::FitReport;
use super::update::{in_logs, update};
use crate::dense::input::observed::Sequence;
use crate::dense::query::hmm::Hmm;
use crate::dense::tables::given::{Indices, check_table_size};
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
        let full = self.written_out()?;
        corpus.check_memory(ModelSize::of(&full.weights), 2)?;
        run_updates(&full, &corpus, &mut options, 0)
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
        let full = self.written_out()?;
        corpus.check_memory(ModelSize::of(&full.weights), 0)?;
        corpus.expected_counts(&full)
    }

    /// The model that best fits `counts`: the M-step of Baum-Welch.
    pub fn update(&self, counts: &Counts, options: &BaumWelch) -> Result<Hmm> {
        update(&*self.written_out()?, counts, options)
    }

    /// This model with every transition listed, since Baum-Welch gives each a weight of its own.
    fn written_out(&self) -> Result<Cow<'_, Hmm>> {
        if self.tables().backoff.is_none() {
            return Ok(Cow::Borrowed(self));
        }
        check_table_size(self.state_count(), self.state_count())?;
        let mut tables = in_logs(self.tables());
        tables.backoff = None;
        tables.transition =
            self.states().map(|from| (from, self.weights.successors(from).collect())).collect();
        Hmm::new(tables, &Indices).map(Cow::Owned)
    }
}
