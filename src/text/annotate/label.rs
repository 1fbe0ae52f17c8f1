//! What a token says of its text.

use super::multiword::Multiword;

/// Two variants fit in the room of one `&str`, and three would not.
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
