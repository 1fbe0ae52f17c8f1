//! The rules of a step, written once: live states, allowed sets, the floor, ties and pruning.
//!
//! Every algorithm gets its columns from here whenever a vector kernel's result may be inexact.

use super::edges::{DualScore, Edges, Node};
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::State;
use crate::dense::tables::weights::Weights;
use crate::score::{IMPOSSIBLE, Score};
use crate::search::options::{Floor, SearchOptions};

/// Whether a position's allowed set, if it has one, was obeyed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AllowedSet {
    Obeyed,
    Ignored,
}

/// Which states a step goes to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Reach {
    #[default]
    EveryLiveState,
    /// Those that emit above the floor, which are far fewer in a sparse model. The answer holds if
    /// it has only the hits that are certain.
    Candidates,
}

/// The newest two columns of a trellis, each in state order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frontier {
    pub previous: Vec<Node>,
    /// Empty before the first position.
    pub current: Vec<Node>,
    pub edges: Edges,
    pub reach: Reach,
    successors: Vec<State>,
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
        next.clear();
        let is_narrow = self.reach == Reach::Candidates;
        // `None` is every state.
        let mut reach = |states: Option<&mut dyn Iterator<Item = State>>| {
            let constraint = input.constraint(position);
            let mut add = |state| {
                if constraint.is_none_or(|set| set.contains(state)) {
                    next.push(Node {
                        state,
                        back: 0,
                        pruned: false,
                        emission: 0.0,
                        best: DualScore::NO_PATH,
                    });
                }
            };
            match states {
                Some(states) => states.for_each(add),
                None if self.list_successors(weights) => {
                    self.successors.iter().copied().for_each(add)
                }
                None => weights.states().for_each(&mut add),
            }
            self.fill(input, position, options.floor, &mut next)
        };
        let mut outcome = AllowedSet::Obeyed;
        if let Some(scores) = input.scores(position) {
            reach(Some(&mut scores.iter().map(|entry| entry.0)));
        } else if is_narrow {
            reach(Some(
                &mut weights.candidates().of(input.symbols[position]).iter().map(|entry| entry.0),
            ));
        } else if let Some(allowed) = input.allowed(position) {
            if !reach(Some(&mut allowed.iter().copied())) {
                outcome = AllowedSet::Ignored;
                reach(None);
            }
        } else {
            reach(None);
        }

        self.previous = next;
        if self.previous.is_empty() {
            return None;
        }
        std::mem::swap(&mut self.previous, &mut self.current);
        Some(outcome)
    }

    /// Lists the states that can follow `current`, if that is quicker than trying every state.
    fn list_successors(&mut self, weights: &Weights) -> bool {
        let rows = self
            .current
            .iter()
            .filter(|node| !node.pruned)
            .map(|node| weights.transitions.row(node.state.index()));
        if self.current.is_empty()
            || weights.backoff.is_some()
            || 4 * rows.clone().map(<[_]>::len).sum::<usize>() > weights.state_count()
        {
            return false;
        }
        self.successors.clear();
        self.successors.extend(rows.flatten().map(|entry| entry.0));
        self.successors.sort_unstable();
        self.successors.dedup();
        true
    }

    /// Scores the nodes of `next` and keeps the live ones. Says whether any could be reached.
    fn fill(
        &mut self,
        input: &BoundInput,
        position: usize,
        floor: Floor,
        next: &mut Vec<Node>,
    ) -> bool {
        // Only the absorbing floor ranks offers with their emissions, and many nodes get no offer.
        if floor == Floor::Absorb {
            next.iter_mut().for_each(|node| node.emission = input.emission(position, node.state));
        }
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
        edges.offer_best(input.weights, current, next, floor, |from, to, weight| {
            let offer = current[from].best.plus(weight);
            let key =
                |(score, source): (DualScore, u16)| (score.rank(floor, next[to].emission), source);
            if key((offer, from as u16)) >= key(arrivals[to]) {
                arrivals[to] = (offer, from as u16);
            }
        });

        let mut reached_any = false;
        let mut arrivals = arrivals.iter();
        next.retain_mut(|node| match arrivals.next() {
            Some(&(arrival, back)) if arrival.score.is_possible() => {
                reached_any = true;
                if floor == Floor::Count {
                    node.emission = input.emission(position, node.state);
                }
                (node.best, node.back) = (arrival.plus(node.emission), back);
                node.emission != IMPOSSIBLE
            }
            _ => false,
        });
        reached_any
    }

    pub fn prune(&mut self, weights: &Weights, options: &SearchOptions) {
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
