//! Learning the stages of a segmenter from a corpus.

use std::sync::Arc;

use super::pipeline::Pipeline;
use crate::error::{Result, error};
use crate::text::annotate::{Annotator, AnnotatorFile, MultiwordsFile, written_tokens};
use crate::text::corpus::{Sentence, with_folded};
use crate::text::engine::AnyEngine;
use crate::text::engine::trained::{Cuts, Parameters, TrainedEngine};
use crate::text::linear::OnProgress;
use crate::text::tagger::TaggerFile;

/// Learns where the words of `corpus` end. `list` has words with their frequencies, as evidence.
pub(crate) fn learn(
    corpus: &[&Sentence],
    list: &[(&str, Option<u64>)],
    progress: &mut OnProgress,
) -> Result<Pipeline> {
    let parameters = with_folded(corpus, |corpus| Cuts::of_words(corpus)?.learn(list, progress))?;
    Pipeline::trained(parameters, None)
}

/// Learns the tokens as they are written, the words inside them, and the tags of those.
pub(crate) fn learn_with_tags(
    corpus: &[&Sentence],
    list: &[(&str, Option<u64>)],
    progress: &mut OnProgress,
) -> Result<Pipeline> {
    with_folded(corpus, |corpus| {
        if corpus
            .iter()
            .any(|sentence| sentence.words().len() > 0 && sentence.features(0).next().is_some())
        {
            return Err(error!(
                InvalidInput,
                "features are for a tagger: raw text has none to give a segmenter"
            ));
        }
        let cuts = Cuts::of_tokens(corpus)?;
        let tagger = TaggerFile::learn(corpus, &mut |done| progress(done / 2.0))?;
        let written =
            cuts.missed().map(|(sentence, uncut)| (sentence, written_tokens(sentence, &uncut)));
        let splitting = &mut |done| progress(0.5 + 0.05 * done);
        let multiwords = MultiwordsFile::learn(&Vec::from_iter(written), &tagger, splitting)?;
        let parameters = cuts.learn(list, &mut |done| progress(0.55 + 0.45 * done))?;
        Pipeline::trained(parameters, Some(AnnotatorFile { multiwords, tagger }))
    })
}

impl Pipeline {
    pub(super) fn trained(
        parameters: Parameters,
        annotator: Option<AnnotatorFile>,
    ) -> Result<Self> {
        Ok(Self {
            engine: AnyEngine::Trained(
                Arc::new(TrainedEngine::new(parameters)?),
                Default::default(),
            ),
            annotator: annotator.map(Annotator::new).transpose()?.map(Arc::new),
        })
    }
}
