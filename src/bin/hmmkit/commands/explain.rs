//! `hmmkit explain`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::Args;
use hmmkit::limits::MAX_PICTURE_POSITIONS;

use crate::context::{Context, TextModel};
use crate::options::{Search, Splitting, UnknownCount};
use crate::report::{in_file, note};

/// Draw the trellis of one line as SVG
#[derive(Args)]
#[command(
    after_help = "Example:\n  echo 王龘今天去北京大学 | hmmkit explain -m jieba-pos --chars -o trellis.svg"
)]
pub struct Explain {
    /// One sequence a line [default: standard input]
    file: Option<PathBuf>,
    /// A model: a name, or a path that ends in .ron
    #[arg(short, long)]
    model: String,
    /// Where to write the picture
    #[arg(short, long, value_name = "OUT.svg")]
    output: PathBuf,
    /// The line to draw [default: the first that is not blank]
    #[arg(long, value_name = "N")]
    line: Option<NonZeroUsize>,
    #[command(flatten)]
    splitting: Splitting,
    #[command(flatten)]
    search: Search,
}

impl Explain {
    pub fn run(&self, context: &Context) -> Result<()> {
        let output = context.output(&self.output)?;
        let model = &*context.load::<TextModel>(&self.model)?;
        let (number, line) = self.chosen_line(context)?;
        let place = || in_file(self.file.as_deref(), format!("line {number}"));
        let symbols = self.splitting.split(&line, Some(model));
        let count = symbols.clone().count();
        anyhow::ensure!(
            count <= MAX_PICTURE_POSITIONS,
            "{}: {count} symbols are too many to draw: the limit is {MAX_PICTURE_POSITIONS}",
            place()
        );
        let trellis = model
            .decoder()
            .with_options(self.search.options())
            .trellis(symbols.clone())
            .with_context(place)?;
        output.write(&trellis.to_svg(symbols.clone())?)?;

        let unknown = UnknownCount::default();
        unknown.add_among(symbols, model);
        unknown.report(model, self.splitting);
        note(format_args!("drew line {number} in {}", self.output.display()));
        Ok(())
    }

    fn chosen_line(&self, context: &Context) -> Result<(usize, String)> {
        let mut reader = context.open(self.file.as_deref())?;
        while let Some(lines) = reader.read_lines()? {
            for (number, line) in
                lines.iter().filter(|line| self.line.is_none_or(|chosen| chosen.get() == line.0))
            {
                let line = line?;
                if !line.trim().is_empty() {
                    return Ok((number, line.to_owned()));
                }
            }
        }
        let place = self.line.map_or("the input".into(), |number| format!("line {number}"));
        anyhow::bail!(in_file(
            self.file.as_deref(),
            format!("there is nothing to draw: {place} has no symbols")
        ))
    }
}
