//! How training says how far it is.

use crate::error::Result;

/// Takes the share of the work that is done. An error from it ends the training.
pub(in crate::text) type OnProgress<'a> = dyn FnMut(f64) -> Result<()> + 'a;
