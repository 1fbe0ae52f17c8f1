//! Learning: counts, and the two ways from counts to a model.

mod baum_welch;
mod counter;
mod counts;
mod estimate;
mod expect;
mod options;
mod update;

pub(crate) use self::counts::CountRow;
pub use self::counts::Counts;
pub use self::estimate::{Ends, Estimator, Smoothing};
pub use self::options::{BaumWelch, FitReport, Progress, StopReason, Table};
