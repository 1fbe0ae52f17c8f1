//! Corpora of characters, each marked with its place in its word.

use super::sentence::Sentence;
use crate::error::{Result, error};

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Starts,
    Continues,
    /// The `O` of named entities, which says nothing of words.
    Outside,
}

impl Mark {
    /// A mark may have a tag joined to it, as in `B-NN`.
    fn parse(tag: &str) -> Option<Self> {
        match tag.split(['-', '_']).next()? {
            "B" | "S" | "b" | "s" => Some(Self::Starts),
            "M" | "I" | "E" | "m" | "i" | "e" | "B2" | "B3" => Some(Self::Continues),
            "O" => Some(Self::Outside),
            _ => None,
        }
    }
}

/// Whether `(word, tag)` pairs are characters and their marks. A few may be something else: a
/// number that is kept whole, or a slip that [`join`] then reports.
pub(super) fn are_marked<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> bool {
    let (mut all, mut characters, mut marks, mut has_beginning) = (0usize, 0, 0, false);
    for (word, tag) in pairs {
        let is_mark = Mark::parse(tag).is_some();
        all += 1;
        characters += usize::from(word.chars().nth(1).is_none());
        marks += usize::from(is_mark);
        has_beginning |= is_mark && tag.starts_with(['B', 'b']);
    }
    has_beginning && 2 * characters > all && 4 * marks >= 3 * all
}

/// The words that the characters of `marked` make.
pub(super) fn join(marked: &Sentence) -> Result<Sentence> {
    let mut starts = Vec::new();
    for ((character, tag), span) in marked.words().zip(marked.tags()).zip(marked.spans()) {
        match Mark::parse(tag) {
            Some(Mark::Continues) if !starts.is_empty() => {}
            Some(Mark::Starts | Mark::Continues) => starts.push(span.start),
            Some(Mark::Outside) | None => {
                return Err(error!(
                    Syntax,
                    "{character:?} is marked {tag:?}, which is no place in a word: a character a \
                     line needs B, M, E and S, or B and I; --column chooses another column"
                ));
            }
        }
    }
    starts.push(marked.text().len());
    Ok(Sentence::untagged(starts.windows(2).map(|word| &marked.text()[word[0]..word[1]])))
}
