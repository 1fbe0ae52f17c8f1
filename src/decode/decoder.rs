//! The label-level decoder.

use super::logits::Logits;
use super::owned::{Owned, Reusable};
use super::results::{NBest, Posteriors, Trellis};
use super::sequence::{Resolver, Sequence};
use super::stream::Stream;
use crate::dense::path::Path;
use crate::dense::query::path_score::PathScore;
use crate::dense::{self, Sequence as _, State};
use crate::error::Result;
use crate::model::span_tags::{self, Entity, TagScheme};
use crate::model::{Key, Label, Model};
use crate::score::Score;
use crate::search::options::{SearchOptions, UnknownSymbols, option_setters};
use crate::search::scratch::Scratch;

/// Runs a [`Model`] over inputs, and reuses its buffers between them. Make one for each thread.
///
/// Every method sees the same live states: those that the previous live ones can reach, within
/// any constraint, cut down to the symbol's allowed set unless that leaves none. Ties go to the
/// state listed later. An empty input has the empty path, with score 0.
///
/// ```
/// use hmmkit::{Model, Registry};
///
/// let model = Registry::new().load::<Model<String, char>>("jieba-pos")?;
/// let mut decoder = model.decoder().top_k(16);
/// let path = decoder.decode("我来到北京".chars())?;
/// assert_eq!(path.states(), ["S-r", "S-v", "S-v", "B-ns", "E-ns"]);
/// assert!(decoder.likelihood("我来到北京".chars())? > path.score());
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Decoder<'m, S = String, O = String> {
    model: &'m Model<S, O>,
    backend: dense::Decoder<'m>,
    buffers: Scratch<'m, Buffers>,
}

/// The input and the path as indices. Other crates cannot name this type.
#[derive(Debug, Default)]
pub struct Buffers {
    input: dense::Input,
    path: Path<State>,
}

impl<S, O> Reusable for Model<S, O> {
    type Buffers = Buffers;
}

impl<S: Label, O: Label> Owned<Model<S, O>> {
    /// A decoder that works in these buffers, with these options.
    pub fn decoder(&mut self) -> Decoder<'_, S, O> {
        let (model, backend, buffers) = self.lend(|model| &model.hmm);
        Decoder { model, backend, buffers }
    }
}

impl<S: Label, O: Label> Model<S, O> {
    /// A decoder with the default options. Making one allocates nothing.
    pub fn decoder(&self) -> Decoder<'_, S, O> {
        Decoder { model: self, backend: self.hmm.decoder(), buffers: Scratch::default() }
    }

    /// The distribution of the state after `steps` transitions, with nothing observed. It lists
    /// the states that have any probability, in order.
    pub fn state_distribution(&self, steps: usize) -> Result<Vec<(&S, f64)>> {
        Ok(self.states.on_states(self.hmm.state_distribution(steps)?))
    }
}

impl<'m, S: Label, O: Label> Decoder<'m, S, O> {
    /// Replaces all the options.
    #[must_use]
    pub fn with_options(mut self, options: SearchOptions) -> Self {
        self.backend.options = options;
        self
    }

    /// The options in force.
    pub fn options(&self) -> SearchOptions {
        self.backend.options
    }

    option_setters!(unknown_symbols(policy: UnknownSymbols));

