//! A labelled sentence, and how its spaces are restored when the corpus lists only words.

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::ops::Range;

use super::format::{TagColumn, TagSource};
use super::strings::Strings;
use crate::error::{Result, error};
use crate::text::fold::{fold_word, is_unspaced};

/// Words, with a tag for each if the corpus has tags, and the text in which they were written.
///
/// ```
/// use hmmkit::text::Sentence;
///
/// let sentence = Sentence::tagged([("Dogs", "NOUN"), ("bark", "VERB")]);
/// assert_eq!(sentence.words().collect::<Vec<_>>(), ["Dogs", "bark"]);
/// assert_eq!(sentence.text(), "Dogs bark");
/// assert_eq!(Sentence::untagged(["北京", "大学"]).text(), "北京大学");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sentence {
    text: String,
    spans: Vec<Range<usize>>,
    tags: Strings,
    /// The multiword tokens. Outside them, each span is one word.
    multiwords: Vec<Multiword>,
    /// The words of all the multiword tokens.
    parts: Strings,
    /// From CoNLL-U: the LEMMA, XPOS and FEATS of each word in turn.
    analyses: Strings,
    /// The sentence's place in running text, if it is from CoNLL-U.
    pub(in crate::text) placement: Option<Placement>,
    /// The name of each of the user's own features, and its value for each word.
    features: Vec<(String, Strings)>,
    /// Where in CoNLL-U the tags came from, which a tagger remembers.
    pub(in crate::text) column: TagColumn,
    pub(in crate::text) source: Option<TagSource>,
    /// The column of the words, if features were read from the columns beside it.
    pub(in crate::text) word_column: Option<NonZeroUsize>,
    spacing: Spacing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::text) struct Placement {
    pub starts_paragraph: bool,
    /// Whether the next sentence follows without a space.
    pub touches_next: bool,
}

/// A token of several words, by its indices among the sentence's spans, words and parts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Multiword {
    spans: Range<usize>,
    words: Range<usize>,
    first_part: usize,
}

/// A token as it is written: one word, or several, as Portuguese `do` is `de` and `o`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::text) struct SurfaceToken {
    /// Its bytes in [`Sentence::text`].
    pub span: Range<usize>,
    /// The indices of its words, for [`Sentence::word`] and [`Sentence::tag`].
    pub words: Range<usize>,
}

impl Sentence {
    /// A sentence of `(word, tag)` pairs.
    pub fn tagged(words: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        let mut sentence = Self::default();
        words
            .into_iter()
            .for_each(|(word, tag)| sentence.push_spaced(word.as_ref(), Some(tag.as_ref())));
        sentence
    }

    /// A sentence of words alone, for a segmenter.
    pub fn untagged(words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut sentence = Self::default();
        words.into_iter().for_each(|word| sentence.push_spaced(word.as_ref(), None));
        sentence
    }

    /// Adds a feature of your own, such as a gazetteer class, with one of `values` for each word. A
    /// tagger that is trained with it needs it [on every word](crate::text::Word::with_features)
    /// that it tags.
    pub fn with_feature(
        mut self,
        name: &str,
        values: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        let mut strings = Strings::default();
        values.into_iter().for_each(|value| strings.push(value.as_ref()));
        if strings.len() != self.words().len() {
            return Err(error!(
                InvalidInput,
                "the feature {name:?} has {} values for {} words",
                strings.len(),
                self.words().len()
            ));
        }
        self.features.retain(|feature| feature.0 != name);
        self.features.push((name.into(), strings));
        Ok(self)
    }

    /// The name and the value of each of the user's features of a word.
    pub(in crate::text) fn features(&self, word: usize) -> impl Iterator<Item = (&str, &str)> {
        self.features.iter().map(move |(name, values)| (name.as_str(), values.get(word)))
    }

    /// Gives the next word the value of the feature at `index`, which a corpus has in `column`.
    pub(super) fn push_feature(&mut self, index: usize, column: NonZeroUsize, value: &str) {
        if index == self.features.len() {
            self.features.push((column.to_string(), Strings::default()));
        }
        self.features[index].1.push(value);
    }

