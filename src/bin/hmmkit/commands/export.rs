//! `hmmkit export`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use hmmkit::format::{export_cppjieba, export_json};

use crate::context::{Context, TextModel};
use crate::options::ScaleArg;
use crate::report::usage_error;

/// Write a model in another tool's format
#[derive(Args)]
#[command(after_help = "Example:\n  hmmkit export cppjieba -m jieba-seg -o hmm_model.utf8")]
pub struct Export {
    /// The format to write
    #[arg(value_enum)]
    format: Format,
    /// A model: a name, or a path that ends in .ron
    #[arg(short, long)]
    model: String,
    /// Where to write it, or - for standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// How to write the weights in JSON [default: as the model has them]
    #[arg(long, value_enum)]
    scale: Option<ScaleArg>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The hmm_model.utf8 of cppjieba and jieba-rs
    Cppjieba,
    /// The model file's fields as nested objects
    Json,
}

impl Export {
    pub fn run(&self, context: &Context) -> Result<()> {
        if matches!(self.format, Format::Cppjieba) && self.scale.is_some() {
            return Err(usage_error("--scale is for json: the cppjieba format always holds logs"));
        }
        let output = context.output(&self.output)?;
        let model = context.load::<TextModel>(&self.model)?;
        let text = match self.format {
            Format::Json => match self.scale {
                Some(scale) => export_json(&model.to_scale(scale.into())?)?,
                None => export_json(&model)?,
            },
            Format::Cppjieba => {
                if let Some(symbol) = model.symbols().find(|symbol| symbol.chars().count() != 1) {
                    bail!(
                        "the cppjieba format cannot hold the symbol {symbol:?}: it has only single characters, and the states B, E, M and S"
                    );
                }
                export_cppjieba(&*context.load(&self.model)?)?
            }
        };
        output.write(&text)
    }
}
