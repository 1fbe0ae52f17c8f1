//! Streaming by label.

use super::sequence::{Resolver, Sequence};
use crate::dense;
use crate::dense::query::stream::Settled;
use crate::error::Result;
use crate::model::{Label, Model};
use crate::score::Score;
use crate::search::options::UnknownSymbols;

/// Decodes symbols as they come, and gives out each state once every surviving path agrees on it.
/// Made by [`Decoder::stream`](crate::Decoder::stream).
///
/// The states are those of batch decoding, and memory grows only with the undecided positions.
///
/// ```
/// use hmmkit::{Model, Registry};
///
/// let model = Registry::new().load::<Model<String, char>>("jieba-seg")?;
/// let mut stream = model.decoder().stream();
/// let mut states: Vec<&String> = Vec::new();
/// for piece in ["小明硕士", "毕业于"] {
///     states.extend(stream.push(piece.chars())?.states());
/// }
/// let (rest, _score) = stream.finish()?;
/// states.extend(rest.states());
/// assert_eq!(states, ["B", "E", "B", "E", "B", "E", "S"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stream<'m, S, O> {
    model: &'m Model<S, O>,
    backend: dense::Stream<'m>,
    unknown: UnknownSymbols,
    input: dense::Input,
    settled: Settled<&'m S>,
}

impl<'m, S: Label, O: Label> Stream<'m, S, O> {
    pub(super) fn new(model: &'m Model<S, O>, decoder: &dense::Decoder<'m>) -> Self {
        let (backend, unknown) = (decoder.stream(), decoder.options.unknown_symbols);
        Self { model, backend, unknown, input: dense::Input::new(), settled: Settled::new() }
    }

    /// Holds at most `lag` positions undecided, by settling the oldest on the best path so far.
    ///
    /// It bounds memory for models whose paths never merge. [`Settled::forced`] says where it
    /// made a choice.
    #[must_use]
    pub fn max_lag(self, lag: usize) -> Self {
        Self { backend: self.backend.max_lag(lag), ..self }
    }

    /// Takes more of the input, and gives the states that this settles.
    ///
    /// An [`Input`](crate::Input) counts its constraints from its own start, and errors count
    /// from the stream's. After a dead end the stream holds all that came before that position,
    /// and the next call gives what that settled. After any other bad input it is unchanged.
    pub fn push(&mut self, input: impl Sequence<S, O>) -> Result<&Settled<&'m S>> {
        let resolver = Resolver::new(self.model, self.unknown, &mut self.input);
        input.resolve(&mut resolver.starting_at(self.backend.position()))?;
        let settled = self.backend.push(&self.input)?;
        settled.map_into(&mut self.settled, |state| self.model.states.of_state(state));
        Ok(&self.settled)
    }

    /// How many positions have been taken.
    pub fn position(&self) -> usize {
        self.backend.position()
    }

    /// Ends the input. Gives the remaining states, and the score of the whole path.
    pub fn finish(mut self) -> Result<(Settled<&'m S>, Score)> {
        let (settled, score) = self.backend.finish()?;
        settled.map_into(&mut self.settled, |state| self.model.states.of_state(state));
        Ok((self.settled, score))
    }
}
