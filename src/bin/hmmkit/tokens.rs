//! A segmenter's tokens as plain text, JSON or CoNLL-U.

use std::io::Write;

use anyhow::Result;
use hmmkit::text::{ConlluWriter, Morphology, Segmenter, Token};

use crate::json;
use crate::plain::{write_spaced, write_word};

#[derive(Clone, Copy)]
pub enum TokenWriter<'s> {
    Plain { has_tags: bool, has_spaced_words: bool },
    Json(Option<&'s Morphology>),
    Conllu(ConlluWriter<'s>),
}

/// Where some tokens stand in the input.
#[derive(Clone, Copy)]
pub struct Origin<'t> {
    /// Of their line or sentence, counted from 1.
    pub number: usize,
    /// The text that their offsets point into, and the byte of the document at which that starts.
    pub text: &'t str,
    pub offset: usize,
    pub is_running: bool,
}

/// Which of a line's tokens are being written. A very long line comes in several parts.
#[derive(Clone, Copy)]
pub struct Part {
    pub is_first: bool,
    pub is_last: bool,
}

impl Part {
    pub const WHOLE: Self = Self { is_first: true, is_last: true };
}

impl<'s> TokenWriter<'s> {
    pub fn plain(segmenter: &Segmenter) -> Self {
        Self::Plain {
            has_tags: segmenter.has_tags(),
            has_spaced_words: segmenter.has_spaced_words(),
        }
    }

    pub fn writes_words_alone(self) -> bool {
        matches!(self, Self::Plain { has_tags: false, has_spaced_words: false })
    }

    #[inline]
    pub fn write<'t>(
        self,
        output: &mut impl Write,
        origin: Origin<'t>,
        part: Part,
        tokens: impl Iterator<Item = (Token<'t, 't>, Option<f64>)> + Clone,
    ) -> Result<()> {
        match self {
            Self::Conllu(writer) if origin.is_running => {
                Ok(writer.write_running(output, origin.number, origin.text, tokens)?)
            }
            Self::Conllu(writer) => {
                Ok(writer.write_line(output, origin.number, origin.text, tokens)?)
            }
            Self::Json(morphology) => write_json(output, morphology, origin.offset, part, tokens),
            Self::Plain { has_tags, has_spaced_words } => {
                output.write_all(if part.is_first { b"" } else { b" " })?;
                write_spaced(output, tokens, |output, (token, confidence)| {
                    let tag = token.tag().filter(|_| has_tags);
                    if has_spaced_words {
                        write_word(
                            output,
                            &Vec::from_iter(token.form().split_whitespace()).join("_"),
                            tag,
                            confidence,
                        )
                    } else if origin.is_running {
                        write_word(output, &token.form(), tag, confidence)
                    } else {
                        write_word(output, token.text(), tag, confidence)
                    }
                })
            }
        }
    }
}

fn write_json<'t>(
    output: &mut impl Write,
    morphology: Option<&Morphology>,
    offset: usize,
    part: Part,
    tokens: impl Iterator<Item = (Token<'t, 't>, Option<f64>)> + Clone,
) -> Result<()> {
    let words = tokens.clone().flat_map(|(token, _)| token.words());
    let mut analyses =
        morphology.map(|morphology| morphology.analyse(words)).transpose()?.into_iter().flatten();
    let fields = |(token, confidence): (Token<'t, 't>, _)| json::Token {
        text: token.text(),
        start: offset + token.start(),
        end: offset + token.end(),
        tag: token.tag(),
        confidence,
        analysis: if token.is_multiword() { None } else { analyses.next() }.into(),
        words: token
            .words()
            .filter(|_| token.is_multiword())
            .map(|(text, tag)| json::Word { text, tag, analysis: analyses.next().into() })
            .collect(),
    };
    output.write_all(if part.is_first { b"[" } else { b"," })?;
    for (at, token) in tokens.map(fields).enumerate() {
        output.write_all(if at > 0 { b"," } else { b"" })?;
        json::write(output, &token)?;
    }
    Ok(output.write_all(if part.is_last { b"]" } else { b"" })?)
}
