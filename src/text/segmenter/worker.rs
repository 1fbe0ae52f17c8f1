//! The per-thread half of a segmenter.

use super::decode::{Decoded, Output};
use super::marks::Text;
use super::run::Run;
use super::scan::Sink;
use super::{Segmenter, Token};
use crate::dense::shared::Path;
use crate::dense::{self, State, option_methods};

/// Cuts texts, and reuses its buffers between them. Made by [`Segmenter::worker`].
///
/// Cutting never fails. Where no path is left, or the trellis would pass its limit, the text is
/// divided there. For the same reason a top-K of 0 counts as 1, and a beam below 0 as 0.
#[derive(Clone, Debug)]
pub struct SegmenterWorker<'s> {
    pub(super) segmenter: &'s Segmenter,
    decoder: dense::Decoder<'s>,
    run: Run,
    path: Path<State>,
}

impl Segmenter {
    /// A worker with the default options. Making one allocates nothing.
    pub fn worker(&self) -> SegmenterWorker<'_> {
        SegmenterWorker {
            segmenter: self,
            decoder: self.hmm.decoder(),
            run: Run::default(),
            path: Path::default(),
        }
    }
}

impl<'s> SegmenterWorker<'s> {
    option_methods!(decoder.options);

    /// The words of `text`, which is a string or a [`Text`] with marks.
    pub fn cut<'t>(&mut self, text: impl Into<Text<'t>>) -> Vec<Token<'t>>
    where
        's: 't,
    {
        let text = text.into();
        // Room for most texts, at a word for every four bytes.
        let mut tokens = Vec::with_capacity(text.text.len().div_ceil(4));
        self.cut_text(&text, &mut tokens);
        tokens
    }

    /// [`cut`](Self::cut) into a list that is cleared and reused.
    pub fn cut_into<'t>(&mut self, text: impl Into<Text<'t>>, tokens: &mut Vec<Token<'t>>)
    where
        's: 't,
    {
        tokens.clear();
        self.cut_text(&text.into(), tokens);
    }

    /// Cuts each text, on every core, and returns the results in order.
    #[cfg(feature = "parallel")]
    pub fn cut_batch<'t>(
        &self,
        texts: impl IntoIterator<Item = impl Into<Text<'t>>>,
    ) -> Vec<Vec<Token<'t>>>
    where
        's: 't,
    {
        use rayon::prelude::*;
        let Self { segmenter, decoder, .. } = self;
        let worker =
            || Self { decoder: segmenter.hmm.decoder_with(decoder.options), ..segmenter.worker() };
        let texts: Vec<Text> = texts.into_iter().map(Into::into).collect();
        texts.into_par_iter().map_init(worker, |worker, text| worker.cut(text)).collect()
    }

    fn cut_text<'t>(&mut self, text: &Text<'t>, tokens: &mut Vec<Token<'t>>)
    where
        's: 't,
    {
        self.walk(text, &mut Words { segmenter: self.segmenter, text, tokens });
    }

    /// Hands every piece of `text` to `output`, in order.
    #[inline(always)]
    pub(super) fn walk<'t>(&mut self, text: &Text<'t>, output: &mut impl Output<'t, 's>) {
        let Self { segmenter, decoder, run, path } = self;
        decoder.options.clamp();
        segmenter.scan(text, run, &mut Decoding { segmenter, decoder, path, text, output });
    }
}

struct Decoding<'a, 's, 't, O> {
    segmenter: &'s Segmenter,
    decoder: &'a mut dense::Decoder<'s>,
    path: &'a mut Path<State>,
    text: &'a Text<'t>,
    output: &'a mut O,
}

impl<'s, 't, O: Output<'t, 's>> Sink<'t> for Decoding<'_, 's, 't, O> {
    #[inline(always)]
    fn token(&mut self, token: Token<'t>) {
        self.output.token(token);
    }

    #[inline(always)]
    fn run(&mut self, run: &mut Run) {
        self.segmenter.decode_run(self.text, run, self.decoder, self.path, self.output);
    }
}

struct Words<'a, 't> {
    segmenter: &'t Segmenter,
    text: &'a Text<'t>,
    tokens: &'a mut Vec<Token<'t>>,
}

impl<'t> Output<'t, '_> for Words<'_, 't> {
    #[inline(always)]
    fn token(&mut self, token: Token<'t>) {
        self.tokens.push(token);
    }

    #[inline(always)]
    fn decoded(&mut self, _: &mut dense::Decoder, part: Decoded) {
        self.segmenter
            .read_words(self.text, part.offsets, part.states, |token, _| self.tokens.push(token));
    }
}