    /// The best path, by Viterbi.
    #[doc(alias = "viterbi")]
    pub fn decode(&mut self, input: impl Sequence<S, O>) -> Result<Path<&'m S>> {
        let mut path = Path::default();
        self.decode_into(input, &mut path)?;
        Ok(path)
    }

    /// [`decode`](Self::decode) into a path that is reused. Once warm, it allocates nothing.
    /// After an error the path is empty.
    pub fn decode_into(
        &mut self,
        input: impl Sequence<S, O>,
        path: &mut Path<&'m S>,
    ) -> Result<()> {
        path.clear();
        if input.try_decode(&mut self.backend, &mut self.buffers.path).is_none() {
            self.resolve(input)?;
            let buffers = &mut *self.buffers;
            self.backend.decode_into(&buffers.input, &mut buffers.path)?;
        }
        self.buffers.path.map_into(path, |state| self.model.states.of_state(state));
        Ok(())
    }

    /// Decodes each input, on every core, and returns the results in order.
    #[cfg(feature = "parallel")]
    pub fn decode_batch(
        &self,
        inputs: impl IntoIterator<Item = impl Sequence<S, O> + Send>,
    ) -> Vec<Result<Path<&'m S>>>
    where
        S: Sync,
        O: Sync,
    {
        crate::search::batch::answer_all(self, inputs, |decoder, input| decoder.decode(input))
    }

    /// Every path, best first, each found when it is asked for. The first is
    /// [`decode`](Self::decode)'s.
    pub fn n_best(&mut self, input: impl Sequence<S, O>) -> Result<NBest<'m, S>> {
        self.resolve(input)?;
        Ok(NBest { labels: &self.model.states, paths: self.backend.n_best(&self.buffers.input)? })
    }

    /// Starts decoding an input of any length piece by piece, with this decoder's options.
    pub fn stream(&self) -> Stream<'m, S, O> {
        Stream::new(self.model, &self.backend)
    }

    /// The probability of the input over all the paths with the fewest floor hits.
    ///
    /// Its memory does not grow with the input, so it may read the input more than once: hence
    /// `Clone`. Pass a borrow.
    #[doc(alias = "forward")]
    pub fn likelihood(&mut self, input: impl Sequence<S, O> + Clone) -> Result<Score> {
        let unknown = self.backend.options.unknown_symbols;
        self.backend.likelihood_of_pieces(&mut |feed| {
            let resolver = Resolver::new(self.model, unknown, &mut self.buffers.input);
            resolver.resolve_in_pieces(input.clone(), &mut |piece| feed(piece.view()))
        })
    }

    /// The posteriors of states and transitions, by forward-backward.
    #[doc(alias = "gamma", alias = "xi", alias = "confidence")]
    pub fn posteriors(&mut self, input: impl Sequence<S, O>) -> Result<Posteriors<'m, S>> {
        self.resolve(input)?;
        let tables = self.backend.posteriors(&self.buffers.input)?;
        Ok(Posteriors { labels: &self.model.states, tables })
    }

    /// The likeliest state at each position on its own. Together they may be an impossible path,
    /// and then its score says so.
    pub fn decode_posterior(&mut self, input: impl Sequence<S, O>) -> Result<Path<&'m S>> {
        self.resolve(input)?;
        let path = self.backend.decode_posterior(&self.buffers.input)?;
        Ok(path.map(|state| self.model.states.of_state(state)))
    }

    /// For each position, the distribution of its state given the input up to there. End weights
    /// play no part. Each lists the states that have any probability, in order.
    pub fn filter(&mut self, input: impl Sequence<S, O>) -> Result<Vec<Vec<(&'m S, f64)>>> {
        self.resolve(input)?;
        let distributions = self.backend.filter(&self.buffers.input)?.into_iter();
        Ok(distributions.map(|row| self.model.states.on_states(row)).collect())
    }

    /// Runs forward, backward and Viterbi, and keeps their tables.
    #[doc(alias = "backward", alias = "alpha", alias = "beta", alias = "delta", alias = "psi")]
    pub fn trellis(&mut self, input: impl Sequence<S, O>) -> Result<Trellis<'m, S>> {
        self.resolve(input)?;
        let tables = self.backend.trellis(&self.buffers.input)?;
        Ok(Trellis { labels: &self.model.states, hmm: &self.model.hmm, tables })
    }

    /// Scores `states`, one for each position, as a path for the input.
    pub fn score_path(
        &mut self,
        input: impl Sequence<S, O>,
        states: impl IntoIterator<Item = impl Key<S>>,
    ) -> Result<PathScore> {
        self.resolve(input)?;
        let index =
            |(at, state)| self.model.states.state(&state).map_err(|error| error.at_position(at));
        let states = states.into_iter().enumerate().map(index).collect::<Result<Vec<_>>>()?;
        self.backend.score_path(&self.buffers.input, &states)
    }

    /// The entities on the best path, for a model whose states are tags such as `B-PER`. Their ranges are
    /// indices of the rows of `logits`, masked rows included.
    pub fn entities<T: Into<f64> + Copy>(&mut self, logits: Logits<T>) -> Result<Vec<Entity<'m>>>
    where
        S: AsRef<str>,
    {
        let model = self.model;
        let tags = model.states().map(S::as_ref);
        if !span_tags::mark_spans(tags.clone()) && TagScheme::of_names(tags) == TagScheme::Free {
            return Err(span_tags::no_entities());
        }
        self.resolve(logits)?;
        let Buffers { input, path } = &mut *self.buffers;
        self.backend.decode_into(input, path)?;
        let posteriors = self.backend.posteriors(input)?;
        let tag_at = |_, state| model.states.of_state(state).as_ref();
        let mut entities = span_tags::entities(path.states(), &posteriors, tag_at);
        let rows = Vec::from_iter(logits.kept_rows().map(|(index, _)| index));
        for Entity { range, .. } in &mut entities {
            *range = rows[range.start]..rows[range.end - 1] + 1;
        }
        Ok(entities)
    }

    fn resolve(&mut self, input: impl Sequence<S, O>) -> Result<()> {
        let unknown = self.backend.options.unknown_symbols;
        input.resolve(&mut Resolver::new(self.model, unknown, &mut self.buffers.input))
    }
}
