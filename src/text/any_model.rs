//! Loading a model without knowing its kind.

use std::sync::Arc;

use crate::error::Result;
use crate::format::kind::ModelKind;
use crate::text::{Segmenter, Tagger};
use crate::{Model, ModelSource, Registry};

/// A model, a tagger or a segmenter: whichever a file holds.
///
/// ```
/// use hmmkit::Registry;
/// use hmmkit::text::AnyModel;
///
/// assert!(matches!(AnyModel::load(&Registry::new(), "weather")?, AnyModel::Plain(_)));
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub enum AnyModel {
    /// A model, with strings for labels. One of B/M/E/S states also loads as a [`Segmenter`].
    Plain(Arc<Model<String, String>>),
    /// A tagger.
    Tagger(Arc<Tagger>),
    /// A segmenter that is more than a model.
    Segmenter(Arc<Segmenter>),
}

impl AnyModel {
    /// Loads a model by name or by path. Counts are a [`WrongKind`](crate::ErrorKind::WrongKind) error.
    pub fn load<'a>(registry: &Registry, source: impl Into<ModelSource<'a>>) -> Result<Self> {
        let source = source.into();
        match source.kind(registry)? {
            ModelKind::Tagger => source.load(registry).map(Self::Tagger),
            ModelKind::Segmenter => source.load(registry).map(Self::Segmenter),
            ModelKind::Model | ModelKind::Counts => source.load(registry).map(Self::Plain),
        }
    }
}
