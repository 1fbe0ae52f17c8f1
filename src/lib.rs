//! Hidden Markov models keyed by labels.
//!
//! ```
//! use hmmkit::{Model, Registry};
//!
//! let model = Registry::new().load::<Model<String, String>>("weather")?;
//! let path = model.decoder().decode(["walk", "shop", "clean"])?;
//! assert_eq!(path.states(), ["Sunny", "Rainy", "Rainy"]);
//! # Ok::<(), hmmkit::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Build a model, or read one back | [`Model`] |
//! | Load or save one | [`Registry`], [`Load`], [`Save`] |
//! | Decode, score, rank, stream or explain | [`Decoder`] |
//! | Add constraints, or emission scores of your own | [`Input`] |
//! | Decode a network's scores under BIO or a CRF | [`Model::from_tags`], [`Logits`] |
//! | Learn from bare sequences | [`Model::fit`] |
//! | Learn from labelled ones | [`Counts`] |
//! | Cut text into words, or tag words | [`text`] |
//! | Choose among overlapping spans, as a dictionary tokenizer does | [`lattice`] |
//! | Work with integers | [`dense`] |
//! | Move models in from other tools, or out | [`mod@format`] |
//!
//! # Features
//!
//! All but `tantivy` are on by default. With none, the crate still builds, loads, decodes and trains models.
//!
//! | Feature | Adds |
//! |---|---|
//! | `builtin` | The models `jieba-seg`, `jieba-pos`, `weather` and `boxes` |
//! | `jieba` | The models `jieba` and `jieba-tagged`, with jieba's dictionary; implies `builtin` and `text` |
//! | `keywords` | Keywords by TF-IDF and TextRank, with jieba's table of IDF; implies `jieba` |
//! | `encodings` | Reading text in any encoding |
//! | `files` | [`Save::save`]; implies `encodings` |
//! | `text` | Segmenters, taggers and corpora; implies `encodings` |
//! | `interchange` | Other tools' formats; implies `files` |
//! | `parallel` | Batch calls and training on every core, on rayon's current pool |
//! | `random` | Sampling and random starts |
//! | `cli` | The `hmmkit` command; implies all those above |
//! | `tantivy` | `text::TantivyTokenizer`, for the tantivy search engine; implies `text` |

// Each module imports only from those in its own group and the groups above.
mod bits;
mod error;
pub mod limits;
mod memory;
mod score;

mod io;
mod search;

pub mod dense;
pub mod lattice;

mod decode;
mod model;
mod train;

pub mod format;
mod registry;

#[cfg(feature = "text")]
pub mod text;

#[cfg(feature = "random")]
pub use crate::decode::Sampler;
pub use crate::decode::{
    Decoder, Input, Logits, NBest, Owned, Posteriors, Sequence, Stream, Trellis,
};
pub use crate::dense::exact::trellis::Cell;
pub use crate::dense::path::Path;
pub use crate::dense::query::{path_score::PathScore, stream::Settled};
pub use crate::dense::train::{
    BaumWelch, Ends, Estimator, FitReport, Progress, Smoothing, StopReason, Table,
};
pub use crate::error::{Error, ErrorKind, Result, Setting};
pub use crate::format::document::{Load, Save};
pub use crate::format::kind::ModelKind;
pub use crate::model::{Entity, Key, Label, Model, ModelBuilder, TagScheme, Warning};
pub use crate::registry::{ModelSource, Registry};
pub use crate::score::{MIN_FLOAT, Scale, Score, top_states};
pub use crate::search::options::{Floor, SearchOptions, UnknownSymbols};
pub use crate::train::Counts;

/// Compiles and runs the Rust in the manual.
#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/documents.md")]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/logits.md")]
#[doc = include_str!("../docs/migrating.md")]
#[doc = include_str!("../docs/tokenizers.md")]
#[doc = include_str!("../docs/training.md")]
struct Manual;
