//! Loading a model without knowing its kind.

use std::sync::Arc;

use hmmkit::text::{Segmenter, Tagger};
use hmmkit::{ErrorKind, Load};

use crate::context::Context;

/// The command reads every model with strings for labels.
pub type TextModel = hmmkit::Model<String, String>;

pub enum AnyModel {
    Plain(Arc<TextModel>),
    Tagger(Arc<Tagger>),
    Segmenter,
}

impl AnyModel {
    pub fn load(context: &Context, name: &str) -> hmmkit::Result<Self> {
        if let Some(model) = load_if_kind(context, name)? {
            Ok(Self::Plain(model))
        } else if let Some(tagger) = load_if_kind(context, name)? {
            Ok(Self::Tagger(tagger))
        } else {
            context.load::<Segmenter>(name).map(|_| Self::Segmenter)
        }
    }
}

/// The model, or `None` if it is of another kind than `T`.
pub fn load_if_kind<T: Load + Send + Sync + 'static>(
    context: &Context,
    name: &str,
) -> hmmkit::Result<Option<Arc<T>>> {
    match context.load(name) {
        Err(error) if error.kind() == ErrorKind::WrongKind => Ok(None),
        loaded => loaded.map(Some),
    }
}
