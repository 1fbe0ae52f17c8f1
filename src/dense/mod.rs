//! The backend: the same algorithms as [`Model`](crate::Model), on integers and without labels.
//!
//! Use it alone when your states and symbols are already numbers, or reach it through
//! [`Model::dense`](crate::Model::dense). Start at [`Hmm`].

mod builder;
mod decoder;
mod evidence;
mod forward;
mod frontier;
mod hmm;
mod index;
mod input;
mod kernel;
mod lattice;
mod likelihood;
mod n_best;
mod options;
mod path;
mod path_score;
mod posteriors;
mod rows;
#[cfg(feature = "random")]
mod sample;
mod stop;
mod stream;
mod tables;
mod train;
mod trellis;
mod viterbi;

pub use self::builder::HmmBuilder;
pub use self::decoder::Decoder;
pub use self::hmm::Hmm;
pub use self::index::{State, Symbol};
pub use self::input::{Input, Sequence};
pub use self::n_best::NBest;
pub use self::posteriors::Posteriors;
#[cfg(feature = "random")]
pub use self::sample::Sampler;
pub use self::stream::Stream;
pub use self::train::Counts;
pub use self::trellis::Trellis;

/// Types that the label level uses unchanged. They are public at the crate's root alone.
pub(crate) mod shared {
    pub use super::options::{Floor, UnknownSymbols};
    pub use super::path::Path;
    pub use super::path_score::PathScore;
    pub use super::stream::Settled;
    pub use super::train::{
        BaumWelch, Ends, Estimator, FitReport, Progress, Smoothing, StopReason, Table,
    };
    pub use super::trellis::Cell;
}

pub(crate) use self::options::option_methods;
pub(crate) use self::tables::{Names, Tables, check_state_count};
pub(crate) use self::train::CountRow;
#[cfg(feature = "text")]
pub(crate) use self::{evidence::Evidence, index::StateSet, stop::Stop, tables::check_table_size};
