//! The per-thread half of a segmenter.

use super::decode::{Decoded, Output};
use super::marks::Text;
use super::run::Run;
use super::scan::Sink;
use super::{Segmenter, Token};
use crate::dense::shared::Path;
use crate::dense::{self, State};
use crate::search::options::{Floor, SearchOptions};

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

    /// The words of `text`, which is a string or a [`Text`] with marks.
    pub fn cut<'t, 'g>(&mut self, text: impl Into<Text<'t, 'g>>) -> Vec<Token<'t, 'g>>
    where
        's: 'g,
    {
        self.cut_all(&text.into())
    }

    /// Calls `each` with the words that [`cut`](Self::cut) would give, in order. Once warm, it
    /// allocates nothing, except that a trained segmenter does so to score its characters.
    #[inline]
    pub fn cut_each<'t, 'g>(
        &mut self,
        text: impl Into<Text<'t, 'g>>,
        each: impl FnMut(Token<'t, 'g>),
    ) where
        's: 'g,
    {
        let text = &text.into();
        self.walk(text, &mut Words { segmenter: self.segmenter, text, each });
    }

    /// Cuts each text, on every core, and returns the results in order.
    #[cfg(feature = "parallel")]
    pub fn cut_batch<'t, 'g>(
        &self,
        texts: impl IntoIterator<Item = impl Into<Text<'t, 'g>>>,
    ) -> Vec<Vec<Token<'t, 'g>>>
    where
        's: 'g,
    {
        let texts = texts.into_iter().map(Into::<Text>::into);
        crate::search::batch::answer_all(self, texts, |worker, text| worker.cut(text))
    }

    /// Not generic, so that `cut` is compiled once.
    fn cut_all<'t, 'g>(&mut self, text: &Text<'t, 'g>) -> Vec<Token<'t, 'g>>
    where
        's: 'g,
    {
        // Room for most texts, at a word for every four bytes.
        let mut tokens = Vec::with_capacity(text.text.len().div_ceil(4));
        let each = |token| tokens.push(token);
        self.walk(text, &mut Words { segmenter: self.segmenter, text, each });
        tokens
    }

    /// Hands every piece of `text` to `output`, in order.
    #[inline(always)]
    pub(super) fn walk<'t, 'g>(
        &mut self,
        text: &Text<'t, 'g>,
        output: &mut impl Output<'t, 'g, 's>,
    ) {
        let Self { segmenter, decoder, run, path } = self;
        let SearchOptions { top_k, beam, .. } = &mut decoder.options;
        (*top_k, *beam) = (top_k.map(|k| k.max(1)), beam.map(|margin| margin.max(0.0)));
        segmenter.scan(text, run, &mut Decoding { segmenter, decoder, path, text, output });
    }
}

struct Decoding<'a, 's, 't, 'g, O> {
    segmenter: &'s Segmenter,
    decoder: &'a mut dense::Decoder<'s>,
    path: &'a mut Path<State>,
    text: &'a Text<'t, 'g>,
    output: &'a mut O,
}

impl<'s, 't, 'g, O: Output<'t, 'g, 's>> Sink<'t, 'g> for Decoding<'_, 's, 't, 'g, O> {
    #[inline(always)]
    fn token(&mut self, token: Token<'t, 'g>) {
        self.output.token(token);
    }

    #[inline(always)]
    fn run(&mut self, run: &mut Run) {
        self.segmenter.decode_run(self.text, run, self.decoder, self.path, self.output);
    }
}

struct Words<'a, 't, 'g, F> {
    segmenter: &'g Segmenter,
    text: &'a Text<'t, 'g>,
    each: F,
}

impl<'t, 'g, F: FnMut(Token<'t, 'g>)> Output<'t, 'g, '_> for Words<'_, 't, 'g, F> {
    #[inline(always)]
    fn token(&mut self, token: Token<'t, 'g>) {
        (self.each)(token);
    }

    #[inline(always)]
    fn decoded(&mut self, _: &mut dense::Decoder, part: Decoded) {
        self.segmenter
            .read_words(self.text, part.offsets, part.states, |token, _| (self.each)(token));
    }
}
