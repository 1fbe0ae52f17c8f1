//! What a scorer hands to the decoder: the candidates of each word of a sentence.

use super::counts::Tag;
use crate::dense::{self, State};
use crate::error::Result;
use crate::memory;

/// About what tagging takes for each word and each candidate, from here to the list of tags.
const WORD_BYTES: usize = 96;
const CANDIDATE_BYTES: usize = 40;

#[derive(Clone, Debug, Default)]
pub(in crate::text) struct Columns {
    pub input: dense::Input,
    pub rare_tags: RareTags,
    bytes: usize,
    /// The size at which memory is next asked for.
    growth: memory::Growth,
}

impl Columns {
    pub fn clear(&mut self) {
        self.input.clear();
        self.rare_tags.0.clear();
        self.bytes = 0;
        self.growth = memory::Growth::default();
    }

    #[inline]
    pub fn push(&mut self, candidates: &[(State, f64)]) -> Result<()> {
        self.bytes += WORD_BYTES + CANDIDATE_BYTES * candidates.len();
        // The search that follows needs room for the words that come before the next check too.
        self.growth.check((self.bytes + self.bytes / 8) as u64)?;
        self.input.push_candidates(candidates.iter().copied());
        Ok(())
    }
}

/// Which tag a spare state stands for at each position, in order of position.
#[derive(Clone, Debug, Default)]
pub(in crate::text) struct RareTags(Vec<(usize, Tag)>);

impl RareTags {
    pub fn push(&mut self, position: usize, tag: Tag) {
        self.0.push((position, tag));
    }

    pub fn get(&self, position: usize, spare: usize) -> Tag {
        self.0[self.0.partition_point(|entry| entry.0 < position) + spare].1
    }
}
