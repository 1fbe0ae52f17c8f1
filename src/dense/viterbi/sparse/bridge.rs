//! Exact steps over the positions where every path with the fewest floor hits dies.
//!
//! The best path may take its floor hit well before the dead end, and the sparse columns omit paths
//! that have taken one. So a bridge starts a few positions back, and gives each state that is
//! missing there a *ghost*: an upper bound on the omitted paths, with one more hit and a better
//! finite score than any real path. If no best path at the far side descends from a ghost, no
//! omitted path could have won. Otherwise the bridge starts further back.
//!
//! Pruning needs no ghosts where its survivors are all in the column. Elsewhere a path that it would
//! drop for a ghost's sake may have survived, and so becomes a ghost itself.

use super::columns::Columns;
use crate::dense::exact::edges::{DualScore, Node};
use crate::dense::exact::frontier::{AllowedSet, Frontier, best_ending};
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::{Entry, State};
use crate::dense::tables::rows::Rows;
use crate::score::{IMPOSSIBLE, MIN_FLOAT, Score};
use crate::search::failure::SearchFailure;
use crate::search::options::{Floor, SearchOptions};

/// A ghost's finite score: too large for any sum of weights to reach or change.
const GHOST: f64 = 1e200;

/// Where a bridge leads: to the column at a position, or past the last to the end of the path.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FarSide {
    Column(usize),
    End,
}

/// The arguments of one bridge.
#[derive(Clone, Copy)]
pub(super) struct Crossing<'a> {
    pub columns: &'a Columns,
    pub input: &'a BoundInput<'a>,
    pub options: &'a SearchOptions,
    pub far_side: FarSide,
}

/// The positions that a bridge covers, and where its paths lie.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bridge {
    pub first: usize,
    pub last: usize,
    /// The floor hits of the paths to its far side, besides those that no path can avoid.
    pub hits: u64,
    paths: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Bridges {
    /// In order of their last position.
    pub built: Vec<Bridge>,
    /// For each bridge and each cell of its last column, the states from its first position on.
    paths: Vec<State>,
    /// The far side of the latest bridge.
    pub cells: Vec<Entry>,
    /// How many more exact steps are worth taking, before the exact kernel would be as quick.
    budget: usize,
    frontier: Frontier,
    /// Each node's state, and the index of its predecessor.
    pointers: Rows<(State, u16)>,
}

impl Bridges {
    pub fn reset(&mut self, len: usize) {
        self.built.clear();
        self.paths.clear();
        self.budget = len + 64;
    }

    /// The states of the path over `bridge` to the cell at this index in its last column.
    pub fn path(&self, bridge: Bridge, index: usize) -> &[State] {
        let len = bridge.last - bridge.first + 1;
        &self.paths[bridge.paths + index * len..][..len]
    }

    /// Builds a bridge, and adds its last position to `ignored_allowed` if the set there is ignored.
    /// The error is `None` if it gave up.
    #[cold]
    pub fn build(
        &mut self,
        crossing: Crossing,
        ignored_allowed: &mut Vec<usize>,
    ) -> Result<(), Option<SearchFailure>> {
        let Crossing { columns, input, far_side, .. } = crossing;
        let last =
            if let FarSide::Column(position) = far_side { position } else { input.len() - 1 };
        let mut reach = 1;
        loop {
            // `None` is the start of the input, before which nothing was left out.
            let near_side = last.checked_sub(reach).filter(|&position| position >= columns.first());
            // Ghosts need a few steps to die out.
            let is_worth_trying =
                reach > 1 || near_side.is_none_or(|position| has_all_survivors(crossing, position));
            if is_worth_trying {
                self.budget = self
                    .budget
                    .checked_sub(reach)
                    .filter(|_| near_side.is_some() || columns.first() == 0)
                    .ok_or(None)?;
                let outcome = self
                    .cross(crossing, near_side, last, ignored_allowed)
                    .ok_or(SearchFailure::DeadEnd(last))?;
                let is_proven = self.keep_best(crossing, near_side, last);
                if is_proven.ok_or(SearchFailure::Unfinished(last))? {
                    if outcome == AllowedSet::Ignored && far_side != FarSide::End {
                        ignored_allowed.push(last);
                    }
                    return Ok(());
                }
            }
            reach *= 3;
        }
    }

