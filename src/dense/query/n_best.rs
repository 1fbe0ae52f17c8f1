//! A chain's paths in order of score.
//!
//! The paths that are clear of the floor come first, and are ranked on the sparse kernel's columns.
//! The exact columns, which are slower to make and four times the size, wait until those run out.

use super::layouts::Layouts;
use crate::bits::for_each_where;
use crate::dense::exact::columns::Columns;
use crate::dense::exact::edges::DualScore;
use crate::dense::exact::frontier::endings;
use crate::dense::input::bound::BoundInput;
use crate::dense::input::observed::{Input, Sequence};
use crate::dense::path::Path;
use crate::dense::tables::index::State;
use crate::dense::tables::weights::Weights;
use crate::dense::viterbi::sparse;
use crate::score::{IMPOSSIBLE, MIN_FLOAT, Score};
use crate::search::failure::SearchFailure;
use crate::search::options::{Floor, SearchOptions};
use crate::search::ranking::{GOAL, Graph, Node, Ranking};

/// Every path, best first: the integer form of [`NBest`](crate::NBest).
#[derive(Clone, Debug)]
pub struct NBest<'m> {
    weights: &'m Weights,
    layouts: &'m Layouts,
    options: SearchOptions,
    input: Input,
    end: Vec<f64>,
    stage: Stage,
}

#[derive(Clone, Debug)]
enum Stage {
    /// An empty input has one path, until it is taken.
    Empty(Option<Path<State>>),
    ClearOfTheFloor(sparse::Columns, Ranking<f64>),
    Exact(Columns, Ranking<DualScore>),
}

impl<'m> NBest<'m> {
    pub(crate) fn new(
        weights: &'m Weights,
        layouts: &'m Layouts,
        input: &BoundInput,
        options: &SearchOptions,
        stepper: &mut sparse::Stepper,
    ) -> Result<Self, SearchFailure> {
        // Checked now, since an iterator has no error to give later.
        Columns::check_memory(input, options, 0)?;
        let mut clear_of_the_floor = || {
            let suits = options.floor == Floor::Count && !options.prunes(weights.state_count());
            suits.then(|| stepper.fill(layouts.viterbi.sparse(weights), input))?
        };
        let stage = if input.len() == 0 {
            Stage::Empty(Some(Path::default()))
        } else if let Some(columns) = clear_of_the_floor() {
            Stage::ClearOfTheFloor(columns, Ranking::default())
        } else {
            Stage::Exact(Columns::of_best_paths(input, options)?, Ranking::default())
        };
        Ok(Self {
            weights,
            layouts,
            options: *options,
            input: input.to_input(),
            end: input.end.to_vec(),
            stage,
        })
    }

    /// The next path by label, without a second copy of a long one.
    pub(crate) fn next_as<T>(&mut self, label: impl Fn(State) -> T) -> Option<Path<T>> {
        let input =
            BoundInput { end: &self.end, ..BoundInput::unchecked(self.weights, self.input.view()) };
        let floor = self.options.floor;
        match &mut self.stage {
            Stage::Empty(path) => Some(path.take()?.map(label)),
            Stage::Exact(columns, ranking) => {
                let graph = ExactGraph { weights: self.weights, columns, floor };
                let (nodes, total) = ranking.next(&graph)?;
                let states = nodes.map(|node| columns.columns.items()[node as usize].state);
                Some(columns.path(states.collect(), total.score).map(label))
            }
            Stage::ClearOfTheFloor(columns, ranking) => {
                let given = ranking.len();
                let layout = self.layouts.viterbi.sparse(self.weights);
                if let Some((nodes, finite)) = ranking.next(&SparseGraph { input, layout, columns })
                {
                    return Some(Path {
                        states: nodes.map(|node| label(columns.state(node as usize))).collect(),
                        score: Score { hits: input.certain_hits(), finite },
                        ignored_allowed: Vec::new(),
                        unknown_symbols: input.unknown_symbols(),
                    });
                }
                self.stage = Stage::Empty(None);
                let columns = Columns::of_best_paths(&input, &self.options).ok()?;
                self.stage = Stage::Exact(columns, Ranking::default());
                Some(self.nth(given)?.map(label))
            }
        }
    }
}

