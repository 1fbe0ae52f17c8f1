//! Search mode: the shorter listed words inside a token.

use std::ops::Range;

use smallvec::SmallVec;

use super::cutter::{Buffers, Cutter, Words, expected_tokens};
use super::text::Text;
use super::token::Token;
use crate::dense::Decoder;
use crate::text::dictionary::is_listed_word;
use crate::text::scan::alphabet::is_common_han;
use crate::text::scan::rules::word_edges;

impl Cutter {
    pub fn tokens_for_search<'t, 'g>(
        &'g self,
        text: &mut Text<'t, 'g>,
        decoder: &mut Decoder,
        buffers: &mut Buffers,
    ) -> Vec<Token<'t, 'g>> {
        let mut tokens = Vec::with_capacity(expected_tokens(text) * 5 / 4);
        self.cut(text, decoder, buffers, |token| {
            for_each_subword(self, token, &mut |part| tokens.push(part));
            tokens.push(token);
        });
        tokens
    }
}

/// Calls `each` with the listed words of two characters inside `token`, and then with those of
/// three, as jieba's `cut_for_search` finds them. None cuts into a number or a word of an alphabet.
#[inline(always)]
pub(crate) fn for_each_subword<'t, 'g>(
    cutter: &'g Cutter,
    token: Token<'t, 'g>,
    each: &mut impl FnMut(Token<'t, 'g>),
) {
    let word = token.text();
    // No branch asks whether it is one character or two, which is a coin toss.
    let is_wide = |at: usize| word.as_bytes().get(at).is_some_and(|&byte| byte >= 0xe0);
    let is_han_or_two = (word.len() <= 6) & is_wide(0) & is_wide(word.len().saturating_sub(3));
    if (word.len() >= 3) & !is_han_or_two {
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
    let (word, router) = (token.text(), cutter.router());
    let is_all_han = || word.chars().all(is_common_han);
    let mut give = |bytes: Range<usize>| {
        let part = &word[bytes.clone()];
        each(Token::new(
            part,
            token.start() + bytes.start,
            router.map_or(token.tag(), |router| router.tag(part)),
        ));
    };
    match router.and_then(|router| router.lexicon.inner_words(word)) {
        Some([0, 0]) => return,
        Some([twos, threes]) if is_all_han() => {
            for (mut starts, bytes) in [(twos, 6), (threes, 9)] {
                while starts != 0 && bytes < word.len() {
                    let start = 3 * starts.trailing_zeros() as usize;
                    give(start..start + bytes);
                    starts &= starts - 1;
                }
            }
            return;
        }
        _ => {}
    }
    let offsets: SmallVec<[usize; 16]> =
        word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
    let mut is_edge = None;
    for len in [2, 3].into_iter().filter(|len| len + 1 < offsets.len()) {
        for (&start, &end) in offsets.iter().zip(&offsets[len..]) {
            let part = &word[start..end];
            if !is_word(part) {
                continue;
            }
            let is_edge = is_edge.get_or_insert_with(|| (!is_all_han()).then(|| word_edges(word)));
            if is_edge.as_ref().is_none_or(|is_edge| is_edge[start] && is_edge[end]) {
                give(start..end);
            }
        }
    }
}
