//! Importing the pickled tables of the Python package jieba.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::pickle::{Unpickle, unpickle};
use crate::error::{Result, error};
use crate::model::{Model, ModelBuilder};
use crate::score::Scale;

const NOTICE: &str = "The tables of jieba are under the MIT licence, Copyright 2012-2017 Sun Junyi. \
                      The full notice is LICENSE-jieba, in the hmmkit package.";

/// Reads the `*.p` files in jieba's `finalseg` or `posseg` folder, keeping every bit.
///
/// The pickles are read as data: nothing in them is run. States are sorted, so that ties go the
/// way they do in jieba, and a pair such as `('B', 'nr')` becomes `B-nr`.
pub fn import_jieba(folder: impl AsRef<Path>) -> Result<Model<String, char>> {
    let folder = folder.as_ref();
    if !folder.join("prob_start.p").exists() {
        let error =
            error!(Io, "there is no prob_start.p here: give jieba's finalseg or posseg folder");
        return Err(error.in_file(folder));
    }
    let allowed = folder.join("char_state_tab.p");
    let builder = if allowed.exists() {
        let name = |(position, tag): (String, String)| format!("{position}-{tag}");
        let sets: BTreeMap<char, Vec<(String, String)>> = unpickle(&allowed)?;
        let builder = read_tables(folder, name)?
            .description("Chinese words and their parts of speech: the posseg HMM of jieba");
        sets.into_iter().fold(builder, |builder, (symbol, set)| {
            builder.allowed(symbol, set.into_iter().map(name))
        })
    } else {
        read_tables(folder, |state: String| state)?
            .description("Chinese words: the finalseg HMM of jieba")
            .end([("E".into(), 0.0), ("S".into(), 0.0)])
    };
    builder.licence(NOTICE).build().map_err(|error| error.in_file(folder))
}

fn read_tables<K: Ord + Clone + Unpickle>(
    folder: &Path,
    name: impl Fn(K) -> String + Copy,
) -> Result<ModelBuilder<String, char>> {
    let start: BTreeMap<K, f64> = unpickle(&folder.join("prob_start.p"))?;
    let transition: BTreeMap<K, BTreeMap<K, f64>> = unpickle(&folder.join("prob_trans.p"))?;
    let emission: BTreeMap<K, BTreeMap<char, f64>> = unpickle(&folder.join("prob_emit.p"))?;

    let named =
        |row: BTreeMap<K, f64>| row.into_iter().map(move |(state, weight)| (name(state), weight));
    let states: BTreeSet<K> =
        start.keys().chain(transition.keys()).chain(emission.keys()).cloned().collect();
    let mut builder =
        Model::builder().scale(Scale::Log).states(states.into_iter().map(name)).start(named(start));
    for (from, row) in transition {
        builder = builder.transition(name(from), named(row));
    }
    for (state, row) in emission {
        builder = builder.emission(name(state), row);
    }
    Ok(builder)
}
