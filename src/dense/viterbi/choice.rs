//! Which kernel suits a model and an input.

use std::sync::OnceLock;

use super::{butterfly, dense, dense_pruned, four_state, sparse, sparse_layout};
use crate::dense::input::bound::{BoundInput, Cells};
use crate::dense::tables::weights::Weights;
use crate::search::options::{Floor, SearchOptions};

/// A model's tables as each kernel wants them. Each is built when it is first asked for.
#[derive(Default)]
pub(crate) struct Layouts {
    butterfly: OnceLock<Option<butterfly::Layout>>,
    four_state: OnceLock<four_state::Layout>,
    dense: OnceLock<dense::Layout>,
    sparse: OnceLock<sparse_layout::Layout>,
}

/// A vector kernel, with its layout.
#[derive(Clone, Copy)]
pub(crate) enum Choice<'m> {
    Butterfly(&'m butterfly::Layout),
    FourState(&'m four_state::Layout),
    Dense(&'m dense::Layout),
    DensePruned(&'m dense::Layout),
    Sparse(&'m sparse_layout::Layout),
}

impl Layouts {
    /// `None` leaves the input to the exact kernel.
    #[inline(always)]
    pub fn choose(&self, input: &BoundInput, options: &SearchOptions) -> Option<Choice<'_>> {
        let (weights, states) = (input.weights, input.weights.state_count());
        let prunes = options.prunes(states);
        let fits = |cell_bytes| input.check_memory(options, cell_bytes, Cells::Survivors).is_ok();
        if options.floor == Floor::Absorb {
            None
        } else if !prunes
            && states <= four_state::STATES
            && options.allows_trellis((input.len() * four_state::POSITION_BYTES) as u64)
        {
            let butterfly = self.butterfly(weights).filter(|_| input.extras.is_none());
            butterfly
                .map(Choice::Butterfly)
                .or_else(|| Some(Choice::FourState(self.four_state(weights))))
        } else if !weights.suits_matrices() {
            None
        } else if !prunes && input.fills_columns() && dense::fits(input, options) {
            Some(Choice::Dense(self.dense(weights)))
        } else if prunes
            && input.fills_columns()
            && !weights.has_dead_ends
            && fits(dense_pruned::CELL_BYTES)
        {
            Some(Choice::DensePruned(self.dense(weights)))
        } else {
            fits(sparse::CELL_BYTES).then(|| Choice::Sparse(self.sparse(weights)))
        }
    }

    #[inline]
    pub fn butterfly(&self, weights: &Weights) -> Option<&butterfly::Layout> {
        self.butterfly.get_or_init(|| butterfly::Layout::new(weights)).as_ref()
    }

    #[inline]
    pub fn four_state(&self, weights: &Weights) -> &four_state::Layout {
        self.four_state.get_or_init(|| four_state::Layout::new(weights))
    }

    #[inline]
    pub fn dense(&self, weights: &Weights) -> &dense::Layout {
        self.dense.get_or_init(|| dense::Layout::new(weights))
    }

    #[inline]
    pub fn sparse(&self, weights: &Weights) -> &sparse_layout::Layout {
        self.sparse.get_or_init(|| sparse_layout::Layout::new(weights))
    }
}
