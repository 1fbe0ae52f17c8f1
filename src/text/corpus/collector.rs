//! The sentences read so far, and the memory that they take.

use std::num::NonZeroUsize;

use super::sentence::Sentence;
use crate::error::{Result, error};
use crate::memory;

/// An upper estimate of the memory for each byte of a line, once it is split into words and stored.
const MEMORY_PER_BYTE: u64 = 32;
/// The allocator's overhead for one sentence.
const SENTENCE_OVERHEAD: u64 = 128;

#[derive(Default)]
pub(super) struct Collector {
    sentences: Vec<Sentence>,
    /// The line on which each sentence starts, including the unfinished one.
    first_lines: Vec<usize>,
    lines_read: usize,
    /// The unfinished sentence.
    pub open: Sentence,
    /// The columns that hold the user's own features.
    pub feature_columns: Vec<NonZeroUsize>,
    /// About how many bytes the finished sentences take.
    held: u64,
    /// An upper estimate of the memory for the unfinished sentence.
    open_cost: u64,
    growth: memory::Growth,
}

impl Collector {
    /// Checks that there is memory for `line`, and for the corpus's vectors to grow.
    pub fn make_room(&mut self, line: &str) -> Result<()> {
        self.open_cost += line.len() as u64 * MEMORY_PER_BYTE;
        self.growth.check(self.held + self.open_cost)
    }

    /// Adds the latest word's features. `cell` gives the text of a column, counted from 0.
    pub fn add_features<'a>(
        &mut self,
        tag_column: usize,
        cell: impl Fn(usize) -> Option<&'a str>,
    ) -> Result<()> {
        for (index, &column) in self.feature_columns.iter().enumerate() {
            if column.get() - 1 == tag_column {
                return Err(error!(
                    InvalidOption,
                    "column {column} holds the tags, so it cannot be a feature"
                ));
            }
            let missing =
                || error!(InvalidInput, "the row has no column {column}, which is to be a feature");
            self.open.push_feature(index, column, cell(column.get() - 1).ok_or_else(missing)?);
        }
        Ok(())
    }

    /// Must be called after each line is parsed, to record where sentences start.
    pub fn end_line(&mut self) {
        self.lines_read += 1;
        let begun = self.sentences.len() + usize::from(self.open.words().len() > 0);
        self.first_lines.resize(begun, self.lines_read);
    }

    /// Adds a sentence that was read whole.
    pub fn push(&mut self, sentence: Sentence) {
        self.open = sentence;
        self.end_sentence();
    }

    pub fn end_sentence(&mut self) {
        self.open_cost = 0;
        if self.open.words().len() > 0 {
            self.held +=
                (size_of::<Sentence>() + self.open.size_in_bytes()) as u64 + SENTENCE_OVERHEAD;
            self.open.shrink_to_fit();
            self.sentences.push(std::mem::take(&mut self.open));
        }
    }

    /// The sentences, and the line on which each starts.
    pub fn finish(mut self) -> (Vec<Sentence>, Vec<usize>) {
        self.end_sentence();
        self.first_lines.resize(self.sentences.len(), self.lines_read);
        (self.sentences, self.first_lines)
    }
}
