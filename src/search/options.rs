//! The decoder's options, shared by every layer that has a decoder in it.

use crate::error::{Result, error};
use crate::limits::DEFAULT_TRELLIS_BYTES;

/// How the best path treats weights at the floor, [`MIN_FLOAT`](crate::MIN_FLOAT).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Floor {
    /// Fewer floor hits win, then the larger finite sum, as in exact arithmetic.
    #[default]
    Count,
    /// Plain `f64` sums in jieba's order, so one floor hit turns all that follows into ties. It
    /// gives jieba's path and score bit for bit, for indexes that jieba built.
    Absorb,
}

/// What to do with a symbol that the model does not know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UnknownSymbols {
    /// Every state emits it at the floor.
    #[default]
    Floor,
    /// It is an [`ErrorKind::UnknownSymbol`](crate::ErrorKind::UnknownSymbol) error.
    Reject,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchOptions {
    pub top_k: Option<usize>,
    pub beam: Option<f64>,
    pub floor: Floor,
    pub unknown_symbols: UnknownSymbols,
    pub max_trellis_bytes: u64,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            top_k: None,
            beam: None,
            floor: Floor::Count,
            unknown_symbols: UnknownSymbols::Floor,
            max_trellis_bytes: DEFAULT_TRELLIS_BYTES,
        }
    }
}

impl SearchOptions {
    #[inline]
    pub fn validate(&self) -> Result<()> {
        match (self.top_k, self.beam) {
            (Some(0), _) => Err(error!(InvalidOption, "top-K must keep at least 1 state")),
            (_, Some(margin)) if margin.is_nan() || margin < 0.0 => {
                Err(error!(InvalidOption, "the beam must be 0 or more, not {margin}"))
            }
            _ => Ok(()),
        }
    }

    /// Moves each option into its range, for callers that have no error to give.
    #[cfg(feature = "text")]
    #[inline]
    pub fn clamp(&mut self) {
        self.top_k = self.top_k.map(|k| k.max(1));
        self.beam = self.beam.map(|margin| margin.max(0.0));
    }

    /// Whether these options can drop a state from a column of `states`.
    #[inline]
    pub fn prunes(&self, states: usize) -> bool {
        self.beam.is_some() || self.top_k.is_some_and(|k| k < states)
    }

    pub fn without_pruning(self) -> Self {
        Self { top_k: None, beam: None, ..self }
    }
}

/// Writes the option methods into an `impl` whose [`SearchOptions`] are at the given field path.
macro_rules! option_methods {
    ($($field:ident).+) => {
        /// Before each step, keeps only the `k` best states that have a successor.
        ///
        /// It is off by default, because it can change the path. A `k` of at least the number
        /// of states is exact.
        #[must_use]
        pub fn top_k(mut self, k: usize) -> Self {
            self.$($field).+.top_k = Some(k);
            self
        }

        /// Before each step, drops the states whose log score is more than `margin` below that
        /// of the best state with a successor. It is off by default.
        #[must_use]
        pub fn beam(mut self, margin: f64) -> Self {
            self.$($field).+.beam = Some(margin);
            self
        }

        /// How best paths treat the floor. Likelihoods and posteriors always count it.
        #[must_use]
        pub fn floor(mut self, floor: $crate::dense::shared::Floor) -> Self {
            self.$($field).+.floor = floor;
            self
        }

        /// The most memory that the trellis of one input may take. The default is
        /// [`DEFAULT_TRELLIS_BYTES`](crate::limits::DEFAULT_TRELLIS_BYTES).
        #[must_use]
        pub fn max_trellis_bytes(mut self, bytes: u64) -> Self {
            self.$($field).+.max_trellis_bytes = bytes;
            self
        }
    };
}
pub(crate) use option_methods;