    /// The words. A multiword token of CoNLL-U is expanded into its syntactic words.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        let count = match self.multiwords.last() {
            Some(last) => last.words.end + self.spans.len() - last.spans.end,
            None => self.spans.len(),
        };
        (0..count).map(|at| self.word(at))
    }

    /// A tag for each word, or none at all.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.tags.iter()
    }

    /// The raw text of the sentence. For CoNLL-U this is the text as it was written, with its
    /// spaces and multiword tokens. For other corpora the words are joined, with spaces if their
    /// script uses them, and with punctuation attached as in print.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(in crate::text) fn word(&self, at: usize) -> &str {
        let begun = self.multiwords.partition_point(|token| token.words.start <= at);
        let span = match self.multiwords[..begun].last() {
            Some(token) if at < token.words.end => {
                return self.parts.get(token.first_part + at - token.words.start);
            }
            Some(token) => token.spans.end + at - token.words.end,
            None => at,
        };
        &self.text[self.spans[span].clone()]
    }

    pub(in crate::text) fn tag(&self, at: usize) -> Option<&str> {
        (at < self.tags.len()).then(|| self.tags.get(at))
    }

    /// A word's LEMMA, XPOS and FEATS, if it is from CoNLL-U. A column that is empty has `_`.
    pub(in crate::text) fn analysis(&self, at: usize) -> Option<[&str; 3]> {
        (3 * at < self.analyses.len())
            .then(|| [0, 1, 2].map(|column| self.analyses.get(3 * at + column)))
    }

    pub(in crate::text) fn push_analysis(&mut self, columns: [&str; 3]) {
        columns.into_iter().for_each(|column| self.analyses.push(column));
    }

    /// The tokens of the text, in order.
    pub(in crate::text) fn tokens(&self) -> impl Iterator<Item = SurfaceToken> {
        let (mut multiwords, mut span, mut word) = (self.multiwords.iter().peekable(), 0, 0);
        std::iter::from_fn(move || {
            let (start, first_word) = (self.spans.get(span)?.start, word);
            (span, word) = match multiwords.next_if(|token| token.spans.start == span) {
                Some(token) => (token.spans.end, token.words.end),
                None => (span + 1, word + 1),
            };
            Some(SurfaceToken { span: start..self.spans[span - 1].end, words: first_word..word })
        })
    }

    /// The gold segmentation of [`Sentence::text`]. A multiword token that is the concatenation of
    /// its words (`do` + `n't`) has a span for each word. Any other (`de` + `o`) has one span.
    pub(in crate::text) fn spans(&self) -> &[Range<usize>] {
        &self.spans
    }

    pub(in crate::text) fn check_tagged(&self) -> Result<()> {
        if self.tags.len() != self.words().len() {
            return Err(error!(InvalidInput, "a tagger needs tags, and these words have none"));
        }
        Ok(())
    }

    /// This sentence, which has no multiword tokens, with a plain space for each word that is
    /// white space.
    pub(super) fn without_space_words(&self) -> Self {
        let mut sentence = Self { column: self.column, source: self.source, ..Self::default() };
        for (at, word) in self.words().enumerate() {
            match word.trim().is_empty() {
                true => {
                    sentence.push_space();
                    sentence.spacing = Spacing::default();
                }
                false => sentence.push_spaced(word, self.tag(at)),
            }
        }
        sentence
    }

    /// This sentence with its words folded (normalised). A word of invisible characters becomes
    /// empty.
    pub(in crate::text) fn folded(&self) -> Cow<'_, Self> {
        if [&self.text, &self.parts.text].iter().all(|text| fold_word(text) == **text) {
            return Cow::Borrowed(self);
        }
        let (text, spans, parts) = Default::default();
        let mut folded = Self { text, spans, parts, ..self.clone() };
        let mut end = 0;
        for span in &self.spans {
            folded.text.push_str(&self.text[end..span.start]);
            folded.push_span(&fold_word(&self.text[span.clone()]));
            end = span.end;
        }
        folded.text.push_str(&self.text[end..]);
        self.parts.iter().for_each(|part| folded.parts.push(&fold_word(part)));
        Cow::Owned(folded)
    }

    /// Adds a word, and guesses whether a space precedes it.
    pub(super) fn push_spaced(&mut self, word: &str, tag: Option<&str>) {
        if self.spacing.is_before(word) {
            self.push_space();
        }
        self.push(word, tag);
    }

    pub(super) fn push(&mut self, word: &str, tag: Option<&str>) {
        self.push_span(word);
        tag.into_iter().for_each(|tag| self.tags.push(tag));
    }

    /// Adds a token that is written `form`, and holds the words of the sentence `inner`.
    pub(super) fn push_multiword(&mut self, form: &str, inner: &Sentence) {
        let (first_span, first_word) = (self.spans.len(), self.words().len());
        if inner.text == form {
            inner.words().for_each(|word| self.push_span(word));
        } else {
            self.push_span(form);
        }
        self.multiwords.push(Multiword {
            spans: first_span..self.spans.len(),
            words: first_word..first_word + inner.words().len(),
            first_part: self.parts.len(),
        });
        inner.words().for_each(|word| self.parts.push(word));
        inner.tags().for_each(|tag| self.tags.push(tag));
    }

    pub(super) fn push_space(&mut self) {
        self.text.push(' ');
    }

    fn push_span(&mut self, text: &str) {
        self.spans.push(self.text.len()..self.text.len() + text.len());
        self.text.push_str(text);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.spans.shrink_to_fit();
        self.multiwords.shrink_to_fit();
        self.tags.shrink_to_fit();
        self.parts.shrink_to_fit();
        self.analyses.shrink_to_fit();
    }

    /// The estimated heap memory of the text, spans, tags and other annotations.
    pub(super) fn size_in_bytes(&self) -> usize {
        let strings = [&self.tags, &self.parts, &self.analyses]
            .into_iter()
            .chain(self.features.iter().map(|feature| &feature.1));
        self.text.len()
            + size_of_val(&self.spans[..])
            + strings.map(Strings::size_in_bytes).sum::<usize>()
    }
}

