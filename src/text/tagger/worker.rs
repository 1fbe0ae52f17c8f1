//! The per-thread half of a tagger.

use super::Tagger;
use super::lexicon::TagCounts;
use crate::decode::owned::{Owned, Reusable};
use crate::dense::input::bound::BoundInput;
use crate::dense::shared::Path;
use crate::dense::{self, Sequence, State};
use crate::error::{Result, error};
use crate::model::Key;
use crate::score::Score;
use crate::search::options::{Floor, SearchOptions};
use crate::search::scratch::Scratch;

/// A word to tag, perhaps with its tag fixed. A plain `&str` converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    text: &'a str,
    tag: Option<&'a str>,
}

impl<'a> Word<'a> {
    /// A word whose tag the tagger chooses.
    pub fn new(text: &'a str) -> Self {
        Self { text, tag: None }
    }

    /// A word that must get `tag`, which is one of [`Tagger::tags`]. Its neighbours adapt.
    pub fn fixed(text: &'a str, tag: &'a str) -> Self {
        Self { text, tag: Some(tag) }
    }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Word<'a> {
    fn from(text: &'a T) -> Self {
        Self::new(text.as_ref())
    }
}

/// Tags sentences, and reuses its buffers between them. Made by [`Tagger::worker`].
#[derive(Clone, Debug)]
pub struct TaggerWorker<'t> {
    tagger: &'t Tagger,
    decoder: dense::Decoder<'t>,
    buffers: Scratch<'t, Buffers>,
}

/// What a worker reuses. Other crates cannot name this type.
#[derive(Debug, Default)]
pub struct Buffers {
    input: dense::Input,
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
        TaggerWorker { tagger: self, decoder: self.hmm.decoder(), buffers: Scratch::default() }
    }
}

impl Reusable for Tagger {
    type Buffers = Buffers;
}

impl Owned<Tagger> {
    /// A worker that works in these buffers, with these options.
    pub fn worker(&mut self) -> TaggerWorker<'_> {
        let (tagger, decoder, buffers) = self.lend(|tagger| &tagger.hmm);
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

    /// Sets [`SearchOptions::top_k`].
    #[must_use]
    pub fn top_k(self, k: usize) -> Self {
        let options = self.options().top_k(k);
        self.with_options(options)
    }

    /// Sets [`SearchOptions::beam`].
    #[must_use]
    pub fn beam(self, margin: f64) -> Self {
        let options = self.options().beam(margin);
        self.with_options(options)
    }

    /// Sets [`SearchOptions::floor`].
    #[must_use]
    pub fn floor(self, floor: Floor) -> Self {
        let options = self.options().floor(floor);
        self.with_options(options)
    }

    /// Sets [`SearchOptions::max_trellis_bytes`].
    #[must_use]
    pub fn max_trellis_bytes(self, bytes: u64) -> Self {
        let options = self.options().max_trellis_bytes(bytes);
        self.with_options(options)
    }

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
        tags.extend(self.buffers.path.states().iter().map(|&state| self.tagger.tag_of(state)));
        Ok(())
    }

    /// [`tag`](Self::tag), with the posterior probability of each tag.
    pub fn tag_with_confidence<'a>(
        &mut self,
        words: impl IntoIterator<Item = impl Into<Word<'a>>>,
    ) -> Result<Vec<(&'t str, f64)>> {
        self.decode(words)?;
        // A word has one state for each tag, so a state's posterior is its tag's.
        let posteriors = self.decoder.posteriors(&self.buffers.input)?;
        let states = self.buffers.path.states().iter().enumerate();
        Ok(states
            .map(|(at, &state)| (self.tagger.tag_of(state), posteriors.state(at, state)))
            .collect())
    }

    /// The distinct taggings, best first, each found when it is asked for. A word takes only the
    /// tags that are at least a thousandth as likely for it as its best.
    ///
    /// The scores rank the taggings, and their differences are log odds.
    pub fn n_best<'a>(
        &mut self,
        words: impl IntoIterator<Item = impl Into<Word<'a>>>,
    ) -> Result<Taggings<'t>> {
        self.fill(words)?;
        Ok(Taggings { tagger: self.tagger, paths: self.decoder.n_best(&self.buffers.input)? })
    }

    /// Tags each sentence, on every core, and returns the results in order.
    #[cfg(feature = "parallel")]
    pub fn tag_batch<'a>(
        &self,
        sentences: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Word<'a>>> + Send>,
    ) -> Vec<Result<Vec<&'t str>>> {
        crate::search::batch::answer_all(self, sentences, |worker, words| worker.tag(words))
    }

    fn decode<'a>(&mut self, words: impl IntoIterator<Item = impl Into<Word<'a>>>) -> Result<()> {
        self.fill(words)?;
        self.decoder.options.validate()?;
        // The tagger's own scores need no checking, and its smoothing leaves no dead end.
        let Buffers { input, path } = &mut *self.buffers;
        let input = BoundInput::unchecked(&self.tagger.hmm.weights, input.view());
        Ok(self.decoder.best_path(&input, path)?)
    }

    fn fill<'a>(&mut self, words: impl IntoIterator<Item = impl Into<Word<'a>>>) -> Result<()> {
        self.buffers.input.clear();
        words.into_iter().try_for_each(|word| self.push(word.into()))
    }

    fn push(&mut self, Word { text, tag }: Word) -> Result<()> {
        let tagger = self.tagger;
        if let Some(tag) = tag {
            let Some(index) = tag.index_in(&tagger.tags) else {
                return Err(error!(InvalidInput, "the tagger has no tag {tag:?}")
                    .at_position(self.buffers.input.len()));
            };
            self.buffers.input.push_candidates([(
                tagger.states.of(text, &text.to_lowercase())(index as u16),
                0.0,
            )]);
        } else if let Some(known) = tagger.known.get(text.as_bytes()) {
            self.buffers.input.push_candidates(
                tagger.candidates[known.start as usize..known.end as usize].iter().copied(),
            );
        } else {
            self.buffers.input.push_candidates(tagger.score(text, &TagCounts::default()));
        }
        Ok(())
    }
}

/// The ways to tag a sentence, best first, each with its score. Made by [`TaggerWorker::n_best`].
#[derive(Clone, Debug)]
pub struct Taggings<'t> {
    tagger: &'t Tagger,
    paths: dense::NBest<'t>,
}

impl<'t> Iterator for Taggings<'t> {
    type Item = (Vec<&'t str>, Score);

    fn next(&mut self) -> Option<Self::Item> {
        let path = self.paths.next()?;
        Some((path.states().iter().map(|&state| self.tagger.tag_of(state)).collect(), path.score()))
    }
}

impl std::iter::FusedIterator for Taggings<'_> {}
