//! `hmmkit decode`.

use std::io::Write;
use std::iter::Take;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, ensure};
use clap::Args;
use hmmkit::format::Lines;
use hmmkit::{Decoder, NBest};

use crate::context::{Context, TextModel};
use crate::json;
use crate::options::{Search, Splitting, UnknownCount};
use crate::pipeline::lines::{self, Answers, Style};
use crate::printer::{write_spaced, write_word};
use crate::report::Outcome;

/// Each path that has been written still takes a few hundred bytes.
const MAX_PATHS: usize = 2_000_000;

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
            let (mut decoder, unknown) =
                (model.decoder().with_options(self.search.options()), &unknown);
            move |lines: &Lines, answers: &mut Answers| {
                answers.each(lines, |_, line, output| {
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
        output: &mut impl Write,
    ) -> Result<usize> {
        let posteriors =
            self.confidence.then(|| decoder.posteriors(symbols.clone())).transpose()?;
        let confidence =
            |(at, state): (usize, &&String)| posteriors.as_ref().map(|all| all.state(at, *state));
        let mut others =
            self.n_best.map(|count| ranked(decoder, symbols.clone(), count.get())).transpose()?;
        let best =
            others.as_mut().and_then(Iterator::next).map_or_else(|| decoder.decode(symbols), Ok)?;
        let (unknown, best) = (best.unknown_count(), Rc::new(best));
        // Each of the others is found, written and dropped in turn.
        let others = others.into_iter().flatten().map(Rc::new);

        if self.json {
            let paths = [Rc::clone(&best)].into_iter().chain(others).map(json::Path);
            let confidences = best.states().iter().enumerate().filter_map(confidence);
            let fields = json::Decoded {
                best: json::Path(&*best),
                n_best: self.n_best.map(|_| json::array(paths)),
                confidence: self.confidence.then(|| json::array(confidences)),
            };
            json::write(output, &fields)?;
        } else if !best.states().is_empty() {
            for (rank, path) in [best].into_iter().chain(others).enumerate() {
                output.write_all(if rank > 0 { b"\t" } else { b"" })?;
                write_spaced(output, path.states().iter().enumerate(), |output, state| {
                    write_word(output, state.1, None, confidence(state))
                })?;
                if self.n_best.is_some() {
                    write!(output, "\t{:?}", path.score().log_prob())?;
                }
            }
        }
        Ok(unknown)
    }
}

/// The `count` best paths, unless that is more than the limit and there may be so many.
fn ranked<'m, 'l>(
    decoder: &mut Decoder<'m, String, String>,
    symbols: impl Iterator<Item = &'l str> + Clone,
    count: usize,
) -> Result<Take<NBest<'m, String>>> {
    if count > MAX_PATHS {
        let trellis = decoder.trellis(symbols.clone())?;
        let widths = (0..trellis.len()).map(|at| trellis.column(at).count());
        let at_most = widths.fold(1, usize::saturating_mul);
        ensure!(
            at_most <= MAX_PATHS,
            "--n-best {count} is too many paths: the limit is {MAX_PATHS}"
        );
    }
    Ok(decoder.n_best(symbols)?.take(count))
}
