//! Reading tags such as `B-PER` and `I-PER`, or `PER-B` and `PER-I`, as spans.
//!
//! Entities are found as CoNLL's `conlleval` and seqeval's default mode find them: a tag that
//! cannot continue the entity before it starts a new one.

use std::ops::Range;

/// A word's place in a span, in BIO, BIOES, BMES or BILOU.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Begin,
    Inside,
    End,
    Single,
    Outside,
}

impl Role {
    fn named(mark: &str) -> Self {
        match mark {
            "B" | "b" => Self::Begin,
            "I" | "i" | "M" | "m" => Self::Inside,
            "E" | "e" | "L" | "l" => Self::End,
            "S" | "s" | "U" | "u" => Self::Single,
            _ => Self::Outside,
        }
    }
}

/// A tag's mark, such as `B`, and its kind of span, which is empty if it has none. The mark is a
/// prefix, or else a suffix.
pub(crate) fn split(tag: &str) -> (&str, &str) {
    let is_mark = |(mark, _): &(&str, &str)| Role::named(mark) != Role::Outside;
    let prefixed = tag.split_once(['-', '_']).unwrap_or((tag, ""));
    let suffixed = || tag.rsplit_once(['-', '_']).map(|(kind, mark)| (mark, kind)).filter(is_mark);
    Some(prefixed).filter(is_mark).or_else(suffixed).unwrap_or(prefixed)
}

/// A tag's role, and its kind of span.
pub(crate) fn parse(tag: &str) -> (Role, &str) {
    let (mark, kind) = split(tag);
    (Role::named(mark), kind)
}

/// Whether most of a tagger's `tags` mark spans.
pub(crate) fn mark_spans<'a>(tags: impl Iterator<Item = &'a str> + Clone) -> bool {
    let tags = tags.filter(|&tag| tag != "O");
    let marked = tags.clone().filter(|tag| parse(tag).0 != Role::Outside);
    // Parts of speech may end in a letter for gender or number, as `NOUN-M` and `NOUN-S` do.
    let is_sure = |tag: &str| {
        let (mark, _) = split(tag);
        tag.split(['-', '_']).next() == Some(mark) || matches!(mark, "B" | "b" | "I" | "i")
    };
    marked.clone().any(is_sure) && 2 * marked.count() > tags.count()
}

/// Whether a word with the tag `next` is in one entity with the word before it.
pub(crate) fn continues(tag: &str, next: &str) -> bool {
    let ((role, kind), (next_role, next_kind)) = (parse(tag), parse(next));
    matches!(role, Role::Begin | Role::Inside)
        && matches!(next_role, Role::Inside | Role::End)
        && kind == next_kind
}

/// The words and the type of each entity, in order.
pub(crate) fn spans<'a>(tags: impl Iterator<Item = &'a str>) -> Vec<(Range<usize>, &'a str)> {
    let mut entities: Vec<(Range<usize>, &str)> = Vec::new();
    let mut last = "O";
    for (at, tag) in tags.enumerate() {
        match entities.last_mut() {
            Some((words, _)) if continues(last, tag) => words.end += 1,
            _ => match parse(tag) {
                (Role::Outside, _) => {}
                (_, kind) => entities.push((at..at + 1, if kind.is_empty() { "_" } else { kind })),
            },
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
