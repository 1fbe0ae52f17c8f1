//! jieba's dictionary, in the tables that the build script made of `registry/builtin/jieba-words.txt`.

use std::marker::PhantomData;

use serde::Deserialize;

use super::engine::DagEngine;
use super::lexicon::{Base, lead_of};
use super::trie::{Shape, Trie, packed_trie};
use crate::error::Result;
use crate::format::document;
use crate::text::engine::hmm::HmmEngine;
use crate::text::fold::Folding;
use crate::text::internals::JIEBA_SEG;
use crate::text::words::{UserWord, WordList};

include!(concat!(env!("OUT_DIR"), "/words.rs"));

static FREQUENCIES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/words.frequencies"));
static TAG_INDICES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/words.tag_indices"));

impl DagEngine {
    /// jieba's dictionary, with one of its HMMs.
    pub fn jieba(hmm: HmmEngine) -> Self {
        let frequencies = Vec::from_iter(
            FREQUENCIES.as_chunks().0.iter().map(|&bytes| f64::from(u32::from_le_bytes(bytes))),
        );
        let mixed =
            WordList::of(MIXED.iter().copied().map(UserWord::new)).expect("a few valid words");
        let base = Base {
            words: packed_trie!("words", SHAPE),
            len: LEN,
            log_frequencies: frequencies.iter().map(|frequency| frequency.ln()).collect(),
            frequencies,
            tag_indices: TAG_INDICES.into(),
            tags: TAGS.iter().map(|&tag| tag.into()).collect(),
            mixed_lead: lead_of(&mixed, &hmm.alphabet),
            mixed,
            folding: Folding::ToSimplified,
            total: TOTAL,
            licence: Some(JIEBA_SEG.licence.into()),
        };
        Self::new(base, hmm.into())
    }
}

/// Loads the registry's stub for `jieba` or `jieba-tagged`, which names an HMM for the built-in words.
pub(crate) fn from_ron(text: &str) -> Result<DagEngine> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct JiebaWords {
        hmm: Hmm,
    }

    #[derive(Deserialize)]
    enum Hmm {
        Seg,
        Pos,
    }

    let JiebaWords { hmm } = document::parse(text, "JiebaWords", 1, PhantomData)?;
    Ok(DagEngine::jieba(match hmm {
        Hmm::Seg => HmmEngine::jieba_seg(),
        Hmm::Pos => HmmEngine::jieba_pos(),
    }))
}
