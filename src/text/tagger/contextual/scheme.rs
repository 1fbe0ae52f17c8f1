//! Tags that mark spans, such as `B-PER` and `I-PER`, and the order that they must keep.

use serde::{Deserialize, Serialize};

use crate::text::internals::span_tags::{self, Role};
use crate::text::tagger::counts::Tag;

/// A corpus follows a scheme if at most one in this many of its spans violates it.
const SPANS_PER_VIOLATION: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Scheme {
    /// Any tag may follow any other.
    Free,
    /// `I-X` continues a span of `X`.
    Bio,
    /// As in CoNLL-2003: a span starts with `I-X`, and `B-X` only separates two adjacent spans of
    /// `X`.
    Iob1,
    /// A span also ends with `E-X` or `L-X`, or is one `S-X` or `U-X`.
    Bioes,
}

/// A tag's role and span type. `None` is the sentence boundary, which is treated as `O`.
fn parse(tag: Option<&str>) -> (Role, &str) {
    span_tags::parse(tag.unwrap_or("O"))
}

impl Scheme {
    /// Detects the strictest scheme that a corpus follows. `transitions` counts its tag bigrams, in
    /// which `None` is the sentence boundary.
    pub fn of(tags: &[String], transitions: &[([Option<Tag>; 2], usize)]) -> Self {
        let roles = || tags.iter().map(|tag| parse(Some(tag)).0);
        let others = roles().filter(|&role| role == Role::Outside).count();
        let has = |wanted| roles().any(|role| role == wanted);
        // In a large tag set, a bare `b` or `i` is an ordinary tag and does not mark a span.
        let has_kinds = tags
            .iter()
            .any(|tag| matches!(parse(Some(tag)), (Role::Begin, kind) if !kind.is_empty()));
        if !has_kinds && (2 * others > tags.len() || !has(Role::Begin)) {
            return Scheme::Free;
        }
        let name = |tag: Option<Tag>| tag.map(|tag| &*tags[usize::from(tag)]);
        let count = |is_counted: &dyn Fn(Option<&str>, Option<&str>) -> bool| -> usize {
            let counted =
                transitions.iter().filter(|([from, to], _)| is_counted(name(*from), name(*to)));
            counted.map(|entry| entry.1).sum()
        };
        let spans = count(&|from, to| {
            matches!(parse(to).0, Role::Begin | Role::Single) || !Scheme::Bio.allows(from, to)
        });
        let is_followed = |scheme: &Scheme| {
            count(&|from, to| !scheme.allows(from, to)) * SPANS_PER_VIOLATION <= spans
        };
        let closes = has(Role::End) || has(Role::Single);
        let schemes = [Scheme::Bioes, Scheme::Bio, Scheme::Iob1];
        schemes.into_iter().skip(usize::from(!closes)).find(is_followed).unwrap_or(Scheme::Free)
    }

    pub fn allows(self, from: Option<&str>, to: Option<&str>) -> bool {
        let ((from, from_kind), (to, to_kind)) = (parse(from), parse(to));
        let is_open = matches!(from, Role::Begin | Role::Inside);
        let continues = matches!(to, Role::Inside | Role::End);
        let is_same_span = is_open && from_kind == to_kind;
        match self {
            Scheme::Free => true,
            Scheme::Bio => !continues || is_same_span,
            Scheme::Iob1 => to != Role::Begin || is_same_span,
            Scheme::Bioes if continues => is_same_span,
            Scheme::Bioes => !is_open,
        }
    }

    /// The kind of span that `tag` is part of, if any.
    pub fn kind_of(self, tag: &str) -> Option<&str> {
        let (role, kind) = parse(Some(tag));
        (self != Scheme::Free && role != Role::Outside).then_some(kind)
    }

    /// A tag that is legal wherever a span may end, such as `O`.
    pub fn neutral_tag(self, tags: &[String]) -> Option<Tag> {
        let is_neutral = |tag| self.allows(None, tag) && self.allows(tag, None);
        let neutral = (0..).zip(tags).filter(|(_, tag)| is_neutral(Some(tag.as_str())));
        neutral.min_by_key(|(_, tag)| parse(Some(tag)).0 != Role::Outside).map(|(index, _)| index)
    }
}
