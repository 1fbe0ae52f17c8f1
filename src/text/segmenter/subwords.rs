//! Search mode: the shorter listed words inside a token.

use std::cell::LazyCell;

use smallvec::SmallVec;

use super::token::Token;
use crate::text::annotate::Label;
use crate::text::engine::AnyEngine;
use crate::text::scan::{WordEdges, is_common_han};

/// Adds the listed words of two characters inside `token`, and then those of three, as jieba's
/// `cut_for_search` finds them. None cuts into a number or a word of an alphabet.
#[inline(always)]
pub(super) fn for_each_subword<'t, 'g>(
    engine: &'g AnyEngine,
    token: Token<'t, 'g>,
    tokens: &mut Vec<Token<'t, 'g>>,
) {
    let word = token.text();
    // No branch asks whether it is one character or two, which is a coin toss.
    let is_wide = |at: usize| word.as_bytes().get(at).is_some_and(|&byte| byte >= 0xe0);
    let is_han_or_two = (word.len() <= 6) & is_wide(0) & is_wide(word.len().saturating_sub(3));
    if (word.len() >= 3) & !is_han_or_two {
        search(engine, token, tokens);
    }
}

#[inline(never)]
fn search<'t, 'g>(engine: &'g AnyEngine, token: Token<'t, 'g>, tokens: &mut Vec<Token<'t, 'g>>) {
    let word = token.text();
    let is_listed = |part: &str| match engine.dictionary() {
        Some(dictionary) => dictionary.lexicon.has(part),
        None => engine.user_lists().frequency(part).is_some_and(|frequency| frequency > 0.0),
    };
    let offsets: SmallVec<[usize; 16]> =
        word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
    let edges = LazyCell::new(|| (!word.chars().all(is_common_han)).then(|| WordEdges::of(word)));
    for len in [2, 3].into_iter().filter(|len| len + 1 < offsets.len()) {
        for (&start, &end) in offsets.iter().zip(&offsets[len..]) {
            let part = &word[start..end];
            let fits = |edges: &WordEdges| edges.allow_start(start) && edges.allow_end(end);
            if is_listed(part) && edges.as_ref().is_none_or(fits) {
                let tag =
                    engine.dictionary().map_or(token.tag(), |dictionary| dictionary.tag(part));
                tokens.push(Token::new(part, token.start() + start, Label::of_word(tag)));
            }
        }
    }
}
