//! The tagger file, version 1. It holds counts, which are far fewer than the smoothed tables.

use serde::{Deserialize, Serialize};

use super::states::{Kind, States};
use crate::dense::{self, State};
use crate::error::{Error, Result, error};
use crate::format::document::Version;
use crate::format::pairs::Pairs;
use crate::text::TagColumn;
use crate::text::internals::CountRow;
use crate::text::linear::Weights;
use crate::text::tagger::counts::{SavedCounts, check_counts};

/// Tags and states are given by their indices in `tags` and `states`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Tagger", deny_unknown_fields)]
pub(super) struct CountedFile {
    version: Version,
    pub column: TagColumn,
    pub tags: Vec<String>,
    states: Vec<Kind>,
    start: SavedCounts,
    transition: Pairs<u16, SavedCounts>,
    end: SavedCounts,
    pub words: Pairs<Box<str>, SavedCounts>,
    /// In thousandths.
    pub weights: Weights,
}

impl CountedFile {
    pub(super) fn states(&self) -> Result<States> {
        let state_row = |row: &SavedCounts, location: &dyn Fn() -> String| {
            check_counts(row, self.states.len(), location)?;
            let mut counts = CountRow::default();
            row.0.iter().for_each(|&(state, n)| counts.add(State::unpack(state), n as f64));
            Ok::<_, Error>(counts)
        };
        let mut counts = dense::Counts::new();
        counts.start = state_row(&self.start, &|| "start".into())?;
        counts.end = state_row(&self.end, &|| "end".into())?;
        for (from, row) in &self.transition.0 {
            let row = state_row(row, &|| format!("transition[{from}]"))?;
            if usize::from(*from) >= self.states.len()
                || counts.transition.insert(State::unpack(*from), row).is_some()
            {
                return Err(error!(
                    InvalidModel,
                    "transition: {from} is out of range, or is listed twice"
                ));
            }
        }
        States::new(self.states.clone(), counts, self.tags.len())
    }
}
