//! The one spelling of a word that taggers and trainers see.

use std::borrow::Cow;

use super::characters::fold_quote;
use super::folding::Folding;

/// The apostrophes and quotes that a folded text can hold, commonest first.
pub(crate) const QUOTES: [char; 10] = ['\'', '’', '‘', '"', '“', '”', '«', '»', '„', '‟'];

/// `word` folded, and with straight quotes.
#[inline]
pub(crate) fn fold_word(word: &str) -> Cow<'_, str> {
    if word.is_ascii() { word.into() } else { fold_beyond_ascii(word) }
}

fn fold_beyond_ascii(word: &str) -> Cow<'_, str> {
    let word = Folding::Common.spelling(word);
    match word.chars().all(|c| fold_quote(c) == c) {
        true => word,
        false => word.chars().map(fold_quote).collect(),
    }
}

/// If `unit` is an apostrophe or a quote, all those of its kind. A model that was trained without
/// folding may know one of them.
pub(crate) fn quotes_like(unit: &str) -> impl Iterator<Item = String> + use<> {
    let straight = unit.parse().ok().map(fold_quote);
    QUOTES.into_iter().filter(move |&quote| Some(fold_quote(quote)) == straight).map(String::from)
}
