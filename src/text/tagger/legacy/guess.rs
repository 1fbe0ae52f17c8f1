//! The features from which a counted tagger guesses a word's tag.

use super::lexicon::{Lexicon, Spelling};
use crate::text::linear::{Features, numeral};

/// A saved tagger depends on these names: they are part of the file format.
pub(super) fn describe(lexicon: &Lexicon, spelling: &Spelling, features: &mut impl Features) {
    let Spelling { word, lower, others } = spelling;
    let shape = shape(word);
    let len = lower.chars().count();
    features.add(&["any"]);
    features.add(&["shape:", &shape]);
    features.add(&["length:", &shape, " ", &numeral(len.min(8))]);

    let mut has_stem = false;
    for (taken, (at, _)) in (1..=5).zip(lower.char_indices().rev()) {
        let (stem, ending) = lower.split_at(at);
        features.add(&["ends:", ending]);
        if taken <= 2 {
            features.add(&["shape-ends:", &shape, " ", ending]);
        }
        // Three bytes are three letters of Latin, or one character of Han.
        let stem_counts =
            (!has_stem && stem.len() >= 3).then(|| lexicon.caseless.get(stem)).flatten();
        if let Some(tag) = stem_counts.and_then(|counts| counts.commonest()) {
            features.add(&["stem:", &numeral(tag), " ", ending]);
            has_stem = true;
        }
    }
    for (at, c) in lower.char_indices().take(4) {
        let end = at + c.len_utf8();
        features.add(&["starts:", &lower[..end]]);
        if len <= 4 && !lower[..at].contains(c) {
            features.add(&["has:", &lower[at..end]]);
        }
    }

    let case = &shape[..1];
    match others.commonest() {
        Some(tag) => features.add(&["mostly:", case, " ", &numeral(tag)]),
        None => features.add(&["mostly:", case]),
    }
    for (tag, _) in others.shares().filter(|&(_, share)| share > 0.15) {
        features.add(&["often:", &numeral(tag)]);
    }
}

/// A letter for the case, then a flag for each of: digits, a hyphen, an address.
fn shape(word: &str) -> String {
    let mut shape = String::from(match word.starts_with(char::is_uppercase) {
        true if word.chars().nth(1).is_some() && !word.contains(char::is_lowercase) => "U",
        true => "C",
        false if word.contains(char::is_alphabetic) => "l",
        false => ".",
    });
    let is_address = word.contains('@') || word.contains("://") || word.starts_with("www.");
    let flags =
        [(word.contains(char::is_numeric), '9'), (word.contains('-'), '-'), (is_address, '@')];
    shape.extend(flags.into_iter().filter_map(|(applies, flag)| applies.then_some(flag)));
    shape
}
