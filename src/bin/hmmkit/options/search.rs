//! The options that narrow or change the search for a path.

use std::num::NonZeroUsize;

use clap::{Args, ValueEnum};
use hmmkit::{Floor, SearchOptions};

use crate::args::amount;

#[derive(Args)]
pub struct Search {
    /// Keep only the K best states before each step. It can change the result
    #[arg(long, value_name = "K")]
    top_k: Option<NonZeroUsize>,
    /// Drop states whose log score is more than MARGIN below the best. It can change the result
    #[arg(long, value_name = "MARGIN", value_parser = amount)]
    beam: Option<f64>,
    /// How to treat weights at the floor
    #[arg(long, value_enum, default_value_t)]
    floor: FloorArg,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum FloorArg {
    /// Fewer floor hits win, then the better score
    #[default]
    Count,
    /// Plain sums, which give jieba's path bit for bit
    Absorb,
}

impl Search {
    pub fn options(&self) -> SearchOptions {
        let options = SearchOptions::new().floor(match self.floor {
            FloorArg::Count => Floor::Count,
            FloorArg::Absorb => Floor::Absorb,
        });
        let options = self.top_k.map_or(options, |k| options.top_k(k.get()));
        self.beam.map_or(options, |margin| options.beam(margin))
    }
}
