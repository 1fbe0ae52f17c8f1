//! The flow of a cut: scan the text into pieces, decode each run, and emit its tokens.

use std::sync::Arc;

use super::keep_whole::keep_whole;
use super::n_best::{Part, Segmentations};
use super::text::Text;
use super::token::Token;
use crate::dense::shared::Path;
use crate::dense::{Decoder, State};
use crate::error::Result;
use crate::search::options::SearchOptions;
use crate::text::dictionary::WordList;
use crate::text::engine::dictionary::{Lexicon, Route, Router, Step};
use crate::text::engine::hmm::decode::{Chain, Decoding};
use crate::text::engine::trained::{Tagging, TaggingBuffers};
use crate::text::scan::run::Run;
use crate::text::scan::scanner::{Piece, Scanner, Units};
use crate::text::tagger::Wanted;

/// All that a segmenter knows. A clone shares the large parts.
#[derive(Clone)]
pub(crate) struct Cutter {
    pub units: Arc<Units>,
    pub chain: Arc<Chain>,
    pub words: Words,
}

/// The words that a segmenter has beside its chain.
#[derive(Clone)]
pub(crate) enum Words {
    None,
    /// A user's, which are kept whole.
    Listed(WordList),
    /// A run takes the best route through these, and the chain gets only what that leaves.
    Dictionary {
        lexicon: Lexicon,
        uses_hmm: bool,
    },
}

/// What a worker reuses. Other crates cannot name this type.
#[derive(Debug, Default)]
pub struct Buffers {
    run: Run,
    path: Path<State>,
    route: Option<Box<Route>>,
    tagging: Option<Box<TaggingBuffers>>,
}

impl Cutter {
    /// What gives the tags, if the chain's states do not.
    #[inline(always)]
    pub fn tagging(&self) -> Option<&Tagging> {
        let Units::Trained(trained) = &*self.units else { return None };
        trained.tagging.as_deref()
    }

