//! The options that several commands share, each group with what it does.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, anyhow};
use clap::{Args, ValueEnum};
use hmmkit::format::{Encoding, Lines};
use hmmkit::text::{CorpusColumn, CorpusFormat, CorpusReader, Sentence, TagColumn, UserWords};
use hmmkit::{BaumWelch, ErrorKind, Floor, Scale, SearchOptions, Table};

use crate::context::{Context, TextModel};
use crate::report::{hint, note, usage_error};

/// Parses a number that is finite and not negative.
pub fn amount(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|amount| (0.0..f64::INFINITY).contains(amount))
        .ok_or("give a number that is 0 or more")
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ScaleArg {
    #[default]
    Probability,
    Log,
}

impl From<ScaleArg> for Scale {
    fn from(scale: ScaleArg) -> Self {
        match scale {
            ScaleArg::Probability => Scale::Probability,
            ScaleArg::Log => Scale::Log,
        }
    }
}

#[derive(Args)]
pub struct Search {
    /// Keep only the K best states before each step. It can change the result
    #[arg(long, value_name = "K")]
    top_k: Option<NonZeroUsize>,
    /// Drop states whose log score is more than MARGIN below the best. It can change the result
    #[arg(long, value_name = "MARGIN", value_parser = amount)]
    beam: Option<f64>,
    /// How to treat weights at the floor [default: count]
    #[arg(long, value_enum)]
    floor: Option<FloorArg>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FloorArg {
    /// Fewer floor hits win, then the better score
    Count,
    /// Plain sums, which give jieba's path bit for bit
    Absorb,
}

impl Search {
    pub fn asks_to_count_floor(&self) -> bool {
        matches!(self.floor, Some(FloorArg::Count))
    }

    pub fn options(&self) -> SearchOptions {
        let options = SearchOptions::new().floor(match self.floor {
            None | Some(FloorArg::Count) => Floor::Count,
            Some(FloorArg::Absorb) => Floor::Absorb,
        });
        let options = self.top_k.map_or(options, |k| options.top_k(k.get()));
        self.beam.map_or(options, |margin| options.beam(margin))
    }
}

#[derive(Args)]
pub struct WordLists {
    /// A word list, as `word [frequency] [tag]` on each line [repeatable]
    #[arg(long, value_name = "FILE")]
    words: Vec<PathBuf>,
    /// The encoding of the word lists, whatever --encoding says [default: utf-8]
    #[arg(long, value_name = "LABEL", requires = "words")]
    words_encoding: Option<Encoding>,
}

impl WordLists {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn read(&self, context: &Context) -> Result<Vec<(&Path, UserWords)>> {
        let read = |file: &Path| {
            let reader =
                context.open(Some(file))?.encoding(self.words_encoding.unwrap_or_default());
            UserWords::read(reader).map_err(|error| match error.kind() {
                ErrorKind::Encoding => {
                    anyhow!("{error}; name the text's encoding with --words-encoding")
                }
                _ => error.into(),
            })
        };
        self.words.iter().map(|file| Ok((file.as_path(), read(file)?))).collect()
    }
}

#[derive(Args, Clone, Copy)]
pub struct Splitting {
    /// Take each character as a symbol, instead of splitting at white space
    #[arg(long)]
    chars: bool,
}

impl Splitting {
    /// With `--chars`, white space inside a line is a symbol, unless `model` does not know it.
    pub fn split<'l>(
        self,
        line: &'l str,
        model: Option<&TextModel>,
    ) -> impl Iterator<Item = &'l str> + Clone {
        let (words, characters) = if self.chars { ("", line.trim()) } else { (line, "") };
        let characters = characters.split_inclusive(|_| true).filter(move |character| {
            !character.starts_with(char::is_whitespace)
                || model.is_none_or(|m| m.symbol_index(*character).is_some())
        });
        words.split_whitespace().chain(characters)
    }

    /// Warns before a model of characters learns whole words as new symbols.
    pub fn check_against<'l>(self, model: &TextModel, lines: impl Iterator<Item = &'l str>) {
        let mut words = lines.flat_map(str::split_whitespace);
        if self.misses_chars(model) && words.any(|word| word.chars().nth(1).is_some()) {
            note(
                "warning: the model's symbols are single characters, and these are not: try --chars",
            );
        }
    }

    fn misses_chars(self, model: &TextModel) -> bool {
        !self.chars && model.symbols().all(|symbol| symbol.chars().count() == 1)
    }
}

/// Counts the symbols that a model did not know, to say so once.
#[derive(Default)]
pub struct UnknownCount(AtomicUsize);

impl UnknownCount {
    pub fn add(&self, count: usize) {
        if count > 0 {
            self.0.fetch_add(count, Ordering::Relaxed);
        }
    }

    pub fn add_among<'l>(&self, symbols: impl Iterator<Item = &'l str>, model: &TextModel) {
        self.add(symbols.filter(|&symbol| model.symbol_index(symbol).is_none()).count());
    }

    pub fn report(self, model: &TextModel, splitting: Splitting) {
        let symbols = match self.0.into_inner() {
            0 => return,
            1 => "1 symbol was".into(),
            count => format!("{count} symbols were"),
        };
        let wants_chars = splitting.misses_chars(model);
        let hint =
            if wants_chars { "; its symbols are single characters, so try --chars" } else { "" };
        note(format_args!("{symbols} unknown to the model, and scored at the floor{hint}"));
    }
}

