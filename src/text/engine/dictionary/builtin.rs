//! jieba's dictionary, in the tables that the build script made of `registry/builtin/jieba-words.txt`.

use super::base::Base;
use super::engine::DictionaryEngine;
use super::trie::{Shape, Trie};
use crate::registry::PackedModel;
use crate::text::dictionary::{UserWord, WordList};
use crate::text::engine::hmm::HmmEngine;
use crate::text::fold::Folding;

include!(concat!(env!("OUT_DIR"), "/words.rs"));

macro_rules! table {
    ($name:literal) => {{
        static TABLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/words.", $name));
        TABLE.into()
    }};
}

impl DictionaryEngine {
    /// jieba's dictionary, with one of its HMMs.
    pub fn jieba(hmm: &'static PackedModel) -> Self {
        let base = Base {
            words: Trie {
                shape: SHAPE,
                characters: table!("characters"),
                pair_bases: table!("pair_bases"),
                pairs: table!("pairs"),
                longer: table!("longer"),
            },
            len: LEN,
            frequencies: table!("frequencies"),
            log_frequencies: table!("log_frequencies"),
            class_tags: table!("class_tags"),
            tags: TAGS.iter().map(|&tag| tag.into()).collect(),
            mixed: WordList::of(MIXED.iter().copied().map(UserWord::new))
                .expect("a few valid words"),
            folding: Folding::ToSimplified,
            total: TOTAL,
            licence: Some(hmm.licence.into()),
        };
        Self::new(base, HmmEngine::of_packed(hmm))
    }
}
