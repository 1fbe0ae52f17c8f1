//! The flow of a cut: scan the text into pieces, decode each run, and emit its tokens.

use super::chain::Chain;
use super::marks::Text;
use super::n_best::{Part, Segmentations};
use super::run::Run;
use super::scan::{Piece, Scanner, Units};
use super::token::Token;
use crate::dense::shared::Path;
use crate::dense::{Decoder, State};
use crate::error::Result;

/// All that a segmenter knows.
pub(super) struct Cutter {
    pub units: Units,
    pub chain: Chain,
}

/// What a worker reuses. Other crates cannot name this type.
#[derive(Debug, Default)]
pub struct Buffers {
    run: Run,
    path: Path<State>,
}

impl Cutter {
    #[inline(always)]
    pub fn cut<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        decoder: &mut Decoder,
        Buffers { run, path }: &mut Buffers,
        mut each: impl FnMut(Token<'t, 'g>),
    ) {
        let mut scanner = Scanner::new(&self.units, &self.chain.roles, text);
        while let Some(piece) = scanner.next_piece(run) {
            match piece {
                Piece::Token(token) => each(token),
                Piece::Run => self.chain.cut(text, run, decoder, path, &mut each),
            }
        }
    }

    pub fn cut_with_confidence<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        decoder: &mut Decoder,
        Buffers { run, path }: &mut Buffers,
    ) -> Result<Vec<(Token<'t, 'g>, f64)>> {
        let mut tokens = Vec::new();
        let mut scanner = Scanner::new(&self.units, &self.chain.roles, text);
        while let Some(piece) = scanner.next_piece(run) {
            match piece {
                Piece::Token(token) => tokens.push((token, 1.0)),
                Piece::Run => {
                    self.chain.cut_with_confidence(text, run, decoder, path, &mut tokens)?
                }
            }
        }
        Ok(tokens)
    }

    pub fn n_best<'t, 'g, 's: 'g>(
        &'s self,
        text: Text<'t, 'g>,
        decoder: &mut Decoder<'s>,
        Buffers { run, path }: &mut Buffers,
    ) -> Result<Segmentations<'t, 'g>> {
        let mut parts = Vec::new();
        let mut scanner = Scanner::new(&self.units, &self.chain.roles, &text);
        while let Some(piece) = scanner.next_piece(run) {
            match piece {
                Piece::Token(token) => parts.push(Part::Fixed(token)),
                Piece::Run => Part::of_run(&self.chain, &text, run, decoder, path, &mut parts)?,
            }
        }
        Ok(Segmentations::new(text, parts))
    }
}
