//! Forward, backward and Viterbi tables in logs, for every live state.

use crate::dense::exact::columns::Columns;
use crate::dense::exact::edges::Edges;
use crate::dense::exact::forward::LogForward;
use crate::dense::exact::frontier::{best_ending, endings};
use crate::dense::input::bound::BoundInput;
use crate::dense::path::Path;
use crate::dense::tables::index::State;
use crate::dense::tables::weights::Weights;
use crate::score::{Score, ScoreSum};
use crate::search::failure::SearchFailure;
use crate::search::options::{Floor, SearchOptions};

/// The textbook's tables for one input: the integer form of [`Trellis`](crate::Trellis).
#[derive(Clone, Debug)]
pub struct Trellis<'m> {
    weights: &'m Weights,
    floor: Floor,
    pub(crate) nodes: Columns,
    /// By node, each divided by the sums of the columns up to and including its own.
    alpha: Vec<Score>,
    /// By node, each divided by the sums of the columns after its own.
    beta: Vec<Score>,
    /// By position: the column's sum, and the log of the product of all the sums so far.
    scales: Vec<(Score, f64)>,
    /// The likelihood, divided by the sums of all the columns.
    mass: Score,
}

/// All that a trellis holds about one live state at one position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cell<T> {
    /// The state.
    pub state: T,
    /// Its weight for this position's symbol, or the score that the caller gave it.
    pub emission: Score,
    /// The forward variable: the input up to and including here, and this state.
    pub alpha: Score,
    /// The backward variable: the rest of the input and the end weight, given this state.
    pub beta: Score,
    /// Viterbi's variable: the best path that ends here.
    pub delta: Score,
    /// The state before this one on that path. The first position has none.
    pub psi: Option<T>,
    /// The probability of this state given the whole input.
    pub gamma: f64,
    /// Whether top-K or the beam pruned it before the next step.
    pub pruned: bool,
}

impl<T> Cell<T> {
    pub(crate) fn map<U>(self, label: impl Fn(T) -> U) -> Cell<U> {
        let Cell { state, emission, alpha, beta, delta, psi, gamma, pruned } = self;
        Cell {
            state: label(state),
            psi: psi.map(label),
            emission,
            alpha,
            beta,
            delta,
            gamma,
            pruned,
        }
    }
}

fn backward(weights: &Weights, nodes: &Columns, scales: &[(Score, f64)]) -> Vec<Score> {
    let columns = &nodes.columns;
    let mut beta = vec![Score::IMPOSSIBLE; columns.items().len()];
    let Some(last) = nodes.len().checked_sub(1) else { return beta };
    for (at, weight) in endings(columns.row(last), &nodes.end) {
        beta[columns.span(last).start + at] = Score::of(weight);
    }
    let mut sums = Vec::new();
    let mut edges = Edges::default();
    for position in (0..last).rev() {
        let column = columns.row(position);
        let next = columns.row(position + 1);
        let onward = &beta[columns.span(position + 1)];
        sums.clear();
        sums.resize(column.len(), ScoreSum::EMPTY);
        edges.sum_backward(weights, column, next, onward, &mut sums);
        for (beta, sum) in beta[columns.span(position)].iter_mut().zip(&sums) {
            *beta = sum.total().shifted(-scales[position + 1].0.finite);
        }
    }
    beta
}

impl<'m> Trellis<'m> {
    pub(crate) fn new(
        weights: &'m Weights,
        input: &BoundInput,
        options: &SearchOptions,
    ) -> Result<Self, SearchFailure> {
        let mut nodes = Columns::new(input, options, 2 * size_of::<Score>())?;
        let mut forward = LogForward::default();
        let mut alpha = Vec::new();
        let mut scales = Vec::new();
        for position in 0..input.len() {
            let outcome = forward.advance(input, position, options)?;
            nodes.record(&forward.frontier, outcome)?;
            alpha.extend_from_slice(&forward.alpha);
            scales.push((forward.column_sum, forward.log_scale));
        }
        let mass = forward.ending_mass(input.end)?;
        let beta = backward(weights, &nodes, &scales);
        Ok(Self { weights, floor: options.floor, nodes, alpha, beta, scales, mass })
    }

    /// How many positions there are.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether the input was empty.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The cell of `state`, if it is live at `position`.
    pub fn cell(&self, position: usize, state: State) -> Option<Cell<State>> {
        Some(self.cell_of(position, self.nodes.find(position, state)?))
    }

    /// The cells of the states that are live at `position`, in state order.
    pub fn column(&self, position: usize) -> impl Iterator<Item = Cell<State>> {
        let nodes = if position < self.len() { self.nodes.columns.span(position) } else { 0..0 };
        nodes.map(move |node| self.cell_of(position, node))
    }

    /// The scale factor at `position`: the sum of its alphas over the sum of those before.
    pub fn scale_factor(&self, position: usize) -> Option<Score> {
        let sum = self.scales.get(position)?.0;
        let hits_before = position.checked_sub(1).map_or(0, |before| self.scales[before].0.hits);
        Some(Score { hits: sum.hits - hits_before, ..sum })
    }

    /// The likelihood, from the last column of alphas.
    pub fn forward_likelihood(&self) -> Score {
        self.mass.shifted(self.log_scale())
    }

    /// The likelihood, from the first column of betas.
    pub fn backward_likelihood(&self) -> Score {
        if self.is_empty() {
            return Score::CERTAIN;
        }
        ScoreSum::of(
            self.column(0).map(|cell| self.weights.start(cell.state) + cell.emission + cell.beta),
        )
    }

    /// The path that [`Decoder::decode`](crate::dense::Decoder::decode) gives, read back through `psi`.
    pub fn best_path(&self) -> Path<State> {
        let columns = &self.nodes.columns;
        let last = self.len().checked_sub(1).map(|last| columns.row(last));
        let ending = last.and_then(|last| best_ending(last, &self.nodes.end, self.floor));
        let Some((mut index, total)) = ending else { return Path::default() };
        let mut states = vec![State::default(); self.len()];
        for (position, state) in states.iter_mut().enumerate().rev() {
            let node = columns.row(position)[index];
            (*state, index) = (node.state, node.back.into());
        }
        self.nodes.path(states, total.score)
    }

    fn log_scale(&self) -> f64 {
        self.scales.last().map_or(0.0, |scale| scale.1)
    }

    fn cell_of(&self, position: usize, index: usize) -> Cell<State> {
        let columns = &self.nodes.columns;
        let so_far = self.scales[position].1;
        let node = columns.items()[index];
        Cell {
            state: node.state,
            emission: Score::of(node.emission),
            alpha: self.alpha[index].shifted(so_far),
            beta: self.beta[index].shifted(self.log_scale() - so_far),
            delta: node.best.score,
            psi: position
                .checked_sub(1)
                .map(|before| columns.row(before)[usize::from(node.back)].state),
            gamma: self.gamma(index),
            pruned: node.pruned,
        }
    }

    pub(crate) fn gamma(&self, node: usize) -> f64 {
        (self.alpha[node] + self.beta[node]).share_of(self.mass)
    }

    /// The posterior of the transition of this `weight` between two nodes, the second at `position`.
    pub(crate) fn xi(&self, position: usize, from: usize, to: usize, weight: Score) -> f64 {
        let nodes = self.nodes.columns.items();
        if nodes[from].pruned {
            return 0.0;
        }
        let through = self.alpha[from].plus(nodes[to].emission) + weight + self.beta[to];
        through.shifted(-self.scales[position].0.finite).share_of(self.mass)
    }
}
