//! What a model caches for its kernels.

use std::fmt;
use std::sync::OnceLock;

use crate::dense::tables::weights::Weights;
use crate::dense::{scaled, viterbi};
use crate::search::options::SearchOptions;

/// Each is built when a kernel first asks for it, so a model pays only for those it uses.
#[derive(Default)]
pub(crate) struct Layouts {
    pub viterbi: viterbi::choice::Layouts,
    scaled: OnceLock<scaled::layout::Layout>,
    scaled_sparse: OnceLock<scaled::sparse::Layout>,
}

impl Layouts {
    #[inline]
    pub fn scaled_sparse(&self, weights: &Weights) -> &scaled::sparse::Layout {
        self.scaled_sparse.get_or_init(|| scaled::sparse::Layout::new(weights))
    }

    /// The layout of the dense scaled passes, if they apply.
    #[inline]
    pub fn scaled(
        &self,
        weights: &Weights,
        options: &SearchOptions,
    ) -> Option<&scaled::layout::Layout> {
        let applies = weights.suits_matrices() && !options.prunes(weights.state_count());
        applies.then(|| self.scaled.get_or_init(|| scaled::layout::Layout::new(weights)))
    }
}

/// A copy builds its own.
impl Clone for Layouts {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Layouts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layouts").finish_non_exhaustive()
    }
}
