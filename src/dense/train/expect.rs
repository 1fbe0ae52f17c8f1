//! The E-step: expected counts, summed in an order that no thread count changes.

use fearless_simd::{Level, Simd};
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::counts::{Counts, Row};
use crate::dense::exact::frontier::Edges;
use crate::dense::exact::trellis::Trellis;
use crate::dense::input::bound::BoundInput;
use crate::dense::input::observed::{Sequence, View};
use crate::dense::query::hmm::Hmm;
use crate::dense::scaled::backward::{Backward, Visitor};
use crate::dense::scaled::forward::Forward;
use crate::dense::scaled::layout::Layout;
use crate::dense::scaled::transition_counts::TransitionCounts;
use crate::dense::tables::given::ENTRY_BYTES;
use crate::dense::tables::index::{State, Symbol};
use crate::dense::tables::weights::Weights;
use crate::error::Result;
use crate::memory;
use crate::score::Score;
use crate::search::options::SearchOptions;

const SMALL_TABLE_BYTES: u64 = 1 << 25;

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

    /// Halves the sequences by their length until each part is a fair task. The shape of that
    /// tree depends on the data and the model alone.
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

/// Gathers the counts of one task.
struct Counter<'m> {
    weights: &'m Weights,
    /// `None` if the model does not suit the scaled passes.
    layout: Option<&'m Layout>,
    level: Level,
    forward: Forward,
    backward: Backward,
    edges: Edges,
    counts: Counts,
    /// What the scaled passes have counted, in full rows, once one has run.
    dense: Option<DenseCounts>,
}

struct DenseCounts {
    transitions: TransitionCounts,
    /// The symbols met so far, which number the rows of `emissions`.
    symbols: IndexSet<Symbol, RandomState>,
    /// A shortcut to `symbols`: by a symbol's low bits, the latest such symbol and its row.
    recent: Box<[Option<(Symbol, u32)>; RECENT]>,
    emissions: Vec<f64>,
}

const RECENT: usize = 1024;

impl DenseCounts {
    #[inline(always)]
    fn row_of(&mut self, symbol: Symbol, width: usize) -> usize {
        match self.recent[symbol.index() % RECENT] {
            Some((recent, row)) if recent == symbol => row as usize,
            _ => self.look_up(symbol, width),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, symbol: Symbol, width: usize) -> usize {
        let (row, _) = self.symbols.insert_full(symbol);
        self.emissions.resize(self.symbols.len() * width, 0.0);
        self.recent[symbol.index() % RECENT] = Some((symbol, row as u32));
        row
    }
}

impl<'m> Counter<'m> {
    fn new(hmm: &'m Hmm) -> Self {
        Self {
            weights: &hmm.weights,
            layout: hmm.layouts.scaled(&hmm.weights, &SearchOptions::default()),
            level: Level::new(),
            forward: Forward::default(),
            backward: Backward::default(),
            edges: Edges::default(),
            counts: Counts::new(),
            dense: None,
        }
    }

    fn count(&mut self, view: View) -> Result<()> {
        let input = BoundInput::new(self.weights, view, &SearchOptions::default(), 0)?;
        let likelihood = match self.count_scaled(&input) {
            Some(likelihood) => likelihood,
            None => self.count_in_logs(&input)?,
        };
        self.counts.likelihood = self.counts.likelihood + likelihood;
        Ok(())
    }

    fn count_scaled(&mut self, input: &BoundInput) -> Option<Score> {
        let layout = self.layout?;
        let table_bytes = (input.len() * (layout.width() + 1) * size_of::<f64>()) as u64;
        // A long table that is mostly zeros is left to the logs, which keep the live states alone.
        let is_wasteful = table_bytes > SMALL_TABLE_BYTES && !input.fills_columns();
        if is_wasteful || !SearchOptions::default().allows_trellis(table_bytes) {
            return None;
        }
        let likelihood = self.forward.fill_table(self.level, layout, input)?;
        let dense = self.dense.get_or_insert_with(|| DenseCounts {
            transitions: TransitionCounts::new(self.weights.state_count()),
            symbols: IndexSet::default(),
            recent: Box::new([None; RECENT]),
            emissions: Vec::new(),
        });
        let mut visitor = Gather { symbols: input.symbols, counts: &mut self.counts, dense };
        self.backward.run(self.level, layout, input, &self.forward, &mut visitor);
        Some(likelihood)
    }

