//! Learning: counts, and the two ways from counts to a model.

mod baum_welch;
mod counts;
mod estimate;
mod expect;
mod options;
#[cfg(feature = "random")]
mod random_start;
mod update;

pub use self::baum_welch::{FitReport, Progress, StopReason};
pub use self::counts::Counts;
pub(crate) use self::counts::Row as CountRow;
pub use self::estimate::{Ends, Estimator, Smoothing};
pub use self::options::{BaumWelch, Table};
