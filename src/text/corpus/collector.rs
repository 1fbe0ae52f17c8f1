//! The sentences read so far, and the memory that they take.

use super::sentence::Sentence;
use crate::error::Result;
use crate::memory;

/// The most that a byte of a line costs once it is split into words and stored.
const COST_OF_BYTE: u64 = 32;
/// What the allocator adds to a sentence's few blocks.
const SENTENCE_OVERHEAD: u64 = 128;
/// A word's span and the end of its tag.
const WORD_OVERHEAD: u64 = 24;

#[derive(Default)]
pub(super) struct Collector {
    sentences: Vec<Sentence>,
    pub open: Sentence,
    /// About how many bytes the finished sentences take.
    held: u64,
    /// The most that the open sentence may take.
    open_cost: u64,
    growth: memory::Growth,
}

impl Collector {
    /// Refuses `line` unless there is room for it, and for the lists that hold the corpus to grow.
    pub fn make_room(&mut self, line: &str) -> Result<()> {
        self.open_cost += line.len() as u64 * COST_OF_BYTE;
        self.growth.check(self.held + self.open_cost)
    }

    pub fn end_sentence(&mut self) {
        self.open_cost = 0;
        let words = self.open.words().len() as u64;
        if words > 0 {
            let tags: usize = self.open.tags().map(str::len).sum();
            let bytes = size_of::<Sentence>() + self.open.text().len() + tags;
            self.held += bytes as u64 + SENTENCE_OVERHEAD + words * WORD_OVERHEAD;
            self.open.shrink_to_fit();
            self.sentences.push(std::mem::take(&mut self.open));
        }
    }

    pub fn finish(mut self) -> Vec<Sentence> {
        self.end_sentence();
        self.sentences
    }
}
