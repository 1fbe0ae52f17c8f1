//! The backend: the same algorithms as [`Model`](crate::Model), on integers and without labels.
//!
//! Use it alone when your states and symbols are already numbers, or reach it through
//! [`Model::dense`](crate::Model::dense). Start at [`Hmm`].

mod exact;
pub(crate) mod input;
mod path;
mod query;
mod scaled;
pub(crate) mod tables;
mod train;
mod viterbi;

pub use crate::dense::exact::trellis::Trellis;
pub use crate::dense::input::observed::{Input, Sequence};
pub use crate::dense::query::builder::HmmBuilder;
pub use crate::dense::query::decoder::Decoder;
pub use crate::dense::query::hmm::Hmm;
pub use crate::dense::query::n_best::NBest;
pub use crate::dense::query::posteriors::Posteriors;
#[cfg(feature = "random")]
pub use crate::dense::query::sample::Sampler;
pub use crate::dense::query::stream::Stream;
pub use crate::dense::tables::index::{State, Symbol};
pub use crate::dense::train::Counts;

/// Types that the label level uses unchanged. They are public at the crate's root alone.
pub(crate) mod shared {
    pub use crate::dense::exact::trellis::Cell;
    pub use crate::dense::path::Path;
    pub use crate::dense::query::path_score::PathScore;
    pub use crate::dense::query::stream::Settled;
    pub use crate::dense::train::{
        BaumWelch, Ends, Estimator, FitReport, Progress, Smoothing, StopReason, Table,
    };
    pub use crate::search::options::{Floor, UnknownSymbols};
}

#[cfg(feature = "text")]
pub(crate) use self::{
    input::bound::BoundInput, tables::given::check_table_size, tables::index::StateSet,
};
pub(crate) use crate::dense::tables::given::{Names, Tables, check_state_count};
pub(crate) use crate::dense::train::CountRow;
#[cfg(feature = "text")]
pub(crate) use crate::search::failure::SearchFailure;
pub(crate) use crate::search::options::option_methods;
