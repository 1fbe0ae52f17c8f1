//! Reading tags such as `B-PER` and `I-PER` as spans.
//!
//! Entities are found as CoNLL's `conlleval` and seqeval's default mode find them: a tag that
//! cannot continue the entity before it starts a new one.

use std::ops::Range;

/// A span that tags mark, such as a person's name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity<'a> {
    /// Its type, such as `PER`. Tags without a type, a bare `B` or `I`, have `_`.
    pub kind: &'a str,
    /// From a tagger, the indices of its words. From a segmenter, its bytes in the text.
    pub range: Range<usize>,
    /// The posterior probability of its tags, and that it ends there, given the words.
    pub confidence: f64,
}

/// A tag inside an entity, in BIO, BIOES, BMES or BILOU.
struct SpanTag<'a> {
    kind: &'a str,
    starts: bool,
    ends: bool,
}

impl<'a> SpanTag<'a> {
    fn parse(tag: &'a str) -> Option<Self> {
        let (prefix, kind) = tag.split_once(['-', '_']).unwrap_or((tag, "_"));
        let (starts, ends) = match prefix {
            "B" | "b" => (true, false),
            "I" | "i" | "M" | "m" => (false, false),
            "E" | "e" | "L" | "l" => (false, true),
            "S" | "s" | "U" | "u" => (true, true),
            _ => return None,
        };
        Some(Self { kind, starts, ends })
    }
}

/// Whether most of a tagger's `tags` mark spans.
pub(in crate::text) fn mark_spans<'a>(tags: impl Iterator<Item = &'a str> + Clone) -> bool {
    let tags = tags.filter(|&tag| tag != "O");
    2 * tags.clone().filter_map(SpanTag::parse).count() > tags.count()
}

/// Whether a word with the tag `next` is in one entity with the word before it.
pub(in crate::text) fn continues(tag: &str, next: &str) -> bool {
    let tags = SpanTag::parse(tag).zip(SpanTag::parse(next));
    tags.is_some_and(|(tag, next)| !tag.ends && !next.starts && tag.kind == next.kind)
}

/// The words and the type of each entity, in order.
pub(in crate::text) fn spans<'a>(
    tags: impl Iterator<Item = &'a str>,
) -> Vec<(Range<usize>, &'a str)> {
    let mut entities: Vec<(Range<usize>, &str)> = Vec::new();
    let mut last = "O";
    for (at, tag) in tags.enumerate() {
        match entities.last_mut() {
            Some((words, _)) if continues(last, tag) => words.end += 1,
            _ => entities.extend(SpanTag::parse(tag).map(|tag| (at..at + 1, tag.kind))),
        }
        last = tag;
    }
    entities
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_that_cannot_continue_an_entity_starts_one() {
        let found = spans("I-A I-A B-A I-B O E-A S-A B-A E-A I-A".split(' '));
        let words = [0..2, 2..3, 3..4, 5..6, 6..7, 7..9, 9..10];
        assert_eq!(found, Vec::from_iter(words.into_iter().zip("A A B A A A A".split(' '))));
    }
}
