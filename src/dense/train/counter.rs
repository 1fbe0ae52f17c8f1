//! The expected counts of some sequences, by whichever pass suits each. The model's transitions must
//! all be listed.

use fearless_simd::{Level, Simd};
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::counts::{CountRow, Counts};
use crate::dense::exact::edges::Edges;
use crate::dense::exact::trellis::Trellis;
use crate::dense::input::bound::BoundInput;
use crate::dense::input::observed::View;
use crate::dense::query::hmm::Hmm;
use crate::dense::query::layouts::Layouts;
use crate::dense::query::posteriors;
use crate::dense::scaled::backward::{Backward, Visitor};
use crate::dense::scaled::forward::Forward;
use crate::dense::scaled::layout::{FEW_STATES, Layout};
use crate::dense::scaled::sparse;
use crate::dense::scaled::transition_counts::TransitionCounts;
use crate::dense::tables::index::{Entry, State, Symbol};
use crate::dense::tables::rows::ListedPairs;
use crate::dense::tables::weights::Weights;
use crate::error::Result;
use crate::score::Score;
use crate::search::options::SearchOptions;

/// Gathers the counts of one task.
pub(super) struct Counter<'m> {
    weights: &'m Weights,
    layouts: &'m Layouts,
    level: Level,
    forward: Forward,
    backward: Backward,
    sparse: sparse::Buffers,
    table: sparse::Table,
    pairs: ListedPairs,
    edges: Edges,
    counts: Counts,
    /// What the scaled passes have counted, in full rows, once one has run.
    dense: Option<DenseCounts>,
}

struct DenseCounts {
    transitions: TransitionCounts,
    /// The symbols met so far, which number the rows of `emissions`.
    symbols: IndexSet<Symbol, RandomState>,
    /// A direct-mapped cache of `symbols`: by a symbol's low bits, the latest such symbol and its row.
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
    pub fn new(hmm: &'m Hmm) -> Self {
        Self {
            weights: &hmm.weights,
            layouts: &hmm.layouts,
            level: Level::new(),
            forward: Forward::default(),
            backward: Backward::default(),
            sparse: sparse::Buffers::default(),
            table: sparse::Table::default(),
            pairs: ListedPairs::default(),
            edges: Edges::default(),
            counts: Counts::new(),
            dense: None,
        }
    }

    pub fn count(&mut self, view: View) -> Result<()> {
        let input = BoundInput::new(self.weights, view, &SearchOptions::default(), 0)?;
        let is_dense = self.weights.state_count() <= FEW_STATES || input.fills_columns();
        let scaled = if is_dense { self.count_dense(&input) } else { self.count_sparse(&input) };
        let likelihood = match scaled {
            Some(likelihood) => likelihood,
            None => self.count_in_logs(&input)?,
        };
        self.counts.likelihood = self.counts.likelihood + likelihood;
        Ok(())
    }

    fn count_sparse(&mut self, input: &BoundInput) -> Option<Score> {
        posteriors::check_memory(input, &SearchOptions::default()).ok()?;
        let layout = self.layouts.scaled_sparse(self.weights);
        let likelihood = self.sparse.run(layout, input, &mut self.table)?;
        let counts = &mut self.counts;
        for position in 0..input.len() {
            let column = self.table.column(position);
            add_states(counts, input, position, column.iter().map(|cell| (cell.state, cell.gamma)));
            let Some(before) = position.checked_sub(1).map(|before| self.table.column(before))
            else {
                continue;
            };
            let sources = before.iter().map(|cell| cell.state).enumerate();
            self.pairs.visit(
                &self.weights.transitions,
                sources,
                column,
                |cell| cell.state,
                |from, to, _| {
                    let (from, to) = (&before[from], &column[to]);
                    let count = from.alpha * layout.transition(from.state, to.state) * to.onward;
                    add_transition(counts, from.state, to.state, count);
                },
            );
        }
        Some(likelihood)
    }

    fn dense_layout(&self) -> Option<&'m Layout> {
        self.layouts.scaled(self.weights, &SearchOptions::default())
    }

    fn count_dense(&mut self, input: &BoundInput) -> Option<Score> {
        let layout = self.dense_layout()?;
        let table_bytes = (input.len() * (layout.width() + 1) * size_of::<f64>()) as u64;
        if !SearchOptions::default().allows_trellis(table_bytes) {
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
        for position in 0..input.len() {
            let nodes = columns.span(position);
            let column = columns.row(position);
            let gammas = nodes.clone().zip(column).map(|(at, n)| (n.state, trellis.gamma(at)));
            add_states(counts, input, position, gammas);
            let Some(earlier) = position.checked_sub(1) else { continue };
            let first = columns.span(earlier).start;
            let before = columns.row(earlier);
            self.edges.visit_listed(input.weights, before, column, |from, to, weight| {
                let count = trellis.xi(position, first + from, nodes.start + to, Score::of(weight));
                add_transition(counts, before[from].state, column[to].state, count);
            });
        }
        Ok(trellis.forward_likelihood())
    }

    pub fn finish(self) -> Counts {
        let layout = self.dense.as_ref().and_then(|_| self.dense_layout());
        let Self { weights, level, mut counts, dense, .. } = self;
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

/// Counts the states of one position, each with its posterior.
fn add_states(
    counts: &mut Counts,
    input: &BoundInput,
    position: usize,
    states: impl Iterator<Item = Entry> + Clone,
) {
    let add_to =
        |row: &mut CountRow| states.clone().for_each(|(state, gamma)| row.add(state, gamma));
    if input.symbols[position] != Symbol::UNKNOWN {
        add_to(counts.emission.entry(input.symbols[position]).or_default());
    }
    if position + 1 == input.len() {
        add_to(&mut counts.end);
    }
    if position == 0 {
        add_to(&mut counts.start);
    }
}

fn add_transition(counts: &mut Counts, from: State, to: State, count: f64) {
    if count > 0.0 {
        counts.transition.entry(from).or_default().add(to, count);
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

        let add_to = |row: &mut CountRow| {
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