    fn count_in_logs(&mut self, input: &BoundInput) -> Result<Score> {
        let trellis = Trellis::new(self.weights, input, &SearchOptions::default())?;
        let counts = &mut self.counts;
        let columns = &trellis.nodes.columns;
        for (position, &symbol) in input.symbols.iter().enumerate() {
            let nodes = columns.span(position);
            let column = columns.row(position);
            let add_states = |row: &mut Row| {
                nodes
                    .clone()
                    .zip(column)
                    .for_each(|(at, node)| row.add(node.state, trellis.gamma(at)));
            };
            if symbol != Symbol::UNKNOWN {
                add_states(counts.emission.entry(symbol).or_default());
            }
            if position + 1 == input.len() {
                add_states(&mut counts.end);
            }
            if position == 0 {
                add_states(&mut counts.start);
                continue;
            }
            let first = columns.span(position - 1).start;
            let before = columns.row(position - 1);
            self.edges.visit(input.weights, before, column, |from, to, weight| {
                let count = trellis.xi(position, first + from, nodes.start + to, Score::of(weight));
                if count > 0.0 {
                    counts
                        .transition
                        .entry(before[from].state)
                        .or_default()
                        .add(column[to].state, count);
                }
            });
        }
        Ok(trellis.forward_likelihood())
    }

    fn finish(self) -> Counts {
        let Self { weights, layout, level, mut counts, dense, .. } = self;
        let Some((DenseCounts { transitions, symbols, emissions, .. }, layout)) = dense.zip(layout)
        else {
            return counts;
        };
        transitions.finish(level, layout, |from, to, count| {
            counts.transition.entry(from).or_default().add(to, count);
        });
        let rows = symbols.into_iter().zip(emissions.chunks_exact(layout.width()));
        for (symbol, totals) in rows.filter(|row| row.0 != Symbol::UNKNOWN) {
            let row = counts.emission.entry(symbol).or_default();
            weights.states().zip(totals).for_each(|(state, &count)| row.add(state, count));
        }
        counts
    }
}

struct Gather<'a> {
    symbols: &'a [Symbol],
    counts: &'a mut Counts,
    dense: &'a mut DenseCounts,
}

impl Visitor for Gather<'_> {
    #[inline(always)]
    fn states(&mut self, position: usize, alpha: &[f64], beta: &[f64]) {
        let width = beta.len();
        let dense = &mut *self.dense;
        let row = dense.row_of(self.symbols[position], width);
        let gamma = || alpha.iter().zip(beta).map(|(alpha, beta)| alpha * beta);
        let totals = &mut dense.emissions[row * width..][..width];
        // Four are read before any is written, so that they can go as one vector.
        let quads = alpha.as_chunks::<4>().0.iter().zip(beta.as_chunks::<4>().0);
        for (totals, (alpha, beta)) in totals.as_chunks_mut::<4>().0.iter_mut().zip(quads) {
            *totals = std::array::from_fn(|at| totals[at] + alpha[at] * beta[at]);
        }

        let add_to = |row: &mut Row| {
            gamma().enumerate().for_each(|(state, gamma)| row.add(State::new(state), gamma));
        };
        if position == 0 {
            add_to(&mut self.counts.start);
        }
        if position + 1 == self.symbols.len() {
            add_to(&mut self.counts.end);
        }
    }

    #[inline(always)]
    fn transitions<S: Simd>(&mut self, simd: S, _: usize, before: &[f64], onward: &[f64]) {
        self.dense.transitions.add(simd, before, onward);
    }
}
