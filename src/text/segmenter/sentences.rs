//! The sentences of running text.

use std::collections::VecDeque;
use std::ops::Range;

use super::pipeline::{Buffers, Pipeline};
use super::text::Text;
use crate::SearchOptions;
use crate::text::annotate::{LOOK_AHEAD, SpacedToken, first_end, judge};
use crate::text::fold::{is_blank, paragraph_end};

/// So much of a paragraph is cut into tokens at a time.
const WINDOW_BYTES: usize = 1 << 16;
/// So many tokens at the end of a window may be cut differently once more text follows.
const UNSETTLED: usize = 8;

/// A sentence of a document. It converts into a [`Text`] whose tokens have the document's offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawSentence<'t> {
    text: &'t str,
    start: usize,
    starts_paragraph: bool,
}

impl<'t> RawSentence<'t> {
    /// Its text, from its first token to its last.
    pub fn text(&self) -> &'t str {
        self.text
    }

    /// Its bytes in the document.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether it is the first of the document, or follows a blank line or an ideographic indent.
    pub fn starts_paragraph(&self) -> bool {
        self.starts_paragraph
    }
}

impl<'t> From<RawSentence<'t>> for Text<'t, '_> {
    fn from(sentence: RawSentence<'t>) -> Self {
        Self::running_from(sentence.text, sentence.start)
    }
}

pub(super) struct Sentences<'t, 's> {
    pipeline: &'s Pipeline,
    document: &'t str,
    /// The sentences before this byte have been found.
    done: usize,
    is_paragraph_due: bool,
    found: VecDeque<RawSentence<'t>>,
    buffers: Buffers,
}

impl<'t, 's> Sentences<'t, 's> {
    pub fn new(pipeline: &'s Pipeline, document: &'t str) -> Self {
        Self {
            pipeline,
            document,
            done: 0,
            is_paragraph_due: true,
            found: VecDeque::new(),
            buffers: Buffers::default(),
        }
    }

    /// Finds the sentences of the next window.
    fn advance(&mut self, window_bytes: usize) {
        let rest = self.document[self.done..].trim_start_matches(is_blank);
        let start = self.document.len() - rest.len();
        // A blank line may straddle the end of a window.
        self.is_paragraph_due |= paragraph_end(&self.document[self.done..start]).is_some();
        let most = (0..=window_bytes.min(rest.len()))
            .rfind(|&len| rest.is_char_boundary(len))
            .unwrap_or(0);
        let end = paragraph_end(&rest[..most]);
        let window = rest[..end.unwrap_or(most)].trim_end();
        let is_whole = end.is_some() || most == rest.len();

        let text = self.pipeline.prepare(Text::running_from(window, 0));
        let mut ranges: Vec<Range<usize>> = Vec::new();
        self.pipeline.engine.cut(
            &text.request(&SearchOptions::default()),
            &mut self.buffers.engine,
            |word| ranges.push(word.bytes()),
        );
        ranges.retain(|bytes| !text.text()[bytes.clone()].trim().is_empty());
        let lists = self.pipeline.engine.user_lists();
        let mut tokens = Vec::from_iter(ranges.iter().map(|bytes| {
            let (before, word) = text.text()[..bytes.end].split_at(bytes.start);
            let is_abbreviation = word.ends_with(['.', '．', '!', '！', '?', '？'])
                && word.contains(char::is_alphanumeric)
                && lists.frequency(word).is_some_and(|frequency| frequency > 0.0);
            let follows_space = before.ends_with(char::is_whitespace);
            SpacedToken { text: word, follows_space, is_abbreviation }
        }));

        self.done = start + window.len();
        if !is_whole && tokens.len() > 1 {
            tokens.truncate(settled_len(&tokens));
            self.done = start + text.original(ranges[tokens.len()].clone()).start;
        } else if !is_whole && window.len() == most {
            // One token fills the window, and may go on.
            self.done = start;
            return self.advance(2 * window_bytes);
        }
        let learned =
            self.pipeline.annotator.as_deref().and_then(|annotator| annotator.sentences());
        let mut first = 0;
        while first < tokens.len() {
            let len = match learned {
                Some((model, tagger)) => first_end(&tokens[first..], |gap| model.ends(gap, tagger)),
                None => first_end(&tokens[first..], |gap| judge(gap).is_end()),
            };
            let next = len.map_or(tokens.len(), |len| first + len);
            let bytes = text.original(ranges[first].start..ranges[next - 1].end);
            if !is_whole && first > 0 && next + LOOK_AHEAD > tokens.len() {
                self.done = start + bytes.start;
                break;
            }
            let starts_paragraph = std::mem::take(&mut self.is_paragraph_due);
            self.found.push_back(RawSentence {
                start: start + bytes.start,
                text: &window[bytes],
                starts_paragraph,
            });
            first = next;
        }
    }
}

/// How many of the two or more `tokens` of a window are whole, whatever follows it: those before its
/// last space, or all but the last few in text without spaces.
fn settled_len(tokens: &[SpacedToken]) -> usize {
    let last_space = (1..tokens.len()).rev().take(LOOK_AHEAD).find(|&at| tokens[at].follows_space);
    last_space.unwrap_or(tokens.len().saturating_sub(UNSETTLED).max(1))
}

impl<'t> Iterator for Sentences<'t, '_> {
    type Item = RawSentence<'t>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.found.is_empty() && self.done < self.document.len() {
            self.advance(WINDOW_BYTES);
        }
        self.found.pop_front()
    }
}
