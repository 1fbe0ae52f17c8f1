//! The E-step: expected counts, summed in an order that no thread count changes.

use super::counter::Counter;
use super::counts::Counts;
use crate::dense::input::observed::{Sequence, View};
use crate::dense::query::hmm::Hmm;
use crate::dense::tables::given::ENTRY_BYTES;
use crate::dense::tables::weights::Weights;
use crate::error::Result;
use crate::memory;
use crate::score::Score;

pub(super) struct Corpus<'a> {
    views: Vec<View<'a>>,
    /// How many positions come before each sequence, and last how many there are in all.
    offsets: Vec<usize>,
}

impl<'a> Corpus<'a> {
    pub fn new(sequences: &'a [impl Sequence]) -> Self {
        let views: Vec<View> = sequences.iter().map(Sequence::view).collect();
        let mut offsets = vec![0];
        views.iter().for_each(|view| offsets.push(offsets[offsets.len() - 1] + view.symbols.len()));
        Self { views, offsets }
    }

    pub fn is_empty(&self) -> bool {
        self.offsets.last() == Some(&0)
    }

    /// Whether some sequence has two positions or more.
    pub fn has_transitions(&self) -> bool {
        self.views.iter().any(|view| view.symbols.len() > 1)
    }

    pub fn expected_counts(&self, hmm: &Hmm) -> Result<Counts> {
        let count = |first: usize, views: &[View]| {
            let mut counter = Counter::new(hmm);
            for (at, &view) in views.iter().enumerate() {
                counter.count(view).map_err(|error| error.in_sequence(first + at))?;
            }
            Ok(counter.finish())
        };
        self.reduce(hmm, 0, self.views.len(), &count, &|mut left: Counts, right| {
            left.merge(&right);
            left
        })
    }

    /// Refuses to count these sequences, and to make `models` more models of this size, if the
    /// memory cannot be had.
    pub fn check_memory(&self, size: ModelSize, models: u64) -> Result<()> {
        let ModelSize { states, transitions, emissions } = size;
        const COUNT_BYTES: u64 = 40;
        #[cfg(feature = "parallel")]
        let threads = rayon::current_num_threads();
        #[cfg(not(feature = "parallel"))]
        let threads = 1;
        // Each thread holds counts for about half the levels of the tree above its task.
        let positions = self.offsets[self.views.len()];
        let tasks = positions.div_ceil(task_len(states)).clamp(1, self.views.len().max(1));
        let held = tasks.min(threads * (2 + tasks.ilog2() as usize / 2));
        let counts = held * (transitions + emissions.min(positions.min(task_len(states)) * states));
        memory::check(
            (transitions + emissions) as u64 * models * ENTRY_BYTES + counts as u64 * COUNT_BYTES,
        )
    }

    /// The likelihood that [`Corpus::expected_counts`] would give, without the counts.
    pub fn likelihood(&self, hmm: &Hmm) -> Result<Score> {
        let sum = |first: usize, views: &[View]| {
            let mut decoder = hmm.decoder();
            views.iter().enumerate().try_fold(Score::CERTAIN, |total, (at, &view)| {
                let likelihood = decoder.likelihood_of_pieces(&mut |feed| feed(view));
                Ok(total + likelihood.map_err(|error| error.in_sequence(first + at))?)
            })
        };
        self.reduce(hmm, 0, self.views.len(), &sum, &|left, right| left + right)
    }

    /// Halves the sequences by their length until each part is small enough for one task. The shape
    /// of that tree depends on the data and the model alone.
    fn reduce<T: Send>(
        &self,
        hmm: &Hmm,
        first: usize,
        end: usize,
        leaf: &(impl Fn(usize, &[View]) -> Result<T> + Sync),
        join: &(impl Fn(T, T) -> T + Sync),
    ) -> Result<T> {
        let len = self.offsets[end] - self.offsets[first];
        if len <= task_len(hmm.state_count()) || end - first == 1 {
            return leaf(first, &self.views[first..end]);
        }
        let middle = self.offsets.partition_point(|&offset| offset < self.offsets[first] + len / 2);
        let middle = middle.clamp(first + 1, end - 1);
        let left = || self.reduce(hmm, first, middle, leaf, join);
        let right = || self.reduce(hmm, middle, end, leaf, join);
        #[cfg(feature = "parallel")]
        let (left, right) = rayon::join(left, right);
        #[cfg(not(feature = "parallel"))]
        let (left, right) = (left(), right());
        Ok(join(left?, right?))
    }
}

/// How many entries a model has to count.
#[derive(Clone, Copy)]
pub(super) struct ModelSize {
    pub states: usize,
    pub transitions: usize,
    pub emissions: usize,
}

impl ModelSize {
    pub fn of(weights: &Weights) -> Self {
        let emissions = weights.candidates().rows().map(<[_]>::len).sum();
        Self {
            states: weights.state_count(),
            transitions: weights.transitions.items().len(),
            emissions,
        }
    }
}

/// The most positions in a task, unless one sequence has more.
fn task_len(states: usize) -> usize {
    ((1 << 23) / states.pow(2)).clamp(1 << 12, 1 << 15)
}
