//! The integration tests, in one binary so that they link once.
#![cfg(feature = "cli")]

mod backend;
mod command;
mod corpora;
mod corpus_formats;
mod dictionary;
mod dictionary_models;
mod examples;
mod frozen;
mod interchange;
mod known_answers;
mod layers;
mod learning;
mod memory;
mod model_file;
mod mutation;
mod owned;
mod properties;
mod registry;
mod segmenter;
mod shortcuts;
mod support;
mod tagger;
mod text_reader;
mod trained_segmenter;
mod training;
mod word_lists;
