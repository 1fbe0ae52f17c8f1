//! The JSON that the commands print. Its fields are a promise: add to them, and change none.

use std::cell::Cell;
use std::io::{self, Write};
use std::ops::Deref;

use anyhow::Result;
use hmmkit::{Score, text};
use serde::{Serialize, Serializer};

pub fn write(output: &mut impl Write, value: &impl Serialize) -> Result<()> {
    // As an I/O error, a closed pipe is known for what it is.
    Ok(serde_json::to_writer(output, value).map_err(io::Error::from)?)
}

/// An array that is written item by item, and never held.
pub struct Array<I>(Cell<Option<I>>);

pub fn array<I: IntoIterator<Item: Serialize>>(items: I) -> Array<I> {
    Array(Cell::new(Some(items)))
}

impl<I: IntoIterator<Item: Serialize>> Serialize for Array<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.take().into_iter().flatten())
    }
}

#[derive(Serialize)]
pub struct Failure<'a> {
    pub error: &'a str,
}

#[derive(Serialize)]
pub struct ScoreFields {
    log_prob: f64,
    finite_log_prob: f64,
    floor_hits: u64,
}

impl From<Score> for ScoreFields {
    fn from(score: Score) -> Self {
        Self {
            log_prob: score.log_prob(),
            finite_log_prob: score.finite_log_prob(),
            floor_hits: score.floor_hits(),
        }
    }
}

/// Anything that lends a path, as `{states, log_prob, finite_log_prob, floor_hits}`.
pub struct Path<P>(pub P);

impl<'m, P: Deref<Target = hmmkit::Path<&'m String>>> Serialize for Path<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            states: &'a [&'a String],
            #[serde(flatten)]
            score: ScoreFields,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            ignored_allowed: &'a [usize],
        }
        let (states, ignored_allowed) = (self.0.states(), self.0.ignored_allowed());
        Fields { states, score: self.0.score().into(), ignored_allowed }.serialize(serializer)
    }
}

#[derive(Serialize)]
pub struct Decoded<P, N, C> {
    #[serde(flatten)]
    pub best: P,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub n_best: Option<N>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<C>,
}

#[derive(Serialize)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
    pub tag: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    #[serde(flatten)]
    pub analysis: Analysis<'a>,
    /// Those of a multiword token.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<Word<'a>>,
}

#[derive(Serialize)]
pub struct Word<'a> {
    pub text: &'a str,
    pub tag: Option<&'a str>,
    #[serde(flatten)]
    pub analysis: Analysis<'a>,
}

#[derive(Default, Serialize)]
pub struct Analysis<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    lemma: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    xpos: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    feats: Option<&'a str>,
}

impl<'a> From<text::AnnotatedWord<'a>> for Analysis<'a> {
    fn from(text::AnnotatedWord { lemma, xpos, feats, .. }: text::AnnotatedWord<'a>) -> Self {
        Self { lemma, xpos, feats }
    }
}

#[derive(Serialize)]
pub struct Entity<'a> {
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
    #[serde(rename = "type")]
    pub kind: &'a str,
    pub confidence: f64,
}
