//! The paths of a graph in order of score, by Lawler's partition.
//!
//! A path is read back from the goal, and is described by its detours: the nodes where it does not
//! come from the best source. Its children have one more detour, further from the goal than its
//! own. Only the best unseen child of each path waits in the queue, and one pass over the path
//! finds it. So a path takes time for the edges into its nodes, and almost no memory.
//!
//! Scores are added up from the first node, as Viterbi adds them, so they agree to the bit.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use crate::score::Score;

pub(crate) type Node = u32;

/// The node that every path ends in.
pub(crate) const GOAL: Node = Node::MAX;

/// An acyclic graph that knows the best path to each node. A node's `depth` is the number of edges
/// between it and the goal on the path at hand.
pub(crate) trait Graph {
    /// The running score of a path.
    type Total: Copy;

    /// The total of the best path that ends with `node`, which is not the goal.
    fn best(&self, node: Node) -> Self::Total;

    /// What entering a node other than the goal adds.
    fn node_weight(&self, node: Node, depth: usize) -> f64;

    /// Calls `each(source, weight)` for the possible edges. Of two that tie, the later wins. Paths
    /// start at the nodes that have none.
    fn edges_into(&self, node: Node, depth: usize, each: impl FnMut(Node, f64));

    /// The weight of one of those edges.
    fn edge(&self, source: Node, node: Node, depth: usize) -> f64 {
        let mut found = 0.0;
        self.edges_into(node, depth, |other, weight| {
            found = if other == source { weight } else { found }
        });
        found
    }

    fn plus(&self, total: Self::Total, weight: f64) -> Self::Total;

    /// What orders the paths that are about to enter a node of this weight.
    fn rank(&self, total: Self::Total, node_weight: f64) -> Score;
}

#[derive(Clone, Debug)]
pub(crate) struct Ranking<T> {
    found: Vec<Found>,
    waiting: BinaryHeap<Offer<T>>,
    /// The nodes of the path last traced, from the goal back.
    nodes: Vec<Node>,
    /// By depth, a recent node and its best source, since the paths share most of their nodes.
    source_cache: Vec<(Node, Option<Node>)>,
}

const CACHE_SLOTS: usize = 64;

type Detours = SmallVec<[Detour; 3]>;

#[derive(Clone, Debug)]
struct Found {
    /// Nearest the goal first.
    detours: Detours,
    parent: Option<usize>,
    /// The last detour of each child that has been found, as sorted `(depth, source)`s.
    children: Vec<(usize, Node)>,
}

#[derive(Clone, Copy, Debug)]
struct Detour {
    depth: usize,
    source: Node,
    /// The edge's index among the node's, and whether it comes after the best one.
    edge_index: u32,
    follows_best: bool,
}

#[derive(Clone, Debug)]
struct Offer<T> {
    rank: Score,
    total: T,
    detours: Detours,
    parent: usize,
}

impl<T> Default for Ranking<T> {
    fn default() -> Self {
        Self {
            found: Vec::new(),
            waiting: BinaryHeap::new(),
            nodes: Vec::new(),
            source_cache: Vec::new(),
        }
    }
}

impl<T: Copy> Ranking<T> {
    /// How many paths have been given out.
    pub fn len(&self) -> usize {
        self.found.len()
    }

    /// The next path's nodes in order, without the goal, and its total.
    pub fn next<G: Graph<Total = T>>(
        &mut self,
        graph: &G,
    ) -> Option<(impl Iterator<Item = Node> + use<'_, T, G>, T)> {
        let total = if self.found.is_empty() {
            let (last, total) = best_edge(graph, GOAL, 0)?;
            self.source_cache = vec![(GOAL, Some(last)); CACHE_SLOTS];
            self.found.push(Found { detours: Detours::new(), parent: None, children: Vec::new() });
            total
        } else {
            self.offer_after_latest(graph);
            let Offer { total, detours, parent, .. } = self.waiting.pop()?;
            let last = detours[detours.len() - 1];
            let siblings = &mut self.found[parent].children;
            let child = (last.depth, last.source);
            siblings.insert(siblings.partition_point(|&sibling| sibling < child), child);
            self.found.push(Found { detours, parent: Some(parent), children: Vec::new() });
            total
        };
        self.trace(graph, self.found.len() - 1);
        Some((self.nodes[1..].iter().rev().copied(), total))
    }

