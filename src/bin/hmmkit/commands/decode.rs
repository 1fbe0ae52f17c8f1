//! `hmmkit decode`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use hmmkit::format::Lines;
use hmmkit::{Decoder, Path};

use super::TextModel;
use super::search::{Search, with_search};
use super::symbols::{Splitting, UnknownCount};
use crate::context::Context;
use crate::lines::{self, Answers, Style, write_spaced, write_word};
use crate::{Outcome, json};

/// Print the best path of states for each line of symbols
#[derive(Args)]
#[command(
    after_help = "Example:\n  echo walk shop clean | hmmkit decode -m weather --n-best 3 --json"
)]
pub struct Decode {
    /// One sequence a line [default: standard input]
    file: Option<PathBuf>,
    /// A model: a name, or a path that ends in .ron
    #[arg(short, long)]
    model: String,
    #[command(flatten)]
    splitting: Splitting,
    /// Print the N best paths, each followed by its score, with tabs between
    #[arg(long, value_name = "N")]
    n_best: Option<NonZeroUsize>,
    /// Add each chosen state's posterior probability
    #[arg(long)]
    confidence: bool,
    /// Print {states, log_prob, finite_log_prob, floor_hits} for each line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: Search,
}

impl Decode {
    pub fn run(&self, context: &Context) -> Result<Outcome> {
        let model = &*context.load::<TextModel>(&self.model)?;
        let (reader, unknown) = (context.open(self.file.as_deref())?, UnknownCount::default());
        let outcome = lines::answer(reader, context.threads, Style::new(self.json), || {
            let (mut decoder, unknown) = (with_search!(model.decoder(), self.search), &unknown);
            move |lines: &Lines, answers: &mut Answers| {
                answers.each(lines, |line, output| {
                    let symbols = self.splitting.split(line, Some(model));
                    let answered = self.answer(&mut decoder, symbols.clone(), output);
                    answered
                        .map(|count| unknown.add(count))
                        .inspect_err(|_| unknown.add_among(symbols, model))
                });
            }
        })?;
        unknown.report(model, self.splitting);
        Ok(outcome)
    }

    /// Returns how many of the symbols were unknown.
    fn answer<'l>(
        &self,
        decoder: &mut Decoder<String, String>,
        symbols: impl Iterator<Item = &'l str> + Clone,
        output: &mut Vec<u8>,
    ) -> Result<usize> {
        let paths: Vec<Path<&String>> = match self.n_best {
            Some(count) => decoder.n_best(symbols.clone())?.take(count.get()).collect(),
            None => vec![decoder.decode(symbols.clone())?],
        };
        let posteriors = self.confidence.then(|| decoder.posteriors(symbols)).transpose()?;
        let confidence =
            |at, state: &String| posteriors.as_ref().map(|posteriors| posteriors.state(at, state));
        let best = &paths[0];

        if self.json {
            let of_states = || {
                best.states()
                    .iter()
                    .enumerate()
                    .filter_map(|(at, state)| confidence(at, state))
                    .collect()
            };
            let n_best = self.n_best.map(|_| paths.iter().map(json::Path::from).collect());
            json::write(
                output,
                &json::Path { n_best, confidence: self.confidence.then(of_states), ..best.into() },
            )?;
        } else if !best.states().is_empty() {
            for (rank, path) in paths.iter().enumerate() {
                output.extend((rank > 0).then_some(b'\t'));
                let states = path.states().iter().enumerate();
                write_spaced(output, states, |output, (at, state)| {
                    write_word(output, state, None, confidence(at, state))
                })?;
                if self.n_best.is_some() {
                    write!(output, "\t{:?}", path.score().log_prob())?;
                }
            }
        }
        Ok(best.unknown_count())
    }
}
