//! cppjieba's `hmm_model.utf8`, which jieba-rs reads too.
//!
//! Lines that start with `#` are comments. The rest are the start row, four transition rows and
//! four emission rows of `char:logprob,` pairs, each in the order B, E, M, S.

use std::io::Read;

use crate::error::{Error, Result, error};
use crate::format::native::parsing::{ENTRY_BYTES, check_memory};
use crate::io::TextReader;
use crate::model::{Model, ModelBuilder};
use crate::score::{MIN_FLOAT, Scale, Score};

const STATES: [&str; 4] = ["B", "E", "M", "S"];
/// The states that every reader of the format ends on.
const ENDS: [&str; 2] = ["E", "S"];
const ROWS: usize = 9;

/// Reads cppjieba's `hmm_model.utf8`. A transition at the floor there is impossible, and paths
/// end on `E` or `S`.
pub fn import_cppjieba(mut reader: TextReader<impl Read>) -> Result<Model<String, char>> {
    let states = || STATES.map(String::from);
    let mut builder = Model::builder().scale(Scale::Log).states(states());
    let mut rows = 0;
    reader.for_each_line(|line| {
        let line = line.trim();
        if !line.is_empty() && !line.starts_with('#') {
            builder = add_row(std::mem::take(&mut builder), rows, line)?;
            rows += 1;
        }
        Ok(())
    })?;
    let model = match rows {
        ROWS => builder.end(ENDS.map(|state| (state.into(), 0.0))).build(),
        _ => Err(error!(Syntax, "the file ends after {rows} of its {ROWS} rows")),
    };
    model.map_err(|error| error.in_optional_file(reader.file()))
}

fn add_row(
    builder: ModelBuilder<String, char>,
    row: usize,
    line: &str,
) -> Result<ModelBuilder<String, char>> {
    Ok(match row {
        0 => builder.start(state_row(line)?),
        1..=4 => {
            let possible = state_row(line)?.filter(|entry| entry.1 > MIN_FLOAT);
            builder.transition(STATES[row - 1].into(), possible)
        }
        5..ROWS => builder.emission(STATES[row - 5].into(), emission_row(line)?),
        _ => return Err(error!(Syntax, "there is more after the {ROWS} rows of a model")),
    })
}

fn state_row(line: &str) -> Result<impl Iterator<Item = (String, f64)>> {
    let weights = line.split_whitespace().map(log_weight).collect::<Result<Vec<_>>>()?;
    if weights.len() != STATES.len() {
        return Err(error!(
            Syntax,
            "{} numbers in a row that needs 4, for B, E, M and S",
            weights.len()
        ));
    }
    Ok(STATES.map(String::from).into_iter().zip(weights))
}

/// The symbol is taken before any separator is looked for, since it may be `,` or `:` itself.
fn emission_row(line: &str) -> Result<Vec<(char, f64)>> {
    check_memory(line, ENTRY_BYTES)?;
    let (mut row, mut rest) = (Vec::new(), line.chars());
    while let Some(symbol) = rest.next() {
        let Some(after) = rest.as_str().strip_prefix(':') else {
            if symbol.is_whitespace() {
                continue;
            }
            return Err(error!(
                Syntax,
                "pair {} is not `char:logprob`: no `:` follows {symbol:?}",
                row.len() + 1
            ));
        };
        let (number, after) = after.split_once(',').unwrap_or((after, ""));
        row.push((symbol, log_weight(number.trim())?));
        rest = after.chars();
    }
    Ok(row)
}

fn log_weight(text: &str) -> Result<f64> {
    let weight = text.parse().ok().filter(|&weight| Scale::Log.objection(weight).is_none());
    weight.ok_or_else(|| {
        error!(Syntax, "{:?} is not a log probability", text.chars().take(40).collect::<String>())
    })
}

/// Writes a model as cppjieba's `hmm_model.utf8`, or says what of it that format cannot hold.
pub fn export_cppjieba(model: &Model<String, char>) -> Result<String> {
    check_fits(model)?;
    let row = |weights: [f64; 4]| weights.map(|weight| format!("{weight:?}")).join(" ") + "\n";
    let mut text = String::from("# States, in every row and list of rows: B E M S\n# start\n");
    text += &row(STATES.map(|state| model.start(state).log_prob()));
    text += "# transition\n";
    for from in STATES {
        text += &row(STATES.map(|to| model.transition(from, to).log_prob().max(MIN_FLOAT)));
    }
    text += "# emission\n";
    for state in STATES {
        let emissions = model.emissions().filter(|entry| entry.0 == state);
        let pairs: Vec<_> = emissions
            .map(|(_, symbol, weight)| format!("{symbol}:{:?}", weight.log_prob()))
            .collect();
        match pairs.first() {
            None => {
                return Err(refusal(format!("a state that lists no emissions, as {state} does")));
            }
            Some(pair) if pair.starts_with('#') => {
                return Err(refusal("an emission row that starts with '#'"));
            }
            Some(_) => text += &(pairs.join(",") + "\n"),
        }
    }
    Ok(text)
}

fn check_fits(model: &Model<String, char>) -> Result<()> {
    let usual_end = |state| if ENDS.contains(&state) { Score::CERTAIN } else { Score::IMPOSSIBLE };
    if model.states().len() != 4 || STATES.iter().any(|state| model.state_index(state).is_none()) {
        return Err(refusal("states other than B, E, M and S"));
    }
    if !model.hmm.tables().allowed.is_empty() {
        return Err(refusal("allowed sets"));
    }
    if STATES.iter().any(|&state| model.end(state) != usual_end(state)) {
        return Err(refusal("any ending but an `end` table that gives E and S probability 1"));
    }
    if let Some((from, to, _)) = model.transitions().find(|entry| entry.2.floor_hits() > 0) {
        return Err(refusal(format!(
            "the transition from {from} to {to}: the floor means impossible there"
        )));
    }
    match model.symbols().find(|&&symbol| symbol == ',' || symbol == ':' || symbol.is_whitespace())
    {
        Some(symbol) => {
            Err(refusal(format!("the symbol {symbol:?}, which its readers take for a separator")))
        }
        None => Ok(()),
    }
}

fn refusal(what: impl std::fmt::Display) -> Error {
    error!(Unsupported, "the cppjieba format cannot hold {what}")
}
