//! The tagger that training makes: a linear model over each word and the words around it.

mod corpus;
mod features;
mod file;
mod lexicon;
mod paradigms;
mod profile;
mod scorer;
mod states;
mod train;

pub(in crate::text) use self::file::{TAGGER_VERSION, TaggerFile};
pub(super) use self::lexicon::{Guidance, MAX_CANDIDATES, case};
pub(super) use self::scorer::{ContextScorer, Window};
