//! Writing the model file. JSON has the same fields, with its own type `W` for a weight.

use std::marker::PhantomData;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::document::{self, MODEL_VERSION, Save};
use super::model_file::{BackoffField, FIELDS, ScaleValue};
use super::pairs::Pairs;
use crate::dense::State;
use crate::error::Result;
use crate::model::{Label, Model};

impl<S: Label + Serialize, O: Label + Serialize> Save for Model<S, O> {
    fn to_ron(&self) -> Result<String> {
        document::print(&Writer::<S, O, f64>::new(self))
    }
}

pub(crate) struct Writer<'a, S, O, W>(&'a Model<S, O>, PhantomData<W>);

impl<'a, S, O, W> Writer<'a, S, O, W> {
    pub fn new(model: &'a Model<S, O>) -> Self {
        Self(model, PhantomData)
    }
}

impl<S: Serialize, O: Serialize, W: Serialize + From<f64>> Serialize for Writer<'_, S, O, W> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        let Model { states, symbols, hmm, about } = self.0;
        let tables = hmm.tables();
        let state_row = |row: &[(State, f64)]| {
            Pairs::from_iter(
                row.iter().map(|&(state, weight)| (states.of_state(state), W::from(weight))),
            )
        };
        let mut file = serializer.serialize_struct("Model", FIELDS.len())?;
        // The first version that has the fields in use, which the most releases can read.
        file.serialize_field("version", &if tables.backoff.is_some() { MODEL_VERSION } else { 1 })?;
        for (field, text) in [("description", &about.description), ("licence", &about.licence)] {
            if let Some(text) = text {
                file.serialize_field(field, text)?;
            }
        }
        file.serialize_field("scale", &ScaleValue(tables.scale))?;
        file.serialize_field("states", &Vec::from_iter(states.iter()))?;
        file.serialize_field("start", &state_row(&tables.start))?;
        let rows =
            tables.transition.iter().map(|(from, row)| (states.of_state(*from), state_row(row)));
        file.serialize_field("transition", &Pairs::from_iter(rows))?;
        if let Some(backoff) = &tables.backoff {
            file.serialize_field(
                "backoff",
                &BackoffField { from: state_row(&backoff.from), to: state_row(&backoff.to) },
            )?;
        }
        let rows = tables.emission.iter().map(|(state, row)| {
            let row =
                row.iter().map(|&(symbol, weight)| (symbols.of_symbol(symbol), W::from(weight)));
            (states.of_state(*state), Pairs::from_iter(row))
        });
        file.serialize_field("emission", &Pairs::from_iter(rows))?;
        if !tables.allowed.is_empty() {
            let rows = tables.allowed.iter().map(|(symbol, set)| {
                (
                    symbols.of_symbol(*symbol),
                    Vec::from_iter(set.iter().map(|&state| states.of_state(state))),
                )
            });
            file.serialize_field("allowed", &Pairs::from_iter(rows))?;
        }
        if let Some(end) = &tables.end {
            file.serialize_field("end", &state_row(end))?;
        }
        file.end()
    }
}
