//! The rules of a step, written once: live states, allowed sets, the floor, ties and pruning.
//!
//! Every algorithm gets its columns from here whenever a vector kernel cannot vouch for its own.

use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::{State, lookup};
use crate::dense::tables::weights::Weights;
use crate::score::{IMPOSSIBLE, Score};
use crate::search::options::{Floor, SearchOptions};

/// A path's score under both floors at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DualScore {
    pub score: Score,
    absorbed: f64,
}

impl DualScore {
    pub const EMPTY_PATH: DualScore = DualScore { score: Score::CERTAIN, absorbed: 0.0 };
    const NO_PATH: DualScore = DualScore { score: Score::IMPOSSIBLE, absorbed: IMPOSSIBLE };

    /// For a search that never absorbs the floor.
    pub fn counted(score: Score) -> Self {
        Self { score, absorbed: 0.0 }
    }

    /// Adds a possible weight.
    #[inline]
    pub fn plus(self, weight: f64) -> DualScore {
        DualScore { score: self.score.plus(weight), absorbed: self.absorbed + weight }
    }

    /// What orders the paths that are about to emit with weight `emission`. jieba adds it before
    /// it compares, and once it is the floor, that decides the ties.
    #[inline]
    pub fn rank(self, floor: Floor, emission: f64) -> Score {
        match floor {
            Floor::Count => self.score,
            Floor::Absorb => Score { hits: 0, finite: self.absorbed + emission },
        }
    }
}

/// A live state at one position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub state: State,
    /// The best predecessor's index in the previous column.
    pub back: u16,
    /// Whether pruning kept it from the next step.
    pub pruned: bool,
    pub emission: f64,
    /// The best path that ends here.
    pub best: DualScore,
}

/// What became of a position's allowed set, if it has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AllowedSet {
    Obeyed,
    Ignored,
}

/// The newest two columns of a trellis, each in state order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frontier {
    pub previous: Vec<Node>,
    /// Empty before the first position.
    pub current: Vec<Node>,
    pub edges: Edges,
    arrivals: Vec<(DualScore, u16)>,
    ranks: Vec<(Score, State)>,
}

impl Frontier {
    pub fn reset(&mut self) {
        self.previous.clear();
        self.current.clear();
    }

    /// Steps to `position`. If no state is live there, returns `None` and keeps `current`.
    pub fn advance(
        &mut self,
        input: &BoundInput,
        position: usize,
        options: &SearchOptions,
    ) -> Option<AllowedSet> {
        let weights = input.weights;
        if options.prunes(weights.state_count()) {
            self.prune(weights, options);
        }
        let mut next = std::mem::take(&mut self.previous);
        let mut reach = |states: &mut dyn Iterator<Item = State>| {
            self.reach(input, position, options.floor, states, &mut next)
        };
        let mut outcome = AllowedSet::Obeyed;
        if let Some(scores) = input.scores(position) {
            reach(&mut scores.iter().map(|entry| entry.0));
        } else if let Some(allowed) = input.allowed(position) {
            if !reach(&mut allowed.iter().copied()) {
                outcome = AllowedSet::Ignored;
                reach(&mut weights.states());
            }
        } else {
            reach(&mut weights.states());
        }

        self.previous = next;
        if self.previous.is_empty() {
            return None;
        }
        std::mem::swap(&mut self.previous, &mut self.current);
        Some(outcome)
    }

