//! A user's own words.

use std::io::Read;

use super::marks::{Span, Text};
use super::rules::word_edges;
use crate::error::Result;
use crate::io::TextReader;
use crate::text::dictionary::{Rows, UserWord, WordList};

/// Words to add to a segmenter, or to take away from it, by
/// [`Segmenter::with_words`](crate::text::Segmenter::with_words). A clone shares them.
///
/// ```
/// use hmmkit::Registry;
/// use hmmkit::text::{Segmenter, UserWord, UserWords};
///
/// let words = UserWords::new([UserWord::new("云原生").tag("n"), UserWord::new("台中").frequency(0)])?;
/// let segmenter = Registry::new().load::<Segmenter>("jieba")?.with_words(&words)?;
/// let tokens = segmenter.cut("台中云原生");
/// assert!(tokens.iter().map(|token| token.text()).eq(["台", "中", "云原生"]));
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct UserWords(pub(in crate::text) WordList);

impl UserWords {
    /// A list of strings, `(word, tag)` pairs or [`UserWord`]s. A word that is listed twice keeps
    /// its last frequency and its last tag.
    pub fn new<'a>(words: impl IntoIterator<Item = impl Into<UserWord<'a>>>) -> Result<Self> {
        WordList::of(words.into_iter().map(Into::into)).map(Self)
    }

    /// Reads a jieba user dictionary: `word [frequency] [tag]` on each line. A bad row is an error
    /// with its line.
    ///
    /// A word may hold spaces. The last field is a tag if it is in lower-case ASCII, or follows a
    /// frequency or a tab. So `New York` is a word, but `machine learning` needs a frequency.
    pub fn read(reader: TextReader<impl Read>) -> Result<Self> {
        WordList::new(Rows::read(reader)?).map(Self)
    }

    /// Each word with its frequency, if it was given one, but for those that were taken away.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<u64>)> {
        let words = self.0.rows().filter(|row| row.frequency != Some(0.0));
        words.map(|row| (row.word, row.frequency.map(|frequency| frequency.ceil() as u64)))
    }

    /// How many of the words have a frequency of 0, which takes them away.
    pub fn removals(&self) -> usize {
        self.0.removals()
    }

    /// Marks the words in `text` to be kept whole, whatever the model and their frequencies: the
    /// leftmost first, and of those the longest.
    ///
    /// A match does not count if it would cut into a number, a word of an alphabet or a character:
    /// `cat` is not found in `concatenate`, nor `5G` in `2.5G`.
    pub fn mark<'t>(&self, text: &'t str) -> Text<'t, '_> {
        let mut marked = Text::new(text);
        marked.take_away(std::slice::from_ref(&self.0));
        keep_whole(&self.0, &mut marked);
        marked
    }
}

/// Marks the words of `list`, where they are clear of the marks that `text` has.
pub(super) fn keep_whole<'g>(list: &'g WordList, text: &mut Text<'_, 'g>) {
    let (source, mut spans) = (text.text, Vec::<Span>::new());
    let mut is_edge = None;
    for (start, _) in source.char_indices() {
        let rows =
            list.places().prefixes(source, start).map(|(end, &place)| (end, list.row(place)));
        let mut words = rows.filter(|(_, row)| row.frequency != Some(0.0)).peekable();
        if spans.last().is_some_and(|span| span.bytes.end > start) || words.peek().is_none() {
            continue;
        }
        let is_edge = is_edge.get_or_insert_with(|| word_edges(source));
        if is_edge[start] && text.span_over(start).is_none() {
            let limit = text.next_boundary(start);
            let longest = words.filter(|&(end, _)| end <= limit && is_edge[end]).last();
            spans.extend(longest.map(|(end, row)| Span { bytes: start..end, tag: row.tag }));
        }
    }
    text.add_spans(spans);
}
