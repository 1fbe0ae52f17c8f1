//! Text: cutting it into words, tagging them, and learning both from a labelled corpus.
//!
//! A [`Segmenter`] or a [`Tagger`] is immutable and can be shared. Each thread makes its own
//! worker from it, which holds a decoder and its buffers.
//!
//! ```
//! use hmmkit::Registry;
//! use hmmkit::text::Segmenter;
//!
//! let segmenter = Registry::new().load::<Segmenter>("jieba-pos")?;
//! let tokens = segmenter.cut("王龘今天去北京大学");
//! assert_eq!((tokens[3].text(), tokens[3].tag()), ("北京大学", Some("nt")));
//! # Ok::<(), hmmkit::Error>(())
//! ```

mod annotate;
mod any_model;
mod bmes;
mod columns_filler;
mod conllu;
mod corpus;
mod dictionary;
mod engine;
mod eval;
mod fold;
#[cfg(feature = "keywords")]
mod keywords;
mod legacy;
mod linear;
mod offsets;
mod scan;
mod segmenter;
mod spelling;
mod tagger;
mod tags;
#[cfg(feature = "tantivy")]
mod tantivy;
mod trainer;

pub use self::annotate::{Analysis, Morphology};
pub use self::any_model::AnyModel;
pub use self::conllu::{ConlluFiller, ConlluWriter};
pub use self::corpus::{
    ConlluLine, ConlluParser, ConlluSentence, CorpusColumn, CorpusFormat, CorpusReader, Sentence,
    TagColumn,
};
pub use self::dictionary::{Dictionary, UserWord, UserWords};
pub use self::eval::{Confusion, EntityCounts, EntityReport, SegmenterReport, TaggerReport};
#[cfg(feature = "keywords")]
pub use self::keywords::{Idf, Keyword, Keywords};
pub use self::offsets::Offsets;
pub use self::segmenter::{
    ListedWord, RawSentence, Segmentations, Segmenter, SegmenterWorker, Text, Token,
};
pub use self::tagger::{Tagger, TaggerWorker, Taggings, Word};
pub use self::tags::spans::Entity;
#[cfg(feature = "tantivy")]
pub use self::tantivy::TantivyTokenizer;
pub use self::trainer::Trainer;
