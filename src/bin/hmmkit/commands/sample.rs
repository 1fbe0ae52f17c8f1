//! `hmmkit sample`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use crate::context::{Context, TextModel};
use crate::json;
use crate::printer::{write_spaced, write_word};

/// Draw sequences of symbols from a model
#[derive(Args)]
#[command(
    after_help = "Example:\n  hmmkit sample -m weather --length 10 --count 3 --seed 7 --states"
)]
pub struct Sample {
    /// A model: a name, or a path that ends in .ron
    #[arg(short, long)]
    model: String,
    /// How many symbols each sequence has
    #[arg(long, value_name = "T")]
    length: usize,
    /// How many sequences to draw
    #[arg(long, value_name = "C", default_value_t = 1)]
    count: usize,
    /// The same seed gives the same sequences
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Print symbol/state
    #[arg(long)]
    states: bool,
    /// Print {symbols, states} for each sequence
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Fields<O, S> {
    symbols: O,
    states: S,
}

impl Sample {
    pub fn run(&self, context: &Context) -> Result<()> {
        let model = context.load::<TextModel>(&self.model)?;
        let mut sampler = model.sampler(self.seed);
        let mut output = BufWriter::new(io::stdout().lock());
        for _ in 0..self.count {
            let sample = sampler.sample(self.length)?;
            if self.json {
                let symbols = json::array(sample.iter().map(|pair| pair.1));
                let states = json::array(sample.iter().map(|pair| pair.0));
                json::write(&mut output, &Fields { symbols, states })?;
            } else {
                write_spaced(&mut output, sample, |output, (state, symbol)| {
                    write_word(output, symbol, self.states.then_some(state), None)
                })?;
            }
            output.write_all(b"\n")?;
        }
        Ok(output.flush()?)
    }
}
