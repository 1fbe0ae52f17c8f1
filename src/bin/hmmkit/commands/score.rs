//! `hmmkit score`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use hmmkit::format::Lines;

use crate::context::{Context, TextModel};
use crate::json;
use crate::options::{Splitting, UnknownCount};
use crate::pipeline::lines::{self, Answers, Style};
use crate::report::Outcome;

/// Print the log likelihood of each line of symbols
#[derive(Args)]
#[command(after_help = "Example:\n  echo Red White Red | hmmkit score -m boxes")]
pub struct Score {
    /// One sequence a line [default: standard input]
    file: Option<PathBuf>,
    /// A model: a name, or a path that ends in .ron
    #[arg(short, long)]
    model: String,
    #[command(flatten)]
    splitting: Splitting,
    /// Print {log_prob, finite_log_prob, floor_hits} for each line
    #[arg(long)]
    json: bool,
}

impl Score {
    pub fn run(&self, context: &Context) -> Result<Outcome> {
        let model = &*context.load::<TextModel>(&self.model)?;
        let (reader, unknown) = (context.open(self.file.as_deref())?, UnknownCount::default());
        let outcome = lines::answer(reader, context.threads, Style::new(self.json), || {
            let (mut decoder, unknown) = (model.decoder(), &unknown);
            move |lines: &Lines, answers: &mut Answers| {
                answers.each(lines, |_, line, output| {
                    let symbols = self.splitting.split(line, Some(model));
                    let likelihood = decoder.likelihood(symbols.clone())?;
                    if likelihood.floor_hits() > 0 {
                        unknown.add_among(symbols, model);
                    }
                    match self.json {
                        true => json::write(output, &json::ScoreFields::from(likelihood)),
                        false => Ok(write!(output, "{:?}", likelihood.log_prob())?),
                    }
                });
            }
        })?;
        unknown.report(model, self.splitting);
        Ok(outcome)
    }
}
