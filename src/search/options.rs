//! How a search for paths is run.

use crate::error::{Result, error};
use crate::limits::DEFAULT_TRELLIS_BYTES;
use crate::memory;
use crate::score::Score;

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

/// The options of a search, as a value. Every decoder and worker takes them by `with_options`.
///
/// ```
/// use hmmkit::{Floor, Model, Registry, SearchOptions};
///
/// let options = SearchOptions::new().top_k(8).floor(Floor::Absorb);
/// let model = Registry::new().load::<Model<String, char>>("jieba-pos")?;
/// assert_eq!(model.decoder().with_options(options).options(), options);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct SearchOptions {
    pub(crate) top_k: Option<usize>,
    pub(crate) beam: Option<f64>,
    pub(crate) floor: Floor,
    pub(crate) unknown_symbols: UnknownSymbols,
    pub(crate) max_trellis_bytes: u64,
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
    /// The default options: an exact search, with the floor counted.
    pub fn new() -> Self {
        Self::default()
    }

    /// Before each step, keeps only the `k` best states that have a successor.
    ///
    /// It is off by default, because it can change the path. A `k` of at least the number of
    /// states is exact.
    pub fn top_k(self, k: usize) -> Self {
        Self { top_k: Some(k), ..self }
    }

    /// Before each step, drops the states whose log score is more than `margin` below that of the
    /// best state with a successor. It is off by default, and an infinite margin turns it off.
    pub fn beam(self, margin: f64) -> Self {
        // Any beam drops what has more floor hits than the best, so an infinite one must be none.
        Self { beam: (margin != f64::INFINITY).then_some(margin), ..self }
    }

    /// How best paths treat the floor. Likelihoods and posteriors always count it.
    pub fn floor(self, floor: Floor) -> Self {
        Self { floor, ..self }
    }

    /// What a decoder does with a symbol that its model does not know. By default it is at the
    /// floor. Segmenters and taggers take any text.
    pub fn unknown_symbols(self, unknown_symbols: UnknownSymbols) -> Self {
        Self { unknown_symbols, ..self }
    }

    /// The most memory that the trellis of one input may take. The default is
    /// [`DEFAULT_TRELLIS_BYTES`].
    pub fn max_trellis_bytes(self, max_trellis_bytes: u64) -> Self {
        Self { max_trellis_bytes, ..self }
    }

    #[inline]
    pub(crate) fn validate(&self) -> Result<()> {
        match (self.top_k, self.beam) {
            (Some(0), _) => Err(error!(InvalidOption, "top-K must keep at least 1 state")),
            (_, Some(margin)) if margin.is_nan() || margin < 0.0 => {
                Err(error!(InvalidOption, "the beam must be 0 or more, not {margin}"))
            }
            _ => Ok(()),
        }
    }

    /// Whether these options can drop a state from a column of `states`.
    #[inline]
    pub(crate) fn prunes(&self, states: usize) -> bool {
        self.beam.is_some() || self.top_k.is_some_and(|k| k < states)
    }

    /// The least rank that survives pruning. A rank is a score, and a key that breaks ties.
    pub(crate) fn cutoff<T: Copy + Default + Ord>(&self, ranks: &mut [(Score, T)]) -> (Score, T) {
        let mut cutoff = (Score::IMPOSSIBLE, T::default());
        if let (Some(margin), Some(&(best, _))) = (self.beam, ranks.iter().max()) {
            cutoff.0 = best.shifted(-margin);
        }
        if let Some(dropped) = self.top_k.and_then(|k| ranks.len().checked_sub(k)) {
            cutoff = cutoff.max(*ranks.select_nth_unstable(dropped).1);
        }
        cutoff
    }

    pub(crate) fn without_pruning(self) -> Self {
        Self { top_k: None, beam: None, ..self }
    }

    /// Whether a trellis of this size is within the limit, and can be had. A list that grows by
    /// doubling may ask for twice its size.
    #[inline]
    pub(crate) fn allows_trellis(&self, bytes: u64) -> bool {
        bytes <= self.max_trellis_bytes && memory::is_available(bytes.saturating_mul(2))
    }
}

/// Defines `top_k`, `beam`, `floor` and `max_trellis_bytes` in the `impl` block of a type that has
/// `options` and `with_options`. Further setters may be listed as `name(argument: Type)`.
macro_rules! option_setters {
    (@each $($name:ident($argument:ident: $type:ty))*) => {$(
        #[doc = concat!("Sets [`SearchOptions::", stringify!($name), "`].")]
        #[must_use]
        pub fn $name(self, $argument: $type) -> Self {
            let options = self.options().$name($argument);
            self.with_options(options)
        }
    )*};
    ($($further:tt)*) => {
        option_setters!(@each top_k(k: usize) beam(margin: f64) floor(floor: $crate::search::options::Floor)
            max_trellis_bytes(bytes: u64) $($further)*);
    };
}
pub(crate) use option_setters;
