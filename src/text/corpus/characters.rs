//! Corpora of characters, each with a B/M/E/S label or the like.

use super::sentence::Sentence;
use crate::error::{Result, Setting, error};
use crate::text::internals::span_tags::split;
use crate::text::scan::Bmes;

#[derive(Clone, Copy, PartialEq)]
enum Label {
    InWord(Bmes),
    /// The `O` of named-entity tags, which gives no position in a word.
    Outside,
}

impl Label {
    /// A label may have a tag joined to it, as in `B-NN` or `NN-B`.
    fn parse(label: &str) -> Option<Self> {
        match split(label).0 {
            "I" | "i" | "B2" | "B3" => Some(Self::InWord(Bmes::Middle)),
            "L" => Some(Self::InWord(Bmes::End)),
            "U" | "W" => Some(Self::InWord(Bmes::Single)),
            "O" => Some(Self::Outside),
            letter => Bmes::named(letter).map(Self::InWord),
        }
    }
}

/// Whether `(word, tag)` pairs are mostly characters with position labels. A few exceptions are
/// allowed, such as a number that is kept whole, or a mistake that [`join`] will report.
pub(super) fn are_labelled<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> bool {
    let [mut all, mut characters, mut labels] = [0_usize; 3];
    let mut has_beginning = false;
    for (word, tag) in pairs {
        let is_label = Label::parse(tag).is_some();
        all += 1;
        characters += usize::from(word.chars().nth(1).is_none());
        labels += usize::from(is_label);
        has_beginning |= is_label && split(tag).0.starts_with(['B', 'b']);
    }
    has_beginning && 2 * characters > all && 4 * labels >= 3 * all
}

/// Joins the characters of `corpus` into tagged words. Returns `None` unless it is
/// character-labelled.
pub(in crate::text) fn join_if_labelled(corpus: &[&Sentence]) -> Result<Option<Vec<Sentence>>> {
    if !are_labelled(corpus.iter().flat_map(|each| each.words().zip(each.tags()))) {
        return Ok(None);
    }
    let joined = corpus.iter().enumerate();
    joined.map(|(at, each)| join(each, true).map(Some).map_err(|e| e.in_sequence(at))).collect()
}

/// Joins labelled characters into words. A word takes the tag in its first character's label.
pub(super) fn join(labelled: &Sentence, wants_tags: bool) -> Result<Sentence> {
    let mut words: Vec<(String, &str)> = Vec::new();
    for (character, label) in labelled.words().zip(labelled.tags()) {
        match (Label::parse(label), words.last_mut()) {
            (Some(Label::InWord(bmes)), Some((word, _))) if !bmes.opens() && !is_space(word) => {
                *word += character
            }
            (Some(Label::InWord(_)), _) => words.push((character.into(), label)),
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
        let tag = Some(split(label).1).filter(|_| wants_tags);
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
