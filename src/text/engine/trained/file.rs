//! The segmenter file, version 2.

use serde::{Deserialize, Serialize};

use super::units::Rules;
use crate::text::annotate::tagging::TaggingFile;
use crate::text::linear::Weights;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Segmenter", deny_unknown_fields)]
pub(crate) struct SegmenterFile {
    pub(super) version: u64,
    pub(super) units: Rules,
    /// The words of the corpus that have several units, with spaces between them.
    pub(super) words: String,
    /// The same for each band of a word list, from the rarest words up.
    pub(super) listed: Vec<String>,
    /// The classes are B, M, E and S, in that order.
    pub(super) weights: Weights,
    pub(super) tagging: Option<TaggingFile>,
}
