//! The flow of a cut: scan the text into pieces, decode each run, and emit its tokens.

use super::chain::Chain;
use super::marks::Text;
use super::n_best::{Part, Segmentations};
use super::run::Run;
use super::scan::{Piece, Scanner, Units};
use super::token::Token;
use super::trained::{Tagging, TaggingBuffers};
use crate::dense::shared::Path;
use crate::dense::{Decoder, State};
use crate::error::Result;
use crate::text::tagger::Wanted;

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
    tagging: Option<Box<TaggingBuffers>>,
}

impl Cutter {
    /// What gives the tags, if the chain's states do not.
    #[inline(always)]
    pub fn tagging(&self) -> Option<&Tagging> {
        let Units::Trained(trained) = &self.units else { return None };
        trained.tagging.as_deref()
    }

    #[inline(always)]
    pub fn cut<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        decoder: &mut Decoder,
        buffers: &mut Buffers,
        mut each: impl FnMut(Token<'t, 'g>),
    ) {
        match self.tagging() {
            None => self.cut_words(text, decoder, buffers, each),
            Some(tagging) => self.cut_and_tag(tagging, text, decoder, buffers, &mut each),
        }
    }

    #[inline(never)]
    fn cut_and_tag<'t, 'g>(
        &'g self,
        tagging: &'g Tagging,
        text: &Text<'t, 'g>,
        decoder: &mut Decoder,
        buffers: &mut Buffers,
        each: &mut dyn FnMut(Token<'t, 'g>),
    ) {
        let mut waiting = buffers.tagging.take().unwrap_or_default();
        let cut = |each: &mut dyn FnMut(Token)| self.cut_words(text, decoder, buffers, each);
        tagging.tag(text, Wanted::Tags, &mut waiting, cut, &mut |token, _| each(token));
        buffers.tagging = Some(waiting);
    }

    #[inline(always)]
    fn cut_words<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        decoder: &mut Decoder,
        Buffers { run, path, .. }: &mut Buffers,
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
        Buffers { run, path, tagging: waiting }: &mut Buffers,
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
        if let Some(tagging) = self.tagging() {
            tagging.tag_with_confidence(text, waiting.get_or_insert_default(), &mut tokens);
        }
        Ok(tokens)
    }

    pub fn n_best<'t, 'g, 's: 'g>(
        &'s self,
        text: Text<'t, 'g>,
        decoder: &mut Decoder<'s>,
        Buffers { run, path, .. }: &mut Buffers,
    ) -> Result<Segmentations<'t, 'g>> {
        let mut parts = Vec::new();
        let mut scanner = Scanner::new(&self.units, &self.chain.roles, &text);
        while let Some(piece) = scanner.next_piece(run) {
            match piece {
                Piece::Token(token) => parts.push(Part::Fixed(token)),
                Piece::Run => Part::of_run(&self.chain, &text, run, decoder, path, &mut parts)?,
            }
        }
        Ok(Segmentations::new(text, parts, self.tagging()))
    }
}
