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
mod columns_filler;
mod conllu;
mod corpus;
mod engine;
mod eval;
mod fold;
mod internals;
#[cfg(feature = "keywords")]
mod keywords;
mod linear;
mod scan;
mod segmenter;
mod tagger;
#[cfg(feature = "tantivy")]
mod tantivy;
mod trainer;
mod words;

pub use self::annotate::{Analysis, Morphology};
pub use self::any_model::AnyModel;
pub use self::conllu::{ConlluFiller, ConlluSentence, ConlluWriter};
pub use self::corpus::{
    ConlluLine, ConlluParser, CorpusColumn, CorpusFormat, CorpusReader, Sentence, TagColumn,
};
pub use self::eval::{Confusion, EntityCounts, EntityReport, SegmenterReport, TaggerReport};
#[cfg(feature = "keywords")]
pub use self::keywords::{Idf, Keyword, Keywords};
pub use self::segmenter::Offsets;
pub use self::segmenter::{
    AnnotatedSentence, AnnotatedToken, AnnotatedWord, Annotator, Input, ListedWord, RawSentence,
    Segmentations, Segmenter, SegmenterWorker, Text, Token,
};
pub use self::tagger::{Tagger, TaggerWorker, Taggings, Word};
#[cfg(feature = "tantivy")]
pub use self::tantivy::TantivyTokenizer;
pub use self::trainer::Trainer;
pub use self::words::{Dictionary, UserWord, UserWords};
#[doc(no_inline)]
pub use crate::Entity;
