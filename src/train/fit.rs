//! Baum-Welch by label.

use std::sync::Arc;

use super::counts::{Counts, Origin};
use crate::decode::{Resolver, Sequence};
use crate::dense::train::{BaumWelch, FitReport};
use crate::dense::{self, Hmm, Tables};
use crate::error::{Result, error};
use crate::memory;
use crate::model::{Label, Labels, Model};

impl<S: Label, O: Label> Model<S, O> {
    /// Runs Baum-Welch from this model, over all of `sequences` together.
    ///
    /// What is impossible stays impossible, symbols that the model lacks are learned, and a row
    /// without counts keeps its values. An entry that the data never uses falls to the floor.
    /// End weights never change, and a transition row keeps the probability that it leaves for ending.
    /// [`Input`](crate::Input)s with constraints give training on partly labelled data.
    ///
    /// ```
    /// use hmmkit::{BaumWelch, Model, Registry};
    ///
    /// let model = Registry::new().load::<Model<String, String>>("weather")?;
    /// let diary = ["walk walk shop", "clean clean read"].map(str::split_whitespace);
    /// let (fitted, report) = model.fit(diary, BaumWelch::new().max_updates(5))?;
    /// assert!(report.final_likelihood() > report.initial_likelihood());
    /// assert!(fitted.emission("Rainy", "read").prob() > 0.0);
    /// # Ok::<(), hmmkit::Error>(())
    /// ```
    pub fn fit(
        &self,
        sequences: impl IntoIterator<Item = impl Sequence<S, O>>,
        options: BaumWelch,
    ) -> Result<(Self, FitReport)> {
        let (symbols, inputs) = resolve_all(&self.states, self.symbols.clone(), sequences)?;
        let (hmm, report) = self.widened(&symbols)?.fit(&inputs, options)?;
        Ok((self.with_tables(&symbols, &hmm)?, report))
    }

    /// Runs Baum-Welch from several random models over `states`, and keeps the best result. The
    /// symbols are those of the sequences. See [`BaumWelch::seed`] and [`BaumWelch::restarts`].
    #[cfg(feature = "random")]
    pub fn fit_random(
        states: impl IntoIterator<Item = impl crate::model::Key<S>>,
        sequences: impl IntoIterator<Item = impl Sequence<S, O>>,
        options: BaumWelch,
    ) -> Result<(Self, FitReport)> {
        let mut labels = Labels::default();
        for state in states {
            labels.add_new(state.to_label(), "states")?;
            dense::check_state_count(labels.len())?;
        }
        let (symbols, inputs) = resolve_all(&labels, Labels::default(), sequences)?;
        let (hmm, report) = Hmm::fit_random(labels.len(), symbols.len(), &inputs, options)?;
        Ok((Model::assemble(labels, &symbols, hmm.tables().clone(), Default::default())?, report))
    }

    /// The counts that this model expects of `sequences`: the E-step of Baum-Welch. It runs on
    /// every core, with the same result for any number of them.
    pub fn expected_counts(
        &self,
        sequences: impl IntoIterator<Item = impl Sequence<S, O>>,
    ) -> Result<Counts<S, O>> {
        let (symbols, inputs) = resolve_all(&self.states, self.symbols.clone(), sequences)?;
        let counts = self.widened(&symbols)?.expected_counts(&inputs)?;
        Ok(Counts {
            states: self.states.clone(),
            symbols,
            counts,
            origin: Origin::of(self.hmm.tables()),
            ..Counts::new()
        })
    }

    /// The model that best fits `counts`: the M-step of Baum-Welch. Of the options, it uses the
    /// frozen tables, the pseudo-count and the minimums.
    ///
    /// The counts may be labelled ones. Those that another model expected, such as this one before
    /// its last update, are refused: see [`Counts::belong_to`].
    pub fn update(&self, counts: &Counts<S, O>, options: &BaumWelch) -> Result<Self> {
        counts.states().try_for_each(|state| self.states.state(state).map(drop))?;
        if !counts.belong_to(self) {
            return Err(error!(InvalidInput, "these counts belong to another model"));
        }
        let mut aligned =
            Counts { states: self.states.clone(), symbols: self.symbols.clone(), ..Counts::new() };
        aligned.merge(counts);
        let hmm = self.widened(&aligned.symbols)?.update(&aligned.counts, options)?;
        self.with_tables(&aligned.symbols, &hmm)
    }

    /// The backend, with room for the symbols that follow the model's own in `symbols`.
    fn widened(&self, symbols: &Labels<O>) -> Result<Arc<Hmm>> {
        if symbols.len() == self.symbols.len() {
            return Ok(Arc::clone(&self.hmm));
        }
        let tables = Tables { symbols: symbols.len(), ..self.hmm.tables().clone() };
        Ok(Arc::new(Hmm::new(tables, &(&self.states, symbols))?))
    }

    fn with_tables(&self, symbols: &Labels<O>, hmm: &Hmm) -> Result<Self> {
        Model::assemble(self.states.clone(), symbols, hmm.tables().clone(), self.about.clone())
    }
}

/// The sequences as indices, and `symbols` grown by the new ones among them.
fn resolve_all<S: Label, O: Label>(
    states: &Labels<S>,
    mut symbols: Labels<O>,
    sequences: impl IntoIterator<Item = impl Sequence<S, O>>,
) -> Result<(Labels<O>, Vec<dense::Input>)> {
    let (mut inputs, mut positions) = (Vec::new(), 0);
    let mut growth = memory::Growth::default();
    for (at, sequence) in sequences.into_iter().enumerate() {
        let mut input = dense::Input::new();
        let resolved = sequence.resolve(&mut Resolver::learning(states, &mut symbols, &mut input));
        resolved.map_err(|error| error.in_sequence(at))?;
        positions += input.len();
        inputs.push(input);
        // Room for as much again covers the lists as they grow, and the copies made of the labels.
        let held =
            (size_of::<dense::Input>() + 32) * inputs.len() + 8 * positions + 256 * symbols.len();
        growth.check(held as u64)?;
    }
    Ok((symbols, inputs))
}