    /// Fills `next` with the live ones among `states`, and says whether any could be reached.
    fn reach(
        &mut self,
        input: &BoundInput,
        position: usize,
        floor: Floor,
        states: &mut dyn Iterator<Item = State>,
        next: &mut Vec<Node>,
    ) -> bool {
        let constraint = input.constraint(position);
        next.clear();
        next.extend(states.filter(|&state| constraint.is_none_or(|set| set.contains(state))).map(
            |state| {
                let emission = input.emission(position, state);
                Node { state, back: 0, pruned: false, emission, best: DualScore::NO_PATH }
            },
        ));

        let Self { current, arrivals, edges, .. } = self;
        arrivals.clear();
        arrivals.resize(next.len(), (DualScore::NO_PATH, 0));
        if current.is_empty() {
            for (node, arrival) in next.iter().zip(arrivals.iter_mut()) {
                let start = input.weights.start[node.state.index()];
                if start != IMPOSSIBLE {
                    arrival.0 = DualScore::EMPTY_PATH.plus(start);
                }
            }
        }
        edges.visit(input.weights, current, next, |from, to, weight| {
            let offer = current[from].best.plus(weight);
            let emission = next[to].emission;
            // Sources come in state order, so `>=` gives ties to the later state.
            if offer.rank(floor, emission) >= arrivals[to].0.rank(floor, emission) {
                arrivals[to] = (offer, from as u16);
            }
        });

        let mut reached_any = false;
        let mut arrivals = arrivals.iter();
        next.retain_mut(|node| match arrivals.next() {
            Some(&(arrival, back)) if arrival.score.is_possible() => {
                reached_any = true;
                (node.best, node.back) = (arrival.plus(node.emission), back);
                node.emission != IMPOSSIBLE
            }
            _ => false,
        });
        reached_any
    }

    fn prune(&mut self, weights: &Weights, options: &SearchOptions) {
        let key = |node: &Node| (node.best.rank(options.floor, 0.0), node.state);
        let can_go_on = |node: &Node| weights.has_successor(node.state);
        self.ranks.clear();
        self.ranks.extend(self.current.iter().filter(|node| can_go_on(node)).map(key));
        let cutoff = options.cutoff(&mut self.ranks);
        for node in &mut self.current {
            node.pruned = can_go_on(node) && key(node) < cutoff;
        }
    }
}

/// The best path that ends in `column`: its last node's index there, and its total.
pub(crate) fn best_ending(
    column: &[Node],
    end: &[f64],
    floor: Floor,
) -> Option<(usize, DualScore)> {
    endings(column, end)
        .map(|(at, weight)| (at, column[at].best.plus(weight)))
        .max_by_key(|(_, total)| total.rank(floor, 0.0))
}

/// The nodes of `column` that can end a path: their indices and end weights.
pub(crate) fn endings(column: &[Node], end: &[f64]) -> impl Iterator<Item = (usize, f64)> {
    let weights = column.iter().map(|node| end[node.state.index()]);
    weights.enumerate().filter(|&(_, weight)| weight != IMPOSSIBLE)
}

/// Finds the transitions that join two columns.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edges {
    /// Each state's index in the later column, during a visit.
    index_of: Vec<Option<u16>>,
}

impl Edges {
    /// Calls `each(index in from, index in to, weight)`, sources in order, skipping pruned ones.
    #[inline]
    pub fn visit(
        &mut self,
        weights: &Weights,
        from: &[Node],
        to: &[Node],
        mut each: impl FnMut(usize, usize, f64),
    ) {
        self.index_of.resize(weights.state_count(), None);
        for (index, node) in to.iter().enumerate() {
            self.index_of[node.state.index()] = Some(index as u16);
        }
        for (source, node) in from.iter().enumerate().filter(|(_, node)| !node.pruned) {
            let transitions = weights.transitions.row(node.state.index());
            // Walk whichever side is much shorter.
            if to.len() * 8 < transitions.len() {
                for (index, target) in to.iter().enumerate() {
                    if let Some(weight) = lookup(transitions, target.state) {
                        each(source, index, weight);
                    }
                }
            } else {
                for &(target, weight) in transitions {
                    if let Some(index) = self.index_of[target.index()] {
                        each(source, index.into(), weight);
                    }
                }
            }
        }
        to.iter().for_each(|node| self.index_of[node.state.index()] = None);
    }
}
