//! The label-level decoder.

use super::sequence::{Resolver, Sequence};
use super::{NBest, Posteriors, Stream, Trellis};
use crate::dense::shared::{Path, PathScore, UnknownSymbols};
use crate::dense::{self, Sequence as _, State, option_methods};
use crate::error::Result;
use crate::model::{Key, Label, Model};
use crate::score::Score;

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
pub struct Decoder<'m, S, O> {
    model: &'m Model<S, O>,
    backend: dense::Decoder<'m>,
    input: dense::Input,
    path: Path<State>,
}

impl<S: Label, O: Label> Model<S, O> {
    /// A decoder with the default options. Making one allocates nothing.
    pub fn decoder(&self) -> Decoder<'_, S, O> {
        Decoder {
            model: self,
            backend: self.hmm.decoder(),
            input: dense::Input::new(),
            path: Path::default(),
        }
    }

    /// The distribution of the state after `steps` transitions, with nothing observed. It lists
    /// the states that have any probability, in order.
    pub fn state_distribution(&self, steps: usize) -> Result<Vec<(&S, f64)>> {
        Ok(self.states.on_states(self.hmm.state_distribution(steps)?))
    }
}

impl<'m, S: Label, O: Label> Decoder<'m, S, O> {
    option_methods!(backend.options);

    /// What to do with a symbol that the model does not know. By default it is at the floor.
    #[must_use]
    pub fn unknown_symbols(mut self, policy: UnknownSymbols) -> Self {
        self.backend.options.unknown_symbols = policy;
        self
    }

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
        self.resolve(input)?;
        self.backend.decode_into(&self.input, &mut self.path)?;
        self.path.map_into(path, |state| self.model.states.of_state(state));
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
        use rayon::prelude::*;
        let worker = || Decoder {
            backend: self.model.hmm.decoder_with(self.backend.options),
            ..self.model.decoder()
        };
        let inputs = Vec::from_iter(inputs).into_par_iter();
        inputs.map_init(worker, |decoder, input| decoder.decode(input)).collect()
    }

    /// Every path, best first, each found when it is asked for. The first is
    /// [`decode`](Self::decode)'s.
    pub fn n_best(&mut self, input: impl Sequence<S, O>) -> Result<NBest<'m, S>> {
        self.resolve(input)?;
        Ok(NBest { labels: &self.model.states, paths: self.backend.n_best(&self.input)? })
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
            let resolver = Resolver::new(self.model, unknown, &mut self.input);
            resolver.resolve_in_pieces(input.clone(), &mut |piece| feed(piece.view()))
        })
    }

    /// The posteriors of states and transitions, by forward-backward.
    #[doc(alias = "gamma", alias = "xi", alias = "confidence")]
    pub fn posteriors(&mut self, input: impl Sequence<S, O>) -> Result<Posteriors<'m, S>> {
        self.resolve(input)?;
        Ok(Posteriors { labels: &self.model.states, tables: self.backend.posteriors(&self.input)? })
    }

    /// The likeliest state at each position on its own. Together they may be an impossible path,
    /// and then its score says so.
    pub fn decode_posterior(&mut self, input: impl Sequence<S, O>) -> Result<Path<&'m S>> {
        self.resolve(input)?;
        Ok(self
            .backend
            .decode_posterior(&self.input)?
            .map(|state| self.model.states.of_state(state)))
    }

    /// For each position, the distribution of its state given the input up to there. End weights
    /// play no part. Each lists the states that have any probability, in order.
    pub fn filter(&mut self, input: impl Sequence<S, O>) -> Result<Vec<Vec<(&'m S, f64)>>> {
        self.resolve(input)?;
        let distributions = self.backend.filter(&self.input)?.into_iter();
        Ok(distributions.map(|row| self.model.states.on_states(row)).collect())
    }

    /// Runs forward, backward and Viterbi, and keeps their tables.
    #[doc(alias = "backward", alias = "alpha", alias = "beta", alias = "delta", alias = "psi")]
    pub fn trellis(&mut self, input: impl Sequence<S, O>) -> Result<Trellis<'m, S>> {
        self.resolve(input)?;
        let tables = self.backend.trellis(&self.input)?;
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
        self.backend.score_path(&self.input, &states)
    }

    fn resolve(&mut self, input: impl Sequence<S, O>) -> Result<()> {
        let unknown = self.backend.options.unknown_symbols;
        input.resolve(&mut Resolver::new(self.model, unknown, &mut self.input))
    }
}
