//! The JSON that the commands print. Its fields are a promise: add to them, and change none.

use anyhow::Result;
use hmmkit::Score;
use serde::Serialize;

pub fn write(output: &mut Vec<u8>, value: &impl Serialize) -> Result<()> {
    Ok(serde_json::to_writer(output, value)?)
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

#[derive(Serialize)]
pub struct Path<'a> {
    pub states: &'a [&'a String],
    #[serde(flatten)]
    pub score: ScoreFields,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub ignored_allowed: &'a [usize],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub n_best: Option<Vec<Path<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<Vec<f64>>,
}

impl<'a> From<&'a hmmkit::Path<&'a String>> for Path<'a> {
    fn from(path: &'a hmmkit::Path<&'a String>) -> Self {
        let (states, score, ignored_allowed) =
            (path.states(), path.score().into(), path.ignored_allowed());
        Self { states, score, ignored_allowed, n_best: None, confidence: None }
    }
}

#[derive(Serialize)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
    pub tag: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
}
