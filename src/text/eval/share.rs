//! The ratio that every report is made of.

use crate::error::{Result, error};

/// A share of nothing is 0.
pub(super) fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

pub(super) fn check_not_empty(words: usize) -> Result<()> {
    if words == 0 {
        return Err(error!(InvalidInput, "there is nothing to evaluate: the corpus has no words"));
    }
    Ok(())
}
