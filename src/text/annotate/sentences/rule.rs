//! The gaps between tokens, and the rule that ends a sentence at some of them.
//!
//! A saved segmenter's weights correct this rule, so it is part of the file format.

use std::borrow::Cow;

use unicode_script::{Script, UnicodeScript};

use crate::text::fold::is_unspaced;

/// No sentence has more tokens, so that memory has a bound on text without punctuation.
const LONGEST: usize = 1 << 10;
/// A straight quote that has stayed open for more tokens is taken for a slip.
const LONGEST_QUOTATION: usize = 100;

/// English abbreviations that a name or a number follows.
const TITLES: [&str; 14] =
    ["Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Jr", "Sr", "vs", "No", "Fig", "Vol", "e.g", "i.e"];

pub(crate) struct SpacedToken<'a> {
    pub text: Cow<'a, str>,
    pub follows_space: bool,
}

/// A place between two tokens, at which a sentence may end.
#[derive(Clone, Copy)]
pub(crate) struct Gap<'a> {
    /// The sentence so far, and the rest of the paragraph. Neither is empty.
    pub before: &'a [SpacedToken<'a>],
    pub after: &'a [SpacedToken<'a>],
    /// Whether the sentence so far has an odd number of straight quotes, or an open bracket.
    pub is_in_quotes: bool,
    pub is_in_brackets: bool,
}

/// How many of `tokens` the first sentence has, unless it has them all.
pub(crate) fn first_end(
    tokens: &[SpacedToken],
    mut is_end: impl FnMut(Gap) -> bool,
) -> Option<usize> {
    let mut is_in_quotes = false;
    let mut brackets = 0_usize;
    (1..tokens.len()).find(|&len| {
        let (before, after) = tokens.split_at(len);
        match &*before[len - 1].text {
            "\"" => is_in_quotes = !is_in_quotes,
            "(" | "[" | "（" => brackets += 1,
            ")" | "]" | "）" => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        is_end(Gap { before, after, is_in_quotes, is_in_brackets: brackets > 0 }) || len == LONGEST
    })
}

/// A sentence ends after its final punctuation, and the quotes and brackets that close after that.
pub(crate) fn ends_by_rule(gap: Gap) -> bool {
    let Gap { before, after, .. } = gap;
    let next = &after[0];
    let closers = before
        .iter()
        .rev()
        .take(4)
        .take_while(|token| {
            token
                .text
                .chars()
                .all(|c| closes(c) || is_straight(c) || may_close(c) && next.follows_space)
        })
        .count();
    let [earlier @ .., stop] = &before[..before.len() - closers] else { return false };
    let word = earlier.last().map_or("", |token| &token.text);
    let is_greek_question = stop.text == ";"
        && word.ends_with(|c: char| c.script() == Script::Greek)
        && word.chars().nth(1).is_some();
    let is_stop = !stop.text.is_empty() && stop.text.chars().all(is_final) || is_greek_question;
    if !is_stop || goes_on(gap) {
        return false;
    }
    // A straight quote after a space has opened the next sentence, if it has closed none.
    let last = &before[before.len() - 1];
    if last.text == "\"" && last.follows_space && gap.is_in_quotes {
        return false;
    }
    if stop.text.ends_with(is_unspaced) || word.ends_with(is_unspaced) && stop.text != "." {
        return !gap.is_in_quotes || before.len() > LONGEST_QUOTATION;
    }
    let is_initial = word.chars().count() == 1 && word.starts_with(char::is_uppercase);
    let is_item = earlier.len() == 1 && word.bytes().all(|byte| byte.is_ascii_digit());
    let is_abbreviated =
        stop.text == "." && closers == 0 && (is_initial || is_item || TITLES.contains(&word));
    (next.follows_space || next.text.starts_with(is_unspaced))
        && !next.text.starts_with(is_small)
        && !is_abbreviated
}

/// Whether the next token belongs to the sentence, whatever came before it.
fn goes_on(Gap { after, is_in_quotes, .. }: Gap) -> bool {
    let next = &after[0];
    let ends_a_word = !next.follows_space && after.get(1).is_none_or(|token| token.follows_space);
    next.text.starts_with(|c| match c {
        ',' | ';' | ':' | '，' | '、' | '；' | '：' | '…' => true,
        '"' => is_in_quotes || ends_a_word,
        '\'' => !next.follows_space,
        '»' if next.follows_space => !after.get(1).is_some_and(|token| {
            !token.follows_space && token.text.starts_with(char::is_alphanumeric)
        }),
        _ => is_final(c) || closes(c) || may_close(c) && ends_a_word,
    })
}

fn is_final(c: char) -> bool {
    matches!(
        c,
        '.' | '!'
            | '?'
            | '。'
            | '｡'
            | '．'
            | '！'
            | '？'
            | '।'
            | '॥'
            | '؟'
            | '۔'
            | '።'
            | '։'
            | '។'
            | '။'
            | '།'
    )
}

fn closes(c: char) -> bool {
    matches!(
        c,
        ')' | ']' | '}' | '”' | '’' | '»' | '）' | '］' | '】' | '〕' | '》' | '〉' | '」' | '』'
    )
}

/// These open a quotation in English, and close one in German.
fn may_close(c: char) -> bool {
    matches!(c, '“' | '‘' | '«')
}

/// Georgian starts its sentences with letters that Unicode calls lower case.
fn is_small(c: char) -> bool {
    c.is_lowercase() && c.script() != Script::Georgian
}

fn is_straight(c: char) -> bool {
    matches!(c, '"' | '\'')
}
