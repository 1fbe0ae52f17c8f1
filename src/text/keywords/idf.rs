//! Inverse document frequencies.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Read;
use std::sync::Arc;

use foldhash::HashMap;

use crate::error::{Result, error};
use crate::io::TextReader;
use crate::limits::MAX_WORD_CHARS;
use crate::text::engine::dag::{Shape, Trie, packed_trie};
use crate::text::fold::Folding;
use crate::text::segmenter::Segmenter;
use crate::text::words::check_bytes_of_words;

include!(concat!(env!("OUT_DIR"), "/idf.rs"));

/// A table of inverse document frequencies, which measure how rare each word is. As in jieba, a
/// missing word gets the median value. Clones share the table.
#[derive(Clone)]
pub struct Idf(Arc<Table>);

/// IDF values keyed by folded word, for the words that folding changes.
pub(super) type FoldedValues = HashMap<String, f64>;

struct Table {
    /// Maps each word to its index in `values`, whose first entry is the median.
    words: Trie,
    values: Vec<f64>,
    max: f64,
    /// The words that folding may change, with their values.
    unfolded: Vec<(String, f64)>,
}

impl Idf {
    /// jieba's table, which is part of the program.
    pub fn jieba() -> Self {
        static VALUES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/idf.values"));
        let values = VALUES.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
        Self::of_table(packed_trie!("idf", SHAPE), values, Vec::new())
    }

    /// A table of these words and values. A word that is listed twice keeps its last value.
    pub fn new(words: impl IntoIterator<Item = (impl Into<String>, f64)>) -> Result<Self> {
        let words: BTreeMap<String, f64> =
            words.into_iter().map(|(word, value)| (word.into(), value)).collect();
        words.iter().try_for_each(|(word, &value)| check(word, value))?;
        check_bytes_of_words(words.keys().map(String::len).sum())?;
        let mut values = Vec::from_iter(words.values().copied());
        values.sort_unstable_by(f64::total_cmp);
        let median = *values
            .get(values.len() / 2)
            .ok_or_else(|| error!(InvalidInput, "the table of IDF has no word"))?;
        values.dedup();
        let class = |value: f64| 1 + values.partition_point(|&other| other < value) as u32;
        let classes = Vec::from_iter(words.iter().map(|(word, &value)| (&**word, class(value))));
        let trie = Trie::new(&classes, 1 + values.len() as u32);
        values.insert(0, median);
        let unfolded =
            words.into_iter().filter(|(word, _)| Folding::ToSimplified.key(word) != **word);
        Ok(Self::of_table(trie, values, unfolded.collect()))
    }

    /// Reads `word value` on each line, as in jieba's `idf.txt`. A bad row is an error with its line.
    pub fn read(mut reader: TextReader<impl Read>) -> Result<Self> {
        let mut words = Vec::new();
        reader.for_each_line(|line| {
            let line = line.trim();
            if line.is_empty() {
                return Ok(());
            }
            let row = line.rsplit_once(char::is_whitespace);
            let row = row.and_then(|(word, value)| Some((word.trim_end(), value.parse().ok()?)));
            // Further columns, or another separator, would become part of the word.
            let is_whole = |word: &str| {
                !word.contains('\t') && (word.len() == 1 || !word.ends_with([',', ';', ':']))
            };
            let (word, value) = row.filter(|(word, _)| is_whole(word)).ok_or_else(|| {
                error!(Syntax, "{line:.40?} is not a word and its IDF, with a space between")
            })?;
            let unquoted = word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            let word = unquoted.filter(|word| !word.is_empty()).unwrap_or(word);
            check(word, value)?;
            words.push((word.to_owned(), value));
            Ok(())
        })?;
        Self::new(words).map_err(|error| error.in_optional_file(reader.file()))
    }

    /// Computes a table from `documents`. A word's IDF is 1 + ln(documents / documents with the
    /// word). The 1 keeps a word that is in every document from having no weight.
    pub fn count(
        segmenter: &Segmenter,
        documents: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        let mut worker = segmenter.worker();
        let mut holding = BTreeMap::<String, f64>::new();
        let mut all = 0.0;
        for document in documents {
            let tokens = worker.cut(document.as_ref());
            let words = BTreeSet::from_iter(tokens.iter().map(|token| token.folded()));
            for word in words.into_iter().filter(|word| check(word, 0.0).is_ok()) {
                *holding.entry(word.into_owned()).or_default() += 1.0;
            }
            all += 1.0;
        }
        Self::new(holding.into_iter().map(|(word, holding)| (word, 1.0 + f64::ln(all / holding))))
    }

    /// This table with more words, such as the [`entries`](Self::entries) of one that you have read. They
    /// replace any value that a word had, and the median is taken again.
    pub fn with_entries(
        &self,
        words: impl IntoIterator<Item = (impl Into<String>, f64)>,
    ) -> Result<Self> {
        let added = Vec::from_iter(words.into_iter().map(|(word, value)| (word.into(), value)));
        // An old row with a new word's folded spelling would take precedence over it.
        let hidden = BTreeSet::from_iter(
            added
                .iter()
                .map(|(word, _): &(String, f64)| Folding::ToSimplified.key(word).into_owned()),
        );
        Self::new(self.entries().filter(|(word, _)| !hidden.contains(word)).chain(added))
    }

    /// Every word with its value.
    pub fn entries(&self) -> impl Iterator<Item = (String, f64)> {
        let entries = self.0.words.entries().into_iter();
        entries.map(|(word, class)| (word, self.0.values[class as usize]))
    }

    /// The greatest value.
    pub(super) fn max(&self) -> f64 {
        self.0.max
    }

    fn of_table(words: Trie, values: Vec<f64>, unfolded: Vec<(String, f64)>) -> Self {
        let max = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        Self(Arc::new(Table { words, values, max, unfolded }))
    }

    pub(super) fn folded_by(&self, folding: Folding) -> FoldedValues {
        self.0.unfolded.iter().map(|(word, value)| (folding.key(word).into(), *value)).collect()
    }

    /// The IDF of a folded `word`. An entry with exactly this spelling takes precedence.
    pub(super) fn of(&self, word: &str, folded: &FoldedValues) -> f64 {
        match self.0.words.get(word) {
            Some(class) => self.0.values[class as usize],
            None => folded.get(word).copied().unwrap_or(self.0.values[0]),
        }
    }
}

fn check(word: &str, value: f64) -> Result<()> {
    if word.is_empty() || word.chars().nth(MAX_WORD_CHARS).is_some() {
        return Err(error!(
            InvalidInput,
            "{word:.40?} is empty, or longer than {MAX_WORD_CHARS} characters"
        ));
    }
    if !value.is_finite() {
        return Err(error!(
            InvalidInput,
            "the IDF of {word:.40?} must be a finite number, not {value}"
        ));
    }
    Ok(())
}

impl fmt::Debug for Idf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Idf").field("median", &self.0.values[0]).finish_non_exhaustive()
    }
}
