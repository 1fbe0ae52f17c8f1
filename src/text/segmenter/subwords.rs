//! Search mode: what an index needs beside each word.

use std::cell::LazyCell;
use std::ops::Range;

use smallvec::SmallVec;

use crate::text::engine::dag::DagEngine;
use crate::text::engine::{AnyEngine, Buffers, Request};
use crate::text::scan::{
    Segment, WordEdges, extends_grapheme, has_case, is_common_han, is_digit, is_wide_punctuation,
};
use crate::text::words::WordList;

type Parts = SmallVec<[Range<usize>; 16]>;

/// Finds the parts of each word of a text, in order.
pub(super) struct Subwords<'a, 'g> {
    engine: &'g AnyEngine,
    request: Request<'a, 'g>,
    has_user_words: bool,
    /// The latest clause and, if it has a user's word, what the index would hold of it without
    /// the user's words.
    clause: Range<usize>,
    without_user_words: Vec<Range<usize>>,
}

impl<'a, 'g> Subwords<'a, 'g> {
    pub fn new(engine: &'g AnyEngine, request: Request<'a, 'g>) -> Self {
        let has_user_words = !engine.user_lists().is_empty();
        Self { engine, request, has_user_words, clause: 0..0, without_user_words: Vec::new() }
    }

    /// Whether nothing is indexed before `word`, by a quick test that most words pass.
    #[inline(always)]
    pub fn has_none(&self, word: Segment) -> bool {
        let bytes = &self.request.text.as_bytes()[word.bytes()];
        // Branch-free, since a branch on one wide character or two Han would be mispredicted.
        let lead = |at: usize| bytes.get(at).copied().unwrap_or(0);
        let is_han = |at: usize| (0xe4..=0xe9).contains(&lead(at));
        let is_one = (bytes.len() == 3) & (lead(0) >= 0xe0);
        (is_one | (bytes.len() == 6) & is_han(0) & is_han(3)) & !self.has_user_words
    }

    /// Calls `each` with what is indexed before `word`: the shortest first, as jieba has it.
    #[inline(never)]
    pub fn for_each(&mut self, word: Segment<'g>, each: &mut dyn FnMut(Segment<'g>)) {
        if let Some(engine) = self.engine.dictionary() {
            if self.engine.jieba_rules().is_some() {
                return like_jieba(engine, self.request.spelling(), word.bytes(), each);
            }
            let text = &self.request.spelling()[word.bytes()];
            let has_tags = engine.hmm.has_tags();
            let give = |part: Range<usize>| {
                let tag = has_tags.then(|| engine.tag(&text[part.clone()])).flatten();
                each(Segment::new(word.start + part.start..word.start + part.end, tag))
            };
            if engine.lexicon.for_each_inner_word(text, give) {
                return;
            }
        }
        // No word starts inside a run of letters or of digits.
        let written = &self.request.text[word.bytes()];
        let is_one_run = || written.chars().all(is_letter) || written.chars().all(is_digit);
        if self.has_user_words || written.len() > 1 && !is_one_run() {
            self.search(word, each);
        }
    }

    #[inline(never)]
    fn search(&mut self, word: Segment<'g>, each: &mut dyn FnMut(Segment<'g>)) {
        let mut parts = self.inside(word.bytes());
        if self.has_user_words && word.end > self.clause.end {
            self.enter_clause(word.bytes());
        }
        let displaced = &self.without_user_words;
        let starting = |offset| displaced.partition_point(|part| part.start < offset);
        parts.extend(displaced[starting(word.start)..starting(word.end)].iter().cloned());
        parts.sort_unstable_by_key(|part| (part.len(), part.start));
        parts.dedup();
        for part in parts.into_iter().filter(|part| *part != word.bytes()) {
            let tag = self.engine.dictionary().map_or(word.tag, |dictionary| {
                dictionary.tag(&self.request.spelling()[part.clone()])
            });
            each(Segment::new(part, tag));
        }
    }

    /// The dictionary words of two characters or more in `bytes`, and their runs of letters and digits.
    fn inside(&self, bytes: Range<usize>) -> Parts {
        let word = &self.request.spelling()[bytes.clone()];
        let is_han = word.chars().all(is_common_han);
        let mut parts = Parts::new();
        let edges = LazyCell::new(|| WordEdges::of(word));
        let is_ascii_inner = |at: usize| {
            at > 0 && word.as_bytes()[at - 1..=at].iter().all(u8::is_ascii_alphanumeric)
        };
        for (start, first) in word.char_indices().filter(|&(at, _)| !is_ascii_inner(at)) {
            self.engine.for_each_dictionary_word(word, start, |end| {
                if end > start + first.len_utf8()
                    && (is_han || edges.allow_start(start) && edges.allow_end(start..end))
                {
                    parts.push(start..end);
                }
            });
        }
        if !is_han {
            push_alphanumeric_runs(word, &mut parts);
            // Letters without case count only in a name such as that of a file. Otherwise the kana of
            // any Japanese word would be a part of it.
            let is_written = |c: char| c.is_alphabetic() || !c.is_ascii() && extends_grapheme(c);
            if !word.is_ascii()
                && word.contains(char::is_alphabetic)
                && !word.chars().all(is_written)
            {
                push_runs(word, |c| is_written(c) && !is_common_han(c), &mut parts);
            }
        }
        parts.iter_mut().for_each(|part| *part = bytes.start + part.start..bytes.start + part.end);
        parts
    }

    /// Moves on to the clause that starts with `word`. A user's word can take its characters from
    /// others, which are still to be found, so a clause that has one is cut again without them.
    fn enter_clause(&mut self, word: Range<usize>) {
        let is_gap = |c: char| c.is_whitespace() || is_wide_punctuation(c);
        let start = word.start;
        let end =
            word.end + self.request.spelling()[word.end..].split(is_gap).next().map_or(0, str::len);
        self.clause = start..end;
        self.without_user_words.clear();
        let has_word = |list: &WordList| {
            (start..end).any(|at| list.ends(self.request.spelling(), at).next().is_some())
        };
        let Some(engine) = self.engine.dictionary() else { return };
        if !self.engine.user_lists().lists().any(has_word) {
            return;
        }
        let text = &self.request.spelling()[start..end];
        let request = Request::plain(text, self.request.options);
        let mut found = Vec::new();
        AnyEngine::Dag(engine.without_user_words()).cut(&request, &mut Buffers::default(), |own| {
            let bytes = start + own.start..start + own.end;
            let own = &text[own.bytes()];
            found.extend(self.inside(bytes.clone()));
            if engine.lexicon.has(own) || own.contains(|c: char| has_case(c) || c.is_numeric()) {
                found.push(bytes);
            }
        });
        found.sort_unstable_by_key(|part| part.start);
        self.without_user_words = found;
    }
}

