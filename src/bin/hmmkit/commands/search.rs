//! The options that narrow or change the search for a path.

use std::num::NonZeroUsize;

use clap::{Args, ValueEnum};

use crate::args::amount;

#[derive(Args)]
pub struct Search {
    /// Keep only the K best states before each step. It can change the result
    #[arg(long, value_name = "K")]
    pub top_k: Option<NonZeroUsize>,
    /// Drop states whose log score is more than MARGIN below the best. It can change the result
    #[arg(long, value_name = "MARGIN", value_parser = amount)]
    pub beam: Option<f64>,
    /// How to treat weights at the floor
    #[arg(long, value_enum, default_value_t)]
    pub floor: FloorArg,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum FloorArg {
    /// Fewer floor hits win, then the better score
    #[default]
    Count,
    /// Plain sums, which give jieba's path bit for bit
    Absorb,
}

/// Applies a [`Search`] to a decoder or a worker, which have the same option methods.
macro_rules! with_search {
    ($target:expr, $search:expr) => {{
        let mut target = $target.floor(match $search.floor {
            $crate::commands::search::FloorArg::Count => hmmkit::Floor::Count,
            $crate::commands::search::FloorArg::Absorb => hmmkit::Floor::Absorb,
        });
        if let Some(k) = $search.top_k {
            target = target.top_k(k.get());
        }
        if let Some(margin) = $search.beam {
            target = target.beam(margin);
        }
        target
    }};
}
pub(super) use with_search;
