//! The integration tests, in one binary so that they link once.
//!
//! All need the built-in models and `text`. What needs another feature is gated where it stands.
#![cfg(feature = "jieba")]

mod backend;
#[cfg(feature = "cli")]
mod command;
mod corpora;
mod corpus_formats;
mod dictionary;
mod dictionary_models;
mod documents;
mod entities;
#[cfg(feature = "cli")]
mod examples;
mod front_ends;
mod frozen;
mod inflection;
#[cfg(feature = "interchange")]
mod interchange;
#[cfg(feature = "keywords")]
mod keywords;
mod known_answers;
mod layers;
mod learning;
mod like_jieba;
mod logits;
mod memory;
mod model_file;
#[cfg(all(feature = "interchange", feature = "random"))]
mod mutation;
mod owned;
mod properties;
mod real_text;
#[cfg(feature = "files")]
mod registry;
mod respelling_trained;
mod scripts;
mod segmenter;
mod serving;
mod shortcuts;
mod steady;
mod support;
mod tagger;
mod text_reader;
mod trained_segmenter;
#[cfg(all(feature = "parallel", feature = "random"))]
mod training;
mod word_lists;