#[derive(Args)]
pub struct CorpusOptions {
    /// How the corpus is written [default: by its extension and first lines]
    #[arg(long, value_enum)]
    format: Option<FormatArg>,
    /// The column of the tags: upos, xpos, or a number counted from 1 [default: upos or the
    /// one after the words; for eval, the tagger's own]
    #[arg(long)]
    column: Option<CorpusColumn>,
    /// The column of the words, counted from 1 [default: 1, or 2 if the first counts the words]
    #[arg(long, value_name = "N")]
    word_column: Option<NonZeroUsize>,
    /// Columns that hold features of your own, for a tagger, counted from 1 [for eval: the tagger's own]
    #[arg(long, value_name = "N,M", value_delimiter = ',')]
    feature_columns: Vec<NonZeroUsize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatArg {
    /// CoNLL-U or CoNLL-X (.conllu)
    Conllu,
    /// A sentence a line, as word/tag (.pos, .tagged, and .txt for a tagger)
    Slash,
    /// A sentence a line, as word_TAG
    Underscore,
    /// A word and its tag a line, with blank lines between sentences (.tsv, .conll)
    Columns,
    /// A sentence a line, as words and spaces (.seg, and .txt for a segmenter)
    Words,
}

impl CorpusOptions {
    /// Reads `file` with `reader` and these options.
    pub fn read(
        &self,
        context: &Context,
        file: &Path,
        mut reader: CorpusReader,
    ) -> Result<Vec<Sentence>> {
        if let Some(format) = self.format {
            reader = reader.format(match format {
                FormatArg::Conllu => CorpusFormat::Conllu(TagColumn::default()),
                FormatArg::Slash => CorpusFormat::Slash,
                FormatArg::Underscore => CorpusFormat::Underscore,
                FormatArg::Columns => CorpusFormat::Columns,
                FormatArg::Words => CorpusFormat::Words,
            });
        }
        if !self.feature_columns.is_empty() {
            reader = reader.feature_columns(self.feature_columns.iter().copied());
        }
        let reader = self.column.into_iter().fold(reader, CorpusReader::column);
        let reader = self.word_column.into_iter().fold(reader, CorpusReader::word_column);
        let corpus =
            reader.read(context.open(Some(file))?).map_err(|error| match error.kind() {
                ErrorKind::InvalidOption
                | ErrorKind::AmbiguousWordColumn
                | ErrorKind::AmbiguousTagColumn => usage_error(format!("{error}{}", hint(&error))),
                _ => error.into(),
            })?;
        anyhow::ensure!(!corpus.is_empty(), "{}: the corpus has no words", file.display());
        Ok(corpus)
    }
}

/// A file of one sequence a line.
pub struct SequenceFile<'a> {
    file: &'a Path,
    batches: Vec<Lines>,
}

impl<'a> SequenceFile<'a> {
    pub fn read(context: &Context, file: &'a Path) -> Result<Self> {
        Ok(Self { file, batches: context.open(Some(file))?.read_all_lines()? })
    }

    /// Blank lines stay in, as empty sequences, so that a sequence's index tells its line.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.batches.iter().flat_map(|lines| lines.iter()).flat_map(|(_, line)| line)
    }

    /// Names the line of the sequence that `error` is about.
    pub fn locate(&self, error: hmmkit::Error) -> anyhow::Error {
        match error.sequence() {
            Some(index) => {
                anyhow!("{}: line {}: {}", self.file.display(), index + 1, error.message())
            }
            None => error.into(),
        }
    }
}

/// How counts become a model.
#[derive(Args)]
pub struct UpdateRules {
    /// Tables to leave as they are
    #[arg(long, value_enum, value_delimiter = ',', value_name = "TABLES")]
    freeze: Vec<TableArg>,
    /// Add this to the count of every entry that is not impossible
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = amount)]
    pseudo_count: f64,
    /// The least start or transition probability
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = amount)]
    min_state_prob: f64,
    /// The least emission probability
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = amount)]
    min_emission_prob: f64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum TableArg {
    Start,
    Transition,
    Emission,
}

impl UpdateRules {
    pub fn options(&self) -> Result<BaumWelch<'static>> {
        self.check_frozen()?;
        let options = BaumWelch::new()
            .pseudo_count(self.pseudo_count)
            .min_state_prob(self.min_state_prob)
            .min_emission_prob(self.min_emission_prob);
        Ok(self.freeze.iter().fold(options, |options, table| {
            options.freeze(match table {
                TableArg::Start => Table::Start,
                TableArg::Transition => Table::Transition,
                TableArg::Emission => Table::Emission,
            })
        }))
    }

    /// Refuses an option whose tables are all frozen, since it would do nothing.
    fn check_frozen(&self) -> Result<()> {
        use TableArg::{Emission, Start, Transition};
        for (option, value, tables) in [
            ("--pseudo-count", self.pseudo_count, &[Start, Transition, Emission][..]),
            ("--min-state-prob", self.min_state_prob, &[Start, Transition]),
            ("--min-emission-prob", self.min_emission_prob, &[Emission]),
        ] {
            if value > 0.0 && tables.iter().all(|table| self.freeze.contains(table)) {
                return Err(usage_error(format!(
                    "{option} has no effect: --freeze holds its tables"
                )));
            }
        }
        Ok(())
    }
}
