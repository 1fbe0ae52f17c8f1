//! Printing tokens and annotated sentences as plain text, JSON or CoNLL-U.

use std::io::{self, Write};
use std::ops::Range;

use anyhow::Result;
use hmmkit::text::{AnnotatedSentence, AnnotatedToken, Annotator, ConlluWriter, Token};

use crate::json;
use crate::report::usage_error;

#[derive(Clone, Copy)]
pub enum Printer<'s> {
    Plain(PlainStyle),
    Json,
    Conllu(ConlluWriter<'s>),
    PlainEntities,
    JsonEntities,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct PlainStyle {
    pub has_tags: bool,
    /// Whether a word may hold spaces, which are then printed as `_`.
    pub has_spaced_words: bool,
    /// Whether a word may be wrapped over two lines.
    pub is_running: bool,
}

impl<'s> Printer<'s> {
    pub fn for_entities(json: bool) -> Self {
        if json { Self::JsonEntities } else { Self::PlainEntities }
    }

    /// `annotator`, asked for all that this printer shows. Entities always have a confidence.
    pub fn configure(
        self,
        mut annotator: Annotator<'s>,
        confidence: bool,
    ) -> Result<Annotator<'s>> {
        if confidence && !matches!(self, Self::PlainEntities | Self::JsonEntities) {
            annotator = annotator.with_confidence();
        }
        match self {
            Self::Plain(_) => Ok(annotator),
            Self::Json | Self::Conllu(_) => Ok(annotator.with_lemmas()?),
            Self::PlainEntities | Self::JsonEntities => annotator.with_entities().map_err(|_| {
                usage_error("--entities needs a model whose tags mark spans, as B-PER and I-PER do")
            }),
        }
    }

    /// Prints sentence `number`, with `offset` added to its offsets.
    pub fn print(
        self,
        output: &mut impl Write,
        sentence: &AnnotatedSentence,
        number: usize,
        offset: usize,
    ) -> Result<()> {
        match self {
            Self::Plain(style) => {
                style.print(output, sentence.tokens().map(|token| (*token, token.confidence())))
            }
            Self::Json => {
                let tokens = sentence.tokens().map(|token| json_token(token, offset));
                json::write(output, &json::array(tokens))
            }
            Self::Conllu(writer) => Ok(writer.write_sentence(output, number, sentence)?),
            Self::PlainEntities => {
                for (at, (text, entity)) in sentence.entities().enumerate() {
                    output.write_all(if at > 0 { b"\t" } else { b"" })?;
                    let words = Vec::from_iter(text.split_whitespace()).join(" ");
                    write_word(output, &words, Some(entity.kind), Some(entity.confidence))?;
                }
                Ok(())
            }
            Self::JsonEntities => {
                let entities = sentence.entities().map(|(text, entity)| json::Entity {
                    text,
                    start: offset + entity.range.start,
                    end: offset + entity.range.end,
                    kind: entity.kind,
                    confidence: entity.confidence,
                });
                json::write(output, &json::array(entities))
            }
        }
    }
}

impl PlainStyle {
    #[inline]
    pub fn print<'t>(
        self,
        output: &mut impl Write,
        tokens: impl Iterator<Item = (Token<'t, 't>, Option<f64>)>,
    ) -> Result<()> {
        write_spaced(output, tokens, |output, (token, confidence)| {
            let tag = token.tag().filter(|_| self.has_tags);
            let form = if self.is_running { token.form() } else { token.text().into() };
            if self.has_spaced_words {
                let joined = Vec::from_iter(form.split_whitespace()).join("_");
                return write_word(output, &joined, tag, confidence);
            }
            write_word(output, &form, tag, confidence)
        })
    }
}

pub fn json_token(token: AnnotatedToken<'_>, offset: usize) -> json::Token<'_> {
    let mut words = token.words();
    // Any token but a multiword has the analysis of its one word, and lists no words.
    let only_word = if token.is_multiword() { None } else { words.next() };
    json::Token {
        text: token.text(),
        start: offset + token.start(),
        end: offset + token.end(),
        tag: token.tag(),
        confidence: token.confidence(),
        analysis: only_word.map(Into::into).unwrap_or_default(),
        words: Vec::from_iter(words.map(|word| json::Word {
            text: word.text,
            tag: word.tag,
            analysis: word.into(),
        })),
    }
}

/// Writes `items` with a space between each two.
pub fn write_spaced<T, W: Write>(
    output: &mut W,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut W, T) -> io::Result<()>,
) -> Result<()> {
    for (at, item) in items.into_iter().enumerate() {
        if at > 0 {
            output.write_all(b" ")?;
        }
        write(output, item)?;
    }
    Ok(())
}

/// Adds these `words` of `text`, with a space between each two. A short word is copied with the bytes
/// after it, which are then cut off, since a branch on its length would often be mispredicted.
pub fn push_spaced(output: &mut Vec<u8>, text: &str, words: impl Iterator<Item = Range<usize>>) {
    let start = output.len();
    for word in words {
        let end = output.len() + word.len();
        match text.as_bytes()[word.start..].first_chunk::<16>() {
            Some(chunk) if word.len() <= chunk.len() => output.extend_from_slice(chunk),
            _ => output.extend_from_slice(text[word].as_bytes()),
        }
        output.truncate(end);
        output.push(b' ');
    }
    output.truncate(start.max(output.len().saturating_sub(1)));
}

/// Writes `word`, `word/tag` or `word/tag:0.9876`.
#[inline]
pub fn write_word(
    output: &mut impl Write,
    word: &str,
    tag: Option<&str>,
    confidence: Option<f64>,
) -> io::Result<()> {
    output.write_all(word.as_bytes())?;
    if let Some(tag) = tag {
        output.write_all(b"/")?;
        output.write_all(tag.as_bytes())?;
    }
    confidence.map_or(Ok(()), |confidence| write!(output, ":{confidence:.4}"))
}