/// jieba's own sub-words: the dictionary words of two characters, and then those of three.
fn like_jieba<'g>(
    engine: &'g DagEngine,
    text: &str,
    word: Range<usize>,
    each: &mut dyn FnMut(Segment<'g>),
) {
    let starts = text[word.clone()].char_indices().map(|(at, _)| word.start + at);
    let offsets: SmallVec<[usize; 16]> = starts.chain([word.end]).collect();
    for len in [2, 3].into_iter().filter(|len| len + 1 < offsets.len()) {
        for (&start, &end) in offsets.iter().zip(&offsets[len..]) {
            if engine.lexicon.has(&text[start..end]) {
                each(Segment::new(start..end, engine.tag(&text[start..end])));
            }
        }
    }
}

fn is_letter(c: char) -> bool {
    match c {
        '\u{300}'..='\u{36f}' => true,
        '\u{3000}'..='\u{9fff}' => false,
        _ => has_case(c),
    }
}

/// Adds each run of letters, each run of digits, and each run of both.
fn push_alphanumeric_runs(word: &str, parts: &mut Parts) {
    #[derive(Clone, Copy, PartialEq)]
    enum Kind {
        Letter,
        Digit,
        Other,
    }
    let kind_of = |c: char| match c {
        _ if is_letter(c) => Kind::Letter,
        // `〇` is a number to Unicode, and a character like any other in a Chinese word.
        '\u{3000}'..='\u{30ff}' => Kind::Other,
        _ if c.is_numeric() => Kind::Digit,
        _ => Kind::Other,
    };
    let (mut last, mut start, mut mixed_start) = (Kind::Other, 0, 0);
    let kinds = word.char_indices().map(|(at, c)| (at, kind_of(c)));
    for (at, kind) in kinds.chain([(word.len(), Kind::Other)]) {
        if kind == last {
            continue;
        }
        match last {
            Kind::Other => mixed_start = at,
            Kind::Letter | Kind::Digit => parts.push(start..at),
        }
        if kind == Kind::Other && mixed_start < start {
            parts.push(mixed_start..at);
        }
        (last, start) = (kind, at);
    }
}

/// Adds each longest stretch of `word` whose characters are all `is_inside`.
fn push_runs(word: &str, is_inside: impl Fn(char) -> bool, parts: &mut Parts) {
    parts.extend(word.split(|c| !is_inside(c)).filter(|run| !run.is_empty()).map(|run| {
        let start = run.as_ptr().addr() - word.as_ptr().addr();
        start..start + run.len()
    }));
}
