//! Pairing the words of two analyses of one text, by the method of the CoNLL 2018 shared task,
//! which Universal Dependencies' evaluator follows.

use std::ops::Range;

use crate::error::Result;
use crate::memory;
use crate::text::corpus::Sentence;
use crate::text::fold::{Folding, fold_word};
use crate::text::{AnnotatedToken, Morphology};

/// A word, and the token in which it is written.
pub(super) struct PlacedWord<'a> {
    pub form: &'a str,
    pub tag: Option<&'a str>,
    /// LEMMA, XPOS and FEATS, where they are known.
    pub analysis: [Option<&'a str>; 3],
    /// The token's bytes. Both sides have the same text and no token starts or ends with white
    /// space, so these compare as they would with the white space left out.
    pub span: Range<usize>,
    pub is_in_multiword: bool,
}

impl<'a> PlacedWord<'a> {
    /// The words of a sentence whose text begins at byte `start`.
    pub fn all_of(sentence: &'a Sentence, start: usize) -> impl Iterator<Item = Self> {
        let visible = sentence.tokens().filter_map(|mut token| {
            token.span = visible_span(sentence.text(), token.span)?;
            Some(token)
        });
        visible.flat_map(move |token| {
            let is_in_multiword = token.words.len() > 1;
            token.words.map(move |at| Self {
                form: sentence.word(at),
                tag: sentence.tag(at),
                analysis: sentence.analysis(at).map_or([None; 3], |columns| columns.map(Some)),
                span: start + token.span.start..start + token.span.end,
                is_in_multiword,
            })
        })
    }

    /// With `morphology`, the words have the columns that it has learned.
    pub fn of_token(
        token: AnnotatedToken<'a>,
        morphology: Option<&'a Morphology>,
    ) -> impl Iterator<Item = Self> {
        token.words().map(move |word| Self {
            form: word.text,
            tag: word.tag,
            analysis: morphology
                .map_or([None; 3], |own| own.columns([word.lemma, word.xpos, word.feats])),
            span: token.range(),
            is_in_multiword: token.is_multiword(),
        })
    }

    fn lies_before(&self, end: usize) -> bool {
        if self.is_in_multiword { self.span.start < end } else { self.span.end <= end }
    }
}

/// `span` without the invisible characters at its edges, as a segmenter gives it. `None` if it has
/// no others.
fn visible_span(text: &str, span: Range<usize>) -> Option<Range<usize>> {
    let Some(folded) = Folding::Common.fold(&text[span.clone()]) else { return Some(span) };
    let start = folded.text.len() - folded.text.trim_start().len();
    let visible = start..folded.text.trim_end().len();
    let original = (!visible.is_empty()).then(|| folded.original(visible))?;
    Some(span.start + original.start..span.start + original.end)
}

/// Calls `pair` with each gold word and the predicted word that matches it. Words match by their
/// spans, or by their forms where either side has a multiword token.
pub(super) fn align<'a>(
    mut gold: &[PlacedWord<'a>],
    mut predicted: &[PlacedWord<'a>],
    mut pair: impl FnMut(&PlacedWord<'a>, &PlacedWord<'a>),
) -> Result<()> {
    while let ([g, ..], [p, ..]) = (gold, predicted) {
        let (gold_taken, predicted_taken) = if g.is_in_multiword || p.is_in_multiword {
            let [golds, predictions] = multiword_stretch([gold, predicted]);
            align_forms(&gold[golds.clone()], &predicted[predictions.clone()], &mut pair)?;
            (golds.end, predictions.end)
        } else if g.span == p.span {
            pair(g, p);
            (1, 1)
        } else if g.span.start <= p.span.start {
            (1, 0)
        } else {
            (0, 1)
        };
        (gold, predicted) = (&gold[gold_taken..], &predicted[predicted_taken..]);
    }
    Ok(())
}

/// The words of each side that lie in the multiword token with which one of them starts, and in
/// any that overlap it.
fn multiword_stretch(sides: [&[PlacedWord]; 2]) -> [Range<usize>; 2] {
    let token = &sides[usize::from(!sides[0][0].is_in_multiword)][0].span;
    let starts =
        sides.map(|side| usize::from(!side[0].is_in_multiword && side[0].span.start < token.start));
    let (mut ends, mut end) = (starts, token.end);
    loop {
        let next = [0, 1].map(|side| Some((side, sides[side].get(ends[side])?)));
        let next = next.into_iter().flatten();
        let is_open = next.clone().any(|(_, word)| word.lies_before(end));
        let Some((side, word)) = next.min_by_key(|(_, word)| word.span.start).filter(|_| is_open)
        else {
            return [starts[0]..ends[0], starts[1]..ends[1]];
        };
        if word.is_in_multiword {
            end = end.max(word.span.end);
        }
        ends[side] += 1;
    }
}

/// Pairs a longest common subsequence of the forms, whatever their case.
fn align_forms<'a>(
    gold: &[PlacedWord<'a>],
    predicted: &[PlacedWord<'a>],
    pair: &mut impl FnMut(&PlacedWord<'a>, &PlacedWord<'a>),
) -> Result<()> {
    let key =
        |word: &PlacedWord| fold_word(word.form).replace(char::is_whitespace, "").to_lowercase();
    let [golds, predictions] = [gold, predicted].map(|side| Vec::from_iter(side.iter().map(key)));
    let (rows, columns) = (gold.len() + 1, predicted.len() + 1);
    memory::check(rows as u64 * columns as u64 * 4)?;
    let mut longest = vec![vec![0u32; columns]; rows];
    for g in (0..gold.len()).rev() {
        for p in (0..predicted.len()).rev() {
            longest[g][p] = match golds[g] == predictions[p] {
                true => 1 + longest[g + 1][p + 1],
                false => longest[g + 1][p].max(longest[g][p + 1]),
            };
        }
    }
    let (mut g, mut p) = (0, 0);
    while g < gold.len() && p < predicted.len() {
        if golds[g] == predictions[p] {
            pair(&gold[g], &predicted[p]);
            (g, p) = (g + 1, p + 1);
        } else if longest[g][p] == longest[g + 1][p] {
            g += 1;
        } else {
            p += 1;
        }
    }
    Ok(())
}
