//! What a segmenter of version 1 sees of a Unicode word or a character.

use std::borrow::Cow;

use crate::text::scan::{has_case, script_name};

/// What features see of a unit.
pub(super) struct Unit<'t> {
    pub key: Cow<'t, str>,
    pub kind: &'static str,
}

impl<'t> Unit<'t> {
    /// Folds width, and lets one key stand for all numbers and one for all words of an alphabet.
    pub fn new(unit: &'t str, split_scripts: &[String]) -> Self {
        let first = unit.chars().next().unwrap_or_default();
        let kind = match first {
            _ if first.is_alphabetic() => script_name(first),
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
