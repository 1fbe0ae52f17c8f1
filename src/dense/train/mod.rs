//! Learning: counts, and the two ways from counts to a model.

mod baum_welch;
mod counter;
mod counts;
mod estimate;
mod expect;
mod fit;
mod options;
#[cfg(feature = "random")]
mod random_start;
mod report;
mod update;

pub use self::counts::Counts;
pub(crate) use self::counts::Row as CountRow;
pub use self::estimate::{Ends, Estimator, Smoothing};
pub use self::options::{BaumWelch, Table};
pub use self::report::{FitReport, Progress, StopReason};
