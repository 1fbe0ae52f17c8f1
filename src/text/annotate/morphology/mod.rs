//! Lemmas, XPOS and FEATS, for words that have their tags.

mod lemmatizer;
mod model;

pub use self::model::{Analysis, Morphology};
pub(crate) use self::model::{MorphologyFile, MorphologyModel};
