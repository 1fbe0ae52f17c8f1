//! Converting a sequence of labels to indices.

use crate::dense::{self, State, Symbol, path::Path};
use crate::error::{Result, error};
use crate::model::{Key, Label, Labels, Model};
use crate::search::options::UnknownSymbols;

/// How many symbols are held at a time when a sequence is taken in pieces.
const PIECE_LEN: usize = 4096;

/// An input to a model: anything that iterates over its symbols (see [`Key`]), an
/// [`Input`](crate::Input), or [`Logits`](crate::Logits).
///
/// Only this crate can implement it.
pub trait Sequence<S, O> {
    #[doc(hidden)]
    fn resolve(self, resolver: &mut Resolver<'_, S, O>) -> Result<()>;

    /// Finds the best path without resolving the input, where there is a fast path for that.
    #[doc(hidden)]
    fn try_decode(&self, _: &mut dense::Decoder, _: &mut Path<State>) -> Option<()> {
        None
    }
}

impl<S: Label, O: Label, I: IntoIterator<Item: Key<O>>> Sequence<S, O> for I {
    #[inline]
    fn resolve(self, resolver: &mut Resolver<'_, S, O>) -> Result<()> {
        for symbol in self {
            resolver.push(&symbol)?;
            if resolver.input.len() == PIECE_LEN {
                resolver.end_piece()?;
            }
        }
        Ok(())
    }
}

/// Fills a backend input. Other crates cannot name this type, which seals [`Sequence`].
pub struct Resolver<'a, S, O> {
    states: &'a Labels<S>,
    symbols: Symbols<'a, O>,
    input: &'a mut dense::Input,
    /// Where `input` starts in its whole sequence.
    offset: usize,
    take_piece: Option<&'a mut TakePiece<'a>>,
}

type TakePiece<'a> = dyn FnMut(&dense::Input) -> Result<()> + 'a;

enum Symbols<'a, O> {
    Fixed(&'a Labels<O>, UnknownSymbols),
    Growing(&'a mut Labels<O>),
}

impl<'a, S: Label, O: Label> Resolver<'a, S, O> {
    pub(crate) fn new(
        model: &'a Model<S, O>,
        unknown: UnknownSymbols,
        input: &'a mut dense::Input,
    ) -> Self {
        input.clear();
        let symbols = Symbols::Fixed(&model.symbols, unknown);
        Self { states: &model.states, symbols, input, offset: 0, take_piece: None }
    }

    /// A resolver that adds each new symbol to `symbols`.
    pub(crate) fn learning(
        states: &'a Labels<S>,
        symbols: &'a mut Labels<O>,
        input: &'a mut dense::Input,
    ) -> Self {
        Self { states, symbols: Symbols::Growing(symbols), input, offset: 0, take_piece: None }
    }

    pub(crate) fn starting_at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// Hands `sequence` to `take_piece` a part at a time, so that it is never held whole.
    pub(crate) fn resolve_in_pieces(
        mut self,
        sequence: impl Sequence<S, O>,
        take_piece: &'a mut TakePiece<'a>,
    ) -> Result<()> {
        self.take_piece = Some(take_piece);
        sequence.resolve(&mut self)?;
        self.end_piece()
    }

    fn end_piece(&mut self) -> Result<()> {
        if let Some(take_piece) = &mut self.take_piece {
            take_piece(self.input)?;
            self.offset += self.input.len();
            self.input.clear();
        }
        Ok(())
    }

    #[inline]
    pub(super) fn push(&mut self, key: &impl Key<O>) -> Result<()> {
        let symbol = match &mut self.symbols {
            Symbols::Growing(symbols) => Symbol::new(symbols.intern_key(key)),
            Symbols::Fixed(symbols, UnknownSymbols::Floor) => symbols.symbol(key),
            Symbols::Fixed(symbols, UnknownSymbols::Reject) => {
                key.index_in(symbols).map(Symbol::new).ok_or_else(|| {
                    let (symbol, position) = (key.to_label(), self.offset + self.input.len());
                    error!(UnknownSymbol, "unknown symbol {symbol:?} at position {position}")
                        .at_position(position)
                })?
            }
        };
        self.input.push(symbol);
        Ok(())
    }

    pub(super) fn state_count(&self) -> usize {
        self.states.len()
    }

    pub(super) fn push_row(&mut self, scores: &[impl Into<f64> + Copy]) {
        self.input.push_row(scores);
    }

    pub(super) fn push_candidates(&mut self, scores: &[(S, f64)]) -> Result<()> {
        let states = self.known_states(self.input.len(), scores.iter().map(|entry| &entry.0))?;
        self.input.push_candidates(states.zip(scores.iter().map(|entry| entry.1)));
        Ok(())
    }

    pub(super) fn constrain(&mut self, position: usize, states: &[S]) -> Result<()> {
        let states = self.known_states(position, states.iter())?;
        self.input.constrain(position, states);
        Ok(())
    }

    /// Checks the labels first, so that their indices need no buffer.
    fn known_states<'s, I: Iterator<Item = &'s S> + Clone>(
        &self,
        position: usize,
        labels: I,
    ) -> Result<impl Iterator<Item = State> + use<'a, 's, I, S, O>>
    where
        S: 's,
    {
        let states = self.states;
        let checked = labels.clone().try_for_each(|label| states.state(label).map(drop));
        checked.map_err(|error| error.at_position(position.saturating_add(self.offset)))?;
        Ok(labels.map(|label| states.state_or_none(label)))
    }
}
