//! The files that a segmenter is saved as, and loaded from.

use std::borrow::Cow;
use std::marker::PhantomData;

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::pipeline::Pipeline;
use crate::Model;
use crate::error::{Result, error};
use crate::format::document::{self, Load, Save, Version, kind_of};
use crate::text::annotate::{JoinerFile, TaggingFile};
use crate::text::engine::hmm::HmmEngine;
use crate::text::engine::trained::{AnyScorer, Parameters, Rules, SEGMENTER_VERSION};
use crate::text::engine::{AnyEngine, dag, legacy};
use crate::text::linear::Weights;
use crate::text::words::UserWord;

/// A trained segmenter, from version 2 on. [`Parameters`] describes its fields.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Segmenter", deny_unknown_fields)]
struct TrainedFile {
    version: u64,
    units: Rules,
    words: String,
    listed: Vec<String>,
    weights: Weights,
    /// Since version 3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    spaced_words: Option<JoinerFile>,
    tagging: Option<TaggingFile>,
}

/// A segmenter that a user has changed: the file of the one that it was made from, and the changes.
#[derive(Serialize, Deserialize)]
#[serde(rename = "CustomSegmenter", deny_unknown_fields)]
struct CustomFile {
    version: Version,
    without_hmm: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    like_jieba: bool,
    /// Each word as it was given, with any frequency and tag, in the order in which they were added.
    words: Vec<(String, Option<f64>, Option<String>)>,
    /// A whole file of another kind.
    base: Box<RawValue>,
}

/// An owned `text` is freed before a trained model's tables are built, which lowers the peak memory.
pub(super) fn from_ron(text: Cow<str>) -> Result<Pipeline> {
    if kind_of(&text).as_deref() != Some("CustomSegmenter") {
        return base_from_ron(text);
    }
    let file: CustomFile = document::parse(&text, "CustomSegmenter", 1, PhantomData)?;
    drop(text);
    let mut pipeline = base_from_ron(Box::<str>::from(file.base).into_string().into())
        .map_err(|cause| error!(InvalidModel, "base: {cause}"))?;
    if file.like_jieba {
        pipeline.engine = AnyEngine::Dag(pipeline.engine.require_dictionary()?.like_jieba());
    }
    let words = file.words.iter().map(|(word, frequency, tag)| UserWord {
        word,
        frequency: *frequency,
        tag: tag.as_deref(),
    });
    pipeline.engine.add_in_turn(words).map_err(|cause| error!(InvalidModel, "words: {cause}"))?;
    if file.without_hmm {
        pipeline.engine = pipeline.engine.without_hmm()?;
    }
    Ok(pipeline)
}

fn base_from_ron(source: Cow<str>) -> Result<Pipeline> {
    let text = &*source;
    let engine = match kind_of(text).as_deref() {
        None | Some("Model") => {
            AnyEngine::hmm(HmmEngine::new(&Model::<String, char>::from_ron(text)?)?)
        }
        Some("Dictionary") => AnyEngine::Dag(dag::file::from_ron(text)?),
        #[cfg(feature = "jieba")]
        Some("JiebaWords") => AnyEngine::Dag(dag::builtin::from_ron(text)?),
        Some(_) if document::version_of(text) >= 2 => {
            let TrainedFile { version, units, words, listed, weights, spaced_words, tagging } =
                document::parse_trained(text, "Segmenter", SEGMENTER_VERSION)?;
            drop(source);
            document::check_version(version, SEGMENTER_VERSION)?;
            let parameters = Parameters { version, units, words, listed, weights };
            return Pipeline::trained(parameters, spaced_words, tagging);
        }
        // The parser of version 1 also names the fault of another kind of file.
        Some(_) => AnyEngine::trained(AnyScorer::Legacy(legacy::Scorer::from_ron(text)?))?,
    };
    Ok(Pipeline { engine, annotator: None })
}

pub(super) fn to_ron(pipeline: &Pipeline) -> Result<String> {
    let base = base_to_ron(pipeline)?;
    let without_hmm = pipeline.engine.dictionary().is_some_and(|engine| !engine.uses_hmm);
    let rows = pipeline.engine.user_lists().rows();
    let words =
        Vec::from_iter(rows.map(|row| (row.word.into(), row.frequency, row.tag.map(Into::into))));
    let like_jieba = pipeline.engine.jieba_rules().is_some();
    if words.is_empty() && !without_hmm && !like_jieba {
        return Ok(base);
    }
    document::print(&CustomFile {
        version: Version,
        without_hmm,
        like_jieba,
        words,
        base: document::nest(&base)?,
    })
}

fn base_to_ron(pipeline: &Pipeline) -> Result<String> {
    match &pipeline.engine {
        AnyEngine::Hmm(engine, _) => engine.model()?.to_ron(),
        AnyEngine::Dag(engine) => dag::file::to_ron(engine),
        AnyEngine::Trained(engine, _) => match &engine.scorer {
            AnyScorer::Legacy(scorer) => scorer.to_ron(),
            AnyScorer::Current(_, parameters) => {
                let Parameters { version, units, words, listed, weights } = parameters.clone();
                let annotator = pipeline.annotator.as_deref();
                let spaced_words =
                    annotator.and_then(|annotator| Some(annotator.joiner.as_ref()?.file.clone()));
                let tagging =
                    annotator.and_then(|annotator| Some(annotator.tagging.as_ref()?.file.clone()));
                let file =
                    TrainedFile { version, units, words, listed, weights, spaced_words, tagging };
                document::print(&file)
            }
        },
    }
}
