//! Reading one sentence per line: `word/tag`, `word_TAG`, or words alone.

use std::borrow::Cow;

use super::sentence::Sentence;
use crate::error::{Result, Setting, error};

/// The items of a line, without the id that People's Daily puts first.
pub(super) fn items(line: &str) -> impl Iterator<Item = &str> + Clone {
    let mut items = line.split_whitespace().peekable();
    items.next_if(|first| is_line_id(first));
    items
}

/// Such as `19980101-01-001-001/m`.
fn is_line_id(item: &str) -> bool {
    let id = item.strip_suffix("/m").unwrap_or(item);
    id.split('-').map(str::len).eq([8, 2, 3, 3])
        && id.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
}

pub(super) fn split(item: &str, separator: char) -> Option<(&str, &str)> {
    item.rsplit_once(separator).filter(|(word, tag)| !word.is_empty() && !tag.is_empty())
}

/// The Penn Treebank writes `1/2` as `1\/2`, and `*` as `\*`.
pub(super) fn unescape(word: &str) -> Cow<'_, str> {
    match word.contains('\\') {
        true => word.replace("\\/", "/").replace("\\*", "*").into(),
        false => word.into(),
    }
}

/// A line of `tag/word`.
pub(super) fn read_tag_first(line: &str, separator: char) -> Result<Sentence> {
    let pairs = items(line).map(|item| match item.split_once(separator) {
        Some((tag, word)) if !tag.is_empty() && !word.is_empty() => Ok((unescape(word), tag)),
        _ => Err(error!(Syntax, "{item:?} is not `tag{separator}word`")),
    });
    Ok(Sentence::tagged(pairs.collect::<Result<Vec<_>>>()?))
}

/// Reads a line of `word/tag`. A bracketed compound, `[南京/ns 图书馆/n]nt` or `[南京/ns 图书馆/n]/nt`, is
/// read as its separate words.
pub(super) fn read_tagged(line: &str, separator: char) -> Result<Sentence> {
    let mut words: Vec<(&str, &str)> = Vec::new();
    // The indices of the words that start with `[`. The bracket is part of the word unless a later
    // `]` closes a compound.
    let mut open: Vec<usize> = Vec::new();
    for item in items(line) {
        let (mut word, mut tag) = split(item, separator).ok_or_else(|| {
            error!(Syntax, "{item:?} is not `word{separator}tag`").about(Setting::Format)
        })?;
        let mut closed = 0;
        while closed < open.len()
            && let Some(inner) = word.strip_suffix(']').and_then(|rest| split(rest, separator))
            && inner.1.starts_with(|c: char| c.is_ascii_alphabetic())
        {
            (word, tag) = inner;
            closed += 1;
        }
        // A tag may have brackets of its own, as `S[dcl]` has.
        if let Some((own, _)) = tag.split_once(']')
            && own.starts_with(|c: char| c.is_ascii_alphabetic())
            && !own.contains('[')
        {
            closed += tag.matches(']').count();
            tag = own;
        }
        let brackets = word.bytes().take(word.len() - 1).take_while(|&byte| byte == b'[');
        open.extend(brackets.map(|_| words.len()));
        words.push((word, tag));
        for first in open.drain(open.len().saturating_sub(closed)..) {
            words[first].0 = &words[first].0[1..];
        }
    }
    Ok(Sentence::tagged(words.into_iter().map(|(word, tag)| (unescape(word), tag))))
}
