//! The decoder's input: a column of scored candidate states for each word of a sentence.

use super::counts::Tag;
use crate::dense::{self, State};
use crate::error::Result;
use crate::memory;

/// The estimated memory that tagging needs for each word and each candidate.
const WORD_BYTES: usize = 96;
const CANDIDATE_BYTES: usize = 40;

#[derive(Clone, Debug, Default)]
pub(in crate::text) struct Columns {
    pub input: dense::Input,
    pub rare_tags: RareTags,
    bytes: usize,
    /// Checks the memory limit as the sentence grows.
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
        // Add a margin for the words that arrive before the next check.
        self.growth.check((self.bytes + self.bytes / 8) as u64)?;
        self.input.push_candidates(candidates.iter().copied());
        Ok(())
    }
}

/// The tag that each spare state represents at each position, sorted by position. Rare tags share a
/// few spare states instead of having a state each.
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
