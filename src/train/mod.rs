//! Learning by label: from labelled sequences by counting, and from bare ones by Baum-Welch.

mod counts;
mod fit;
pub(crate) mod origin;

pub use self::counts::Counts;
