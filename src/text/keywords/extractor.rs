//! Choosing the words that may be keywords, and ranking them.

use std::borrow::Cow;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::idf::{FoldedValues, Idf};
use super::text_rank;
use crate::error::{Result, error};
use crate::text::fold::loose_form;
use crate::text::segmenter::{Segmenter, Token};

/// jieba's default stop words.
const STOP_WORDS: &str = "the of is and to in that we for an are by be as on with can if from which you it \
                          this then at have all not one has or";

/// jieba's nouns and verbs, and those of Universal Dependencies.
const TEXT_RANK_TAGS: [&str; 7] = ["ns", "n", "vn", "v", "NOUN", "PROPN", "VERB"];

/// Finds the keywords of documents. By default a keyword has at least two characters, and is no stop word.
/// Spellings that [fold](Token::folded) alike count as one word.
///
/// ```
/// use hmmkit::text::{Idf, Keywords, Segmenter};
///
/// let keywords = Keywords::tf_idf(&Segmenter::jieba(), Idf::jieba()).with_stop_words(["今天"]);
/// let best = keywords.extract("今天纽约的天气真好，纽约的烤鸭也好", 2);
/// assert!(best.iter().map(|keyword| keyword.text()).eq(["纽约", "烤鸭"]));
/// ```
#[derive(Clone, Debug)]
pub struct Keywords {
    segmenter: Segmenter,
    method: Method,
    /// Folded, and in lower case.
    stop_words: HashSet<String>,
    /// Whether any stop word is not ASCII. If none is, Han words need not be looked up.
    has_non_ascii_stop_words: bool,
    min_characters: usize,
    /// Empty if any tag will do.
    tags: Vec<String>,
    /// Whether a word is counted separately for each of its tags.
    is_per_tag: bool,
}

#[derive(Clone, Debug)]
enum Method {
    TfIdf(Idf, FoldedValues),
    TextRank { window: usize },
}

/// A word of a document, as it is first written there, with its weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyword<'t> {
    text: &'t str,
    tag: Option<Box<str>>,
    start: usize,
    weight: f64,
}

impl<'t> Keyword<'t> {
    /// The word, borrowed from the document.
    pub fn text(&self) -> &'t str {
        self.text
    }

    /// The byte at which it first occurs.
    pub fn start(&self) -> usize {
        self.start
    }

    /// The tag that it has where it first occurs, if the segmenter gives tags.
    pub fn tag(&self) -> Option<&str> {
        self.tag.as_deref()
    }

    /// Its TF-IDF, or its TextRank scaled so that the best is 1.
    pub fn weight(&self) -> f64 {
        self.weight
    }
}

/// The form under which a word is counted, and its tag if that matters.
type Key<'a> = (Cow<'a, str>, Option<&'a str>);

type Words<'a, 't> = IndexMap<Key<'a>, Occurrences<'t, 'a>, RandomState>;

/// How a word is first written in a document, and how often it occurs.
struct Occurrences<'t, 'g> {
    first: Token<'t, 'g>,
    count: f64,
}

impl Keywords {
    /// Weighs a word by its share of the document's words, times its value in `idf`.
    pub fn tf_idf(segmenter: &Segmenter, idf: Idf) -> Self {
        let folded = idf.folded_by(segmenter.engine().folding());
        Self::new(segmenter, Method::TfIdf(idf, folded))
    }

    /// Weighs nouns and verbs by how central they are among those that occur near each other. It is an
    /// error for a segmenter without tags.
    pub fn text_rank(segmenter: &Segmenter) -> Result<Self> {
        Self::new(segmenter, Method::TextRank { window: text_rank::WINDOW })
            .with_tags(TEXT_RANK_TAGS)
    }

    fn new(segmenter: &Segmenter, method: Method) -> Self {
        let stop_words = STOP_WORDS.split(' ').map(String::from).collect();
        Self {
            segmenter: segmenter.clone(),
            method,
            stop_words,
            has_non_ascii_stop_words: false,
            min_characters: 2,
            tags: Vec::new(),
            is_per_tag: false,
        }
    }

    /// Adds stop words, which are never keywords in any letter case. jieba's few English stop words
    /// remain, unless you first call [`without_stop_words`](Self::without_stop_words).
    #[must_use]
    pub fn with_stop_words(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let folding = self.segmenter.engine().folding();
        let key = |word: &str| loose_form(folding.key(word.trim())).into_owned();
        self.stop_words.extend(words.into_iter().map(|word| key(word.as_ref())));
        self.has_non_ascii_stop_words = !self.stop_words.iter().all(|word| word.is_ascii());
        self
    }

    /// Removes every stop word, jieba's too.
    #[must_use]
    pub fn without_stop_words(self) -> Self {
        Self { stop_words: HashSet::default(), has_non_ascii_stop_words: false, ..self }
    }

    /// Sets the least length of a keyword, in characters. The default is 2. A single character is a
    /// keyword only if it is a letter or a digit.
    #[must_use]
    pub fn with_min_length(self, characters: usize) -> Self {
        Self { min_characters: characters, ..self }
    }

