//! Loading a model without knowing its kind.

use std::sync::Arc;

use anyhow::Result;
use hmmkit::ModelKind;
use hmmkit::text::{Segmenter, Tagger};

use crate::context::{Context, TextModel};

pub enum AnyModel {
    Plain(Arc<TextModel>),
    Tagger(Arc<Tagger>),
    Segmenter(Arc<Segmenter>),
}

impl AnyModel {
    pub fn load(context: &Context, name: &str) -> Result<Self> {
        Ok(match context.kind(name)? {
            ModelKind::Tagger => Self::Tagger(context.load(name)?),
            ModelKind::Segmenter => Self::Segmenter(context.load(name)?),
            _ => Self::Plain(context.load(name)?),
        })
    }
}