    /// Offers the first child and the next sibling of the path last given out, once.
    fn offer_after_latest(&mut self, graph: &impl Graph<Total = T>) {
        if self.nodes.is_empty() {
            return;
        }
        let latest = self.found.len() - 1;
        self.waiting.extend(self.best_unseen_child(graph, latest));
        if let Some(parent) = self.found[latest].parent {
            self.trace(graph, parent);
            self.waiting.extend(self.best_unseen_child(graph, parent));
        }
        self.nodes.clear();
    }

    fn trace(&mut self, graph: &impl Graph<Total = T>, path: usize) {
        let mut detours = self.found[path].detours.iter().peekable();
        let mut next = Some(GOAL);
        self.nodes.clear();
        while let Some(node) = next {
            let depth = self.nodes.len();
            self.nodes.push(node);
            next = match detours.next_if(|detour| detour.depth == depth) {
                Some(detour) => Some(detour.source),
                None => {
                    let known = &mut self.source_cache[depth % CACHE_SLOTS];
                    if known.0 != node {
                        *known = (node, best_edge(graph, node, depth).map(|(source, _)| source));
                    }
                    known.1
                }
            };
        }
    }

    /// Walks the traced `path` from its start, carrying the best path so far that has joined it by
    /// a new detour.
    fn best_unseen_child<G: Graph<Total = T>>(&self, graph: &G, path: usize) -> Option<Offer<T>> {
        let Found { detours, children, .. } = &self.found[path];
        let least_depth = detours.last().map_or(0, |last| last.depth + 1);
        let mut carried: Option<(Score, T, Detour)> = None;
        for (depth, edge) in self.nodes.windows(2).enumerate().rev() {
            let node = edge[0];
            let own_source = edge[1];
            let node_weight = weight_of(graph, node, depth);
            if depth < least_depth {
                // No child parts from the path here.
                let (_, total, detour) = carried?;
                let total = graph.plus(total, graph.edge(own_source, node, depth));
                carried =
                    Some((graph.rank(total, node_weight), graph.plus(total, node_weight), detour));
                continue;
            }
            let mut best = None::<(Score, T, Detour)>;
            let mut edge_index = 0;
            let mut follows_best = false;
            graph.edges_into(
                node,
                depth,
                #[inline(always)]
                |source, weight| {
                    edge_index += 1;
                    follows_best |= source == own_source;
                    let (before, detour) = match carried {
                        Some((_, total, detour)) if source == own_source => (total, detour),
                        _ if source == own_source => return,
                        _ => {
                            (graph.best(source), Detour { depth, source, edge_index, follows_best })
                        }
                    };
                    let total = graph.plus(before, weight);
                    let rank = graph.rank(total, node_weight);
                    if best.is_none_or(|best| rank >= best.0)
                        && children.binary_search(&(depth, source)).is_err()
                    {
                        best = Some((rank, total, detour));
                    }
                },
            );
            carried =
                best.map(|(rank, total, detour)| (rank, graph.plus(total, node_weight), detour));
        }
        let (rank, total, detour) = carried?;
        Some(Offer {
            rank,
            total,
            detours: detours.iter().copied().chain([detour]).collect(),
            parent: path,
        })
    }
}

fn weight_of(graph: &impl Graph, node: Node, depth: usize) -> f64 {
    if node == GOAL { 0.0 } else { graph.node_weight(node, depth) }
}

/// The source of the best path into `node`, and that path's total before the node's own weight.
#[inline]
fn best_edge<G: Graph>(graph: &G, node: Node, depth: usize) -> Option<(Node, G::Total)> {
    let node_weight = weight_of(graph, node, depth);
    let mut best = None;
    let mut best_rank = Score::IMPOSSIBLE;
    graph.edges_into(node, depth, |source, weight| {
        let total = graph.plus(graph.best(source), weight);
        let rank = graph.rank(total, node_weight);
        if rank >= best_rank {
            (best, best_rank) = (Some((source, total)), rank);
        }
    });
    best
}

impl<T> Offer<T> {
    /// Of two paths that tie, the one that takes the later edge where they part, reading from the
    /// goal, comes first. There one of them takes a detour, and the other a different one or none.
    fn tie_order(&self) -> impl Iterator<Item = (i64, u32)> {
        let keys = self.detours.iter().map(|detour| {
            let nearness = i64::MAX - detour.depth as i64;
            (if detour.follows_best { nearness } else { -nearness }, detour.edge_index)
        });
        keys.chain([(0, 0)])
    }
}

impl<T> Ord for Offer<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank.cmp(&other.rank).then_with(|| self.tie_order().cmp(other.tie_order()))
    }
}

impl<T> PartialOrd for Offer<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Offer<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Offer<T> {}
