//! Exact steps over the positions where every path with the fewest floor hits dies.
//!
//! The hit that saves a path may come well before the death, and the columns do not hold the
//! paths that had already taken one. So a bridge starts a few positions back, with a ghost in each
//! state that the column there lacks: a path with one more hit, and a better finite score than any
//! real one. If the best paths at the far side owe nothing to a ghost, nothing that was left out
//! could have changed them. Otherwise the bridge starts further back.

use super::columns::Columns;
use crate::dense::exact::frontier::{AllowedSet, DualScore, Frontier, Node, best_ending};
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::{Entry, State};
use crate::dense::tables::rows::Rows;
use crate::score::{IMPOSSIBLE, Score};
use crate::search::options::{Floor, SearchOptions};

/// A finite score that no sum of weights reaches, or changes.
const GHOST: f64 = 1e200;

/// Where a bridge leads: to the column at a position, or past the last to the end of the path.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FarSide {
    Column(usize),
    End,
}

/// The positions that a bridge covers, and where its paths lie.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bridge {
    pub first: usize,
    pub last: usize,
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
    #[cold]
    pub fn build(
        &mut self,
        columns: &Columns,
        input: &BoundInput,
        far_side: FarSide,
        ignored_allowed: &mut Vec<usize>,
    ) -> Option<()> {
        let last =
            if let FarSide::Column(position) = far_side { position } else { input.len() - 1 };
        let mut reach = 3;
        loop {
            // `None` is the start of the input, before which nothing was left out.
            let near_side = last.checked_sub(reach).filter(|&position| position >= columns.first());
            self.budget = self
                .budget
                .checked_sub(reach)
                .filter(|_| near_side.is_some() || columns.first() == 0)?;
            let outcome = self.cross(columns, input, near_side, last, ignored_allowed)?;
            if self.keep_best(input, near_side.unwrap_or(0), last, far_side)? {
                ignored_allowed.extend(
                    (outcome == AllowedSet::Ignored && far_side != FarSide::End).then_some(last),
                );
                return Some(());
            }
            reach *= 3;
        }
    }

    fn cross(
        &mut self,
        columns: &Columns,
        input: &BoundInput,
        near_side: Option<usize>,
        last: usize,
        ignored_allowed: &[usize],
    ) -> Option<AllowedSet> {
        let Self { frontier, pointers, .. } = self;
        frontier.reset();
        pointers.clear();
        if let Some(position) = near_side {
            let allowed = input
                .allowed(position)
                .filter(|_| ignored_allowed.binary_search(&position).is_err());
            let could_be_live =
                |state: &State| allowed.is_none_or(|set| set.binary_search(state).is_ok());
            frontier.current.extend(input.weights.states().filter(could_be_live).map(|state| {
                let real = columns.find(position, state.packed()).map(|cell| columns.score(cell));
                let real = real
                    .filter(|&finite| finite > IMPOSSIBLE)
                    .map(|finite| Score { hits: 0, finite });
                let best = DualScore::counted(real.unwrap_or(Score { hits: 1, finite: GHOST }));
                Node { state, back: 0, pruned: false, emission: 0.0, best }
            }));
            pointers.push(frontier.current.iter().map(|node| (node.state, 0)));
        }
        (near_side.map_or(0, |position| position + 1)..=last).try_fold(
            AllowedSet::Obeyed,
            |_, position| {
                let outcome = frontier.advance(input, position, &SearchOptions::new());
                pointers.push(frontier.current.iter().map(|node| (node.state, node.back)));
                outcome
            },
        )
    }

    /// Keeps the best nodes of the far side with their paths, unless a ghost is among them.
    fn keep_best(
        &mut self,
        input: &BoundInput,
        first: usize,
        last: usize,
        far_side: FarSide,
    ) -> Option<bool> {
        let nodes = &self.frontier.current;
        let fewest = nodes.iter().map(|node| node.best.score.hits).min()?;
        let ending = match far_side {
            FarSide::End => Some(best_ending(nodes, input.end, Floor::Count)?.0),
            FarSide::Column(_) => None,
        };
        let is_best = |&index: &usize| {
            ending.map_or(nodes[index].best.score.hits == fewest, |best| best == index)
        };
        let best = (0..nodes.len()).filter(is_best);
        if best.clone().any(|index| nodes[index].best.score.finite >= GHOST) {
            return Some(false);
        }
        self.built.push(Bridge { first, last, paths: self.paths.len() });
        self.cells.clear();
        for mut index in best {
            self.cells.push((nodes[index].state, nodes[index].best.score.finite));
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
