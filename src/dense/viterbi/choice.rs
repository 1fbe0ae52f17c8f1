//! Which kernel suits a model and an input.

use std::sync::OnceLock;

use super::survivors::Survivors;
use super::{butterfly, dense, exact, four_state, sparse, sparse_pruned};
use crate::dense::input::bound::BoundInput;
use crate::dense::input::trellis_size::Cells;
use crate::dense::tables::weights::Weights;
use crate::search::options::{Floor, SearchOptions};

/// A model's tables as each kernel wants them. Each is built when it is first asked for.
#[derive(Default)]
pub(crate) struct Layouts {
    butterfly: OnceLock<Option<butterfly::Layout>>,
    four_state: OnceLock<four_state::Layout>,
    dense: OnceLock<dense::Layout>,
    sparse: OnceLock<sparse::Layout>,
    sparse_pruned: OnceLock<sparse_pruned::Layout>,
}

/// A vector kernel, with its layout.
#[derive(Clone, Copy)]
pub(crate) enum Choice<'m> {
    Butterfly(&'m butterfly::Layout),
    FourState(&'m four_state::Layout),
    Dense(&'m dense::Layout),
    DensePruned(&'m dense::Layout),
    Sparse(&'m sparse::Layout),
    SparsePruned(&'m sparse_pruned::Layout),
}

impl Layouts {
    /// `None` leaves the input to the exact kernel.
    #[inline(always)]
    pub fn choose(&self, input: &BoundInput, options: &SearchOptions) -> Option<Choice<'_>> {
        let weights = input.weights;
        let states = input.weights.state_count();
        let prunes = options.prunes(states);
        let absorbs = options.floor == Floor::Absorb;
        if absorbs && input.certain_hits() > 0 {
            return None;
        }
        if !prunes
            && states <= four_state::STATES
            && options.allows_trellis((input.len() * four_state::POSITION_BYTES) as u64)
        {
            match self.butterfly(weights).filter(|_| input.extras.is_none()) {
                Some(layout) => return Some(Choice::Butterfly(layout)),
                None if !absorbs => return Some(Choice::FourState(self.four_state(weights))),
                None => {}
            }
        }
        let is_dense = weights.suits_matrices() && input.fills_columns();
        if !prunes {
            let dense = (is_dense && dense::fits(input, options))
                .then(|| Choice::Dense(self.dense(weights)));
            return dense.or_else(|| self.choose_sparse(input, options));
        }
        input.check_memory(options, Survivors::CELL_BYTES, Cells::Survivors).ok()?;
        Some(match is_dense && !weights.has_dead_ends {
            true => Choice::DensePruned(self.dense(weights)),
            false => Choice::SparsePruned(self.sparse_pruned(weights)),
        })
    }

    /// The sparse kernel keeps few columns if it can, but leaves some inputs to the exact one. So it
    /// takes no input that the exact kernel is sure to refuse as too long.
    #[inline]
    pub fn choose_sparse(&self, input: &BoundInput, options: &SearchOptions) -> Option<Choice<'_>> {
        input.check_memory(options, exact::CELL_BYTES, Cells::Survivors).ok()?;
        Some(Choice::Sparse(self.sparse(input.weights)))
    }

    #[inline]
    pub fn sparse_pruned(&self, weights: &Weights) -> &sparse_pruned::Layout {
        self.sparse_pruned.get_or_init(|| sparse_pruned::Layout::new(weights))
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
    pub fn sparse(&self, weights: &Weights) -> &sparse::Layout {
        self.sparse.get_or_init(|| sparse::Layout::new(weights))
    }
}
