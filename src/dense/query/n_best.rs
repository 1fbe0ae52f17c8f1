//! Paths in order of score, by Jiménez and Marzal's recursive enumeration.
//!
//! A node's next best path is the best among its predecessors' paths that it has not used yet, so
//! each new path asks one node at each position, at most, for one more of its own.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use foldhash::HashMap;

use crate::dense::exact::columns::Columns;
use crate::dense::exact::frontier::{DualScore, Frontier, best_ending, endings};
use crate::dense::input::bound::BoundInput;
use crate::dense::path::Path;
use crate::dense::tables::index::{State, lookup};
use crate::dense::tables::weights::Weights;
use crate::error::Result;
use crate::score::Score;
use crate::search::failure::SearchFailure;
use crate::search::options::{Floor, SearchOptions};

/// Every path, best first: the integer form of [`NBest`](crate::NBest).
#[derive(Clone, Debug)]
pub struct NBest<'m> {
    weights: &'m Weights,
    floor: Floor,
    nodes: Columns,
    /// By node. One more node, past the last position, is where every path ends.
    rankings: HashMap<usize, Ranking>,
    yielded: usize,
}

/// The paths into one node.
#[derive(Clone, Debug)]
struct Ranking {
    found: Vec<Offer>,
    waiting: BinaryHeap<Offer>,
    is_complete: bool,
}

/// The `rank`th best path to the node `from`, and one more move.
#[derive(Clone, Copy, Debug)]
struct Offer {
    key: Score,
    from: usize,
    rank: usize,
    weight: f64,
    total: DualScore,
}

impl Ord for Offer {
    fn cmp(&self, other: &Self) -> Ordering {
        let order = |offer: &Offer| (offer.key, offer.from, Reverse(offer.rank));
        order(self).cmp(&order(other))
    }
}

impl PartialOrd for Offer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Offer {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Offer {}

impl<'m> NBest<'m> {
    pub(crate) fn new(
        weights: &'m Weights,
        input: &BoundInput,
        options: &SearchOptions,
    ) -> Result<Self, SearchFailure> {
        let (floor, frontier) = (options.floor, &mut Frontier::default());
        let mut nodes = Columns::new(input, options, size_of::<Offer>())?;
        for position in 0..input.len() {
            let outcome = frontier.advance(input, position, options);
            nodes.record(frontier, outcome.ok_or(SearchFailure::DeadEnd(position))?)?;
        }
        if let Some(last) = input.len().checked_sub(1) {
            best_ending(&frontier.current, input.end, floor)
                .ok_or(SearchFailure::Unfinished(last))?;
        }
        Ok(NBest { weights, floor, nodes, rankings: HashMap::default(), yielded: 0 })
    }

    fn emission(&self, node: usize) -> f64 {
        self.nodes.columns.items().get(node).map_or(0.0, |node| node.emission)
    }

    /// The offer to `node` of a path that is already known, if `from` has one of that rank.
    fn offer(&self, node: usize, from: usize, rank: usize, weight: f64) -> Option<Offer> {
        let before = match rank {
            0 => self.nodes.columns.items()[from].best,
            _ => self.rankings.get(&from)?.found.get(rank)?.total.plus(self.emission(from)),
        };
        let total = before.plus(weight);
        Some(Offer { key: total.rank(self.floor, self.emission(node)), from, rank, weight, total })
    }

    /// The ranking of a node past the first position, begun with its best path.
    fn ranking(&mut self, position: usize, node: usize) -> &mut Ranking {
        let ranking = self.rankings.remove(&node).unwrap_or_else(|| {
            let columns = &self.nodes.columns;
            let (before, first) = (columns.row(position - 1), columns.span(position - 1).start);
            let offer = |(at, weight)| self.offer(node, first + at, 0, weight);
            let mut waiting: BinaryHeap<Offer> = match columns.items().get(node) {
                None => endings(before, &self.nodes.end).filter_map(offer).collect(),
                Some(target) => (before.iter().enumerate().filter(|(_, source)| !source.pruned))
                    .filter_map(|(at, source)| {
                        offer((
                            at,
                            lookup(self.weights.moves.row(source.state.index()), target.state)?,
                        ))
                    })
                    .collect(),
            };
            Ranking { found: Vec::from_iter(waiting.pop()), waiting, is_complete: false }
        });
        self.rankings.entry(node).or_insert(ranking)
    }

    /// Finds one more path into the end. A stack stands in for recursion as deep as the input.
    fn extend(&mut self) {
        let (mut node, mut wanted) = (self.nodes.columns.items().len(), self.yielded);
        let mut asked = Vec::new();
        for position in (1..=self.nodes.len()).rev() {
            let ranking = self.ranking(position, node);
            if ranking.is_complete || wanted < ranking.found.len() {
                break;
            }
            let latest = ranking.found[wanted - 1];
            asked.push((position, node, latest));
            (node, wanted) = (latest.from, latest.rank + 1);
        }
        for (position, node, latest) in asked.into_iter().rev() {
            let replacement = self.offer(node, latest.from, latest.rank + 1, latest.weight);
            let ranking = self.ranking(position, node);
            ranking.waiting.extend(replacement);
            match ranking.waiting.pop() {
                Some(offer) => ranking.found.push(offer),
                None => ranking.is_complete = true,
            }
        }
    }

    fn trace(&self, ending: Offer) -> Path<State> {
        let columns = &self.nodes.columns;
        let (mut node, mut rank) = (ending.from, ending.rank);
        let mut states = vec![State::default(); columns.len()];
        for position in (0..columns.len()).rev() {
            let here = columns.items()[node];
            states[position] = here.state;
            if rank > 0 {
                let offer = self.rankings[&node].found[rank];
                (node, rank) = (offer.from, offer.rank);
            } else if position > 0 {
                node = columns.span(position - 1).start + usize::from(here.back);
            }
        }
        self.nodes.path(states, ending.total.score)
    }
}

impl Iterator for NBest<'_> {
    type Item = Path<State>;

    fn next(&mut self) -> Option<Path<State>> {
        let path = if self.nodes.len() == 0 {
            (self.yielded == 0).then(Path::default)?
        } else {
            self.extend();
            let end = &self.rankings[&self.nodes.columns.items().len()];
            self.trace(*end.found.get(self.yielded)?)
        };
        self.yielded += 1;
        Some(path)
    }
}

impl std::iter::FusedIterator for NBest<'_> {}
