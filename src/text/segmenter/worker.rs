//! The per-thread half of a segmenter.

use std::fmt;

use super::n_best::Segmentations;
use super::pipeline::{Buffers, Pipeline, expected_tokens};
use super::text::Text;
use super::token::Token;
use crate::error::Result;
use crate::text::internals::{Scratch, option_setters};
use crate::{Floor, SearchOptions};

/// Cuts texts, and reuses its buffers between them. Made by
/// [`Segmenter::worker`](crate::text::Segmenter::worker), or lent by an [`Owned`](crate::Owned).
///
/// Cutting never fails. Where no path is left, or the trellis would pass its limit, the text is
/// divided there. For the same reason a top-K of 0 counts as 1, and a beam below 0 as 0.
#[derive(Clone)]
pub struct SegmenterWorker<'s> {
    pub(super) pipeline: &'s Pipeline,
    options: SearchOptions,
    pub(super) buffers: Scratch<'s, Buffers>,
}

impl<'s> SegmenterWorker<'s> {
    #[inline]
    pub(super) fn new(
        pipeline: &'s Pipeline,
        options: SearchOptions,
        buffers: Scratch<'s, Buffers>,
    ) -> Self {
        Self { pipeline, options: within_range(pipeline, options), buffers }
    }

    /// Replaces all the options.
    #[must_use]
    pub fn with_options(mut self, options: SearchOptions) -> Self {
        self.options = within_range(self.pipeline, options);
        self
    }

    /// The options in force.
    pub fn options(&self) -> SearchOptions {
        self.options
    }

    option_setters!();

    /// The words of `text`, which is a string or a [`Text`] with marks.
    pub fn cut<'t, 'g>(&mut self, text: impl Into<Text<'t, 'g>>) -> Vec<Token<'t, 'g>>
    where
        's: 'g,
    {
        self.tokens(text.into())
    }

    // Unlike `cut`, this is not generic, so a program has one copy of it.
    fn tokens<'t, 'g>(&mut self, text: Text<'t, 'g>) -> Vec<Token<'t, 'g>>
    where
        's: 'g,
    {
        let mut tokens = Vec::with_capacity(expected_tokens(&text));
        self.cut_each(text, |token| tokens.push(token));
        tokens
    }

    /// Calls `each` with the words that [`cut`](Self::cut) would give, in order. Once warm, it
    /// allocates nothing, unless the text needs folding or holds an address, or the segmenter comes
    /// from a file of version 1, or tags unknown words or several sentences.
    #[inline]
    pub fn cut_each<'t, 'g>(
        &mut self,
        text: impl Into<Text<'t, 'g>>,
        each: impl FnMut(Token<'t, 'g>),
    ) where
        's: 'g,
    {
        self.pipeline.cut(text.into(), &self.options, &mut self.buffers, each);
    }

    /// The words of `text` as [`Segmenter::cut_for_search`](crate::text::Segmenter::cut_for_search)
    /// gives them.
    pub fn cut_for_search<'t, 'g>(&mut self, text: impl Into<Text<'t, 'g>>) -> Vec<Token<'t, 'g>>
    where
        's: 'g,
    {
        self.tokens_for_search(text.into())
    }

    fn tokens_for_search<'t, 'g>(&mut self, text: Text<'t, 'g>) -> Vec<Token<'t, 'g>>
    where
        's: 'g,
    {
        let mut tokens = Vec::with_capacity(expected_tokens(&text));
        self.cut_for_search_each(text, |token| tokens.push(token));
        tokens
    }

    /// Calls `each` with the words that [`cut_for_search`](Self::cut_for_search) would give, in order.
    pub fn cut_for_search_each<'t, 'g>(
        &mut self,
        text: impl Into<Text<'t, 'g>>,
        each: impl FnMut(Token<'t, 'g>),
    ) where
        's: 'g,
    {
        self.pipeline.cut_for_search(text.into(), &self.options, &mut self.buffers, each);
    }

    /// The words of `text` as [`Segmenter::cut_all`](crate::text::Segmenter::cut_all) gives them.
    pub fn cut_all<'t, 'g>(&mut self, text: impl Into<Text<'t, 'g>>) -> Vec<Token<'t, 'g>>
    where
        's: 'g,
    {
        let mut tokens = Vec::new();
        self.cut_all_each(text, |token| tokens.push(token));
        tokens
    }

    /// Calls `each` with the words that [`cut_all`](Self::cut_all) would give, in order.
    pub fn cut_all_each<'t, 'g>(
        &mut self,
        text: impl Into<Text<'t, 'g>>,
        mut each: impl FnMut(Token<'t, 'g>),
    ) where
        's: 'g,
    {
        self.pipeline.cut_all(text.into(), &self.options, &mut self.buffers, &mut each);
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
        crate::text::internals::answer_all(self, texts, |worker, text| worker.cut(text))
    }

    /// [`cut`](Self::cut), with the posterior probability of each token: that a word starts and
    /// ends just there, and has that tag. A token that rules decide has 1. With a dictionary it is
    /// among the routes through that, and for a word that the HMM found, among its paths too.
    ///
    /// It fails only if a run is too long for its trellis, or the tokens do not fit in memory.
    pub fn cut_with_confidence<'t, 'g>(
        &mut self,
        text: impl Into<Text<'t, 'g>>,
    ) -> Result<Vec<(Token<'t, 'g>, f64)>>
    where
        's: 'g,
    {
        self.pipeline.cut_with_confidence(text.into(), &self.options, &mut self.buffers)
    }

    /// Every distinct way to cut `text`, best first, each found when it is asked for. The first
    /// is [`cut`](Self::cut)'s. With a dictionary these are its routes, with their scores, each
    /// finished by the HMM's best path. An HMM alone stops early if 4,096 paths in a row repeat
    /// earlier cuts, as they can where a word was deleted.
    ///
    /// The only error is a run that is too long for its trellis.
    pub fn n_best<'t, 'g>(&mut self, text: impl Into<Text<'t, 'g>>) -> Result<Segmentations<'t, 'g>>
    where
        's: 'g,
    {
        self.pipeline.n_best(text.into(), &self.options, &mut self.buffers)
    }
}

#[inline]
fn within_range(pipeline: &Pipeline, options: SearchOptions) -> SearchOptions {
    let (top_k, beam) = (options.top_k.map(|k| k.max(1)), options.beam.map(|beam| beam.max(0.0)));
    let floor = if pipeline.engine.jieba_rules().is_some() { Floor::Absorb } else { options.floor };
    SearchOptions { top_k, beam, floor, ..options }
}

impl fmt::Debug for SegmenterWorker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SegmenterWorker").field("options", &self.options()).finish_non_exhaustive()
    }
}