/// A detokeniser: decides, word by word, where spaces go. Punctuation and clitics are attached as
/// in print, since a segmenter that only saw them between spaces would never learn to cut them off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::text) struct Spacing {
    /// Whether the previous word is normally followed by a space.
    wants_space: bool,
    /// Whether a straight quotation mark would close a quotation.
    is_in_quotation: bool,
}

impl Spacing {
    /// Whether a space stands before `word`, the next of the sentence.
    pub fn is_before(&mut self, word: &str) -> bool {
        let is_quote = word == "\"";
        let is_tight = |c: char| c.is_whitespace() || is_unspaced(c);
        let touches_last = word.starts_with(is_tight)
            || is_quote && self.is_in_quotation
            || word.chars().all(|c| ".,;:!?…%)]}”’»،؛؟।॥".contains(c))
            || is_enclitic(word);
        let touches_next = word.ends_with(is_tight)
            || is_quote && !self.is_in_quotation
            || word.chars().all(|c| "([{“‘„«¿¡$£".contains(c))
            || is_elided(word);
        self.is_in_quotation ^= is_quote;
        std::mem::replace(&mut self.wants_space, !touches_next) && !touches_last
    }
}

const APOSTROPHES: [char; 2] = ['\'', '’'];

/// Such as English `'s` and `n't`.
fn is_enclitic(word: &str) -> bool {
    let letters = word.strip_prefix(['n', 'N']).unwrap_or(word).strip_prefix(APOSTROPHES);
    letters.is_some_and(is_short_word)
}

/// Such as French `l'` and `qu'`.
fn is_elided(word: &str) -> bool {
    word.strip_suffix(APOSTROPHES).is_some_and(is_short_word)
}

fn is_short_word(text: &str) -> bool {
    (1..=2).contains(&text.len()) && text.chars().all(char::is_alphabetic)
}
