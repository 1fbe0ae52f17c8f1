//! A segmenter as a tokenizer of the tantivy search engine.

use std::ops::Range;
use std::sync::Arc;

use tantivy_tokenizer_api as api;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::segmenter::{Segmenter, Token};
use crate::decode::owned::Owned;

/// A tokenizer for tantivy. Its clones share one model.
///
/// Index documents with [`for_search`](Self::for_search), and cut queries with
/// [`new`](Self::new). Punctuation and white space give no token and take no position.
///
/// A position is one character of a script without case, or one run of other characters. So a
/// phrase matches the same text however that was cut, as long as its words were indexed.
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
/// assert_eq!(found, ["去@0", "科学院@1", "科学@1", "学院@2"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TantivyTokenizer {
    segmenter: Owned<Segmenter>,
    has_subwords: bool,
    places: Vec<Place>,
    token: api::Token,
}

/// Where a token is in the text.
#[derive(Clone, Debug)]
struct Place {
    bytes: Range<usize>,
    positions: Range<usize>,
}

impl TantivyTokenizer {
    /// A tokenizer with the words of [`Segmenter::cut`].
    pub fn new(segmenter: &Segmenter) -> Self {
        let segmenter = Owned::new(Arc::new(segmenter.clone()));
        Self { segmenter, has_subwords: false, places: Vec::new(), token: api::Token::default() }
    }

    /// A tokenizer with the words of [`Segmenter::cut_for_search`].
    pub fn for_search(segmenter: &Segmenter) -> Self {
        Self { has_subwords: true, ..Self::new(segmenter) }
    }
}

impl api::Tokenizer for TantivyTokenizer {
    type TokenStream<'a> = Tokens<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Tokens<'a> {
        let Self { segmenter, has_subwords, places, token } = self;
        places.clear();
        let (mut worker, mut position) = (segmenter.worker(), 0);
        let parts = if *has_subwords { worker.cut_for_search(text) } else { Vec::new() };
        let mut parts = parts.iter().map(Token::range);
        worker.cut_each(text, |word| {
            let parts = Vec::from_iter(parts.by_ref().take_while(|part| *part != word.range()));
            if !word.text().contains(is_indexed) {
                return;
            }
            let place = |bytes: Range<usize>| {
                let first = position + positions_in(&text[word.start()..bytes.start]);
                Place { positions: first..first + positions_in(&text[bytes.clone()]), bytes }
            };
            let (at, whole) = (places.len(), place(word.range()));
            let next_position = whole.positions.end;
            places.push(whole);
            if *has_subwords {
                places.extend(parts.into_iter().map(place));
                order_for_snippets(places, at);
            }
            position = next_position;
        });
        Tokens { text, places: places.iter(), token }
    }
}

fn is_indexed(c: char) -> bool {
    use GeneralCategory::{OtherSymbol, PrivateUse, Unassigned};
    c.is_alphanumeric() || matches!(c.general_category(), OtherSymbol | PrivateUse | Unassigned)
}

fn positions_in(text: &str) -> usize {
    let mut is_in_run = false;
    let starts_position = |&c: &char| {
        let is_alone = c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
        !std::mem::replace(&mut is_in_run, !is_alone) || is_alone
    };
    text.chars().filter(starts_position).count()
}

/// Orders the word at `at` and the sub-words that follow it.
///
/// tantivy starts a snippet where some token starts, ends it where some token ends, and panics on
/// a highlight outside those. So a word comes before its parts if one of them starts later, and
/// after them if none ends where it does. A few words come twice.
fn order_for_snippets(places: &mut Vec<Place>, at: usize) {
    let [word, parts @ ..] = &mut places[at..] else { return };
    parts.sort_unstable_by_key(|part| (part.bytes.end, part.bytes.start));
    if parts.last().is_none_or(|last| last.bytes.end == word.bytes.end) {
        return;
    }
    if parts.iter().all(|part| part.bytes.start == word.bytes.start) {
        places[at..].rotate_left(1);
    } else {
        places.push(places[at].clone());
    }
}

/// The tokens of one text.
#[derive(Debug)]
pub struct Tokens<'a> {
    text: &'a str,
    places: std::slice::Iter<'a, Place>,
    token: &'a mut api::Token,
}

impl api::TokenStream for Tokens<'_> {
    fn advance(&mut self) -> bool {
        let Some(Place { bytes, positions }) = self.places.next() else { return false };
        let token = &mut *self.token;
        (token.offset_from, token.offset_to) = (bytes.start, bytes.end);
        (token.position, token.position_length) = (positions.start, positions.len());
        self.text[bytes.clone()].clone_into(&mut token.text);
        true
    }

    fn token(&self) -> &api::Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut api::Token {
        self.token
    }
}
