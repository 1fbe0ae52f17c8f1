//! What folding does to single characters: quotes, case and width, and those that are invisible.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_script::{Script, UnicodeScript};

/// `'` for any kind of apostrophe or single quote, and `"` for any kind of double quote.
#[inline]
pub(crate) fn fold_quote(c: char) -> char {
    match c {
        '’' | '‘' | '‚' | '‛' | '‹' | '›' | 'ʼ' => '\'',
        '“' | '”' | '„' | '‟' | '«' | '»' => '"',
        _ => c,
    }
}

/// The form in which dictionary words are matched: letters and digits narrow and in lower case, quotes
/// straight, and no-break spaces plain.
#[inline(always)]
pub(crate) fn loose(c: char) -> char {
    match c {
        '\u{3000}'..='\u{9fff}' => c,
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        _ => loose_beyond_ascii(c),
    }
}

/// `word` with each character [`loose`].
pub(crate) fn loose_form(word: Cow<'_, str>) -> Cow<'_, str> {
    if word.chars().all(|c| loose(c) == c) { word } else { word.chars().map(loose).collect() }
}

/// The term under which a folded `word` is indexed: its NFKC form, case-folded, with straight quotes.
pub(super) fn index_form(word: Cow<'_, str>) -> Cow<'_, str> {
    if word.chars().all(|c| c.is_ascii() || matches!(c, '\u{3400}'..='\u{9fff}')) {
        return loose_form(word);
    }
    let mut folded = String::with_capacity(word.len());
    for c in word.nfkc().map(loose) {
        match c {
            // Upper case would turn the Turkish dotless i into the other one.
            'ı' => folded.push(c),
            // The way through upper case is Unicode's full case folding: `ß` becomes `ss`.
            _ => folded.extend(c.to_uppercase().map(loose)),
        }
    }
    let form: String = folded.trim().nfc().collect();
    if form == word { word } else { form.into() }
}

/// `word` in lower case, one character for one.
pub(crate) fn lower_case(word: &str) -> impl Iterator<Item = char> {
    word.char_indices().map(|(at, c)| match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        'Σ' if at > 0 && at + c.len_utf8() == word.len() => 'ς',
        _ => c.to_lowercase().next().unwrap_or(c),
    })
}

fn loose_beyond_ascii(c: char) -> char {
    match c {
        '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' => {
            char::from((c as u32 - '０' as u32) as u8 + b'0').to_ascii_lowercase()
        }
        'ς' => 'σ',
        '\u{a0}' | '\u{202f}' => ' ',
        _ if c.is_uppercase() => c.to_lowercase().next().unwrap_or(c),
        _ => fold_quote(c),
    }
}

const ZERO_WIDTH_SPACE: char = '\u{200b}';
const NON_JOINER: char = '\u{200c}';
const JOINER: char = '\u{200d}';

/// A soft hyphen, a mark of direction, a byte-order mark, a filler, or a space or joiner without width.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}'
            | '\u{fff0}'..='\u{fffb}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e001f}'
    )
}

/// Whether `c` only changes how the character before it is drawn, as a variation selector or the
/// Arabic tatweel does. Unlike an invisible character, it stays in that character's token.
pub(super) fn is_glyph_modifier(c: char) -> bool {
    matches!(
        c,
        '\u{34f}' | '\u{640}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180d}' | '\u{180f}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{e0020}'..='\u{e0fff}'
    )
}

/// The character, if any, that a run of invisible characters folds to, given its neighbours.
pub(super) fn remains(invisible: &str, before: Option<char>, after: Option<char>) -> Option<char> {
    let around = [before, after];
    let both = |test: fn(char) -> bool| around.iter().all(|c| c.is_some_and(test));
    // A zero-width space separates words, except in Han, where web pages put it anywhere to allow a
    // line break.
    if invisible.contains(ZERO_WIDTH_SPACE) && !both(|c| c.script() == Script::Han) {
        return Some(' ');
    }
    let joiner = invisible.chars().find(|&c| c == JOINER || c == NON_JOINER)?;
    let shapes_letters = before.is_some_and(|c| !c.is_whitespace())
        && around.into_iter().flatten().any(is_shaped_by_joiners);
    (shapes_letters || joiner == JOINER && both(is_part_of_emoji)).then_some(joiner)
}

/// Whether joiners can change how `c` is drawn, as in Persian and the scripts of India.
fn is_shaped_by_joiners(c: char) -> bool {
    use Script::*;
    !matches!(
        c.script(),
        Common
            | Inherited
            | Unknown
            | Latin
            | Greek
            | Cyrillic
            | Armenian
            | Georgian
            | Thai
            | Han
            | Hiragana
            | Katakana
            | Bopomofo
            | Hangul
    )
}

fn is_part_of_emoji(c: char) -> bool {
    matches!(c, '\u{2190}'..='\u{2bff}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}')
}
