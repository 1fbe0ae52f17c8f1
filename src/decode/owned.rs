//! A model together with the buffers that decode it.

use std::fmt;
use std::sync::Arc;

use crate::dense::query::decoder::Buffers;
use crate::dense::{Decoder, Hmm};
use crate::search::options::SearchOptions;
use crate::search::scratch::Scratch;

/// What an [`Owned`] can hold. Other crates cannot name it.
pub trait Reusable {
    /// What its decoder or worker needs beside the backend's buffers.
    type Buffers: Default + Send + Sync;
}

/// A shared model, segmenter or tagger, with options and buffers of its own.
///
/// A decoder or a worker borrows its model, so it cannot be kept in a struct beside it. This can:
/// it is `'static + Clone + Send`, and lends out a decoder or a worker whose buffers stay warm. A
/// clone shares the model, and starts with empty buffers.
///
/// ```
/// use hmmkit::{Model, Owned, Registry};
///
/// let mut weather = Owned::new(Registry::new().load::<Model<String, String>>("weather")?);
/// let forecast = std::thread::spawn(move || {
///     weather.decoder().decode(["clean"]).map(|path| path.states()[0].clone())
/// });
/// assert_eq!(forecast.join().unwrap()?, "Rainy");
/// # Ok::<(), hmmkit::Error>(())
/// ```
pub struct Owned<T: Reusable> {
    model: Arc<T>,
    options: SearchOptions,
    backend: Buffers,
    buffers: T::Buffers,
}

impl<T: Reusable> Owned<T> {
    /// Wraps a shared `model`, as a [`Registry`](crate::Registry) gives it.
    pub fn new(model: Arc<T>) -> Self {
        let (options, backend, buffers) = Default::default();
        Self { model, options, backend, buffers }
    }

    /// The options that each decoder or worker starts with.
    #[must_use]
    pub fn with_options(self, options: SearchOptions) -> Self {
        Self { options, ..self }
    }

    /// The model.
    pub fn model(&self) -> &Arc<T> {
        &self.model
    }

    /// The model, the options, the backend's buffers and the worker's own.
    #[inline]
    pub(crate) fn lend_buffers(
        &mut self,
    ) -> (&T, SearchOptions, Scratch<'_, Buffers>, Scratch<'_, T::Buffers>) {
        let Self { model, options, backend, buffers } = self;
        (model, *options, Scratch::Borrowed(backend), Scratch::Borrowed(buffers))
    }

    #[inline]
    pub(crate) fn lend(
        &mut self,
        hmm_of: impl FnOnce(&T) -> &Hmm,
    ) -> (&T, Decoder<'_>, Scratch<'_, T::Buffers>) {
        let (model, options, backend, buffers) = self.lend_buffers();
        let Hmm { weights, layouts } = hmm_of(model);
        (model, Decoder::new(weights, layouts, backend).with_options(options), buffers)
    }
}

impl Reusable for Hmm {
    type Buffers = ();
}

impl Owned<Hmm> {
    /// A decoder that works in these buffers, with these options.
    pub fn decoder(&mut self) -> Decoder<'_> {
        self.lend(|hmm| hmm).1
    }
}

impl<T: Reusable> Clone for Owned<T> {
    fn clone(&self) -> Self {
        Self::new(Arc::clone(&self.model)).with_options(self.options)
    }
}

impl<T: Reusable + fmt::Debug> fmt::Debug for Owned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Owned")
            .field("model", &self.model)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
