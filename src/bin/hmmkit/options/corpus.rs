//! The options that say how a labelled corpus is written.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::Result;
use clap::{Args, ValueEnum};
use hmmkit::ErrorKind;
use hmmkit::text::{CorpusColumn, CorpusFormat, CorpusReader, Sentence, TagColumn};

use crate::args::usage_error;
use crate::context::Context;
use crate::report::hint;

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
