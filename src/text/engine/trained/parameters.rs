//! What a trained segmenter has learned of where words end.

use super::units::Rules;
use crate::text::linear::Weights;

#[derive(Clone)]
pub(crate) struct Parameters {
    /// The version of the file that holds them.
    pub version: u64,
    pub units: Rules,
    /// The words of the corpus that have several units, with spaces between them.
    pub words: String,
    /// The words of each band of a word list in the same way, from the rarest band up.
    pub listed: Vec<String>,
    /// The classes are B, M, E and S, in that order.
    pub weights: Weights,
}
