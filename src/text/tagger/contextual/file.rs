//! The tagger file, version 2 and later. Each version adds fields whose absence means the old behaviour.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::lexicon::{AffixFeatures, Guidance, PriorWeight};
use super::paradigms::ParadigmsFile;
use crate::TagScheme;
use crate::format::pairs::Pairs;
use crate::text::TagColumn;
use crate::text::corpus::TagSource;
use crate::text::linear::{Parts, Weights};
use crate::text::tagger::counts::{SavedWords, Tag};

/// The latest version of a tagger's file. Every version up to it loads.
pub(in crate::text) const TAGGER_VERSION: u64 = 4;

/// A tag is given by its index in `tags`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Tagger", deny_unknown_fields)]
pub(in crate::text) struct TaggerFile {
    pub(super) version: u64,
    pub column: TagColumn,
    /// Since version 3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<TagSource>,
    /// Since version 3: the names of the user's own features, which every word must have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    /// Since version 3: the column of the words, if features came from the columns beside it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub word_column: Option<NonZeroUsize>,
    /// Since version 3.
    #[serde(default, skip_serializing_if = "is_default")]
    pub guidance: Guidance,
    /// Since version 3.
    #[serde(rename = "trust", default, skip_serializing_if = "is_default")]
    pub(super) prior_weight: PriorWeight,
    /// Since version 4.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) affixes: AffixFeatures,
    pub tags: Vec<String>,
    /// Since version 4: the parts of each tag, by which `weights` are then keyed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) parts: Option<Parts>,
    pub(super) scheme: TagScheme,
    /// Training with a margin makes scores too sure. Divided by this, they are log odds.
    pub(super) temperature: f32,
    /// The tags that have their own transition weights. All other tags share one set.
    #[serde(rename = "linked")]
    pub(super) untied: Vec<Tag>,
    /// Transition weights, keyed by index in `untied`. The next index stands for all other tags,
    /// and the one after it for the sentence boundary. A missing transition has weight 0.
    #[serde(rename = "moves")]
    pub(super) transitions: Pairs<usize, Pairs<usize, i16>>,
    pub words: SavedWords,
    /// Since version 4.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) paradigms: Option<ParadigmsFile>,
    pub(super) weights: Weights,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl TaggerFile {
    /// The lists of lemmas that its paradigms know, which a tagger that it guides shares.
    pub fn lemmas(&self) -> &[String] {
        self.paradigms.as_ref().map_or(&[], |paradigms| &paradigms.lemmas)
    }

    /// Each word that was seen at least `min_count` times, with its most frequent tag.
    pub fn usual_tags(&self, min_count: u64) -> impl Iterator<Item = (&str, Tag)> {
        let common = self.words.iter().filter(move |(_, counts)| {
            counts.iter().map(|entry| entry.1).sum::<u64>() >= min_count
        });
        common
            .filter_map(|(word, counts)| Some((word, counts.iter().max_by_key(|entry| entry.1)?.0)))
    }
}
