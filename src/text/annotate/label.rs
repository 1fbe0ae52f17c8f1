//! A token's label: a tag, or the words and tags of a multiword token.

use std::sync::Arc;

use crate::text::fold::Folding;

/// With two variants it is the size of a `&str`, which keeps tokens small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Label<'g> {
    Tag(&'g str),
    /// `None` for one word without a tag.
    Words(Option<&'g Multiword>),
}

impl<'g> Label<'g> {
    #[inline(always)]
    pub fn of_word(tag: Option<&'g str>) -> Self {
        tag.map_or(Self::Words(None), Self::Tag)
    }

    /// A multiword token has the tags of its words, with `+` between them.
    #[inline(always)]
    pub fn tag(self) -> Option<&'g str> {
        match self {
            Self::Tag(tag) => Some(tag),
            Self::Words(words) => words.map(|words| &*words.joined_tags),
        }
    }
}

/// The words of a multiword token, as a pattern that all tokens of one shape share.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Multiword {
    parts: Arc<[Part]>,
    tags: Box<[Box<str>]>,
    /// The tags, with `+` between them.
    pub joined_tags: Box<str>,
}

/// One word of a multiword token.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    /// The token spells it out, between these offsets.
    Written(Offset, Offset),
    /// The token does not spell it. These are its lower-case, capitalised and upper-case forms.
    Restored([Box<str>; 3]),
}

/// An offset in a token, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Offset {
    FromStart(usize),
    FromEnd(usize),
}

impl Multiword {
    pub fn new<'a>(parts: &Arc<[Part]>, tags: impl Iterator<Item = &'a str>) -> Self {
        let tags: Box<[Box<str>]> = tags.map(Into::into).collect();
        Self { parts: Arc::clone(parts), joined_tags: tags.join("+").into(), tags }
    }

    /// The words of `token`, and their tags.
    pub fn words<'a>(&'a self, token: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> + Clone {
        Part::words(&self.parts, token).zip(self.tags.iter().map(|tag| &**tag))
    }
}

impl Part {
    pub fn restored(lower: &str) -> Self {
        let mut rest = lower.chars();
        let first = rest.next().into_iter().flat_map(char::to_uppercase);
        let capitalised: String = first.chain(rest).collect();
        Part::Restored([lower.into(), capitalised.into(), lower.to_uppercase().into()])
    }

    /// What `parts` make of `token`.
    pub fn words<'a>(parts: &'a [Part], token: &'a str) -> impl Iterator<Item = &'a str> + Clone {
        let is_capitalised = move || token.starts_with(char::is_uppercase);
        let is_upper =
            move || token.chars().nth(1).is_some() && !token.contains(char::is_lowercase);
        parts.iter().enumerate().map(move |(at, part)| match part {
            Part::Written(start, end) => written(token, *start, *end).unwrap_or(token),
            Part::Restored([.., upper]) if is_capitalised() && is_upper() => upper,
            Part::Restored([_, capitalised, _]) if is_capitalised() && at == 0 => capitalised,
            Part::Restored([lower, ..]) => lower,
        })
    }
}

/// Offsets count the characters of the folded token, and the word is the original's.
fn written(token: &str, start: Offset, end: Offset) -> Option<&str> {
    let bytes = |token| start.byte(token)..end.byte(token);
    let folded = Folding::Common.fold(token);
    token.get(
        folded.as_ref().map_or_else(|| bytes(token), |folded| folded.original(bytes(&folded.text))),
    )
}

impl Offset {
    /// The vowel marks of Hebrew and Arabic, which a treebank seldom has, stay with their letter.
    fn byte(self, token: &str) -> usize {
        let mut edges = token.char_indices().map(|(at, _)| at).chain([token.len()]);
        let edge = match self {
            Offset::FromStart(count) => edges.nth(count).unwrap_or(token.len()),
            Offset::FromEnd(count) => edges.nth_back(count).unwrap_or(0),
        };
        let is_mark = |c| matches!(c, '\u{591}'..='\u{5bd}' | '\u{64b}'..='\u{652}');
        let past_marks = token[edge..].find(|c| !is_mark(c));
        edge + past_marks.filter(|_| edge > 0).unwrap_or(0)
    }
}
