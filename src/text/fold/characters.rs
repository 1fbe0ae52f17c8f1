//! The folds of one character to another.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// `'` for any kind of apostrophe or single quote, and `"` for any kind of double quote.
#[inline]
pub(crate) fn fold_quote(c: char) -> char {
    match c {
        '’' | '‘' | '‚' | '‛' | '‹' | '›' | 'ʼ' => '\'',
        '“' | '”' | '„' | '‟' | '«' | '»' => '"',
        _ => c,
    }
}

/// The form in which listed words are found: letters and digits narrow and in lower case, quotes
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
