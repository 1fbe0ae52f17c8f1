//! Types that the label level uses unchanged. They are public at the crate's root alone.

pub use super::exact::trellis::Cell;
pub use super::path::Path;
pub use super::query::path_score::PathScore;
pub use super::query::stream::Settled;
pub use super::train::{
    BaumWelch, Ends, Estimator, FitReport, Progress, Smoothing, StopReason, Table,
};
