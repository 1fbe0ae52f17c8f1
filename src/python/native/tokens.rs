//! Annotated sentences as tuples, with Python's offsets.

use hmmkit::Result;
use hmmkit::text::{
    AnnotatedSentence, Annotator, Offsets, Segmenter, SegmenterWorker, Text, Token,
};
use pyo3::prelude::*;

use crate::errors::choice;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Best,
    Search,
    All,
}

impl<'py> FromPyObject<'_, 'py> for Mode {
    type Error = PyErr;

    fn extract(name: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        choice(
            "mode",
            name.extract()?,
            &[("best", Self::Best), ("search", Self::Search), ("all", Self::All)],
        )
    }
}

impl Mode {
    /// About how many tokens it gives for each one of the best cut, at most.
    pub fn expansion(self) -> usize {
        if self == Self::Best { 1 } else { 3 }
    }

    #[inline]
    pub fn cut<'t, 'g>(
        self,
        worker: &mut SegmenterWorker<'g>,
        text: impl Into<Text<'t, 'g>>,
    ) -> Vec<Token<'t, 'g>> {
        match self {
            Self::Best => worker.cut(text),
            Self::Search => worker.cut_for_search(text),
            Self::All => worker.cut_all(text),
        }
    }
}

/// A word's text, tag, lemma, XPOS and FEATS.
type WordRow = (String, Option<String>, Option<String>, Option<String>, Option<String>);

/// A token's start, end, tag and confidence, and its words if it has several or they were analysed.
pub type TokenRow = (usize, usize, Option<String>, Option<f64>, Vec<WordRow>);

/// An entity's type, start, end and confidence.
pub type EntityRow = (String, usize, usize, f64);

/// A sentence's start and end, its tokens and its entities.
pub type SentenceRow = (usize, usize, Vec<TokenRow>, Vec<EntityRow>);

/// What is asked for besides the tokens and their tags.
#[derive(Clone, Copy, FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wanted {
    confidence: bool,
    lemmas: bool,
    entities: bool,
}

impl Wanted {
    pub fn annotator(self, segmenter: &Segmenter) -> Result<Annotator<'_>> {
        let annotator = Annotator::new(segmenter);
        let annotator = if self.confidence { annotator.with_confidence() } else { annotator };
        let annotator = if self.lemmas { annotator.with_lemmas()? } else { annotator };
        if self.entities { annotator.with_entities() } else { Ok(annotator) }
    }
}

pub fn sentence_row(sentence: &AnnotatedSentence, offsets: &Offsets) -> Result<SentenceRow> {
    let owned = |text: Option<&str>| text.map(str::to_owned);
    let tokens = sentence.tokens().map(|token| {
        let words = token.words().filter(|word| {
            token.is_multiword() || word.lemma.or(word.xpos).or(word.feats).is_some()
        });
        let words = words.map(|word| {
            let [tag, lemma, xpos, feats] =
                [word.tag, word.lemma, word.xpos, word.feats].map(owned);
            (word.text.to_owned(), tag, lemma, xpos, feats)
        });
        let range = offsets.range(token.range())?;
        Ok((range.start, range.end, owned(token.tag()), token.confidence(), words.collect()))
    });
    let range = offsets.range(sentence.range())?;
    Ok((range.start, range.end, tokens.collect::<Result<_>>()?, entity_rows(sentence, offsets)?))
}

pub fn entity_rows(sentence: &AnnotatedSentence, offsets: &Offsets) -> Result<Vec<EntityRow>> {
    let rows = sentence.entities().map(|(_, entity)| {
        let range = offsets.range(entity.range.clone())?;
        Ok((entity.kind.to_owned(), range.start, range.end, entity.confidence))
    });
    rows.collect()
}
