//! Reading tags such as `B-PER` and `I-PER`, or `PER-B` and `PER-I`, as spans.
//!
//! Entities are found as CoNLL's `conlleval` and seqeval's default mode find them: a tag that
//! cannot continue the entity before it starts a new one.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::dense::{Posteriors, State};
use crate::error::{Error, error};

/// A span that tags mark, such as a person's name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity<'a> {
    /// Its type, such as `PER`. Tags without a type, a bare `B` or `I`, have `_`.
    pub kind: &'a str,
    /// From a decoder, the indices of its rows of scores. From a tagger, those of its words. From a
    /// segmenter, its bytes in the text.
    pub range: Range<usize>,
    /// The posterior probability that these positions have its tags, and that it ends there.
    pub confidence: f64,
}

/// Which sequences of tags are legal. The tag's letter may also be a suffix, as in `PER-B`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TagScheme {
    /// Any tag may follow any other.
    Free,
    /// BIO, also called IOB2: a span of `X` starts with `B-X`, and `I-X` continues it.
    Bio,
    /// As in the original CoNLL-2003: a span starts with `I-X`, and `B-X` only separates two adjacent
    /// spans of `X`.
    Iob1,
    /// BIOES, BILOU or BMES: a span also ends with `E-X` or `L-X`, or is a single `S-X` or `U-X`.
    Bioes,
}

impl TagScheme {
    /// The scheme that the names of `tags` suggest. Names cannot tell IOB1 from BIO.
    pub(crate) fn of_names<'a>(tags: impl Iterator<Item = &'a str> + Clone) -> Self {
        let roles = tags.clone().map(|tag| parse(tag).0);
        let has = |wanted| roles.clone().any(|role| role == wanted);
        let others = roles.clone().filter(|&role| role == Role::Outside).count();
        // Among many other tags, a bare `b` or `i` is only a tag with a short name.
        let has_kinds =
            tags.clone().any(|tag| matches!(parse(tag), (Role::Begin, kind) if !kind.is_empty()));
        if !has_kinds && (2 * others > tags.count() || !has(Role::Begin)) {
            Self::Free
        } else if has(Role::End) || has(Role::Single) {
            Self::Bioes
        } else {
            Self::Bio
        }
    }

    /// Whether the tag `to` may follow `from`. `None` is the start or the end of the sequence.
    pub(crate) fn allows(self, from: Option<&str>, to: Option<&str>) -> bool {
        let [(from, from_kind), (to, to_kind)] = [from, to].map(|tag| parse(tag.unwrap_or("O")));
        let is_open = matches!(from, Role::Begin | Role::Inside);
        let continues = matches!(to, Role::Inside | Role::End);
        let is_same_span = is_open && from_kind == to_kind;
        match self {
            Self::Free => true,
            Self::Bio => !continues || is_same_span,
            Self::Iob1 => to != Role::Begin || is_same_span,
            Self::Bioes if continues => is_same_span,
            Self::Bioes => !is_open,
        }
    }
}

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

/// The error for asking a model for entities if its tags mark none.
pub(crate) fn no_entities() -> Error {
    error!(
        WrongKind,
        "the wrong kind of model: its tags mark no entities, as B-PER and I-PER would"
    )
}

/// The entities on `path`, with their confidence. `tag_at` names a state at a position.
pub(crate) fn entities<'a>(
    path: &[State],
    posteriors: &Posteriors,
    tag_at: impl Fn(usize, State) -> &'a str,
) -> Vec<Entity<'a>> {
    let entity = |(range, kind): (Range<usize>, &'a str)| {
        let own = &path[range.clone()];
        let last = tag_at(range.end - 1, path[range.end - 1]);
        // Subtract the paths on which the span continues, since they mark a different entity.
        let next = posteriors.distribution(range.end).into_iter().map(|(next, _)| next);
        let longer: f64 = next
            .filter(|&next| continues(last, tag_at(range.end, next)))
            .map(|next| posteriors.span(range.start, &[own, &[next]].concat()))
            .sum();
        let confidence = (posteriors.span(range.start, own) - longer).clamp(0.0, 1.0);
        Entity { kind, range, confidence }
    };
    let tags = path.iter().enumerate().map(|(at, &state)| tag_at(at, state));
    spans(tags).into_iter().map(entity).collect()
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
