//! Which kernel suits a model and an input.

use std::sync::OnceLock;

use super::survivors::Survivors;
use super::{butterfly, dense, exact, four_state, shortlist, sparse};
use crate::dense::input::bound::{BoundInput, Cells};
use crate::dense::tables::weights::Weights;
use crate::search::options::{Floor, SearchOptions};

/// A model's tables as each kernel wants them. Each is built when it is first asked for.
#[derive(Default)]
pub(crate) struct Layouts {
    butterfly: OnceLock<Option<butterfly::Layout>>,
    four_state: OnceLock<four_state::Layout>,
    dense: OnceLock<dense::Layout>,
    sparse: OnceLock<sparse::Layout>,
    shortlist: OnceLock<shortlist::Layout>,
}

/// A vector kernel, with its layout.
#[derive(Clone, Copy)]
pub(crate) enum Choice<'m> {
    Butterfly(&'m butterfly::Layout),
    ButterflyPruned(&'m butterfly::Layout),
    FourState(&'m four_state::Layout),
    Dense(&'m dense::Layout),
    DensePruned(&'m dense::Layout),
    Sparse(&'m sparse::Layout),
    Shortlist(&'m shortlist::Layout),
}

impl Layouts {
    /// `None` leaves the input to the exact kernel.
    #[inline(always)]
    pub fn choose(&self, input: &BoundInput, options: &SearchOptions) -> Option<Choice<'_>> {
        let weights = input.weights;
        let states = input.weights.state_count();
        let prunes = options.prunes(states);
        let absorbs = options.floor == Floor::Absorb;
        // Only the sparse kernel absorbs the hit of a blank symbol, and the butterfly that of an unknown one.
        let is_absorbing_hits = absorbs && input.certain_hits() > 0;
        if is_absorbing_hits && (prunes || weights.candidates().has_blank_symbols) {
            return self.choose_sparse(input, options);
        }
        if !(prunes && weights.has_dead_ends)
            && states <= four_state::STATES
            && options.allows_trellis((input.len() * four_state::POSITION_BYTES) as u64)
        {
            match self.butterfly(weights).filter(|_| input.extras.is_none()) {
                Some(layout) if prunes => return Some(Choice::ButterflyPruned(layout)),
                Some(layout) => return Some(Choice::Butterfly(layout)),
                None if !absorbs && !prunes => {
                    return Some(Choice::FourState(self.four_state(weights)));
                }
                None => {}
            }
        }
        let is_dense = weights.suits_matrices() && input.fills_columns() && !is_absorbing_hits;
        if !prunes {
            let dense = (is_dense && dense::fits(input, options))
                .then(|| Choice::Dense(self.dense(weights)));
            return dense.or_else(|| self.choose_sparse(input, options));
        }
        input.check_memory(options, Survivors::CELL_BYTES, Cells::Survivors).ok()?;
        if is_dense && !weights.has_dead_ends {
            return Some(Choice::DensePruned(self.dense(weights)));
        }
        Some(match shortlist::suits(input, options) {
            true => Choice::Shortlist(self.shortlist(weights)),
            false => Choice::Sparse(self.sparse(weights)),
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
    pub fn shortlist(&self, weights: &Weights) -> &shortlist::Layout {
        self.shortlist.get_or_init(|| shortlist::Layout::new(weights))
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
