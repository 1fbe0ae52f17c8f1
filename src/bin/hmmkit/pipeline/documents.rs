//! Answering each sentence of running text, on every thread, while little of the text is held.
//!
//! Where a sentence ends depends on where it starts, so one passage's sentences depend on the last
//! one's. Each thread therefore speculates: it annotates its passage from a little before the start,
//! where the first sentences may be wrong. The previous thread then says where its own last sentence
//! ended. Nearly always one of the speculative sentences ends there too, and all after it are right.
//! If none does, the passage is annotated again from that point.

use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::Result;
use hmmkit::text::{self, AnnotatedSentence, Annotator};

use super::lines::Style;
use super::threads::{self, Batch, Input};
use crate::context::Reader;
use crate::report::{Outcome, in_file};

/// The most new text in one passage. A longer line is divided.
const PASSAGE_BYTES: usize = 1 << 17;
/// Where a sentence ends depends on what follows it. One that ends within this distance of the last
/// token read is left to the next passage, unless its paragraph has ended.
const LOOK_AHEAD_BYTES: usize = 1024;
/// How much of the earlier text a passage repeats.
const OVERLAP_BYTES: usize = 3 * LOOK_AHEAD_BYTES;

/// A part of the document.
#[derive(Default)]
pub struct Excerpt {
    pub text: String,
    /// The byte of the document at which `text` starts.
    pub offset: usize,
}

impl Excerpt {
    fn end(&self) -> usize {
        self.offset + self.text.len()
    }

    /// The part from the character that holds byte `start` of the text.
    fn tail(&self, start: usize) -> Self {
        let start = char_start(&self.text, start);
        Self { text: self.text[start..].into(), offset: self.offset + start }
    }
}

/// One thread's share of the document.
struct Passage {
    excerpt: Excerpt,
    is_last: bool,
    from_previous: Receiver<Progress>,
    to_next: Sender<Progress>,
}

/// How far the earlier passages got.
#[derive(Default)]
struct Progress {
    /// How many sentences they answered, and the byte of the document at which the last one ends.
    count: usize,
    end: usize,
    /// The text that they left. It starts with the last character answered, so that the next sentence
    /// is not taken for the first of the document.
    rest: Excerpt,
    /// The length that `rest` must reach before it is searched again. A huge token or run of blank
    /// lines would otherwise take quadratic time.
    retry_at: usize,
}

/// Calls a writer with each sentence, its number counted from 1, and the excerpt that its offsets
/// point into.
pub fn answer<W: FnMut(&AnnotatedSentence, usize, &Excerpt, &mut Batch) -> Result<()>>(
    reader: Reader,
    threads: usize,
    style: Style,
    annotator: &Annotator,
    new_writer: impl Fn() -> W + Sync,
) -> Result<Outcome> {
    let file = reader.file().map(ToOwned::to_owned);
    let file = file.as_deref();
    Ok(threads::run(Passages::new(reader), threads, || {
        let (mut annotator, mut write) = (annotator.clone(), new_writer());
        move |passage: Passage, output: &mut Batch| {
            passage.answer(&mut annotator, style, file, &mut write, output)
        }
    })?)
}

