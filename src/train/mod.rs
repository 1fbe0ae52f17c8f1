//! Learning by label: from labelled sequences by counting, and from bare ones by Baum-Welch.

mod counts;
mod fit;

pub use self::counts::Counts;
pub(crate) use self::counts::Origin;
