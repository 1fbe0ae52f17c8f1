//! jieba's dictionary, in the tables that the build script made of `registry/builtin/jieba-words.txt`.

use super::base::{Base, lead_of};
use super::engine::DictionaryEngine;
use super::trie::{Shape, Trie};
use crate::registry::JIEBA_SEG;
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
    pub fn jieba(hmm: HmmEngine) -> Self {
        let frequencies: &[u8] = table!("frequencies");
        let frequencies =
            Vec::from_iter(frequencies.as_chunks().0.iter().copied().map(f64::from_le_bytes));
        let mixed =
            WordList::of(MIXED.iter().copied().map(UserWord::new)).expect("a few valid words");
        let base = Base {
            words: Trie {
                shape: SHAPE,
                characters: table!("characters"),
                pair_bases: table!("pair_bases"),
                pairs: table!("pairs"),
                longer: table!("longer"),
            },
            len: LEN,
            log_frequencies: frequencies.iter().map(|frequency| frequency.ln()).collect(),
            frequencies,
            class_tags: table!("class_tags"),
            tags: TAGS.iter().map(|&tag| tag.into()).collect(),
            mixed_lead: lead_of(&mixed, &hmm.alphabet),
            mixed,
            folding: Folding::ToSimplified,
            total: TOTAL,
            licence: Some(JIEBA_SEG.licence.into()),
        };
        Self::new(base, hmm)
    }
}
