//! `hmmkit fit`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};
use hmmkit::limits::MAX_STATES;
use hmmkit::{BaumWelch, StopReason};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::context::{Context, TextModel};
use crate::options::{SequenceFile, Splitting, UpdateRules, amount};
use crate::report::note;

/// Learn a model from unlabelled sequences, by Baum-Welch
#[derive(Args)]
#[command(group(ArgGroup::new("from").required(true).args(["model", "states"])))]
#[command(after_help = "Example:\n  hmmkit fit --states 3 sequences.txt -o learned.ron")]
pub struct Fit {
    /// One sequence a line, or - for standard input
    file: PathBuf,
    /// The model to start from: a name, or a path that ends in .ron
    #[arg(short, long)]
    model: Option<String>,
    /// Start from random models with N states instead, named from 0
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    states: Option<u64>,
    /// Where to write the result
    #[arg(short, long, value_name = "OUT.ron")]
    output: PathBuf,
    #[command(flatten)]
    splitting: Splitting,
    /// The most updates to make
    #[arg(long, value_name = "N", default_value_t = 100)]
    iterations: usize,
    /// Stop once an update changes the log likelihood by less than this; 0 runs every update
    #[arg(long, value_name = "X", default_value_t = 0.001, value_parser = amount)]
    tolerance: f64,
    #[command(flatten)]
    rules: UpdateRules,
    /// The seed of the random starts
    #[arg(long, value_name = "S", default_value_t = 0, conflicts_with = "model")]
    seed: u64,
    /// How many more random starts to try after the first
    #[arg(long, value_name = "N", default_value_t = 4, conflicts_with = "model")]
    restarts: usize,
}

impl Fit {
    pub fn run(&self, context: &Context) -> Result<()> {
        let rules = self.rules.options()?;
        let output = context.output(&self.output)?;
        let start = self.model.as_ref().map(|name| context.load_to_replace::<TextModel>(name));
        let start = start.transpose()?;
        let corpus = SequenceFile::read(context, &self.file)?;
        start.iter().for_each(|model| self.splitting.check_against(model, corpus.lines()));
        let sequences = corpus.lines().map(|line| self.splitting.split(line, start.as_deref()));

        context.start_thread_pool()?;
        let options = self.options(rules)?;
        let fitted = match &start {
            Some(start) => start.fit(sequences, options),
            None => {
                let states = 0..self.states.unwrap_or_default().min(MAX_STATES as u64 + 1);
                TextModel::fit_random(states.map(|state| state.to_string()), sequences, options)
            }
        };
        let (model, report) = fitted.map_err(|error| corpus.locate(error))?;
        output.save(&model)?;

        let has_converged = report.stop_reason() == StopReason::Converged;
        let why = if has_converged { "converged" } else { "reached --iterations" };
        note(format_args!(
            "{why} after {} updates; log likelihood {:.6} to {:.6}; wrote {}",
            report.updates(),
            report.initial_likelihood(),
            report.final_likelihood(),
            self.output.display(),
        ));
        Ok(())
    }

    /// `rules`, with the options for the loop of updates and a progress bar.
    fn options(&self, rules: BaumWelch<'static>) -> Result<BaumWelch<'static>> {
        // It draws only at a terminal, and clears itself when the options are dropped.
        let bar = ProgressBar::new(self.iterations as u64)
            .with_style(ProgressStyle::with_template("{bar:30} update {pos}/{len}  {msg}")?)
            .with_finish(ProgressFinish::AndClear);
        bar.tick();
        let is_random = self.states.is_some();
        let options = rules
            .max_updates(self.iterations)
            .tolerance(self.tolerance)
            .seed(self.seed)
            .restarts(self.restarts)
            .on_update(move |progress| {
                let start = if is_random {
                    format!("start {}  ", progress.restart + 1)
                } else {
                    String::new()
                };
                bar.set_position(progress.updates as u64);
                bar.set_message(format!("{start}log likelihood {:.3}", progress.likelihood));
                ControlFlow::Continue(())
            });
        Ok(options)
    }
}