impl Passage {
    fn answer(
        self,
        annotator: &mut Annotator,
        style: Style,
        file: Option<&Path>,
        write: &mut impl FnMut(&AnnotatedSentence, usize, &Excerpt, &mut Batch) -> Result<()>,
        output: &mut Batch,
    ) {
        let mut excerpt = &self.excerpt;
        let mut found = annotate(annotator, &excerpt.text, 0);
        // The channel closes if an earlier passage failed, which has been reported.
        let Ok(mut progress) = self.from_previous.recv() else { return };
        progress.rest.text += &excerpt.text[progress.rest.end() - excerpt.offset..];

        let wrong = found.as_deref().ok().and_then(|found| {
            let is_last_answered = |sentence: &AnnotatedSentence| {
                excerpt.offset + sentence.range().end == progress.end
            };
            let is_start = excerpt.offset == 0 && progress.end == 0;
            if is_start { Some(0) } else { Some(found.iter().position(is_last_answered)? + 1) }
        });
        if wrong.is_none() {
            if progress.rest.text.len() < progress.retry_at && !self.is_last {
                _ = self.to_next.send(progress);
                return;
            }
            excerpt = &progress.rest;
            found = annotate(annotator, &excerpt.text, progress.end - excerpt.offset);
        }
        let found = match &found {
            Ok(found) => &found[wrong.unwrap_or(0)..],
            Err(error) => {
                let message = format!("after sentence {}: {error}", progress.count);
                return output.fail(in_file(file, message));
            }
        };
        let ready = if self.is_last { found } else { complete(found, &excerpt.text, style) };
        let end = ready.last().map_or(progress.end, |last| excerpt.offset + last.range().end);
        let rest = excerpt.tail((end - excerpt.offset).saturating_sub(1));
        let retry_at = if rest.text.len() > PASSAGE_BYTES { 2 * rest.text.len() } else { 0 };
        _ = self.to_next.send(Progress {
            count: progress.count + ready.len(),
            end,
            rest,
            retry_at,
        });

        for (number, sentence) in (progress.count + 1..).zip(ready) {
            let outcome = write(sentence, number, excerpt, output);
            style.finish(outcome, format_args!("sentence {number}"), file, output);
        }
    }
}

fn annotate<'t, 's>(
    annotator: &mut Annotator<'s>,
    text: &'t str,
    start: usize,
) -> hmmkit::Result<Vec<AnnotatedSentence<'t, 's>>> {
    annotator.annotate(text::Input::document_from(text, start)).collect()
}

/// Those of the sentences `found` in `text` that no later text can change.
fn complete<'a, 't, 'g>(
    found: &'a [AnnotatedSentence<'t, 'g>],
    text: &str,
    style: Style,
) -> &'a [AnnotatedSentence<'t, 'g>] {
    let end = found.last().map_or(0, |last| last.range().end);
    // CR CR may become CR CR LF, which is one line ending.
    let has_blank_line =
        text[end..].matches('\n').count() > 1 || text[end..].matches('\r').count() > 2;
    // CoNLL-U records all the white space after a sentence, so it waits for the next token.
    if has_blank_line && style != Style::Blocks {
        return found;
    }
    let earlier_paragraphs = found.iter().rposition(AnnotatedSentence::starts_paragraph);
    let distant = found.partition_point(|sentence| sentence.range().end + LOOK_AHEAD_BYTES < end);
    &found[..distant.max(earlier_paragraphs.unwrap_or(0))]
}

/// Divides the input into passages, each joined to the next by a channel.
struct Passages {
    /// `None` after the last passage.
    reader: Option<Reader>,
    /// The latest lines, and how many of their bytes are in passages.
    lines: String,
    taken: usize,
    overlap: Excerpt,
    from_previous: Receiver<Progress>,
    /// An error that waits until the sentences before it have been given.
    failure: Option<hmmkit::Error>,
}

impl Passages {
    fn new(reader: Reader) -> Self {
        let (to_first, from_previous) = channel();
        _ = to_first.send(Progress::default());
        let (lines, overlap) = Default::default();
        Self { reader: Some(reader), lines, taken: 0, overlap, from_previous, failure: None }
    }
}

impl Iterator for Passages {
    type Item = hmmkit::Result<Passage>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(reader) = &mut self.reader else { return self.failure.take().map(Err) };
        if self.taken == self.lines.len() {
            match reader.read_verbatim() {
                Ok(Some(lines)) => (self.lines, self.taken) = (lines, 0),
                end => (self.reader, self.failure) = (None, end.err()),
            }
        }
        let end = char_start(&self.lines, self.taken + PASSAGE_BYTES);
        let mut excerpt = std::mem::take(&mut self.overlap);
        excerpt.text += &self.lines[self.taken..end];
        self.taken = end;
        self.overlap = excerpt.tail(excerpt.text.len().saturating_sub(OVERLAP_BYTES));
        let (to_next, receiver) = channel();
        let from_previous = std::mem::replace(&mut self.from_previous, receiver);
        Some(Ok(Passage { excerpt, is_last: self.reader.is_none(), from_previous, to_next }))
    }
}

impl Input for Passage {
    fn first_bytes(&self) -> usize {
        self.excerpt.text.len()
    }
}

/// The start of the character that holds byte `at`, or the end of `text`.
fn char_start(text: &str, at: usize) -> usize {
    (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}
