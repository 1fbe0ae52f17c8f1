//! The M-step: a new model from expected counts.

use super::counts::{CountRow, Counts};
use super::options::{BaumWelch, Table};
use crate::dense::query::hmm::Hmm;
use crate::dense::tables::given::{Indices, Tables, check_table_size};
use crate::dense::tables::index::{Entry, State, Symbol};
use crate::error::{Result, error};
use crate::score::{IMPOSSIBLE, MIN_FLOAT};

/// The model that best fits `counts`.
pub(super) fn update(hmm: &Hmm, counts: &Counts, options: &BaumWelch) -> Result<Hmm> {
    options.validate()?;
    let (states, symbols) = counts.extent();
    if states > hmm.state_count() || symbols > hmm.symbol_count() {
        return Err(error!(InvalidInput, "the counts have an index that the model lacks"));
    }
    // An updated entry may fall to the floor, which no probability can hold.
    let mut tables = hmm.tables().in_logs();
    let learns = |table| !options.frozen.contains(&table);
    let rule =
        |name, minimum| RowUpdate { name, minimum, pseudo_count: options.pseudo_count, sum: 1.0 };
    let state_rule = rule("state", options.min_state_prob);
    if learns(Table::Start) {
        state_rule.apply_to_states(&mut tables.start, Some(&counts.start))?;
    }
    if learns(Table::Transition) {
        for (from, row) in &mut tables.transition {
            let sum: f64 = hmm.weights.successors(*from).map(|entry| entry.1.exp()).sum();
            let sum = if hmm.weights.shares_with_end(*from, sum) { sum } else { 1.0 };
            RowUpdate { sum, ..state_rule }.apply_to_states(row, counts.transition.get(from))?;
        }
    }
    if learns(Table::Emission) {
        update_emissions(&mut tables, counts, &rule("emission", options.min_emission_prob))?;
    }
    Hmm::new(tables, &Indices)
}

/// Unlike a transition, an emission that is not listed is possible, at the floor. So a row gains
/// the symbols that it has counts for or, under a minimum or a pseudo-count, every symbol.
fn update_emissions(tables: &mut Tables, counts: &Counts, rule: &RowUpdate) -> Result<()> {
    let fills_rows = rule.minimum > 0.0 || rule.pseudo_count > 0.0;
    if fills_rows {
        check_table_size(tables.states, tables.symbols)?;
    }
    // A state without a row gets an empty one for now, which is dropped if it stays empty.
    let mut has_row = vec![false; tables.states];
    tables.emission.iter().for_each(|(state, _)| has_row[state.index()] = true);
    let listed_rows = tables.emission.len();
    let missing = (0..tables.states).filter(|&state| !has_row[state]);
    tables.emission.extend(missing.map(|state| (State::new(state), Vec::new())));

    let counts = counts.emissions_by_state(tables.states);
    // By symbol, for the row at hand. Each row clears what it set.
    let (mut count_of, mut is_listed) = (vec![0.0; tables.symbols], vec![false; tables.symbols]);
    for (state, row) in &mut tables.emission {
        let seen = counts.row(state.index());
        rule.check(tables.symbols - row.iter().filter(|entry| entry.1 == IMPOSSIBLE).count())?;
        if seen.is_empty() {
            continue;
        }
        row.iter().for_each(|(symbol, _)| is_listed[symbol.index()] = true);
        let unlisted =
            |symbol: usize| (!is_listed[symbol]).then_some((Symbol::new(symbol), MIN_FLOAT));
        if fills_rows {
            row.extend((0..tables.symbols).filter_map(unlisted));
        } else {
            row.extend(seen.iter().map(|entry| entry.0).filter_map(unlisted));
        }
        seen.iter().for_each(|&(symbol, count)| count_of[symbol] = count);
        rule.apply(row, |symbol| count_of[symbol.index()]);
        for (symbol, _) in row.iter() {
            (count_of[symbol.index()], is_listed[symbol.index()]) = (0.0, false);
        }
    }
    let added = tables.emission.split_off(listed_rows);
    tables.emission.extend(added.into_iter().filter(|(_, row)| !row.is_empty()));
    Ok(())
}

/// How one row of counts becomes a row of log weights.
struct RowUpdate {
    name: &'static str,
    minimum: f64,
    pseudo_count: f64,
    /// What the new row adds up to.
    sum: f64,
}

impl RowUpdate {
    fn check(&self, permitted: usize) -> Result<()> {
        let RowUpdate { name, minimum, sum, .. } = self;
        // The tolerance allows for rounding in the conversion to and from logs.
        if minimum * permitted as f64 > sum + 1e-12 {
            let room = if *sum < 1.0 {
                format!("the {sum:.4} that its end weight leaves")
            } else {
                "1".into()
            };
            return Err(error!(
                InvalidOption,
                "the minimum {name} probability is too large: {minimum} times the {permitted} \
                 entries of a row is more than {room}"
            ));
        }
        Ok(())
    }

    fn apply_to_states(&self, row: &mut [Entry], counts: Option<&CountRow>) -> Result<()> {
        self.check(row.iter().filter(|entry| entry.1 != IMPOSSIBLE).count())?;
        if let Some(counts) = counts {
            self.apply(row, |state| counts.get(state));
        }
        Ok(())
    }

    fn apply<K: Copy>(&self, row: &mut [(K, f64)], count: impl Fn(K) -> f64) {
        let permitted = row.iter().filter(|entry| entry.1 != IMPOSSIBLE);
        let (n, total) =
            permitted.fold((0.0, 0.0), |(n, total), entry| (n + 1.0, total + count(entry.0)));
        if total == 0.0 {
            return;
        }
        let spare = (self.sum - self.minimum * n).max(0.0);
        for (key, weight) in row.iter_mut().filter(|entry| entry.1 != IMPOSSIBLE) {
            let share = (count(*key) + self.pseudo_count) / (total + self.pseudo_count * n);
            // What the data never used falls to the floor, so that no input loses its last path.
            *weight = (self.minimum + spare * share).ln().max(MIN_FLOAT);
        }
    }
}
