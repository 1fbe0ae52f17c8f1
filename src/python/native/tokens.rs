//! Tokens with all that is known of them, in Python's offsets.

use hmmkit::Result;
use hmmkit::text::{Morphology, Offsets, Segmenter, SegmenterWorker, Text, Token};
use pyo3::prelude::*;

use crate::arguments::choice;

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

/// What is asked for besides the tokens and their tags.
#[derive(Clone, Copy, FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wanted {
    confidence: bool,
    lemmas: bool,
}

/// Describes the tokens of one document.
pub struct Describer<'a> {
    worker: SegmenterWorker<'a>,
    morphology: Option<&'a Morphology>,
    wanted: Wanted,
    pub offsets: Offsets<'a>,
}

impl<'a> Describer<'a> {
    pub fn new(segmenter: &'a Segmenter, document: &'a str, wanted: Wanted) -> Result<Self> {
        let morphology = if wanted.lemmas { segmenter.morphology()? } else { None };
        Ok(Self {
            worker: segmenter.worker(),
            morphology,
            wanted,
            offsets: Offsets::chars(document),
        })
    }

    pub fn rows(&mut self, text: Text<'a, 'a>, mode: Mode) -> Result<Vec<TokenRow>> {
        let tokens: Vec<(Token, Option<f64>)> = match self.wanted.confidence {
            true => self
                .worker
                .cut_with_confidence(text)?
                .into_iter()
                .map(|(token, confidence)| (token, Some(confidence)))
                .collect(),
            false => {
                mode.cut(&mut self.worker, text).into_iter().map(|token| (token, None)).collect()
            }
        };
        let words = tokens.iter().flat_map(|(token, _)| token.words());
        let mut analyses = self
            .morphology
            .map(|morphology| morphology.analyse(words))
            .transpose()?
            .into_iter()
            .flatten();
        let owned = |text: Option<&str>| text.map(str::to_owned);
        tokens
            .iter()
            .map(|(token, confidence)| {
                let words = token
                    .words()
                    .filter(|_| token.is_multiword() || self.morphology.is_some())
                    .map(|(word, tag)| {
                        let analysis = analyses.next().unwrap_or_default();
                        (
                            word.to_owned(),
                            owned(tag),
                            analysis.lemma,
                            owned(analysis.xpos),
                            owned(analysis.feats),
                        )
                    });
                let range = self.offsets.range(token.range())?;
                Ok((range.start, range.end, owned(token.tag()), *confidence, words.collect()))
            })
            .collect()
    }
}
