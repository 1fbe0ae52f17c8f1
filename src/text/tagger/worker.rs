//! Tagging sentences, with buffers that one thread reuses.

use super::contextual::Window;
use super::model::{Scorer, Tagger, Word};
use crate::dense::{self, Sequence, State};
use crate::error::Result;
use crate::text::internals::{BoundInput, Reusable, Scratch, option_setters, span_tags};
use crate::text::tagger::columns::{Columns, RareTags};
use crate::text::tagger::counts::Tag;
use crate::{Entity, Owned, Path, Score, SearchOptions};

/// Tags sentences, and reuses its buffers between them. Made by [`Tagger::worker`].
#[derive(Clone, Debug)]
pub struct TaggerWorker<'t> {
    pub(in crate::text) tagger: &'t Tagger,
    decoder: dense::Decoder<'t>,
    buffers: Scratch<'t, Buffers>,
}

/// Whether to compute each tag's confidence as well.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::text) enum Wanted {
    Tags,
    Confidence,
}

/// What a worker reuses. Other crates cannot name this type.
#[derive(Debug, Default)]
pub struct Buffers {
    window: Window,
    columns: Columns,
    path: Path<State>,
}

impl Tagger {
    /// A tag for each word. A word is a string or a [`Word`].
    pub fn tag<'a>(
        &self,
        words: impl IntoIterator<Item = impl Into<Word<'a>>>,
    ) -> Result<Vec<&str>> {
        self.worker().tag(words)
    }

    /// A worker with the default options. Making one allocates nothing.
    pub fn worker(&self) -> TaggerWorker<'_> {
        TaggerWorker { tagger: self, decoder: self.hmm().decoder(), buffers: Scratch::default() }
    }
}

impl Reusable for Tagger {
    type Buffers = Buffers;
}

impl Owned<Tagger> {
    /// A worker that uses the buffers and the options of this `Owned`.
    pub fn worker(&mut self) -> TaggerWorker<'_> {
        let (tagger, decoder, buffers) = self.lend(Tagger::hmm);
        TaggerWorker { tagger, decoder, buffers }
    }
}

impl<'t> TaggerWorker<'t> {
    /// Replaces all the options.
    #[must_use]
    pub fn with_options(mut self, options: SearchOptions) -> Self {
        self.decoder.options = options;
        self
    }

    /// The options in force.
    pub fn options(&self) -> SearchOptions {
        self.decoder.options
    }

    option_setters!();

