//! Learning: counts, and the two ways from counts to a model.

mod baum_welch;
mod counter;
mod counts;
mod estimate;
mod expect;
mod options;
mod update;

pub use self::counts::Counts;
pub(crate) use self::counts::Row as CountRow;
pub use self::estimate::{Ends, Estimator, Smoothing};
pub use self::options::{BaumWelch, FitReport, Progress, StopReason, Table};
