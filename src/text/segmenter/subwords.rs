//! Search mode: the shorter listed words inside a token.

use smallvec::SmallVec;

use super::cutter::{Cutter, Words};
use super::rules::word_edges;
use super::token::Token;
use crate::text::dictionary::is_listed_word;

/// Calls `each` with the listed words of two characters inside `token`, and then with those of
/// three, as jieba's `cut_for_search` finds them. None cuts into a number or a word of an alphabet.
#[inline(always)]
pub(super) fn for_each_subword<'t, 'g>(
    cutter: &'g Cutter,
    token: Token<'t, 'g>,
    each: &mut impl FnMut(Token<'t, 'g>),
) {
    let word = token.text();
    let is_two_han = word.len() == 6 && word.as_bytes()[0] >= 0xe0 && word.as_bytes()[3] >= 0xe0;
    if word.len() > 3 && !is_two_han || word.len() == 3 && word.is_ascii() {
        search(cutter, token, each);
    }
}

#[inline(never)]
fn search<'t, 'g>(cutter: &'g Cutter, token: Token<'t, 'g>, each: &mut impl FnMut(Token<'t, 'g>)) {
    let is_word = |part: &str| match &cutter.words {
        Words::None => false,
        Words::Listed(list) => is_listed_word(std::slice::from_ref(list), part) == Some(true),
        Words::Dictionary { lexicon, .. } => lexicon.has(part),
    };
    let word = token.text();
    let offsets: SmallVec<[usize; 16]> =
        word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
    let is_all_han = || word.chars().all(|c| ('\u{4e00}'..='\u{9fff}').contains(&c));
    let mut is_edge = None;
    for len in [2, 3].into_iter().filter(|len| len + 1 < offsets.len()) {
        for (&start, &end) in offsets.iter().zip(&offsets[len..]) {
            let part = &word[start..end];
            if !is_word(part) {
                continue;
            }
            let is_edge = is_edge.get_or_insert_with(|| (!is_all_han()).then(|| word_edges(word)));
            if is_edge.as_ref().is_none_or(|is_edge| is_edge[start] && is_edge[end]) {
                let tag = cutter.router().map_or(token.tag(), |router| router.tag(part));
                each(Token::new(part, token.start() + start, tag));
            }
        }
    }
}
