//! Every file that a command reads or writes, so that none is both.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use same_file::Handle;

use crate::report::usage_error;

/// Where text comes from or goes to.
#[derive(Clone, PartialEq)]
pub enum Place {
    Stdin,
    Stdout,
    Path(PathBuf),
}

impl Place {
    /// The file at `path`, or `standard` if that is `-`.
    pub fn named(path: &Path, standard: Place) -> Self {
        if path == Path::new("-") { standard } else { Place::Path(path.into()) }
    }

    /// The regular file that this is, under whatever name. A terminal or a pipe has nothing to lose.
    fn file(&self) -> Option<Handle> {
        let handle = match self {
            Place::Stdin => Handle::stdin(),
            Place::Stdout => Handle::stdout(),
            Place::Path(path) if path.is_file() => Handle::from_path(path),
            Place::Path(_) => return None,
        };
        handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file()))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Place::Stdin => f.write_str("standard input"),
            Place::Stdout => f.write_str("standard output"),
            Place::Path(path) => path.display().fmt(f),
        }
    }
}

/// Refuses a clash as soon as its second side is added, whichever that is.
pub struct Ledger {
    inputs: Vec<Place>,
    outputs: Vec<Place>,
}

impl Ledger {
    pub fn new() -> Self {
        Self { inputs: Vec::new(), outputs: vec![Place::Stdout] }
    }

    pub fn add_input(&mut self, input: Place) -> Result<()> {
        if input == Place::Stdin && self.inputs.contains(&input) {
            return Err(usage_error("only one input can come from standard input"));
        }
        self.outputs.iter().try_for_each(|output| check_apart(&input, output))?;
        self.inputs.push(input);
        Ok(())
    }

    pub fn add_output(&mut self, output: Place) -> Result<()> {
        self.inputs.iter().try_for_each(|input| check_apart(input, &output))?;
        self.outputs.push(output);
        Ok(())
    }
}

fn check_apart(input: &Place, output: &Place) -> Result<()> {
    if output.file().is_some_and(|output| Some(output) == input.file()) {
        return Err(usage_error(format!("{output} is an input ({input}): write to another file")));
    }
    Ok(())
}