    /// Takes the exact steps up to `last`. `None` means that every path died.
    fn cross(
        &mut self,
        crossing: Crossing,
        near_side: Option<usize>,
        last: usize,
        ignored_allowed: &[usize],
    ) -> Option<AllowedSet> {
        let Crossing { input, options, .. } = crossing;
        let Self { frontier, pointers, .. } = self;
        frontier.reset();
        pointers.clear();
        if let Some(position) = near_side {
            add_near_side(crossing, position, ignored_allowed, &mut frontier.current);
            pointers.push(frontier.current.iter().map(|node| (node.state, 0)));
        }
        let mut outcome = AllowedSet::Obeyed;
        for position in near_side.map_or(0, |position| position + 1)..=last {
            if options.prunes(input.weights.state_count()) {
                frontier.prune(input.weights, options);
                if frontier.current.iter().any(|node| is_ghost(node) && !node.pruned) {
                    for node in frontier.current.iter_mut().filter(|node| node.pruned) {
                        node.pruned = false;
                        node.best.score.finite = GHOST;
                    }
                }
            }
            outcome = frontier.advance(input, position, &options.without_pruning())?;
            pointers.push(frontier.current.iter().map(|node| (node.state, node.back)));
        }
        Some(outcome)
    }

    /// Keeps the best nodes of the far side with their paths, unless a ghost is among them. Says
    /// whether it kept them, or `None` if no path can end.
    fn keep_best(
        &mut self,
        Crossing { input, options, far_side, .. }: Crossing,
        near_side: Option<usize>,
        last: usize,
    ) -> Option<bool> {
        let nodes = &self.frontier.current;
        let fewest = nodes.iter().map(|node| node.best.score.hits).min()?;
        let ending = match far_side {
            FarSide::End => Some(best_ending(nodes, input.end, options.floor)?.0),
            FarSide::Column(_) => None,
        };
        let is_best = |&index: &usize| {
            ending.map_or(nodes[index].best.score.hits == fewest, |best| best == index)
        };
        let best = (0..nodes.len()).filter(is_best);
        if best.clone().any(|index| is_ghost(&nodes[index])) {
            return Some(false);
        }
        let crossed = near_side.map_or(0, |position| position + 1)..=last;
        let certain = crossed.filter(|&position| input.is_blank(position)).count() as u64;
        let earlier = self.built.iter().rfind(|bridge| Some(bridge.last) <= near_side);
        let hits = earlier.map_or(0, |bridge| bridge.hits)
            + ending.map_or(fewest, |best| nodes[best].best.score.hits)
            - certain;
        self.built.push(Bridge {
            first: near_side.unwrap_or(0),
            last,
            hits,
            paths: self.paths.len(),
        });
        self.cells.clear();
        for mut index in best {
            self.cells
                .push((nodes[index].state, nodes[index].best.rank(options.floor, 0.0).finite));
            let start = self.paths.len();
            for column in (0..self.pointers.len()).rev() {
                let (state, back) = self.pointers.row(column)[index];
                self.paths.push(state);
                index = back.into();
            }
            self.paths[start..].reverse();
        }
        Some(true)
    }
}

fn is_ghost(node: &Node) -> bool {
    node.best.score.finite >= GHOST
}

/// Whether pruning has left no path at `position` but those in its column.
fn has_all_survivors(Crossing { columns, input, options, .. }: Crossing, position: usize) -> bool {
    let goes_on = |&cell: &usize| {
        columns.score(cell) > IMPOSSIBLE && input.weights.has_successor(columns.state(cell))
    };
    let survivors = || columns.span(position).filter(goes_on).count();
    options.beam.is_some() && survivors() > 0 || options.top_k.is_some_and(|k| survivors() >= k)
}

/// Adds the column at `position` to `nodes`, with a ghost in each other state that could be live there.
fn add_near_side(
    crossing: Crossing,
    position: usize,
    ignored_allowed: &[usize],
    nodes: &mut Vec<Node>,
) {
    let Crossing { columns, input, options, .. } = crossing;
    let node = |state, best| Node { state, back: 0, pruned: false, emission: 0.0, best };
    // Under the absorbing floor a column holds plain sums, and the finite part only marks the ghosts.
    let real = |cell: usize| {
        let absorbed = columns.score(cell);
        let finite = if options.floor == Floor::Absorb { 0.0 } else { absorbed };
        DualScore { score: Score { hits: 0, finite }, absorbed }
    };
    let live = columns.span(position).filter(|&cell| columns.score(cell) > IMPOSSIBLE);
    if has_all_survivors(crossing, position) {
        return nodes.extend(live.map(|cell| node(columns.state(cell), real(cell))));
    }
    let absorbed =
        live.clone().map(|cell| columns.score(cell)).fold(IMPOSSIBLE, f64::max) + MIN_FLOAT;
    let ghost = DualScore { score: Score { hits: 1, finite: GHOST }, absorbed };
    let mut live = live.peekable();
    let mut add = |state: State| {
        let cell = live.next_if(|&cell| columns.state(cell) == state);
        nodes.push(node(state, cell.map_or(ghost, real)))
    };
    match input.allowed(position).filter(|_| ignored_allowed.binary_search(&position).is_err()) {
        Some(allowed) => allowed.iter().copied().for_each(&mut add),
        None => input.weights.states().for_each(&mut add),
    }
}
