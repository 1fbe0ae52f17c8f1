//! Importing a model from three plain matrix files.

use std::collections::BTreeSet;
use std::io::Read;

use super::sheet::Sheet;
use crate::dense::check_state_count;
use crate::error::{Error, Result, error};
use crate::format::native::parsing::{ENTRY_BYTES, LABEL_BYTES};
use crate::io::TextReader;
use crate::memory;
use crate::model::Model;
use crate::score::Scale;

/// Imports a model from a transition matrix, an emission matrix and a start vector.
///
/// A file separates its cells by spaces, tabs, commas or semicolons, and `#` starts a comment line.
/// It may name its columns in a heading, or in a comment as `numpy.savetxt` does, and its rows in a
/// first column. Whatever has no name is numbered from 0.
///
/// ```
/// use hmmkit::format::{MatrixImport, TextReader};
///
/// let [a, b, start] = ["0.7 0.3\n0.4 0.6", "walk,stay\n0.1,0.9\n0.6,0.4", "0.6 0.4"]
///     .map(|text| TextReader::new(text.as_bytes()));
/// let model = MatrixImport::new().states(["Rainy", "Sunny"]).read(start, a, b)?;
/// assert_eq!(model.decoder().decode(["walk"])?.states(), ["Sunny"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct MatrixImport {
    scale: Scale,
    states: Option<Vec<String>>,
    symbols: Option<Vec<String>>,
}

impl Default for MatrixImport {
    fn default() -> Self {
        Self { scale: Scale::Probability, states: None, symbols: None }
    }
}

impl MatrixImport {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// How the numbers are written. The default is [`Scale::Probability`].
    pub fn scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    /// Names the states, in place of any names in the files.
    pub fn states(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { states: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Names the symbols, in place of any names in the files.
    pub fn symbols(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { symbols: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Reads `start` as a row or a column, `transition[from][to]` and `emission[state][symbol]`.
    pub fn read(
        self,
        start: TextReader<impl Read>,
        transition: TextReader<impl Read>,
        emission: TextReader<impl Read>,
    ) -> Result<Model<String, String>> {
        let mut a = Sheet::read(transition, self.scale)?;
        let mut b = Sheet::read(emission, self.scale)?;
        let mut start = Sheet::read(start, self.scale)?;
        let count = a.width();
        a.expect_rows(count);
        b.expect_rows(count);
        start.expect_rows(if start.width() == 1 { count } else { 1 });
        check_state_count(count).map_err(|error| a.locate(error))?;
        if a.rows.len() != count {
            return Err(wrong_shape(&a, "transition", "it must be square"));
        }
        if b.rows.len() != count {
            let need = format!("it needs a row for each of {count} states");
            return Err(wrong_shape(&b, "emission", &need));
        }
        if ![(1, count), (count, 1)].contains(&(start.rows.len(), start.width())) {
            let need = format!("it needs one row or column of {count}");
            return Err(wrong_shape(&start, "start", &need));
        }

        let (entries, width) = (count * (count + b.width()), b.width());
        memory::check(entries as u64 * ENTRY_BYTES + width as u64 * LABEL_BYTES)?;

        let state_lists = [
            &a.row_names,
            &a.column_names,
            &a.comment_names,
            &b.row_names,
            &start.row_names,
            &start.column_names,
        ];
        check_order(&self.states, &state_lists, "state")?;
        check_order(&self.symbols, &[&b.column_names, &b.comment_names], "symbol")?;
        if self.states.is_none() {
            for sheet in [&mut a, &mut start] {
                sheet.column_names = sheet.column_names.take().or(sheet.comment_names.take());
            }
        }
        let states = names(self.states.or(state_names(&a, &b, &start)?), count, "state")?;
        let symbols = names(self.symbols.or(b.column_names).or(b.comment_names), width, "symbol")?;

        let start = states.iter().cloned().zip(start.rows.concat());
        let mut builder =
            Model::builder().scale(self.scale).states(states.iter().cloned()).start(start);
        for ((state, moves), emits) in states.iter().zip(a.rows).zip(b.rows) {
            builder = builder
                .transition(state.clone(), states.iter().cloned().zip(moves))
                .emission(state.clone(), symbols.iter().cloned().zip(emits));
        }
        builder.build()
    }
}

/// The names that the files give the states, if they give any. They must agree.
fn state_names(a: &Sheet, b: &Sheet, start: &Sheet) -> Result<Option<Vec<String>>> {
    let start_names = if start.rows.len() == 1 { &start.column_names } else { &start.row_names };
    let named = [(a, &a.row_names), (a, &a.column_names), (b, &b.row_names), (start, start_names)];
    let mut named: Vec<_> =
        named.into_iter().filter_map(|(sheet, names)| Some((sheet, names.as_ref()?))).collect();
    named.sort_by_key(|(_, names)| are_default_names(names));
    let Some(&(_, first)) = named.first() else { return Ok(None) };
    let as_set = |names| BTreeSet::<&String>::from_iter(names);
    let disagrees =
        |names| names != first && (!are_default_names(names) || as_set(names) == as_set(first));
    match named.iter().find(|&&(_, names)| disagrees(names)) {
        Some((sheet, other)) => Err(sheet
            .locate(error!(InvalidModel, "the states are {other:?} here, but {first:?} before"))),
        None => Ok(Some(first.clone())),
    }
}

/// Refuses `given` names that would move one of the files' `own` names to another row or column.
fn check_order(
    given: &Option<Vec<String>>,
    own: &[&Option<Vec<String>>],
    what: &str,
) -> Result<()> {
    let Some(given) = given else { return Ok(()) };
    for own in own.iter().copied().flatten().filter(|own| !are_default_names(own)) {
        let known = BTreeSet::from_iter(own);
        if let Some((name, _)) = given.iter().zip(own).find(|(a, b)| a != b && known.contains(a)) {
            return Err(error!(
                InvalidOption,
                "the files have the {what} {name:?} in another place: give the names in the files' order"
            ));
        }
    }
    Ok(())
}

/// Whether these are the default names that pandas or R give to rows and columns.
fn are_default_names(names: &[String]) -> bool {
    [("", 0), ("", 1), ("V", 1), ("X", 1)].into_iter().any(|(prefix, first)| {
        names.iter().enumerate().all(|(at, name)| *name == format!("{prefix}{}", first + at))
    })
}

fn wrong_shape(sheet: &Sheet, name: &str, need: &str) -> Error {
    let (rows, columns) = (sheet.rows.len(), sheet.width());
    let shape = format!("{rows} rows and {columns} columns");
    sheet.locate(error!(InvalidModel, "the {name} matrix has {shape}, but {need}"))
}

fn names(given: Option<Vec<String>>, count: usize, what: &str) -> Result<Vec<String>> {
    let names = given.unwrap_or_else(|| (0..count).map(|index| index.to_string()).collect());
    if names.len() != count {
        return Err(error!(InvalidOption, "{} {what} names for {count} {what}s", names.len()));
    }
    Ok(names)
}
