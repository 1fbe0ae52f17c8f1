//! `hmmkit import`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, Subcommand};
use hmmkit::format::{MatrixImport, import_cppjieba, import_jieba, import_json};
use hmmkit::text::Segmenter;
use hmmkit::{Label, Model};
use serde::Serialize;

use crate::context::{Context, Output};
use crate::options::ScaleArg;
use crate::report::{note, usage_error};

/// Convert another tool's model to RON
#[derive(Args)]
#[command(after_help = "Example:\n  hmmkit import matrices A.txt B.txt init.txt -o boxes.ron")]
#[command(subcommand_value_name = "FORMAT", subcommand_help_heading = "Formats")]
pub struct Import {
    #[command(subcommand)]
    source: Source,
    /// Where to write the model [required]
    #[arg(short, long, global = true, value_name = "OUT.ron")]
    output: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Source {
    /// The pickled tables of the Python package jieba
    #[command(
        after_help = "Example:\n  hmmkit import jieba site-packages/jieba/posseg -o jieba-pos.ron"
    )]
    Jieba {
        /// jieba's finalseg or posseg folder
        dir: PathBuf,
    },
    /// A word list, such as jieba's `word frequency [tag]` a line, as a model for `cut`
    #[command(
        after_help = "Example:\n  hmmkit import words dict.txt.big --hmm jieba-pos -o big.ron"
    )]
    Words {
        /// The dictionary
        file: PathBuf,
        /// The HMM for unknown words: a name, or a path that ends in .ron. One with tags, such as
        /// jieba-pos, makes a model that gives tags
        #[arg(long, value_name = "MODEL", default_value = "jieba-seg")]
        hmm: String,
    },
    /// cppjieba's text format
    #[command(after_help = "Example:\n  hmmkit import cppjieba hmm_model.utf8 -o segmenter.ron")]
    Cppjieba {
        /// The hmm_model.utf8 file
        file: PathBuf,
    },
    /// Three plain matrix files, separated by spaces, tabs or commas
    #[command(
        after_help = "Example:\n  hmmkit import matrices A.txt B.txt init.txt --symbols Red,White -o boxes.ron"
    )]
    Matrices {
        /// The transitions, a row for each state
        a: PathBuf,
        /// The emissions, a row for each state and a column for each symbol
        b: PathBuf,
        /// The start weights, as one row or one column
        init: PathBuf,
        /// Names for the states [default: those in the files, or numbers from 0]
        #[arg(long, value_delimiter = ',', value_name = "NAMES", value_parser = name)]
        states: Option<Vec<String>>,
        /// Names for the symbols [default: those in the files, or numbers from 0]
        #[arg(long, value_delimiter = ',', value_name = "NAMES", value_parser = name)]
        symbols: Option<Vec<String>>,
        /// How the numbers are written
        #[arg(long, value_enum, default_value_t)]
        scale: ScaleArg,
    },
    /// The model file's fields as nested JSON objects
    #[command(after_help = "Example:\n  hmmkit import json model.json -o model.ron")]
    Json {
        /// The JSON file
        file: PathBuf,
    },
}

impl Import {
    pub fn run(self, context: &Context) -> Result<()> {
        // clap cannot require an option that is shared with subcommands.
        let path = self
            .output
            .ok_or_else(|| usage_error("say where to write the model, with -o OUT.ron"))?;
        let output = context.output(&path)?;
        let open = |file: PathBuf| context.open(Some(&file));
        match self.source {
            Source::Jieba { dir } => {
                context.refuse_encoding()?;
                let files = dir.read_dir().into_iter().flatten().flatten().map(|file| file.path());
                context.will_read(files.filter(|file| file.extension() == Some("p".as_ref())))?;
                save(&import_jieba(dir)?, &output, &path)
            }
            Source::Words { file, hmm } => {
                let segmenter = Segmenter::from_dictionary(open(file)?, &*context.load(&hmm)?)?;
                output.save(&segmenter)?;
                note(format_args!(
                    "wrote {}: {} words",
                    path.display(),
                    segmenter.dictionary_len().unwrap_or_default()
                ));
                Ok(())
            }
            Source::Cppjieba { file } => save(&import_cppjieba(open(file)?)?, &output, &path),
            Source::Json { file } => save::<String>(&import_json(open(file)?)?, &output, &path),
            Source::Matrices { a, b, init, states, symbols, scale } => {
                let import = MatrixImport::new().scale(scale.into());
                let import = states.into_iter().fold(import, MatrixImport::states);
                let import = symbols.into_iter().fold(import, MatrixImport::symbols);
                save(&import.read(open(init)?, open(a)?, open(b)?)?, &output, &path)
            }
        }
    }
}

fn name(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|name| !name.is_empty()).ok_or("a name is empty")
}

fn save<O: Label + Serialize>(
    model: &Model<String, O>,
    output: &Output,
    path: &Path,
) -> Result<()> {
    output.save(model)?;
    model.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
    let (states, symbols) = (model.states().len(), model.symbols().len());
    note(format_args!("wrote {}: {states} states, {symbols} symbols", path.display()));
    Ok(())
}
