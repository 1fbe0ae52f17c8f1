//! Loading and saving `Dictionary` files, and building a dictionary from a word list.

use std::io::Read;
use std::marker::PhantomData;
use std::sync::Arc;

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::engine::DagEngine;
use super::lexicon::Base;
use crate::error::{Error, Result, error};
use crate::format::document::{self, Load, Save, Version};
use crate::format::pairs::Pairs;
use crate::io::TextReader;
use crate::text::engine::hmm::HmmEngine;
use crate::text::words::{UserWord, for_each_row};
use crate::{Model, memory};

/// The estimated memory for one row of a word list that is imported.
const ROW_BYTES: u64 = 400;

/// Each word's frequency and tag. A word without a tag has the empty one.
type Words = Pairs<Box<str>, (f64, Box<str>)>;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Dictionary", deny_unknown_fields)]
struct DictionaryFile {
    version: Version,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    licence: String,
    /// The total frequency, by which each word's frequency is divided.
    total: f64,
    words: Words,
    /// A whole model file.
    hmm: Box<RawValue>,
}

fn no_words() -> Error {
    error!(InvalidModel, "the dictionary has no word with a frequency above 0")
}

pub(crate) fn from_ron(text: &str) -> Result<DagEngine> {
    let DictionaryFile { licence, total, words, hmm, .. } =
        document::parse(text, "Dictionary", 1, PhantomData)?;
    for (word, (frequency, _)) in &words.0 {
        UserWord { word, frequency: Some(*frequency), tag: None }
            .check()
            .map_err(|cause| error!(InvalidModel, "words[{word:.40?}]: {cause}"))?;
        if word.trim() != &**word {
            return Err(error!(InvalidModel, "words: {word:.40?} has white space at an end"));
        }
    }
    let hmm = Model::<String, char>::from_ron(hmm.get_ron());
    let hmm = HmmEngine::new(&hmm.map_err(|cause| error!(InvalidModel, "hmm: {cause}"))?)?;
    let rows = words.0.iter().map(|(word, (frequency, tag))| UserWord {
        word,
        frequency: Some(*frequency),
        tag: Some(tag),
    });
    let licence = Some(licence).filter(|text| !text.is_empty());
    let mut base = Base::new(rows.collect(), &hmm.alphabet, licence)?;
    if base.total == 0.0 && base.len > 0 {
        return Err(no_words());
    }
    if base.len < words.0.len() {
        return Err(error!(InvalidModel, "words: a word is listed twice"));
    }
    let is_empty = base.len == 0 && total == 0.0;
    if !is_empty && !(f64::MIN_POSITIVE..1e100).contains(&total) {
        return Err(error!(InvalidModel, "total: it must be above 0 and below 1e100, not {total}"));
    }
    base.total = total;
    Ok(DagEngine::new(base, Arc::new(hmm)))
}

/// Saves the dictionary and its HMM, but not the user words.
pub(crate) fn to_ron(engine: &DagEngine) -> Result<String> {
    let base = &engine.lexicon.base;
    let row = |(word, index): (String, _)| {
        (word.into(), (base.frequency(index), base.tag(index).unwrap_or_default().into()))
    };
    let words: Words = base.words.entries().into_iter().map(row).collect();
    document::print(&DictionaryFile {
        version: Version,
        licence: base.licence.clone().unwrap_or_default(),
        total: base.total,
        words,
        hmm: document::nest(&engine.hmm.model()?.to_ron()?)?,
    })
}

/// Builds a dictionary from a word list.
pub(crate) fn import(mut reader: TextReader<impl Read>, hmm: HmmEngine) -> Result<DagEngine> {
    let mut rows = Vec::<(Box<str>, Option<f64>, Option<Box<str>>)>::new();
    let mut growth = memory::Growth::default();
    for_each_row(&mut reader, |row| {
        rows.push((row.word.into(), row.frequency, row.tag.map(Into::into)));
        growth.check(ROW_BYTES * rows.len() as u64)
    })?;
    let rows = rows.iter().map(|(word, frequency, tag)| UserWord {
        word,
        frequency: *frequency,
        tag: tag.as_deref(),
    });
    of_rows(rows.collect(), hmm).map_err(|error| error.in_optional_file(reader.file()))
}

pub(crate) fn of_rows(rows: Vec<UserWord>, hmm: HmmEngine) -> Result<DagEngine> {
    rows.iter().try_for_each(UserWord::check)?;
    let base = Base::new(rows, &hmm.alphabet, None)?;
    if base.total == 0.0 {
        return Err(no_words());
    }
    Ok(DagEngine::new(base, Arc::new(hmm)))
}
