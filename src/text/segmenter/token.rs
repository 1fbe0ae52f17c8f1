//! A word cut from a text.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use crate::text::annotate::{Label, Multiword};
use crate::text::fold::{Folding, unwrapped};

/// One word of a text. Only white space and invisible characters lie between one token and the next.
///
/// Its word borrows from the text for `'t`. Its tag borrows from the segmenter or the marks for
/// `'g`, so the word can outlive them.
///
/// It displays as `word`, or as `word/tag` if it has a tag.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Token<'t, 'g> {
    text: &'t str,
    label: Label<'g>,
    /// Its start, and in the low bits the index of its model's folding. With a field for each, a token
    /// would be a fifth larger, and writing tokens is much of a cut's time.
    start_and_folding: u64,
}

const FOLDING_BITS: u32 = 2;

impl<'t, 'g> Token<'t, 'g> {
    #[inline(always)]
    pub(super) fn new(text: &'t str, start: usize, label: Label<'g>, folding: Folding) -> Self {
        Self { text, label, start_and_folding: (start as u64) << FOLDING_BITS | folding as u64 }
    }

    /// The word, borrowed from the text.
    pub fn text(&self) -> &'t str {
        self.text
    }

    /// The word on one line. It is the [text](Self::text), unless [running text](crate::text::Text::running)
    /// was wrapped inside it.
    pub fn form(&self) -> Cow<'t, str> {
        unwrapped(self.text)
    }

    /// The form to index and to search for, which is the same for every spelling that looks alike:
    /// in NFKC, case-folded, without invisible characters, and with straight quotes. So `３．１４`
    /// is `3.14`, and `Straße` is `strasse`. With a model of simplified Chinese it is simplified too. Under
    /// [`like_jieba`](crate::text::Segmenter::like_jieba) it is the text itself.
    ///
    /// ```
    /// let jieba = hmmkit::text::Segmenter::jieba();
    /// assert!(jieba.cut("Ｔ恤與手機").iter().map(|token| token.folded()).eq(["t恤", "与", "手机"]));
    /// ```
    pub fn folded(&self) -> Cow<'t, str> {
        let folding = Folding::ALL[self.start_and_folding as usize % (1 << FOLDING_BITS)];
        match self.form() {
            Cow::Borrowed(form) => folding.key(form),
            Cow::Owned(form) => folding.key(&form).into_owned().into(),
        }
    }

    /// The byte offset at which it starts.
    #[inline]
    pub fn start(&self) -> usize {
        (self.start_and_folding >> FOLDING_BITS) as usize
    }

    /// The byte offset just past its end.
    pub fn end(&self) -> usize {
        self.start() + self.text.len()
    }

    /// Its bytes in the text.
    pub fn range(&self) -> Range<usize> {
        self.start()..self.end()
    }

    /// Its tag, if the model has tags or the caller gave it one. A multiword token has those of
    /// its words, with `+` between them.
    #[inline]
    pub fn tag(&self) -> Option<&'g str> {
        self.label.tag()
    }

    /// Whether it holds several words, as Portuguese `do` holds `de` and `o`. Only a segmenter that
    /// was trained with tags finds such tokens.
    #[inline]
    pub fn is_multiword(&self) -> bool {
        matches!(self.label, Label::Words(Some(_)))
    }

    /// Its words, each with its tag: the token itself, unless it [is a multiword](Self::is_multiword).
    pub fn words<'a>(
        &self,
    ) -> impl Iterator<Item = (&'a str, Option<&'a str>)> + Clone + use<'a, 't, 'g>
    where
        't: 'a,
        'g: 'a,
    {
        let (text, multiword): (&'a str, Option<&'a Multiword>) = match self.label {
            Label::Tag(_) => (self.text, None),
            Label::Words(words) => (self.text, words),
        };
        let several = multiword.into_iter().flat_map(move |multiword| multiword.words(text));
        several
            .map(|(word, tag)| (word, Some(tag)))
            .chain(multiword.is_none().then(|| (text, self.tag())))
    }
}

impl AsRef<str> for Token<'_, '_> {
    fn as_ref(&self) -> &str {
        self.text
    }
}

impl fmt::Debug for Token<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Token");
        fields.field("text", &self.text).field("start", &self.start());
        fields.field("tag", &self.tag()).finish()
    }
}

impl fmt::Display for Token<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.form())?;
        self.tag().map_or(Ok(()), |tag| write!(f, "/{tag}"))
    }
}
