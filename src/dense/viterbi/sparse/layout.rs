//! The ways into each state.

use crate::dense::tables::index::{Entry, State};
use crate::dense::tables::split_rows::SplitRows;
use crate::dense::tables::weights::{MovesBy, Weights};
use crate::score::IMPOSSIBLE;

pub(crate) struct Layout {
    pub(super) targets: Vec<Target>,
    /// By target state.
    pub(super) incoming: SplitRows,
}

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Target {
    /// Its sources in order, if it has two at most, as the middle or the end of a word has. A
    /// missing one is impossible.
    pub sources: [u16; 2],
    pub weights: [f64; 2],
    pub has_many_sources: bool,
    /// Whether it is itself a source of a state with many.
    pub is_hub: bool,
}

impl Layout {
    pub fn new(weights: &Weights) -> Self {
        let incoming = weights.move_rows(MovesBy::Target, |weight| weight);
        let mut is_hub = vec![false; weights.state_count()];
        incoming
            .iter()
            .filter(|row| row.len() > 2)
            .flatten()
            .for_each(|entry| is_hub[entry.0.index()] = true);
        let target = |(row, is_hub): (&[Entry], bool)| {
            let [first, second] =
                [0, 1].map(|at| row.get(at).copied().unwrap_or((State::default(), IMPOSSIBLE)));
            let sources = [first.0.packed(), second.0.packed()];
            Target {
                sources,
                weights: [first.1, second.1],
                has_many_sources: row.len() > 2,
                is_hub,
            }
        };
        Self {
            targets: incoming.iter().zip(is_hub).map(target).collect(),
            incoming: SplitRows::new(&incoming, IMPOSSIBLE),
        }
    }
}
