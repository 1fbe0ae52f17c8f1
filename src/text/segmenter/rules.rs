//! The words that rules decide: Unicode's word boundaries, and jieba's tags for them.

use std::ops::Range;

use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

use super::token::Token;

/// The length of the word that `text` starts with.
#[inline]
pub(super) fn word_len(text: &str) -> usize {
    let plain = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    if plain == text.len() {
        return plain;
    }
    text.split_word_bounds().next().map_or(0, str::len)
}

/// A token that no model has a say in. `tag` is the caller's own, if they gave one.
#[inline(always)]
pub(super) fn token_by_rule<'t, 'g>(
    text: &'t str,
    bytes: Range<usize>,
    tag: Option<&'g str>,
    has_tags: bool,
) -> Token<'t, 'g> {
    let word = &text[bytes.clone()];
    Token::new(word, bytes.start, tag.or_else(|| has_tags.then(|| tag_by_rule(word))))
}

/// jieba's tags for what is not Han.
fn tag_by_rule(word: &str) -> &'static str {
    const KEYCAP: char = '\u{20e3}';
    if word.contains(|c: char| c.is_alphabetic() && c.script() == Script::Latin) {
        "eng"
    } else if word.starts_with(char::is_numeric)
        && !word.contains(|c: char| c.is_alphabetic() || c == KEYCAP)
    {
        "m"
    } else {
        "x"
    }
}

/// The stretches of `bytes` that have no white space in them.
pub(super) fn unspaced_chunks(
    text: &str,
    bytes: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    text[bytes].split_whitespace().map(|chunk| {
        let start = chunk.as_ptr().addr() - text.as_ptr().addr();
        start..start + chunk.len()
    })
}
