//! What `fit` shares with the commands that do half of an update.

use std::path::Path;

use anyhow::{Result, anyhow};
use clap::{Args, ValueEnum};
use hmmkit::format::Lines;
use hmmkit::{BaumWelch, Table};

use crate::args::{amount, usage_error};
use crate::context::Context;

/// A file of one sequence a line.
pub struct Corpus<'a> {
    file: &'a Path,
    batches: Vec<Lines>,
}

impl<'a> Corpus<'a> {
    pub fn read(context: &Context, file: &'a Path) -> Result<Self> {
        Ok(Self { file, batches: context.open(Some(file))?.read_all_lines()? })
    }

    /// Blank lines stay in, as empty sequences, so that a sequence's index tells its line.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.batches.iter().flat_map(|lines| lines.iter()).flat_map(|(_, line)| line)
    }

    /// Names the line of the sequence that `error` is about.
    pub fn locate(&self, error: hmmkit::Error) -> anyhow::Error {
        match error.sequence() {
            Some(index) => {
                anyhow!("{}: line {}: {}", self.file.display(), index + 1, error.message())
            }
            None => error.into(),
        }
    }
}

/// How counts become a model.
#[derive(Args)]
pub struct UpdateRules {
    /// Tables to leave as they are
    #[arg(long, value_enum, value_delimiter = ',', value_name = "TABLES")]
    freeze: Vec<TableArg>,
    /// Add this to the count of every entry that is not impossible
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = amount)]
    pseudo_count: f64,
    /// The least start or transition probability
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = amount)]
    min_state_prob: f64,
    /// The least emission probability
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = amount)]
    min_emission_prob: f64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum TableArg {
    Start,
    Transition,
    Emission,
}

impl UpdateRules {
    pub fn options(&self) -> Result<BaumWelch<'static>> {
        self.check_frozen()?;
        let options = BaumWelch::new()
            .pseudo_count(self.pseudo_count)
            .min_state_prob(self.min_state_prob)
            .min_emission_prob(self.min_emission_prob);
        Ok(self.freeze.iter().fold(options, |options, table| {
            options.freeze(match table {
                TableArg::Start => Table::Start,
                TableArg::Transition => Table::Transition,
                TableArg::Emission => Table::Emission,
            })
        }))
    }

    /// Refuses an option whose tables are all frozen, since it would do nothing.
    fn check_frozen(&self) -> Result<()> {
        use TableArg::{Emission, Start, Transition};
        for (option, value, tables) in [
            ("--pseudo-count", self.pseudo_count, &[Start, Transition, Emission][..]),
            ("--min-state-prob", self.min_state_prob, &[Start, Transition]),
            ("--min-emission-prob", self.min_emission_prob, &[Emission]),
        ] {
            if value > 0.0 && tables.iter().all(|table| self.freeze.contains(table)) {
                return Err(usage_error(format!(
                    "{option} has no effect: --freeze holds its tables"
                )));
            }
        }
        Ok(())
    }
}
