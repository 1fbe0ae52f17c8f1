//! Answering each sentence of running text, while only a little of the text is held.

use std::ops::Range;

use anyhow::Result;
use hmmkit::text::Segmenter;

use super::lines::Style;
use super::ordered::Batch;
use super::threads::{self, Input};
use crate::context::Reader;
use crate::report::Outcome;

/// Where a sentence ends depends on what follows, so one that ends nearer than this to the last line
/// read waits for more, or for the end of its paragraph.
const LOOK_AHEAD_BYTES: usize = 1024;

/// A part of a document, with a little of the text on either side of its sentences.
#[derive(Clone, Default)]
pub struct Passage {
    pub text: String,
    /// The byte of the document at which `text` starts.
    pub offset: usize,
    /// How many sentences came before.
    count: usize,
    sentences: Vec<Range<usize>>,
}

struct Passages<'a> {
    reader: Option<Reader>,
    segmenter: &'a Segmenter,
    /// Whether a sentence waits for the next, so that the white space after it is known.
    needs_spacing: bool,
    open: Passage,
    /// The bytes of the open passage that have been answered.
    done: usize,
    /// Whether only more tokens can settle another sentence.
    awaits_tokens: bool,
    /// An error that waits until the sentences before it have been given.
    failure: Option<hmmkit::Error>,
}

/// Calls a worker with each sentence's passage, its bytes in that, and its number, counted from 1.
pub fn answer<W: FnMut(&Passage, Range<usize>, usize, &mut Batch) -> Result<()>>(
    reader: Reader,
    threads: usize,
    style: Style,
    segmenter: &Segmenter,
    new_worker: impl Fn() -> W + Sync,
) -> Result<Outcome> {
    let file = reader.file().map(ToOwned::to_owned);
    let file = file.as_deref();
    let needs_spacing = style == Style::Blocks;
    let passages = Passages {
        reader: Some(reader),
        segmenter,
        needs_spacing,
        open: Passage::default(),
        done: 0,
        awaits_tokens: false,
        failure: None,
    };
    Ok(threads::run(passages, threads, || {
        let mut worker = new_worker();
        move |passage: Passage, output: &mut Batch| {
            for (number, bytes) in (passage.count + 1..).zip(&passage.sentences) {
                let outcome = worker(&passage, bytes.clone(), number, output);
                style.finish(outcome, format_args!("sentence {number}"), file, output);
            }
        }
    })?)
}

impl Passages<'_> {
    /// Reads the next lines. The reader is dropped at its end, and after an error.
    fn read(&mut self, mut reader: Reader) -> hmmkit::Result<()> {
        let Some(lines) = reader.read_verbatim()? else { return Ok(()) };
        self.open.text += &lines;
        self.reader = Some(reader);
        Ok(())
    }

    /// Takes the sentences that no later text can change.
    fn take_settled(&mut self) -> Passage {
        let text = &self.open.text;
        let found = Vec::from_iter(self.segmenter.sentences(&text[self.done..]));
        let content = self.done + found.last().map_or(0, |last| last.range().end);
        self.awaits_tokens = found.is_empty() || has_blank_line(&text[content..]);
        let is_closed = self.reader.is_none() || !self.needs_spacing && self.awaits_tokens;
        let mut sentences = Vec::new();
        let mut settled = 0;
        for sentence in found {
            let bytes = self.done + sentence.range().start..self.done + sentence.range().end;
            if sentence.starts_paragraph() {
                settled = sentences.len();
            }
            if is_closed || bytes.end + LOOK_AHEAD_BYTES < content {
                settled = sentences.len() + 1;
            }
            sentences.push(bytes);
        }
        sentences.truncate(settled);
        let Some(end) = sentences.last().map(|last| last.end) else { return Passage::default() };
        // The last character stays, so that the next sentence is not taken for the first of all.
        let kept = text[..end].char_indices().next_back().map_or(end, |(at, _)| at);
        self.done = end - kept;
        let Passage { offset, count, .. } = self.open;
        let rest = Passage {
            text: text[kept..].into(),
            offset: offset + kept,
            count: count + settled,
            sentences: Vec::new(),
        };
        Passage { sentences, ..std::mem::replace(&mut self.open, rest) }
    }
}

impl Iterator for Passages<'_> {
    type Item = hmmkit::Result<Passage>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(reader) = self.reader.take() else { return self.failure.take().map(Err) };
        let old_len = self.open.text.len();
        self.failure = self.read(reader).err();
        // More blank lines settle nothing, and scanning them all again would take quadratic time.
        let is_idle = self.reader.is_some()
            && self.awaits_tokens
            && self.segmenter.sentences(&self.open.text[old_len..]).next().is_none();
        Some(Ok(if is_idle { Passage::default() } else { self.take_settled() }))
    }
}

/// Whether `gap`, which holds no token, certainly has two line endings. CR CR may become CR CR LF, which is one.
fn has_blank_line(gap: &str) -> bool {
    gap.matches('\n').count() > 1 || gap.matches('\r').count() > 2
}

impl Input for Passage {
    fn first_bytes(&self) -> usize {
        self.sentences.first().map_or(0, Range::len)
    }
}
