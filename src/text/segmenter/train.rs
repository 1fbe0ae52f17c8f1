//! Learning the stages of a segmenter from a corpus.

use std::ops::Range;

use super::pipeline::Pipeline;
use crate::error::{Result, error};
use crate::text::annotate::{
    JoinerFile, MorphologyFile, MultiwordsFile, SentenceModel, TaggingFile, written_tokens,
};
use crate::text::corpus::{Sentence, check_spacing, with_folded};
use crate::text::engine::trained::{GoldCuts, Parameters, SEGMENTER_VERSION};
use crate::text::linear::OnProgress;
use crate::text::tagger::TaggerFile;

/// Learns where the words of `corpus` end. `list` has words with their frequencies, as evidence.
pub(crate) fn learn(
    corpus: &[&Sentence],
    list: &[(&str, Option<u64>)],
    progress: &mut OnProgress,
) -> Result<Pipeline> {
    check_spacing(corpus)?;
    with_folded(corpus, |corpus| {
        let parameters = GoldCuts::of_words(corpus)?.learn(list, &mut stage(progress, 0.0..0.9))?;
        let joiner = JoinerFile::learn(corpus, list, &mut stage(progress, 0.9..1.0))?;
        assemble(parameters, joiner, None)
    })
}

/// Learns the tokens as they are written, the words inside them, and all that the corpus says of those.
pub(crate) fn learn_with_tags(
    corpus: &[&Sentence],
    list: &[(&str, Option<u64>)],
    progress: &mut OnProgress,
) -> Result<Pipeline> {
    check_spacing(corpus)?;
    with_folded(corpus, |corpus| {
        let has_features = |sentence: &&Sentence| {
            sentence.words().len() > 0 && sentence.features(0).next().is_some()
        };
        if corpus.iter().any(has_features) {
            return Err(error!(
                InvalidInput,
                "features are for a tagger: raw text has none to give a segmenter"
            ));
        }
        let cuts = GoldCuts::of_tokens(corpus)?;
        let tagger = TaggerFile::learn(corpus, &mut stage(progress, 0.0..0.35))?;
        let written = Vec::from_iter(
            cuts.unreachable_starts()
                .map(|(sentence, uncut)| (sentence, written_tokens(sentence, &uncut))),
        );
        let multiwords =
            MultiwordsFile::learn(&written, &tagger, &mut stage(progress, 0.35..0.37))?;
        let parameters = cuts.learn(list, &mut stage(progress, 0.37..0.42))?;
        let joiner = JoinerFile::learn(corpus, list, &mut stage(progress, 0.42..0.45))?;
        let sentences = SentenceModel::learn(corpus, &tagger, &mut stage(progress, 0.45..0.65))?;
        let morphology = MorphologyFile::learn(corpus, &tagger, &mut stage(progress, 0.65..1.0))?;
        let tagging = TaggingFile { multiwords, tagger: tagger.into(), sentences, morphology };
        assemble(parameters, joiner, Some(tagging))
    })
}

/// Only a segmenter that holds a tagger needs the latest version. Older releases can read the others.
fn assemble(
    mut parameters: Parameters,
    joiner: Option<JoinerFile>,
    tagging: Option<TaggingFile>,
) -> Result<Pipeline> {
    if joiner.is_some() || tagging.is_some() {
        parameters.version = SEGMENTER_VERSION;
    }
    Pipeline::trained(parameters, joiner, tagging)
}

/// Reports the progress of a stage that is this `part` of the whole.
fn stage(progress: &mut OnProgress, part: Range<f64>) -> impl FnMut(f64) -> Result<()> {
    move |done| progress(part.start + done * (part.end - part.start))
}
