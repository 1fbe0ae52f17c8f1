//! What a trained segmenter adds to the tokens that its engine cuts.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::joiner::{Joiner, JoinerFile};
use super::label::{Label, Part};
use super::morphology::{MorphologyFile, MorphologyModel};
use super::multiwords::{MultiwordsFile, Splitter};
use super::sentences::{Gap, SentenceModel, SpacedToken, first_end, judge, may_have_end};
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
    pub tagger: Arc<TaggerFile>,
    /// Since version 3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sentences: Option<SentenceModel>,
    /// Since version 3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub morphology: Option<MorphologyFile>,
}

pub(crate) struct AnnotationModel {
    pub joiner: Option<Joiner>,
    pub tagging: Option<Tagging>,
    /// Always [`Self::annotate_pending`]. Calling it through a pointer lets the linker drop the
    /// taggers from a program that loads no trained segmenter.
    pub(super) annotate_pending: AnnotatePending,
}

type AnnotatePending = for<'g> fn(
    &'g AnnotationModel,
    usize,
    &Request<'_, 'g>,
    Wanted,
    &mut Buffers,
    &mut dyn FnMut(Annotated<'g>),
);

pub(crate) struct Tagging {
    /// It is kept for saving, and shares its taggers and weights with the stages below.
    pub file: TaggingFile,
    tagger: Tagger,
    splitter: Splitter,
    morphology: Option<Arc<MorphologyModel>>,
}

/// A token as a range of the folded text, with its label.
pub(crate) struct Annotated<'g> {
    pub bytes: Range<usize>,
    pub label: Label<'g>,
    pub confidence: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Buffers {
    /// The tokens of a line that are not yet annotated, each with the confidence of its boundaries.
    pub(super) pending: Vec<(Range<usize>, f64)>,
    /// Those of the sentence being annotated.
    tokens: Vec<(Range<usize>, f64)>,
    splits: Vec<Option<usize>>,
    form: String,
    tags: Vec<(Class, f64)>,
    tagger: Option<Box<Owned<Tagger>>>,
    joiner: Option<Box<Owned<Tagger>>>,
}

impl AnnotationModel {
    /// `None` if neither file is given.
    pub fn new(joiner: Option<JoinerFile>, tagging: Option<TaggingFile>) -> Result<Option<Self>> {
        let joiner = joiner.map(Joiner::new).transpose()?;
        let tagging = tagging.map(Tagging::new).transpose()?;
        let adds_any = joiner.is_some() || tagging.is_some();
        Ok(adds_any.then_some(Self { joiner, tagging, annotate_pending: Self::annotate_pending }))
    }

    pub fn tagger(&self) -> Option<&Tagger> {
        Some(&self.tagging.as_ref()?.tagger)
    }

    pub fn has_learned_sentences(&self) -> bool {
        self.tagging.as_ref().is_some_and(|tagging| tagging.file.sentences.is_some())
    }

    /// A test of whether a sentence ends at a gap between `tokens`: by the rule, with any corrections that
    /// were learned.
    pub fn sentence_ends(&self, tokens: &[SpacedToken]) -> impl Fn(Gap) -> bool {
        let model = self.tagging.as_ref().and_then(|tagging| tagging.file.sentences.as_ref());
        let learned = model.zip(self.tagger()).map(|(model, tagger)| model.ends(tokens, tagger));
        move |gap| learned.as_ref().map_or_else(|| judge(gap).is_end(), |ends| ends(gap))
    }

    pub fn morphology(&self) -> Option<&Arc<MorphologyModel>> {
        self.tagging.as_ref()?.morphology.as_ref()
    }

