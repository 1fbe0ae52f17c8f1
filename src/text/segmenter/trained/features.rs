//! What a trained segmenter sees of the text around a unit.

use std::borrow::Cow;

use super::vocabulary::KnownWords;
use crate::text::linear::{Features, numeral};
use crate::text::segmenter::alphabet::{has_case, script_of};

pub(super) fn script_name(word: &str) -> &'static str {
    script_of(word.chars().next().unwrap_or_default()).short_name()
}

/// What features see of a unit.
pub(super) struct Unit<'t> {
    pub key: Cow<'t, str>,
    kind: &'static str,
}

impl<'t> Unit<'t> {
    /// Folds width, and lets one key stand for all numbers and one for all words of an alphabet.
    pub fn new(unit: &'t str, split_scripts: &[String]) -> Self {
        let first = unit.chars().next().unwrap_or_default();
        let kind = match first {
            _ if first.is_alphabetic() => script_name(unit),
            _ if first.is_numeric() => "Number",
            _ => "Sign",
        };
        let is_whole_word = has_case(first) && !split_scripts.iter().any(|s| s == kind);
        let narrow = |c: char| match c {
            '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
            _ => c,
        };
        let key = match unit {
            _ if is_whole_word || kind == "Number" => kind.into(),
            _ if narrow(first) != first => unit.chars().map(narrow).collect(),
            _ => unit.into(),
        };
        Self { key, kind }
    }
}

/// A saved segmenter depends on these names: they are part of the file format.
pub(super) fn describe(units: &[Unit], at: usize, known: KnownWords, features: &mut impl Features) {
    let unit = |step: isize| at.checked_add_signed(step).and_then(|at| units.get(at));
    let [far_left, left, here, right, far_right] =
        [-2, -1, 0, 1, 2].map(|step| unit(step).map_or("", |unit| &unit.key));
    let [left_kind, kind, right_kind] =
        [-1, 0, 1].map(|step| unit(step).map_or("", |unit| unit.kind));
    for (name, key) in [("-1:", left), ("0:", here), ("+1:", right)] {
        features.add(&[name, key]);
    }
    for (name, first, second) in [
        ("-2-1:", far_left, left),
        ("-10:", left, here),
        ("0+1:", here, right),
        ("+1+2:", right, far_right),
        ("-1+1:", left, right),
    ] {
        features.add(&[name, first, " ", second]);
    }
    features.add(&["kinds:", left_kind, " ", kind, " ", right_kind]);
    let KnownWords { starts, ends, inside, ends_before, starts_after } = known;
    features.add(&["known:", &numeral(starts), " ", &numeral(ends), " ", &numeral(inside)]);
    let is_in_word = if starts + ends + inside > 0 { " true" } else { " false" };
    features.add(&["beside:", &numeral(ends_before), " ", &numeral(starts_after), is_in_word]);
    for (name, other) in [("as-1", left), ("as+1", right)] {
        if other == here {
            features.add(&[name]);
        }
    }
}
