//! A sentence as a segmenter learns from it, with its punctuation spaced as in print.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;

use super::keys::Chunk;
use super::units::{Kind, Rules, is_mark};
use crate::text::corpus::{Sentence, Spacing};
use crate::text::scan::Bmes;

/// A sentence's text, and the bytes at which its words start.
pub(super) struct Cut<'a> {
    pub text: Cow<'a, str>,
    pub starts: Vec<usize>,
}

impl<'a> Cut<'a> {
    pub fn of_words(sentence: &'a Sentence) -> Self {
        Self {
            text: sentence.text().into(),
            starts: sentence.spans().iter().map(|s| s.start).collect(),
        }
    }

    pub fn of_tokens(sentence: &'a Sentence) -> Self {
        Self {
            text: sentence.text().into(),
            starts: sentence.tokens().map(|t| t.span.start).collect(),
        }
    }

    pub fn chunks(&self) -> impl Iterator<Item = Range<usize>> {
        self.text.split_whitespace().map(|chunk| {
            let start = chunk.as_ptr().addr() - self.text.as_ptr().addr();
            start..start + chunk.len()
        })
    }

    /// Each word, with any white space after it.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let ends = self.starts.iter().copied().skip(1).chain([self.text.len()]);
        self.starts.iter().zip(ends).map(|(&start, end)| &self.text[start..end])
    }

    /// The gold label of each unit of `chunk`.
    pub fn labels(&self, chunk: &Chunk) -> Vec<Bmes> {
        let is_edge = |at: usize| {
            chunk.units[at..at + 2].iter().any(|unit| matches!(unit.kind, Kind::Edge | Kind::Alone))
                || self.starts.binary_search(&chunk.offsets[at]).is_ok()
        };
        (0..chunk.offsets.len()).map(|at| Bmes::new(is_edge(at), is_edge(at + 1))).collect()
    }

    /// For each word that starts inside a unit, calls `each` with the unit's first character and
    /// the word's first byte.
    pub fn starts_inside_units(&self, rules: &Rules, mut each: impl FnMut(char, usize)) {
        let mut starts = self.starts.iter().peekable();
        for Range { mut start, end } in self.chunks() {
            while let Some(first) = self.text[start..end].chars().next() {
                let unit = start..start + rules.unit_at(&self.text[..end], start).0.len();
                let begun = std::iter::from_fn(|| starts.next_if(|&&at| at < unit.end));
                begun.filter(|&&at| at > unit.start).for_each(|&at| each(first, at));
                start = unit.end;
            }
        }
    }
}

/// A mark counts as detached if it follows a space this many times more often than it touches its word.
const DETACHED: isize = 4;

/// The punctuation that the corpus has in words of several units, such as the dot of `etc.`.
pub(super) fn joining_marks(corpus: &[Cut], rules: &Rules) -> String {
    let pieces = corpus.iter().flat_map(Cut::words).flat_map(str::split_whitespace);
    let joined = pieces.filter(|word| word.contains(is_mark) && rules.unit_at(word, 0).0 != *word);
    let marks = joined.flat_map(str::chars).filter(|&c| is_mark(c));
    BTreeSet::from_iter(marks).into_iter().collect()
}

/// Removes the space that a tokenised corpus puts beside punctuation, as in `cá , thịt`. Otherwise the
/// model would never see a mark that it has to split off.
pub(super) fn attach_marks(corpus: &mut [Cut]) {
    let mut leads = HashMap::<String, isize>::default();
    for (word, mark) in corpus.iter().flat_map(with_tight_marks) {
        if let Some(mark) = mark {
            let is_spaced = word.ends_with(char::is_whitespace);
            *leads.entry(mark.into()).or_default() += if is_spaced { 1 } else { -DETACHED };
        }
    }
    leads.retain(|_, lead| *lead > 0);
    let is_detached = |mark: Option<&str>| mark.is_some_and(|mark| leads.contains_key(mark));
    for cut in corpus {
        if !with_tight_marks(cut).any(|(_, mark)| is_detached(mark)) {
            continue;
        }
        let mut text = String::new();
        let mut starts = Vec::new();
        for (word, mark) in with_tight_marks(cut) {
            starts.push(text.len());
            text.push_str(if is_detached(mark) { word.trim_end() } else { word });
        }
        *cut = Cut { text: text.into(), starts };
    }
}

/// Each word, with the mark that print would attach to it or to the next word, if there is one.
fn with_tight_marks<'c>(cut: &'c Cut) -> impl Iterator<Item = (&'c str, Option<&'c str>)> {
    let mut spacing = Spacing::default();
    let mut following =
        cut.words().map(str::trim_end).map(move |word| (word, spacing.is_before(word)));
    following.next();
    cut.words().map(move |word| {
        let touching = following.next().filter(|&(_, has_space)| !has_space);
        let is_marks = |word: &&str| !word.is_empty() && word.chars().all(is_mark);
        (word, touching.and_then(|(next, _)| [next, word.trim_end()].into_iter().find(is_marks)))
    })
}
