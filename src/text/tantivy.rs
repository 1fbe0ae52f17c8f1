//! A segmenter as a tokenizer of the tantivy search engine.

use std::ops::Range;
use std::sync::Arc;

use tantivy_tokenizer_api as api;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::segmenter::{Segmenter, Token};
use crate::Owned;

/// A tokenizer for tantivy. Its clones share one model.
///
/// [`set_up`](Self::set_up) gives it to an index and to its queries. Punctuation and white space
/// give no token and take no position. A position is one word, which its sub-words share.
///
/// Tokens come in the order of the text, each once. Their offsets never go back, which tantivy's
/// snippets rely on: a sub-word in the middle of a word is given the offset of that word's end.
///
/// ```
/// use hmmkit::Registry;
/// use hmmkit::text::{Segmenter, TantivyTokenizer};
/// use tantivy_tokenizer_api::{TokenStream, Tokenizer};
///
/// let jieba = Registry::new().load::<Segmenter>("jieba")?;
/// let mut found = Vec::new();
/// TantivyTokenizer::for_search(&jieba)
///     .token_stream("去科学院。")
///     .process(&mut |token| found.push(format!("{}@{}", token.text, token.position)));
/// assert_eq!(found, ["去@0", "科学@1", "科学院@1", "学院@1"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TantivyTokenizer {
    segmenter: Owned<Segmenter>,
    has_subwords: bool,
    unit: PositionUnit,
    spans: Vec<Span>,
    /// The folded forms of the spans, one after another.
    terms: String,
    token: api::Token,
}

/// The unit in which token positions are counted.
#[derive(Clone, Copy, Debug)]
enum PositionUnit {
    Word,
    Character,
}

impl TantivyTokenizer {
    /// A tokenizer with the words of [`Segmenter::cut`].
    pub fn new(segmenter: &Segmenter) -> Self {
        Self {
            segmenter: Owned::new(Arc::new(segmenter.clone())),
            has_subwords: false,
            unit: PositionUnit::Word,
            spans: Vec::new(),
            terms: String::new(),
            token: api::Token::default(),
        }
    }

    /// A tokenizer with the words of [`Segmenter::cut_for_search`].
    pub fn for_search(segmenter: &Segmenter) -> Self {
        Self { has_subwords: true, ..Self::new(segmenter) }
    }

    /// Makes a position one character of a script without case, or one run of letters or digits.
    ///
    /// A phrase then matches the same text however that was cut, so `中国 科学院` finds
    /// `中国科学院`. But tantivy's prefix phrases and `PhraseQuery::new` take each word for one
    /// position, and miss.
    #[must_use]
    pub fn with_character_positions(self) -> Self {
        Self { unit: PositionUnit::Character, ..self }
    }

    /// Sets up both sides of a search, so that they have the same filters and positions.
    ///
    /// `register` is called with `documents` and this tokenizer, and then with `queries` and one
    /// without sub-words, since a query would demand them all. The two are usually tantivy's
    /// `TokenizerManager`s: the index's own, and one for `QueryParser::new`.
    pub fn set_up<M>(self, documents: M, queries: M, mut register: impl FnMut(M, Self)) {
        let for_queries = Self { has_subwords: false, ..self.clone() };
        register(documents, self);
        register(queries, for_queries);
    }
}

impl api::Tokenizer for TantivyTokenizer {
    type TokenStream<'a> = Tokens<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Tokens<'a> {
        let Self { segmenter, has_subwords, unit, spans, terms, token } = self;
        spans.clear();
        terms.clear();
        let mut worker = segmenter.worker();
        let mut keep = |token: Token, word| {
            if token.text().contains(is_indexed) {
                let term = terms.len();
                terms.push_str(&token.folded());
                spans.push(Span { bytes: token.range(), term: term..terms.len(), word });
            }
        };
        if *has_subwords {
            // Sub-words precede their word, so walking backwards meets each word first.
            let mut word = usize::MAX;
            for token in worker.cut_for_search(text).into_iter().rev() {
                word = if token.end() <= word { token.start() } else { word };
                keep(token, word);
            }
            spans.sort_by_key(|span| (span.bytes.start, span.bytes.end));
        } else {
            worker.cut_each(text, |token| keep(token, token.start()));
        }
        Tokens {
            text,
            terms,
            spans: spans.iter(),
            unit: *unit,
            word: 0,
            covered: None,
            position: 0,
            token,
        }
    }
}

fn is_indexed(c: char) -> bool {
    use GeneralCategory::{OtherSymbol, PrivateUse, Unassigned};
    c.is_alphanumeric() || matches!(c.general_category(), OtherSymbol | PrivateUse | Unassigned)
}

/// How many character positions `text` takes. No sub-word starts inside one.
fn character_positions(text: &str) -> usize {
    #[derive(Clone, Copy, PartialEq)]
    enum Kind {
        Letter,
        Digit,
        Single,
        Gap,
    }
    let kind_of = |c: char| {
        use GeneralCategory::{Format, NonspacingMark};
        match c {
            _ if c.is_lowercase() || c.is_uppercase() => Some(Kind::Letter),
            _ if c.is_numeric() => Some(Kind::Digit),
            _ if is_indexed(c) => Some(Kind::Single),
            _ if matches!(c.general_category(), Format | NonspacingMark) => None,
            _ => Some(Kind::Gap),
        }
    };
    let mut last = Kind::Gap;
    let starts_position = |&kind: &Kind| {
        let is_new = std::mem::replace(&mut last, kind) != kind;
        kind == Kind::Single || (is_new && kind != Kind::Gap)
    };
    text.chars().filter_map(kind_of).filter(starts_position).count()
}

/// A token to index.
#[derive(Clone, Debug)]
struct Span {
    bytes: Range<usize>,
    /// The range of the token's folded form in `terms`.
    term: Range<usize>,
    /// The byte offset of the word in which the token starts.
    word: usize,
}

/// The tokens of one text.
#[derive(Debug)]
pub struct Tokens<'a> {
    text: &'a str,
    terms: &'a str,
    spans: std::slice::Iter<'a, Span>,
    /// Where the word of the latest token starts.
    word: usize,
    unit: PositionUnit,
    /// From the start of the latest token to the furthest end of any so far.
    covered: Option<Range<usize>>,
    position: usize,
    token: &'a mut api::Token,
}

impl api::TokenStream for Tokens<'_> {
    fn advance(&mut self) -> bool {
        let Some(Span { bytes: span, term, word: start }) = self.spans.next() else { return false };
        let word = &self.text[span.clone()];
        let mut end = span.end;
        if let Some(covered) = &self.covered {
            self.position += match self.unit {
                PositionUnit::Word => usize::from(*start != self.word),
                PositionUnit::Character => {
                    character_positions(&self.text[covered.start..span.start])
                }
            };
            // tantivy ends a snippet where its last token ends, and panics on a highlight past
            // that. Any token may be the last, once filters have dropped others.
            end = end.max(covered.end);
        }
        self.word = *start;
        self.covered = Some(span.start..end);
        self.token.offset_from = span.start;
        self.token.offset_to = end;
        self.token.position = self.position;
        self.token.position_length = match self.unit {
            PositionUnit::Word => 1,
            PositionUnit::Character => character_positions(word),
        };
        self.terms[term.clone()].clone_into(&mut self.token.text);
        true
    }

    fn token(&self) -> &api::Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut api::Token {
        self.token
    }
}
