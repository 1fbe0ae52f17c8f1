//! The ratio that every report is made of.

/// A share of nothing is 0.
pub(super) fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}
