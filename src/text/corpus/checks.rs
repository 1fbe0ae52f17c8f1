//! Refusing a corpus that parses, but cannot mean what it would teach.

use foldhash::HashSet;

use super::characters;
use super::column::UNIVERSAL_TAGS;
use super::sentence::Sentence;
use crate::error::{Result, error};

/// So many words show which column is which.
const WORDS_COMPARED: usize = 20_000;

/// The commonest of the Penn Treebank's tags.
const PENN_TAGS: [&str; 14] =
    ["CC", "CD", "DT", "IN", "JJ", "NN", "NNP", "NNS", "PRP", "RB", "VB", "VBD", "VBP", "VBZ"];

fn pairs(corpus: &[Sentence]) -> impl Iterator<Item = (&str, &str)> + Clone {
    corpus.iter().flat_map(|each| each.words().zip(each.tags())).take(WORDS_COMPARED)
}

fn holds_for_most(corpus: &[Sentence], test: impl Fn(&str, &str) -> bool) -> bool {
    2 * pairs(corpus).filter(|(word, tag)| test(word, tag)).count() > pairs(corpus).count()
}

fn is_well_known_tag(text: &str) -> bool {
    UNIVERSAL_TAGS.contains(&text)
        || PENN_TAGS.contains(&text)
        || text == "O"
        || text.starts_with("B-")
        || text.starts_with("I-")
}

/// A language has more words than tags. A corpus too small to show that is judged by their looks.
pub(super) fn check_words_are_not_tags(corpus: &[Sentence]) -> Result<()> {
    let words = HashSet::from_iter(pairs(corpus).map(|(word, _)| word)).len();
    let tags = HashSet::from_iter(pairs(corpus).map(|(_, tag)| tag)).len();
    let looks_swapped = |word: &str, tag: &str| {
        is_well_known_tag(word) && !is_well_known_tag(tag) || word.is_ascii() && !tag.is_ascii()
    };
    let is_swapped = characters::are_labelled(pairs(corpus).map(|(word, tag)| (tag, word)))
        && !characters::are_labelled(pairs(corpus))
        || 2 * tags > 3 * words + 6
        || tags >= words && holds_for_most(corpus, looks_swapped);
    match pairs(corpus).next().filter(|_| is_swapped) {
        Some((word, tag)) => Err(error!(
            AmbiguousWordColumn,
            "the tags seem to stand before the words: as it is read, {word:?} is a word with the \
             tag {tag:?}, and there are {words} different words and {tags} different tags"
        )),
        None => Ok(()),
    }
}

pub(super) fn check_tags_are_not_lemmas(corpus: &[Sentence]) -> Result<()> {
    let repeats = |word: &str, tag: &str| word.to_lowercase() == tag.to_lowercase();
    if holds_for_most(corpus, repeats) {
        return Err(error!(
            AmbiguousTagColumn,
            "the column after the words mostly repeats them, as lemmas do and tags do not"
        ));
    }
    Ok(())
}

/// A treebank whose text may not be shared has `_` for each word, in some documents or in all.
pub(super) fn drop_withheld(corpus: &mut Vec<Sentence>) -> Result<()> {
    let is_withheld = |sentence: &Sentence| sentence.words().all(|word| word == "_");
    if !corpus.is_empty() && corpus.iter().all(is_withheld) {
        return Err(error!(
            InvalidInput,
            "every word is \"_\", as when a treebank's text is withheld: put the words in first"
        ));
    }
    corpus.retain(|sentence| sentence.words().len() == 1 || !is_withheld(sentence));
    Ok(())
}

pub(super) fn check_has_tags(corpus: &[Sentence]) -> Result<()> {
    if !corpus.is_empty() && corpus.iter().flat_map(Sentence::tags).all(|tag| tag == "_") {
        return Err(error!(AmbiguousTagColumn, "the column of tags is empty: every tag is \"_\""));
    }
    Ok(())
}