impl Iterator for NBest<'_> {
    type Item = Path<State>;

    fn next(&mut self) -> Option<Path<State>> {
        self.next_as(|state| state)
    }
}

impl std::iter::FusedIterator for NBest<'_> {}

struct SparseGraph<'a> {
    input: BoundInput<'a>,
    layout: &'a sparse::Layout,
    columns: &'a sparse::Columns,
}

impl Graph for SparseGraph<'_> {
    type Total = f64;

    #[inline]
    fn best(&self, node: Node) -> f64 {
        self.columns.score(node as usize)
    }

    #[inline(always)]
    fn node_weight(&self, node: Node, depth: usize) -> f64 {
        let position = self.input.len() - depth;
        let cell = node as usize;
        if self.input.extras.is_none() {
            let candidates = self.input.weights.candidates().of(self.input.symbols[position]);
            return candidates[cell - self.columns.span(position).start].1;
        }
        let weight = self.input.emission(position, self.columns.state(cell));
        // Only a blank symbol is at the floor here, and its hit is counted apart.
        if weight > MIN_FLOAT { weight } else { 0.0 }
    }

    #[inline(always)]
    fn edges_into(&self, node: Node, depth: usize, mut each: impl FnMut(Node, f64)) {
        let Some(before) = self.input.len().checked_sub(depth + 1) else { return };
        let columns = self.columns;
        if node == GOAL {
            let span = columns.span(before);
            let end = |at: usize| self.input.end[columns.state(span.start + at).index()];
            let is_live = |at: usize| columns.score(span.start + at) + end(at) > MIN_FLOAT;
            return for_each_where(span.len(), is_live, |at| {
                each((span.start + at) as Node, end(at))
            });
        }
        let target = columns.state(node as usize);
        columns.for_each_live_source(
            self.layout,
            before,
            target,
            #[inline(always)]
            |cell, weight| each(cell as Node, weight),
        );
    }

    #[inline]
    fn edge(&self, source: Node, node: Node, _: usize) -> f64 {
        let from = self.columns.state(source as usize);
        match node {
            GOAL => self.input.end[from.index()],
            _ => self.layout.weight(from, self.columns.state(node as usize)),
        }
    }

    #[inline]
    fn plus(&self, total: f64, weight: f64) -> f64 {
        total + weight
    }

    #[inline]
    fn rank(&self, finite: f64, _: f64) -> Score {
        Score { hits: 0, finite }
    }
}

struct ExactGraph<'a> {
    weights: &'a Weights,
    columns: &'a Columns,
    floor: Floor,
}

impl Graph for ExactGraph<'_> {
    type Total = DualScore;

    fn best(&self, node: Node) -> DualScore {
        self.columns.columns.items()[node as usize].best
    }

    fn node_weight(&self, node: Node, _: usize) -> f64 {
        self.columns.columns.items()[node as usize].emission
    }

    fn edges_into(&self, node: Node, depth: usize, mut each: impl FnMut(Node, f64)) {
        let Some(before) = self.columns.len().checked_sub(depth + 1) else { return };
        let columns = &self.columns.columns;
        let sources = columns.row(before);
        let first = columns.span(before).start;
        let mut each = |at: usize, weight| each((first + at) as Node, weight);
        if node == GOAL {
            return endings(sources, &self.columns.end).for_each(|(at, weight)| each(at, weight));
        }
        let target = columns.items()[node as usize].state;
        for (at, source) in sources.iter().enumerate().filter(|(_, source)| !source.pruned) {
            let weight = self.weights.log_transition(source.state, target);
            if weight != IMPOSSIBLE {
                each(at, weight);
            }
        }
    }

    fn plus(&self, total: DualScore, weight: f64) -> DualScore {
        total.plus(weight)
    }

    fn rank(&self, total: DualScore, node_weight: f64) -> Score {
        total.rank(self.floor, node_weight)
    }
}
