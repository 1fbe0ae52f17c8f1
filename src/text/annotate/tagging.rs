//! Giving tags to the tokens of a trained segmenter, a sentence at a time.

use std::cell::Cell;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::multiwords::{MultiwordsFile, Splitter};
use crate::decode::owned::Owned;
use crate::error::Result;
use crate::text::annotate::multiword::Part;
use crate::text::linear::Class;
use crate::text::segmenter::text::Text;
use crate::text::segmenter::token::Token;
use crate::text::tagger::{Tagger, TaggerFile, Wanted, Word};

/// A text without sentences is tagged this many tokens at a time.
const LONGEST_SENTENCE: usize = 1 << 12;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TaggingFile {
    pub(crate) multiwords: MultiwordsFile,
    pub(crate) tagger: TaggerFile,
}

#[derive(Debug)]
pub(crate) struct Tagging {
    pub tagger: Tagger,
    splitter: Splitter,
}

/// The sentence that is waiting for its tags, and the buffers for finding them.
#[derive(Debug, Default)]
pub(crate) struct TaggingBuffers {
    tokens: Vec<Range<usize>>,
    splits: Vec<Option<usize>>,
    form: String,
    tags: Vec<(Class, f64)>,
    tagger: Option<Box<Owned<Tagger>>>,
}

impl Tagging {
    pub fn new(file: &TaggingFile) -> Result<Self> {
        let tagger = Tagger::from_file(file.tagger.clone())?;
        Ok(Self { splitter: Splitter::new(&file.multiwords, &tagger)?, tagger })
    }

    /// Calls `each` with the tokens that `cut` gives, tagged, and with the probability of their
    /// tags if that is `wanted`.
    pub fn tag<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        wanted: Wanted,
        buffers: &mut TaggingBuffers,
        cut: impl FnOnce(&mut dyn FnMut(Token)),
        each: &mut dyn FnMut(Token<'t, 'g>, f64),
    ) {
        buffers.tokens.clear();
        cut(&mut |token| {
            let last = buffers.tokens.last().map_or("", |last| &text.text[last.clone()]);
            if starts_sentence(last, token.text()) || buffers.tokens.len() == LONGEST_SENTENCE {
                self.tag_sentence(text, wanted, buffers, each);
            }
            buffers.tokens.push(token.range());
        });
        self.tag_sentence(text, wanted, buffers, each);
    }

    /// [`tag`](Self::tag) for tokens that are already in a list.
    pub fn tag_list<'t, 'g>(&'g self, text: &Text<'t, 'g>, tokens: &[Token]) -> Vec<Token<'t, 'g>> {
        let (mut tagged, mut buffers) =
            (Vec::with_capacity(tokens.len()), TaggingBuffers::default());
        let cut = |each: &mut dyn FnMut(Token)| tokens.iter().copied().for_each(each);
        self.tag(text, Wanted::Tags, &mut buffers, cut, &mut |token, _| tagged.push(token));
        tagged
    }

    /// Tags each of `tokens`, and multiplies its confidence by that of its tags.
    pub fn tag_with_confidence<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        buffers: &mut TaggingBuffers,
        tokens: &mut [(Token<'t, 'g>, f64)],
    ) {
        // In place, since a second list as long might not fit.
        let tokens = Cell::from_mut(tokens).as_slice_of_cells();
        let cut = |each: &mut dyn FnMut(Token)| tokens.iter().for_each(|entry| each(entry.get().0));
        let mut waiting = tokens.iter();
        self.tag(text, Wanted::Confidence, buffers, cut, &mut |token, confidence| {
            if let Some(entry) = waiting.next() {
                entry.set((token, entry.get().1 * confidence));
            }
        });
    }

    fn tag_sentence<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        wanted: Wanted,
        buffers: &mut TaggingBuffers,
        each: &mut dyn FnMut(Token<'t, 'g>, f64),
    ) {
        let TaggingBuffers { tokens, splits, form, tags, tagger } = buffers;
        let written = |at: usize| tokens.get(at).map_or("", |bytes| &text.text[bytes.clone()]);
        // What the caller marked is one word, and keeps any tag that they gave it.
        let span = |at: usize| text.span_over(tokens[at].start);
        splits.clear();
        splits.extend((0..tokens.len()).map(|at| {
            let around = [at.wrapping_sub(1), at, at + 1].map(written);
            span(at).is_none().then(|| self.splitter.choose(around, &self.tagger, form))?
        }));
        let expansion = |at: usize| splits[at].map(|split| self.splitter.expansion(split));
        let words = |obeys_marks: bool| {
            (0..tokens.len()).flat_map(move |at| {
                let fixed = span(at).and_then(|span| span.tag);
                let fixed = fixed.filter(|tag| obeys_marks && self.tagger.has_tag(tag));
                let whole =
                    fixed.map_or(Word::new(written(at)), |tag| Word::fixed(written(at), tag));
                let parts = expansion(at).map_or(&[][..], |expansion| &expansion.parts);
                Part::words(parts, written(at))
                    .map(Word::new)
                    .chain(parts.is_empty().then_some(whole))
            })
        };
        let tagger = tagger.get_or_insert_with(|| Box::new(Owned::new(self.tagger.clone().into())));
        // Cutting never fails. Marks can ask for an illegal order of tags, which is then ignored.
        _ = [true, false]
            .into_iter()
            .any(|obeys| tagger.worker().classes(words(obeys), wanted, tags).is_ok());

        let mut tags = &tags[..];
        for (at, bytes) in tokens.iter().enumerate() {
            let own = tags.split_off(..expansion(at).map_or(1, |expansion| expansion.parts.len()));
            let own = own.unwrap_or_default();
            let confidence = own.iter().map(|&(_, confidence)| confidence).product();
            match (expansion(at), span(at).and_then(|span| span.tag)) {
                (Some(expansion), _) => {
                    let (classes, multiword) = expansion.nearest(own);
                    // A tag that is not the tagger's best has at most what that one leaves.
                    let share = |(class, &(best, p)): (&Class, &(Class, f64))| {
                        if *class == best { p } else { p.min(1.0 - p) }
                    };
                    let confidence = classes.iter().zip(own).map(share).product();
                    each(Token::of_words(written(at), bytes.start, multiword), confidence);
                }
                (None, Some(tag)) => each(Token::new(written(at), bytes.start, Some(tag)), 1.0),
                (None, None) => {
                    let tag = own.first().map(|&(class, _)| self.tagger.tag_name(class));
                    each(Token::new(written(at), bytes.start, tag), confidence);
                }
            }
        }
        tokens.clear();
    }
}

/// The tagger learned from single sentences, and a text may have many.
fn starts_sentence(last: &str, token: &str) -> bool {
    matches!(last, "." | "!" | "?" | "。" | "！" | "？" | "।")
        && token.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
}