    /// A tag for each word. A word is a string or a [`Word`].
    pub fn tag<'a>(
        &mut self,
        words: impl IntoIterator<Item = impl Into<Word<'a>>>,
    ) -> Result<Vec<&'t str>> {
        let mut tags = Vec::new();
        self.tag_into(words, &mut tags)?;
        Ok(tags)
    }

    /// [`tag`](Self::tag) into a list that is reused. After an error the list is empty.
    pub fn tag_into<'a>(
        &mut self,
        words: impl IntoIterator<Item = impl Into<Word<'a>>>,
        tags: &mut Vec<&'t str>,
    ) -> Result<()> {
        tags.clear();
        self.decode(words)?;
        let Buffers { columns, path, .. } = &*self.buffers;
        tags.extend(self.tagger.tags_of(path.states(), &columns.rare_tags));
        Ok(())
    }

    /// [`tag`](Self::tag), with the posterior probability of each tag.
    pub fn tag_with_confidence<'a>(
        &mut self,
        words: impl IntoIterator<Item = impl Into<Word<'a>>>,
    ) -> Result<Vec<(&'t str, f64)>> {
        let mut classes = Vec::new();
        self.classes(words, Wanted::Confidence, &mut classes)?;
        Ok(classes
            .into_iter()
            .map(|(tag, confidence)| (self.tagger.tag_name(tag), confidence))
            .collect())
    }

    /// The spans that the best tags mark, as `B-PER` and `I-PER` do, each with the indices of its words.
    /// It is an error for a tagger whose tags mark none.
    pub fn entities<'a>(
        &mut self,
        words: impl IntoIterator<Item = impl Into<Word<'a>>>,
    ) -> Result<Vec<Entity<'t>>> {
        if !self.tagger.has_entities() {
            return Err(span_tags::no_entities());
        }
        self.decode(words)?;
        self.last_entities()
    }

    /// The entities of the sentence that was tagged last.
    pub(in crate::text) fn last_entities(&mut self) -> Result<Vec<Entity<'t>>> {
        let tagger = self.tagger;
        let Buffers { columns, path, .. } = &*self.buffers;
        let posteriors = self.decoder.posteriors(&columns.input)?;
        let tag_at = |at, state| tagger.tag_name(tagger.tag_of(at, state, &columns.rare_tags));
        Ok(span_tags::entities(path.states(), &posteriors, tag_at))
    }

    /// The distinct taggings, best first, each found when it is asked for. A word takes only the
    /// tags that have some chance of being right for it.
    ///
    /// The scores rank the taggings, and their differences are log odds.
    pub fn n_best<'a>(
        &mut self,
        words: impl IntoIterator<Item = impl Into<Word<'a>>>,
    ) -> Result<Taggings<'t>> {
        self.fill(words)?;
        let Columns { input, rare_tags, .. } = &self.buffers.columns;
        let paths = self.decoder.n_best(input)?;
        Ok(Taggings { tagger: self.tagger, rare_tags: rare_tags.clone(), paths })
    }

    /// Tags each sentence, on every core, and returns the results in order.
    #[cfg(feature = "parallel")]
    pub fn tag_batch<'a>(
        &self,
        sentences: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Word<'a>>> + Send>,
    ) -> Vec<Result<Vec<&'t str>>> {
        crate::text::internals::answer_all(self, sentences, |worker, words| worker.tag(words))
    }

    /// Sets `classes` to each word's index in [`Tagger::tags`] and its confidence, which is 1
    /// unless it is `wanted`. After an error the list is empty.
    pub(in crate::text) fn classes<'a>(
        &mut self,
        words: impl IntoIterator<Item = impl Into<Word<'a>>>,
        wanted: Wanted,
        classes: &mut Vec<(Tag, f64)>,
    ) -> Result<()> {
        classes.clear();
        self.decode(words)?;
        let Buffers { columns, path, .. } = &*self.buffers;
        // A word has one state for each tag, so a state's posterior is its tag's.
        let posteriors = (wanted == Wanted::Confidence)
            .then(|| self.decoder.posteriors(&columns.input))
            .transpose()?;
        classes.extend(path.states().iter().enumerate().map(|(at, &state)| {
            let confidence =
                posteriors.as_ref().map_or(1.0, |posteriors| posteriors.state(at, state));
            (self.tagger.tag_of(at, state, &columns.rare_tags), confidence)
        }));
        Ok(())
    }

    fn decode<'a>(&mut self, words: impl IntoIterator<Item = impl Into<Word<'a>>>) -> Result<()> {
        self.fill(words)?;
        self.decoder.options.validate()?;
        // The tagger's own scores need no validation. On failure, decode again with it for a clear
        // error.
        let Buffers { columns, path, .. } = &mut *self.buffers;
        let input = BoundInput::unchecked(&self.tagger.hmm().weights, columns.input.view());
        self.decoder
            .best_path(&input, path)
            .or_else(|_| self.decoder.decode_into(&columns.input, path))
    }

    fn fill<'a>(&mut self, words: impl IntoIterator<Item = impl Into<Word<'a>>>) -> Result<()> {
        let (tagger, Buffers { window, columns, .. }) = (self.tagger, &mut *self.buffers);
        columns.clear();
        let words = words.into_iter().map(Into::into).enumerate();
        match &tagger.scorer {
            Scorer::Current(scorer) => {
                scorer.begin(window);
                for (at, word) in words {
                    let text = tagger.spelling(word.text);
                    let fixed = word.fixed_tag(tagger, at)?;
                    scorer
                        .push(&text, fixed, word.features, window, columns)
                        .map_err(|error| error.at_position(at))?;
                }
                scorer.finish(window, columns)
            }
            Scorer::Legacy(scorer) => {
                for (at, word) in words {
                    let text = tagger.spelling(word.text);
                    scorer.push(&text, word.fixed_tag(tagger, at)?, columns)?;
                }
                Ok(())
            }
        }
    }
}

/// The ways to tag a sentence, best first, each with its score. Made by [`TaggerWorker::n_best`].
#[derive(Clone, Debug)]
pub struct Taggings<'t> {
    tagger: &'t Tagger,
    rare_tags: RareTags,
    paths: dense::NBest<'t>,
}

impl<'t> Iterator for Taggings<'t> {
    type Item = (Vec<&'t str>, Score);

    fn next(&mut self) -> Option<Self::Item> {
        let path = self.paths.next()?;
        Some((self.tagger.tags_of(path.states(), &self.rare_tags).collect(), path.score()))
    }
}

impl std::iter::FusedIterator for Taggings<'_> {}