    /// Keeps only words with one of these tags. An empty list allows every tag. Any other list is
    /// an error for a segmenter without tags.
    pub fn with_tags(self, tags: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        let tags = Vec::from_iter(tags.into_iter().map(Into::into));
        if !tags.is_empty() && !self.segmenter.has_tags() {
            return Err(error!(
                WrongKind,
                "the wrong kind of model: keywords by tag need a segmenter with tags, such as jieba-tagged"
            ));
        }
        Ok(Self { tags, ..self })
    }

    /// Counts a word separately for each of its tags, as jieba's `withFlag` does, so that it may be
    /// returned more than once.
    #[must_use]
    pub fn per_tag(self) -> Self {
        Self { is_per_tag: true, ..self }
    }

    /// Sets the size of TextRank's co-occurrence window, in tokens. The default is 5.
    #[must_use]
    pub fn with_window(mut self, tokens: usize) -> Self {
        if let Method::TextRank { window } = &mut self.method {
            *window = tokens;
        }
        self
    }

    /// The `top` keywords of `document`, best first. Ties are in order of first occurrence.
    pub fn extract<'t>(&self, document: &'t str, top: usize) -> Vec<Keyword<'t>> {
        let room = (document.len() / 12).min(1 << 12);
        let mut words = Words::with_capacity_and_hasher(room, RandomState::default());
        // For TextRank: each candidate's place among the tokens, and its index in `words`.
        let mut occurrences = Vec::new();
        let is_ranked = matches!(self.method, Method::TextRank { .. });
        let mut place = 0;
        self.segmenter.worker().cut_each(document, |token| {
            place += 1;
            if !self.is_long_enough(token.text()) {
                return;
            }
            let Some(word) = self.candidate(&token) else { return };
            let entry = words.entry((word, token.tag().filter(|_| self.is_per_tag)));
            if is_ranked {
                occurrences.push((place, entry.index()));
            }
            entry.or_insert(Occurrences { first: token, count: 0.0 }).count += 1.0;
        });
        let mut weights = match &self.method {
            &Method::TextRank { window } => text_rank::weights(
                &occurrences,
                &Vec::from_iter(words.keys().map(|key| &*key.0)),
                window,
            ),
            Method::TfIdf(idf, folded) => tf_idf(idf, folded, &words, top),
        };
        let order = |a: &(usize, f64), b: &(usize, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if top < weights.len() {
            weights.select_nth_unstable_by(top, order);
            weights.truncate(top);
        }
        weights.sort_unstable_by(order);
        weights
            .into_iter()
            .map(|(word, weight)| Keyword {
                text: words[word].first.text(),
                tag: words[word].first.tag().map(Into::into),
                start: words[word].first.start(),
                weight,
            })
            .collect()
    }

    #[inline(always)]
    fn is_long_enough(&self, word: &str) -> bool {
        match self.min_characters {
            0 | 1 => has_several_characters(word) || word.starts_with(char::is_alphanumeric),
            2 => has_several_characters(word),
            least => word.chars().nth(least - 1).is_some(),
        }
    }

    /// The form under which `token` is counted, if it may be a keyword.
    #[inline]
    fn candidate<'t>(&self, token: &Token<'t, '_>) -> Option<Cow<'t, str>> {
        let has_tag = |tag: &String| token.tag() == Some(tag);
        if token.text() == "\r\n" || !self.tags.is_empty() && !self.tags.iter().any(has_tag) {
            return None;
        }
        let is_han = token.text().bytes().step_by(3).all(|lead| matches!(lead, 0xe4..=0xe9));
        if is_han
            && !self.has_non_ascii_stop_words
            && self.segmenter.engine().folding().is_stable(token.text())
        {
            return Some(token.text().into());
        }
        let word = token.folded();
        (!self.stop_words.contains(&*loose_form(Cow::Borrowed(&word)))).then_some(word)
    }
}

/// The TF-IDF of `words`, with their indices. Most words occur once, and their look-ups are skipped
/// if at least `top` repeated words outweigh the largest possible IDF.
fn tf_idf(idf: &Idf, folded: &FoldedValues, words: &Words, top: usize) -> Vec<(usize, f64)> {
    let total: f64 = words.values().map(|seen| seen.count).sum();
    let weigh = |is_repeated: bool| {
        let chosen = words
            .iter()
            .enumerate()
            .filter(move |(_, (_, seen))| (seen.count > 1.0) == is_repeated);
        chosen.map(move |(index, ((word, _), seen))| {
            (index, seen.count * (idf.of(word, folded) / total))
        })
    };
    let mut weights = Vec::with_capacity(words.len());
    weights.extend(weigh(true));
    if weights.iter().filter(|(_, weight)| *weight > idf.max() / total).count() < top {
        weights.extend(weigh(false));
    }
    weights
}

/// In UTF-8, the leading ones of a character's first byte give its length, and ASCII has none.
#[inline(always)]
fn has_several_characters(word: &str) -> bool {
    word.bytes().next().is_some_and(|first| word.len() > first.leading_ones().max(1) as usize)
}
