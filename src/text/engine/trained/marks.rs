//! Learning to split punctuation off, from a corpus that may not show it.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::cut::Cut;
use super::units::{Rules, is_mark};
use crate::text::corpus::Spacing;

/// A mark counts as detached if it has a space so many times more often than it touches its word.
const DETACHED: isize = 4;

/// The punctuation that the corpus has in words of several units, such as the dot of `etc.`.
pub(super) fn joining_marks(corpus: &[Cut], rules: &Rules) -> String {
    let pieces = corpus.iter().flat_map(Cut::words).flat_map(str::split_whitespace);
    let joined = pieces.filter(|word| word.contains(is_mark) && rules.unit_at(word, 0).0 != *word);
    let marks = joined.flat_map(str::chars).filter(|&c| is_mark(c));
    BTreeSet::from_iter(marks).into_iter().collect()
}

/// Sets as in print the marks that the corpus keeps between spaces, where there is nothing to learn.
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

/// Each of [`Cut::words`], with the mark for whose sake print would have no space after it, if any.
fn with_tight_marks<'c>(cut: &'c Cut) -> impl Iterator<Item = (&'c str, Option<&'c str>)> {
    let mut spacing = Spacing::default();
    let mut onward =
        cut.words().map(str::trim_end).map(move |word| (word, spacing.is_before(word)));
    onward.next();
    cut.words().map(move |word| {
        let touching = onward.next().filter(|&(_, has_space)| !has_space);
        let is_marks = |word: &&str| !word.is_empty() && word.chars().all(is_mark);
        (word, touching.and_then(|(next, _)| [next, word.trim_end()].into_iter().find(is_marks)))
    })
}
