//! Which scheme of span tags, such as BIO, a corpus follows.

use crate::TagScheme;
use crate::text::internals::span_tags::{self, Role};
use crate::text::tagger::counts::Tag;

/// A corpus follows a scheme if at most one in this many of its spans violates it.
const SPANS_PER_VIOLATION: usize = 5;

/// A tag's role and span type. `None` is the sentence boundary, which is treated as `O`.
fn parse(tag: Option<&str>) -> (Role, &str) {
    span_tags::parse(tag.unwrap_or("O"))
}

/// Detects the strictest scheme that a corpus follows. `transitions` counts its tag bigrams, in which
/// `None` is the sentence boundary.
pub(super) fn scheme_of(tags: &[String], transitions: &[([Option<Tag>; 2], usize)]) -> TagScheme {
    use TagScheme::{Bio, Bioes, Free, Iob1};
    let candidates: &[TagScheme] = match TagScheme::of_names(tags.iter().map(String::as_str)) {
        Free => &[],
        Bioes => &[Bioes, Bio, Iob1],
        Bio | Iob1 => &[Bio, Iob1],
    };
    let name = |tag: Option<Tag>| tag.map(|tag| &*tags[usize::from(tag)]);
    let count = |is_counted: &dyn Fn(Option<&str>, Option<&str>) -> bool| -> usize {
        let counted =
            transitions.iter().filter(|([from, to], _)| is_counted(name(*from), name(*to)));
        counted.map(|entry| entry.1).sum()
    };
    let spans = count(&|from, to| {
        matches!(parse(to).0, Role::Begin | Role::Single) || !Bio.allows(from, to)
    });
    let is_followed = |scheme: &TagScheme| {
        count(&|from, to| !scheme.allows(from, to)) * SPANS_PER_VIOLATION <= spans
    };
    candidates.iter().copied().find(is_followed).unwrap_or(Free)
}

/// The kind of span that `tag` is part of, if any.
pub(super) fn span_kind(scheme: TagScheme, tag: &str) -> Option<&str> {
    let (role, kind) = parse(Some(tag));
    (scheme != TagScheme::Free && role != Role::Outside).then_some(kind)
}

/// A tag that is legal wherever a span may end, such as `O`. Tags that mark no spans need none.
pub(super) fn neutral_tag(scheme: TagScheme, tags: &[String]) -> Option<Tag> {
    let is_neutral =
        |tag| scheme != TagScheme::Free && scheme.allows(None, tag) && scheme.allows(tag, None);
    let neutral = (0..).zip(tags).filter(|(_, tag)| is_neutral(Some(tag.as_str())));
    neutral.min_by_key(|(_, tag)| parse(Some(tag)).0 != Role::Outside).map(|(index, _)| index)
}
