//! Corpora of characters, each marked with its place in its word.

use super::sentence::Sentence;
use crate::error::{Result, Setting, error};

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

/// The words that the characters of `corpus` make, with their tags, if it is one of characters.
pub(in crate::text) fn join_if_marked(corpus: &[&Sentence]) -> Result<Option<Vec<Sentence>>> {
    if !are_marked(corpus.iter().flat_map(|each| each.words().zip(each.tags()))) {
        return Ok(None);
    }
    let joined = corpus.iter().enumerate();
    joined.map(|(at, each)| join(each, true).map(Some).map_err(|e| e.in_sequence(at))).collect()
}

/// The words that the characters of `marked` make. A word's tag is the one in its first mark.
pub(super) fn join(marked: &Sentence, wants_tags: bool) -> Result<Sentence> {
    let mut words: Vec<(String, &str)> = Vec::new();
    for (character, label) in marked.words().zip(marked.tags()) {
        match (Mark::parse(label), words.last_mut()) {
            (Some(Mark::Continues), Some((word, _))) if !is_space(word) => *word += character,
            (Some(Mark::Starts | Mark::Continues), _) => words.push((character.into(), label)),
            _ if is_space(character) => words.push((character.into(), label)),
            _ => {
                return Err(error!(
                    Syntax,
                    "{character:?} is marked {label:?}, which is no place in a word: a character a \
                     line needs B, M, E and S, or B and I"
                )
                .about(Setting::TagColumn));
            }
        }
    }
    let mut sentence = Sentence::default();
    for (word, label) in words {
        let tag = label.split_once(['-', '_']).map(|(_, tag)| tag).filter(|_| wants_tags);
        if !is_space(&word) {
            if wants_tags && tag.is_none_or(str::is_empty) {
                return Err(error!(
                    InvalidInput,
                    "{word:?} has no tag: its mark {label:?} gives only a place in the word, and \
                     one with a tag is like \"B-NN\""
                ));
            }
            sentence.push(word.trim_end(), tag);
        }
        if word.ends_with(char::is_whitespace) {
            sentence.push_space();
        }
    }
    Ok(sentence)
}

pub(super) fn is_space(word: &str) -> bool {
    word.chars().all(char::is_whitespace)
}
