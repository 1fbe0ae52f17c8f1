//! The punctuation of East Asian text, which is a word whatever is beside it.

/// Whether `c` is full-width punctuation. The percent sign is not, as it may belong to a number.
pub(crate) fn is_wide_punctuation(c: char) -> bool {
    let is_bracket = matches!(c, '〈'..='】' | '〔'..='〛' | '〝'..='〟');
    let is_wide_ascii =
        matches!(c, '！'..='＄' | '＆'..='／' | '：'..='＠' | '［'..='｀' | '｛'..='･');
    is_bracket
        || is_wide_ascii
        || matches!(c, '、' | '。' | '\u{fe10}'..='\u{fe1f}' | '\u{fe30}'..='\u{fe6f}')
}

/// Whether `c` is a word by itself in any text. The full-width dot may be a decimal point.
pub(super) fn always_stands_alone(c: char) -> bool {
    is_wide_punctuation(c) && c != '．' || matches!(c, '“' | '”')
}

/// Whether the character at `at` is wide punctuation that is no part of a number. Unicode's rules
/// would join across some, as they do across their narrow twins in `1,000` or `don't`.
#[inline]
pub(crate) fn stands_alone(text: &str, at: usize) -> bool {
    let mut onward = text[at..].chars();
    let follows_digit = || text[..at].ends_with(is_digit);
    match onward.next() {
        Some('．') => !(follows_digit() && onward.next().is_some_and(is_digit)),
        Some('％') => !follows_digit(),
        next => next.is_some_and(always_stands_alone),
    }
}

pub(crate) fn is_digit(c: char) -> bool {
    matches!(c, '0'..='9' | '０'..='９')
}
