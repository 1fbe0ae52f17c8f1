//! The tagger file, version 2 and later. Each version adds fields whose absence means the old behaviour.

use serde::{Deserialize, Serialize};

use super::scheme::Scheme;
use crate::format::pairs::Pairs;
use crate::text::TagColumn;
use crate::text::corpus::TagSource;
use crate::text::linear::Weights;
use crate::text::tags::counts::{SavedCounts, Tag};

/// A tag is given by its index in `tags`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Tagger", deny_unknown_fields)]
pub(in crate::text) struct TaggerFile {
    pub(super) version: u64,
    pub column: TagColumn,
    /// Since version 3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<TagSource>,
    pub tags: Vec<String>,
    pub(super) scheme: Scheme,
    /// Training with a margin makes scores too sure. Divided by this, they are log odds.
    pub(super) temperature: f32,
    /// The tags that have transitions of their own.
    #[serde(rename = "linked")]
    pub(super) untied: Vec<Tag>,
    /// By indices in `untied`. The next index is for all other tags, and the one after it for the
    /// ends of a sentence. A transition that is not listed weighs 0.
    #[serde(rename = "moves")]
    pub(super) transitions: Pairs<usize, Pairs<usize, i16>>,
    pub words: Pairs<Box<str>, SavedCounts>,
    pub(super) weights: Weights,
}

impl TaggerFile {
    /// The first version that has the fields in use, which the most releases can read.
    pub(super) fn version_for(source: Option<TagSource>) -> u64 {
        if source.is_some() { 3 } else { 2 }
    }

    /// Each word, with its commonest tag.
    pub fn usual_tags(&self) -> impl Iterator<Item = (&str, Tag)> {
        self.words.0.iter().filter_map(|(word, counts)| {
            Some((&**word, counts.0.iter().max_by_key(|entry| entry.1)?.0))
        })
    }
}
