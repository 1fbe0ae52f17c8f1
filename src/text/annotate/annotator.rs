//! What a trained segmenter adds to the tokens that its engine cuts.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::joiner::{Joiner, JoinerFile};
use super::morphology::{MorphologyFile, MorphologyModel};
use super::multiword::Part;
use super::multiwords::{MultiwordsFile, Splitter};
use super::sentences::SentenceModel;
use crate::Owned;
use crate::error::Result;
use crate::text::engine::Request;
use crate::text::linear::Class;
use crate::text::scan::Constraints;
use crate::text::tagger::{Tagger, TaggerFile, Wanted, Word};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TaggingFile {
    pub multiwords: MultiwordsFile,
    pub tagger: TaggerFile,
    /// Since version 3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sentences: Option<SentenceModel>,
    /// Since version 3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub morphology: Option<MorphologyFile>,
}

pub(crate) struct Annotator {
    pub joiner_file: Option<JoinerFile>,
    pub tagging_file: Option<TaggingFile>,
    joiner: Option<Joiner>,
    pub(super) tagging: Option<Tagging>,
    /// It is made when it is first asked for, so that no one else waits for it.
    morphology: OnceLock<Arc<MorphologyModel>>,
    /// Joins, splits and tags the waiting tokens. As a pointer, it lets a program that makes no
    /// annotator leave the taggers out.
    pub(super) annotate: fn(&Self, &Request, Wanted, &mut Buffers),
}

pub(super) struct Tagging {
    pub tagger: Tagger,
    pub splitter: Splitter,
}

/// The sentence that is waiting for its tags, and the buffers for finding them.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    /// Each token, with the confidence of its boundaries.
    pub(super) tokens: Vec<(Range<usize>, f64)>,
    pub(super) splits: Vec<Option<usize>>,
    form: String,
    pub(super) tags: Vec<(Class, f64)>,
    tagger: Option<Box<Owned<Tagger>>>,
    joiner: Option<Box<Owned<Tagger>>>,
}

impl Annotator {
    /// `None` if it would add nothing.
    pub fn new(
        joiner_file: Option<JoinerFile>,
        tagging_file: Option<TaggingFile>,
    ) -> Result<Option<Self>> {
        let joiner = joiner_file.as_ref().map(Joiner::new).transpose()?;
        let tagging = tagging_file.as_ref().map(Tagging::new).transpose()?;
        let adds_any = joiner.is_some() || tagging.is_some();
        let morphology = OnceLock::new();
        Ok(adds_any.then_some(Self {
            joiner_file,
            tagging_file,
            joiner,
            tagging,
            morphology,
            annotate: Self::join_split_and_tag,
        }))
    }

    pub fn tagger(&self) -> Option<&Tagger> {
        Some(&self.tagging.as_ref()?.tagger)
    }

    /// The model of sentences, with the tagger whose words it goes by.
    pub fn sentences(&self) -> Option<(&SentenceModel, &Tagger)> {
        self.tagging_file.as_ref()?.sentences.as_ref().zip(self.tagger())
    }

    pub fn morphology(&self) -> Result<Option<&Arc<MorphologyModel>>> {
        let file = self.tagging_file.as_ref().and_then(|file| file.morphology.as_ref());
        if let (None, Some(file), Some(tagger)) = (self.morphology.get(), file, self.tagger()) {
            _ = self.morphology.set(Arc::new(MorphologyModel::new(file, tagger)?));
        }
        Ok(self.morphology.get())
    }

    fn join_split_and_tag(&self, request: &Request, wanted: Wanted, buffers: &mut Buffers) {
        if let Some(joiner) = &self.joiner {
            let owned = buffers
                .joiner
                .get_or_insert_with(|| Box::new(Owned::new(joiner.tagger.clone().into())));
            joiner.join(owned.worker(), request, &mut buffers.tokens, wanted);
        }
        if let Some(tagging) = &self.tagging {
            tagging.split_and_tag(request.text, request.constraints, wanted, buffers);
        }
    }
}

impl std::fmt::Debug for Annotator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Annotator").field("tagger", &self.tagger()).finish_non_exhaustive()
    }
}

impl Tagging {
    fn new(file: &TaggingFile) -> Result<Self> {
        file.sentences.iter().try_for_each(SentenceModel::check)?;
        let tagger = Tagger::from_file(file.tagger.clone())?;
        Ok(Self { splitter: Splitter::new(&file.multiwords, &tagger)?, tagger })
    }

    /// Fills `splits` for the waiting tokens, and `tags` for their words.
    fn split_and_tag(
        &self,
        text: &str,
        constraints: &Constraints,
        wanted: Wanted,
        buffers: &mut Buffers,
    ) {
        let Self { tagger: model, splitter } = self;
        let Buffers { tokens, splits, form, tags, tagger, .. } = buffers;
        let written = |at: usize| tokens.get(at).map_or("", |token| &text[token.0.clone()]);
        // What the caller marked is one word, and keeps any tag that they gave it.
        let span = |at: usize| constraints.span_over(tokens[at].0.start);
        splits.clear();
        splits.extend((0..tokens.len()).map(|at| {
            let around = [at.wrapping_sub(1), at, at + 1].map(written);
            span(at).is_none().then(|| splitter.choose(around, model, form))?
        }));
        let words = |obeys_tags: bool| {
            splits.iter().enumerate().flat_map(move |(at, split)| {
                let fixed = span(at).and_then(|span| span.tag);
                let fixed = fixed.filter(|tag| obeys_tags && model.has_tag(tag));
                let whole =
                    fixed.map_or(Word::new(written(at)), |tag| Word::fixed(written(at), tag));
                let parts = split.map_or(&[][..], |split| &splitter.expansion(split).parts);
                Part::words(parts, written(at))
                    .map(Word::new)
                    .chain(parts.is_empty().then_some(whole))
            })
        };
        let tagger = tagger.get_or_insert_with(|| Box::new(Owned::new(model.clone().into())));
        // Cutting never fails. The caller's tags can be in an illegal order, and are then ignored.
        _ = [true, false]
            .into_iter()
            .any(|obeys| tagger.worker().classes(words(obeys), wanted, tags).is_ok());
    }
}