    #[inline(always)]
    pub fn router(&self) -> Option<Router<'_>> {
        let Words::Dictionary { lexicon, uses_hmm } = &self.words else { return None };
        Some(Router { lexicon, chain: &self.chain, uses_hmm: *uses_hmm })
    }

    /// Cuts words by a lexicon alone, with this segmenter's units.
    pub fn dictionary_cutter(
        &self,
    ) -> impl for<'w> FnMut(&Lexicon, &'w str, &mut dyn FnMut(&'w str)) {
        let (mut run, mut route) = (Run::default(), Route::default());
        move |lexicon, word, each| {
            let (router, text) =
                (Router { lexicon, chain: &self.chain, uses_hmm: false }, Text::new(word));
            let mut scanner = Scanner::new(&self.units, &self.chain, Some(router), &text);
            while let Some(piece) = scanner.next_piece(&mut run) {
                match piece {
                    Piece::Token(token) => each(token.text()),
                    Piece::Run => {
                        router.read(word, &run, route.best(lexicon, word, &run), |step| {
                            let (Step::Word(units) | Step::Unknown(units)) = step;
                            each(&word[run.bytes(units)]);
                        })
                    }
                }
            }
        }
    }

    /// Adds what the user's words say of `text`.
    #[inline(always)]
    fn mark<'g>(&'g self, text: &mut Text<'_, 'g>) {
        match &self.words {
            Words::None => {}
            Words::Listed(list) => {
                text.take_away(std::slice::from_ref(list));
                keep_whole(list, text);
            }
            Words::Dictionary { lexicon, .. } => text.take_away(&lexicon.lists),
        }
    }

    pub fn tokens<'t, 'g>(
        &'g self,
        text: &mut Text<'t, 'g>,
        decoder: &mut Decoder,
        buffers: &mut Buffers,
    ) -> Vec<Token<'t, 'g>> {
        let mut tokens = Vec::with_capacity(expected_tokens(text));
        self.cut(text, decoder, buffers, |token| tokens.push(token));
        tokens
    }

    #[inline(always)]
    pub fn cut<'t, 'g>(
        &'g self,
        text: &mut Text<'t, 'g>,
        decoder: &mut Decoder,
        buffers: &mut Buffers,
        mut each: impl FnMut(Token<'t, 'g>),
    ) {
        self.mark(text);
        let at = self.cut_clauses(text, &decoder.options, 0, &mut each);
        match self.tagging() {
            _ if at == text.text.len() => {}
            None => self.cut_words(text, at, decoder, buffers, each),
            Some(tagging) => self.cut_and_tag(tagging, text, decoder, buffers, &mut each),
        }
    }

    /// Takes the shortcut for clauses from `at`, if this model has it, and says how far that led.
    #[inline(always)]
    fn cut_clauses<'t, 'g>(
        &self,
        text: &Text<'t, 'g>,
        options: &SearchOptions,
        at: usize,
        each: &mut impl FnMut(Token<'t, 'g>),
    ) -> usize {
        match (&*self.units, self.router(), self.chain.clauses(text, options)) {
            (Units::Characters(alphabet), None, Some(clauses)) => {
                clauses.cut(alphabet, options.floor, text.text, at, each)
            }
            _ => at,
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
        let cut = |each: &mut dyn FnMut(Token)| self.cut_words(text, 0, decoder, buffers, each);
        tagging.tag(text, Wanted::Tags, &mut waiting, cut, &mut |token, _| each(token));
        buffers.tagging = Some(waiting);
    }

    #[inline(never)]
    fn cut_words<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        at: usize,
        decoder: &mut Decoder,
        Buffers { run, path, route, .. }: &mut Buffers,
        mut each: impl FnMut(Token<'t, 'g>),
    ) {
        if let Units::Trained(trained) = &*self.units
            && self.router().is_none()
            && text.is_plain()
            && decoder.options == SearchOptions::default()
            && trained.cut_plainly(text, run.scoring.get_or_insert_default(), |bytes| {
                each(Token::new(&text.text[bytes.clone()], bytes.start, None))
            })
        {
            return;
        }
        let (router, decoding) = (self.router(), &mut Decoding { decoder, path });
        let mut scanner = Scanner::new(&self.units, &self.chain, router, text).joining_clauses();
        scanner.at = at;
        loop {
            let Some(piece) = scanner.next_piece(run) else { return };
            match (piece, router) {
                (Piece::Token(token), _) => each(token),
                (Piece::Run, None) => self.chain.cut(text, run, 0..run.len(), decoding, &mut each),
                (Piece::Run, Some(router)) => {
                    let best = route.get_or_insert_default().best(router.lexicon, text.text, run);
                    router.emit(text, run, best, decoding, &mut each);
                }
            }
            scanner.at = self.cut_clauses(text, &decoding.decoder.options, scanner.at, &mut each);
        }
    }

    pub fn cut_with_confidence<'t, 'g>(
        &'g self,
        mut text: Text<'t, 'g>,
        decoder: &mut Decoder,
        Buffers { run, path, route, tagging: waiting }: &mut Buffers,
    ) -> Result<Vec<(Token<'t, 'g>, f64)>> {
        self.mark(&mut text);
        let (router, decoding) = (self.router(), &mut Decoding { decoder, path });
        let mut tokens = Vec::with_capacity(expected_tokens(&text));
        let mut scanner = Scanner::new(&self.units, &self.chain, router, &text);
        while let Some(piece) = scanner.next_piece(run) {
            match (piece, router) {
                (Piece::Token(token), _) => tokens.push((token, 1.0)),
                (Piece::Run, None) => {
                    let each = |token, _, posterior| tokens.push((token, posterior));
                    self.chain.cut_with_confidence(&text, run, 0..run.len(), decoding, each)?;
                }
                (Piece::Run, Some(router)) => {
                    router.cut_with_confidence(
                        &text,
                        run,
                        route.get_or_insert_default(),
                        decoding,
                        &mut tokens,
                    )?;
                }
            }
        }
        if let Some(tagging) = self.tagging() {
            tagging.tag_with_confidence(&text, waiting.get_or_insert_default(), &mut tokens);
        }
        Ok(tokens)
    }

    pub fn n_best<'t, 'g, 's: 'g>(
        &'s self,
        mut text: Text<'t, 'g>,
        decoder: &mut Decoder<'s>,
        Buffers { run, path, .. }: &mut Buffers,
    ) -> Result<Segmentations<'t, 'g>> {
        self.mark(&mut text);
        let (router, decoding, mut parts) =
            (self.router(), &mut Decoding { decoder, path }, Vec::new());
        let mut scanner = Scanner::new(&self.units, &self.chain, router, &text);
        while let Some(piece) = scanner.next_piece(run) {
            match (piece, router) {
                (Piece::Token(token), _) => parts.push(Part::Fixed(token)),
                (Piece::Run, None) => Part::of_run(&self.chain, &text, run, decoding, &mut parts)?,
                (Piece::Run, Some(router)) => {
                    parts.push(Part::of_routes(router, &text, run, decoding.decoder.options)?)
                }
            }
        }
        Ok(Segmentations::new(text, parts, self.tagging()))
    }
}

/// Room for the tokens of most texts: one for every four bytes, up to a point.
#[inline(always)]
pub(crate) fn expected_tokens(text: &Text) -> usize {
    text.text.len().div_ceil(4).min(1 << 16)
}
