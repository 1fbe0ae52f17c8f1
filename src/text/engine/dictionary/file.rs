//! A dictionary model's file, version 1, and the other ways to make one.

use std::io::Read;
use std::marker::PhantomData;

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::base::Base;
use crate::error::{Result, error};
use crate::format::document::{self, Load, Save, Version};
use crate::format::pairs::Pairs;
use crate::io::TextReader;
use crate::memory;
use crate::model::{About, Model};
use crate::text::dictionary::for_each_row;

/// Each word's frequency and tag. A word without a tag has the empty one.
type Words = Pairs<Box<str>, (f64, Box<str>)>;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Dictionary", deny_unknown_fields)]
struct DictionaryFile {
    version: Version,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    licence: String,
    /// What the frequencies are shares of.
    total: f64,
    words: Words,
    /// A whole model file.
    hmm: Box<RawValue>,
}

fn base_of(words: &Words, hmm: Model<String, char>, about: About) -> Result<Base> {
    Base::new(
        words.0.iter().map(|(word, (frequency, tag))| (&**word, *frequency, &**tag)),
        hmm,
        about,
    )
}

pub(crate) fn from_ron(text: &str) -> Result<Base> {
    let DictionaryFile { licence, total, words, hmm, .. } =
        document::parse(text, "Dictionary", PhantomData)?;
    for (word, (frequency, _)) in &words.0 {
        Base::check(word, *frequency)
            .map_err(|cause| error!(InvalidModel, "words[{word:.40?}]: {cause}"))?;
        if word.trim() != &**word {
            return Err(error!(InvalidModel, "words: {word:.40?} has white space at an end"));
        }
    }
    let hmm =
        Model::from_ron(hmm.get_ron()).map_err(|cause| error!(InvalidModel, "hmm: {cause}"))?;
    let about = About { description: None, licence: Some(licence).filter(|text| !text.is_empty()) };
    let mut base = base_of(&words, hmm, about)?;
    if base.len() < words.0.len() {
        return Err(error!(InvalidModel, "words: a word is listed twice"));
    }
    if !(f64::MIN_POSITIVE..1e100).contains(&total) {
        return Err(error!(InvalidModel, "total: it must be above 0 and below 1e100, not {total}"));
    }
    base.total = total;
    Ok(base)
}

pub(crate) fn to_ron(base: &Base) -> Result<String> {
    let row = |(word, &class): (String, _)| {
        let (frequency, tag) = base.class(class);
        (word.into(), (frequency, tag.unwrap_or_default().into()))
    };
    let mut words: Words = base.words.entries().map(row).collect();
    words.0.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let hmm = RawValue::from_boxed_ron(base.hmm.to_ron()?.trim_end().into());
    document::print(&DictionaryFile {
        version: Version,
        licence: base.about.licence.clone().unwrap_or_default(),
        total: base.total,
        words,
        hmm: hmm.map_err(|cause| error!(Unsupported, "RON cannot hold this: {cause}"))?,
    })
}

/// Reads a jieba dictionary. A word without a frequency was seen once.
pub(crate) fn import(mut reader: TextReader<impl Read>, hmm: Model<String, char>) -> Result<Base> {
    let mut words: Words = Pairs(Vec::new());
    for_each_row(&mut reader, |row| {
        if words.0.len() == words.0.capacity() {
            memory::check(400 * words.0.len() as u64)?;
        }
        let tag = row.tag.unwrap_or_default();
        words.0.push((row.word.into(), (row.frequency.unwrap_or(1.0), tag.into())));
        Ok(())
    })?;
    base_of(&words, hmm, About::default()).map_err(|error| error.in_optional_file(reader.file()))
}

/// What the registry holds for `jieba` and `jieba-tagged`, whose words it stores once.
#[cfg(feature = "jieba")]
pub(crate) fn builtin(text: &str) -> Result<Base> {
    use crate::registry::{JIEBA_WORDS, Registry};

    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct JiebaWords {
        hmm: String,
    }

    let JiebaWords { hmm } = document::parse(text, "JiebaWords", PhantomData)?;
    let hmm: Model<String, char> = std::sync::Arc::unwrap_or_clone(Registry::new().load(&hmm)?);
    let about = About { description: None, licence: hmm.about.licence.clone() };
    // The rows are known to be `word frequency tag`, and starting fast matters.
    let (mut start, mut spaces) = (0, [0; 2]);
    let rows = JIEBA_WORDS.bytes().enumerate().filter(|&(_, byte)| byte <= b' ').filter_map(
        |(at, byte)| {
            if byte == b' ' {
                spaces = [spaces[1], at];
                return None;
            }
            let word = &JIEBA_WORDS[std::mem::replace(&mut start, at + 1)..spaces[0]];
            let frequency: u32 = JIEBA_WORDS[spaces[0] + 1..spaces[1]].parse().ok()?;
            Some((word, f64::from(frequency), &JIEBA_WORDS[spaces[1] + 1..at]))
        },
    );
    Base::new(rows, hmm, about)
}