    /// Joins, splits and tags the tokens of one sentence. Each comes with the confidence of its
    /// boundaries.
    pub fn annotate_sentence<'g>(
        &'g self,
        tokens: impl Iterator<Item = (Range<usize>, f64)>,
        request: &Request<'_, 'g>,
        wanted: Wanted,
        buffers: &mut Buffers,
        each: &mut dyn FnMut(Annotated<'g>),
    ) {
        buffers.tokens.clear();
        buffers.tokens.extend(tokens);
        if let Some(joiner) = &self.joiner {
            let owned = buffers
                .joiner
                .get_or_insert_with(|| Box::new(Owned::new(joiner.tagger.clone().into())));
            joiner.join(owned.worker(), request, &mut buffers.tokens, wanted);
        }
        let Some(tagging @ Tagging { tagger, splitter, .. }) = &self.tagging else {
            for (bytes, confidence) in buffers.tokens.drain(..) {
                let given = request.constraints.span_over(bytes.start).and_then(|span| span.tag);
                each(Annotated { bytes, label: Label::of_word(given), confidence });
            }
            return;
        };
        tagging.split_and_tag(request.text, request.constraints, wanted, buffers);
        let Buffers { tokens, splits, tags, .. } = buffers;
        let mut tags = &tags[..];
        for ((bytes, of_boundaries), split) in tokens.drain(..).zip(splits) {
            let expansion = split.map(|split| splitter.expansion(split));
            let words = expansion.map_or(1, |expansion| expansion.parts.len());
            let own = tags.split_off(..words).unwrap_or_default();
            let given = request.constraints.span_over(bytes.start).and_then(|span| span.tag);
            let (label, of_tags) = match (expansion, given, own.first()) {
                (Some(expansion), ..) => {
                    let (classes, multiword) = expansion.nearest(own);
                    // If the best tag has probability p, any other has at most 1 - p.
                    let share = |(class, &(best, p)): (&Class, &(Class, f64))| {
                        if *class == best { p } else { p.min(1.0 - p) }
                    };
                    (Label::Words(Some(multiword)), classes.iter().zip(own).map(share).product())
                }
                (None, None, Some(&(class, p))) => (Label::Tag(tagger.tag_name(class)), p),
                (None, given, _) => (Label::of_word(given), 1.0),
            };
            each(Annotated { bytes, label, confidence: of_boundaries * of_tags });
        }
    }

    /// Annotates the pending tokens of a line, a sentence at a time, since the taggers learned from
    /// single sentences. The last `keep` tokens or more stay pending.
    fn annotate_pending<'g>(
        &'g self,
        keep: usize,
        request: &Request<'_, 'g>,
        wanted: Wanted,
        buffers: &mut Buffers,
        each: &mut dyn FnMut(Annotated<'g>),
    ) {
        let mut pending = std::mem::take(&mut buffers.pending);
        let ranges = pending.iter().map(|(bytes, _)| bytes.clone());
        let mut tokens = Vec::new();
        if may_have_end(ranges.clone().map(|bytes| &request.text[bytes])) {
            tokens.extend(ranges.map(|bytes| {
                let is_user_word = || request.constraints.span_over(bytes.start).is_some();
                SpacedToken::new(request.text, bytes.clone(), is_user_word)
            }));
        }
        let ends_sentence = self.sentence_ends(&tokens);
        let mut done = 0;
        while done < pending.len() {
            // The classifier costs more than tagging, so in a line it sees only the rule's ends.
            let is_end = |gap: Gap| judge(gap).is_end() && ends_sentence(gap);
            let len = first_end(tokens.get(done..).unwrap_or_default(), is_end);
            let end = len.map_or(pending.len(), |len| done + len);
            if end + keep > pending.len() {
                break;
            }
            self.annotate_sentence(
                pending[done..end].iter().cloned(),
                request,
                wanted,
                buffers,
                each,
            );
            done = end;
        }
        pending.drain(..done);
        buffers.pending = pending;
    }
}

impl std::fmt::Debug for AnnotationModel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AnnotationModel").field("tagger", &self.tagger()).finish_non_exhaustive()
    }
}

impl Tagging {
    fn new(file: TaggingFile) -> Result<Self> {
        file.sentences.iter().try_for_each(SentenceModel::check)?;
        // The morphology needs the most scratch space, which the tagger can then reuse.
        let morphology =
            file.morphology.as_ref().map(|own| MorphologyModel::new(own, &file.tagger));
        let morphology = morphology.transpose()?.map(Arc::new);
        let tagger = Tagger::from_file(file.tagger.clone())?;
        Ok(Self { splitter: Splitter::new(&file.multiwords, &tagger)?, file, tagger, morphology })
    }

    /// Fills `splits` for the tokens of the sentence, and `tags` for their words.
    fn split_and_tag(
        &self,
        text: &str,
        constraints: &Constraints,
        wanted: Wanted,
        buffers: &mut Buffers,
    ) {
        let Self { tagger: model, splitter, .. } = self;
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
        let mut tag = |obeys_tags| tagger.worker().classes(words(obeys_tags), wanted, tags);
        // Cutting never fails. The caller's tags can be in an illegal order, and are then ignored.
        _ = tag(true).or_else(|_| tag(false));
    }
}
