//! A lattice as the graph that [`Ranking`] searches. Sums run from the end of the lattice, so its
//! start is that graph's goal.

use super::spans::SpanPath;
use super::suffixes::{Arithmetic, Best, Edges, PairScore, end_of};
use crate::score::{IMPOSSIBLE, Score};
use crate::search::ranking::{GOAL, Graph, Node, Ranking};

/// The end of the lattice, where the graph's paths start. The other nodes are spans.
const END: Node = GOAL - 1;

/// The spans of each position must be in order of length, which decides ties.
pub(super) struct SpanGraph<'a, L, F> {
    pub edges: Edges<'a, L, F>,
    pub arithmetic: Best,
    pub suffixes: &'a [Score],
}

impl<'a, L, F: PairScore<L>> SpanGraph<'a, L, F> {
    pub fn next_path(&self, ranking: &mut Ranking<Score>) -> Option<SpanPath<'a, L>> {
        let mut chosen: Vec<u32> = ranking.next(self)?.0.skip(1).collect();
        chosen.reverse();
        Some(SpanPath {
            all: &self.edges.spans.all,
            score: self.edges.score(&chosen),
            chosen: chosen.into(),
        })
    }
}

impl<L, F: PairScore<L>> Graph for SpanGraph<'_, L, F> {
    type Total = Score;

    fn best(&self, node: Node) -> Score {
        if node == END { Score::CERTAIN } else { self.suffixes[node as usize] }
    }

    fn node_weight(&self, node: Node, _: usize) -> f64 {
        if node == END { 0.0 } else { self.edges.spans.all[node as usize].score() }
    }

    fn edges_into(&self, node: Node, _: usize, mut each: impl FnMut(Node, f64)) {
        let spans = self.edges.spans;
        let left = match node {
            END => return,
            GOAL if spans.len == 0 => return each(END, 0.0),
            GOAL => None,
            _ => Some(&spans.all[node as usize]),
        };
        let live = spans.starting_at(end_of(left)).filter(|&at| self.suffixes[at].is_possible());
        let next = live.map(|at| (at as Node, Some(&spans.all[at])));
        for (source, right) in next.chain((end_of(left) == spans.len).then_some((END, None))) {
            let weight = self.edges.weight(left, right);
            if weight > IMPOSSIBLE {
                each(source, weight);
            }
        }
    }

    fn plus(&self, total: Score, weight: f64) -> Score {
        self.arithmetic.plus(total, weight)
    }

    fn rank(&self, total: Score, _: f64) -> Score {
        total
    }
}
