//! The options that say how a labelled corpus is written.

use std::path::Path;

use anyhow::Result;
use clap::{Args, ValueEnum};
use hmmkit::text::{CorpusFormat, Sentence, TagColumn};

use crate::args::usage_error;
use crate::context::Context;

#[derive(Args)]
pub struct CorpusOptions {
    /// How the corpus is written [default: by its extension]
    #[arg(long, value_enum)]
    format: Option<FormatArg>,
    /// The CoNLL-U column that holds the tags [default: upos, or the tagger's own]
    #[arg(long, value_enum)]
    column: Option<ColumnArg>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatArg {
    /// CoNLL-U (.conllu)
    Conllu,
    /// A sentence a line, as word/tag (.pos, .tagged, and .txt for a tagger)
    Slash,
    /// A word and its tag a line, with blank lines between sentences (.tsv, .conll)
    Columns,
    /// A sentence a line, as words and spaces (.seg, and .txt for a segmenter)
    Words,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ColumnArg {
    Upos,
    Xpos,
}

impl From<ColumnArg> for TagColumn {
    fn from(column: ColumnArg) -> Self {
        match column {
            ColumnArg::Upos => TagColumn::Upos,
            ColumnArg::Xpos => TagColumn::Xpos,
        }
    }
}

impl CorpusOptions {
    pub fn column(&self, default: TagColumn) -> TagColumn {
        self.column.map_or(default, Into::into)
    }

    pub fn read_tagged(
        &self,
        context: &Context,
        file: &Path,
        column: TagColumn,
    ) -> Result<Vec<Sentence>> {
        let format = match self.format(file, CorpusFormat::Slash)? {
            CorpusFormat::Conllu(_) => CorpusFormat::Conllu(column),
            CorpusFormat::Words => {
                return Err(usage_error("a tagger needs tags, and the format `words` has none"));
            }
            other => other,
        };
        read(context, file, format)
    }

    pub fn read_words(&self, context: &Context, file: &Path) -> Result<Vec<Sentence>> {
        let format = match self.format(file, CorpusFormat::Words)? {
            CorpusFormat::Conllu(_) => CorpusFormat::ConlluWords,
            other => other,
        };
        let corpus = read(context, file, format)?;
        if self.format.is_none() && format == CorpusFormat::Words && looks_tagged(&corpus) {
            let file = file.display();
            return Err(usage_error(format!("{file} looks like word/tag: give --format slash")));
        }
        Ok(corpus)
    }

    fn format(&self, file: &Path, of_plain_text: CorpusFormat) -> Result<CorpusFormat> {
        let is_plain_text =
            file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"));
        Ok(match self.format {
            Some(FormatArg::Conllu) => CorpusFormat::Conllu(TagColumn::default()),
            Some(FormatArg::Slash) => CorpusFormat::Slash,
            Some(FormatArg::Columns) => CorpusFormat::Columns,
            Some(FormatArg::Words) => CorpusFormat::Words,
            None if is_plain_text => of_plain_text,
            None => CorpusFormat::of_extension(file).ok_or_else(|| {
                usage_error(format!("the name {} does not tell its format: give --format conllu, slash, columns or words", file.display()))
            })?,
        })
    }
}

fn read(context: &Context, file: &Path, format: CorpusFormat) -> Result<Vec<Sentence>> {
    let corpus = format.read(context.open(Some(file))?)?;
    anyhow::ensure!(!corpus.is_empty(), "{}: the corpus has no words", file.display());
    Ok(corpus)
}

fn looks_tagged(corpus: &[Sentence]) -> bool {
    corpus.iter().flat_map(Sentence::words).all(|word| word.contains('/'))
}
