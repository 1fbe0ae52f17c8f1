//! The backend: the same algorithms as [`Model`](crate::Model), on integers and without labels.
//!
//! Use it alone when your states and symbols are already numbers, or reach it through
//! [`Model::dense`](crate::Model::dense). Start at [`Hmm`].

pub(crate) mod exact;
pub(crate) mod input;
pub(crate) mod path;
pub(crate) mod query;
mod scaled;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
pub(crate) mod train;
pub(crate) mod viterbi;

pub use self::exact::trellis::Trellis;
pub use self::input::observed::{Input, Sequence};
pub use self::query::decoder::Decoder;
pub use self::query::hmm::{Hmm, HmmBuilder};
pub use self::query::n_best::NBest;
pub use self::query::posteriors::Posteriors;
#[cfg(feature = "random")]
pub use self::query::sample::Sampler;
pub use self::query::stream::Stream;
pub(crate) use self::tables::given::{Names, Tables, check_state_count};
pub use self::tables::index::{State, Symbol};
pub(crate) use self::train::CountRow;
pub use self::train::Counts;
