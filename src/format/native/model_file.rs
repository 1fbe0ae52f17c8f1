//! The model file, version 1. JSON has the same fields, with its own type `W` for a weight.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::document::{self, Document, Load, Save, Version};
use super::label::{AnyRon, Exact, ReadLabel, Reading};
use super::pairs::{Pairs, for_each_pair};
use crate::dense::State;
use crate::error::{ErrorKind, Result};
use crate::model::{Label, Model, ModelBuilder};
use crate::score::Scale;

impl<S, O> Document for Model<S, O> {}

impl<S: Label + DeserializeOwned, O: Label + DeserializeOwned> Load for Model<S, O> {
    fn from_ron(text: &str) -> Result<Self> {
        // Most files write labels just as their types do, which ron reads much faster.
        let required = &[Field::Version];
        match read_model(required, |reader: Reader<S, O, f64, Exact>| {
            document::parse(text, "Model", reader)
        }) {
            Err(error) if error.kind() == ErrorKind::Syntax => {
                read_model(required, |reader: Reader<S, O, f64, AnyRon>| {
                    document::parse(text, "Model", reader)
                })
            }
            outcome => outcome,
        }
    }
}

impl<S: Label + Serialize, O: Label + Serialize> Save for Model<S, O> {
    fn to_ron(&self) -> Result<String> {
        document::print(&Writer::<S, O, f64>::new(self))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
pub(crate) enum Field {
    Version,
    Description,
    #[serde(alias = "license")]
    Licence,
    Scale,
    States,
    Start,
    Transition,
    Emission,
    Allowed,
    End,
}

/// In the order of [`Field`].
const FIELDS: &[&str] = &[
    "version",
    "description",
    "licence",
    "scale",
    "states",
    "start",
    "transition",
    "emission",
    "allowed",
    "end",
];

#[derive(Serialize, Deserialize)]
#[serde(remote = "Scale", rename = "Scale")]
enum ScaleField {
    #[serde(alias = "log")]
    Log,
    #[serde(alias = "probability")]
    Probability,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct ScaleValue(#[serde(with = "ScaleField")] Scale);

/// Builds the model that `parse` feeds to its reader. The three main tables are always required.
pub(crate) fn read_model<S: Label, O: Label, W, R: Reading>(
    also_required: &'static [Field],
    parse: impl FnOnce(Reader<S, O, W, R>) -> Result<()>,
) -> Result<Model<S, O>> {
    let mut builder = Model::builder().scale(Scale::Log);
    let parsed = parse(Reader { builder: &mut builder, also_required, types: PhantomData });
    builder.check_size()?;
    parsed?;
    builder.build()
}

/// Hands each row to the builder as it is read, which keeps the order of first mention.
pub(crate) struct Reader<'a, S, O, W, R: Reading> {
    builder: &'a mut ModelBuilder<S, O>,
    also_required: &'static [Field],
    types: PhantomData<(W, R)>,
}

impl<S, O, W, R: Reading> Reader<'_, S, O, W, R>
where
    S: Label + DeserializeOwned,
    O: Label + DeserializeOwned,
    W: DeserializeOwned + Into<f64>,
{
    fn read_field<'de, A: MapAccess<'de>>(
        &mut self,
        field: Field,
        map: &mut A,
    ) -> Result<(), A::Error> {
        match field {
            Field::Version => map.next_value::<Version>().map(drop),
            Field::Description => self.read(map, |b, text: String| b.description(text)),
            Field::Licence => self.read(map, |b, text: String| b.licence(text)),
            Field::Scale => self.read(map, |b, ScaleValue(scale)| b.scale(scale)),
            Field::States => self.read(map, |b, list| b.states(Self::labels(list))),
            Field::Start => self.read(map, |b, row| b.start(Self::weights(row))),
            Field::End => self.read(map, |b, row| b.end(Self::weights(row))),
            Field::Transition => {
                self.read_rows(map, |b, key, row| b.transition(key, Self::weights(row)))
            }
            Field::Emission => {
                self.read_rows(map, |b, key, row| b.emission(key, Self::weights(row)))
            }
            Field::Allowed => {
                self.read_rows(map, |b, key, list| b.allowed(key, Self::labels(list)))
            }
        }
    }

    fn read<'de, A: MapAccess<'de>, V: DeserializeOwned>(
        &mut self,
        map: &mut A,
        add: impl FnOnce(ModelBuilder<S, O>, V) -> ModelBuilder<S, O>,
    ) -> Result<(), A::Error> {
        let value = map.next_value()?;
        self.apply(|builder| add(builder, value)).map_err(de::Error::custom)
    }

    fn read_rows<'de, A: MapAccess<'de>, K: DeserializeOwned, V: DeserializeOwned>(
        &mut self,
        map: &mut A,
        add: impl Fn(ModelBuilder<S, O>, K, V) -> ModelBuilder<S, O>,
    ) -> Result<(), A::Error> {
        map.next_value_seed(for_each_pair(|key: ReadLabel<K, R>, row| {
            self.apply(|builder| add(builder, key.0, row))
        }))
    }

    fn apply(&mut self, step: impl FnOnce(ModelBuilder<S, O>) -> ModelBuilder<S, O>) -> Result<()> {
        *self.builder = step(std::mem::take(self.builder));
        self.builder.check_size()
    }

    fn weights<L>(row: Pairs<ReadLabel<L, R>, W>) -> impl Iterator<Item = (L, f64)> {
        row.0.into_iter().map(|(label, weight)| (label.0, weight.into()))
    }

    fn labels(list: Vec<ReadLabel<S, R>>) -> impl Iterator<Item = S> {
        list.into_iter().map(|label| label.0)
    }
}

impl<'de, S, O, W, R: Reading> DeserializeSeed<'de> for Reader<'_, S, O, W, R>
where
    Self: Visitor<'de, Value = ()>,
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct("Model", FIELDS, self)
    }
}

impl<'de, S, O, W, R: Reading> Visitor<'de> for Reader<'_, S, O, W, R>
where
    S: Label + DeserializeOwned,
    O: Label + DeserializeOwned,
    W: DeserializeOwned + Into<f64>,
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a model")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        let mut seen = Vec::new();
        while let Some(field) = map.next_key::<Field>()? {
            if seen.contains(&field) {
                return Err(de::Error::duplicate_field(FIELDS[field as usize]));
            }
            seen.push(field);
            self.read_field(field, &mut map)?;
        }
        let mut required =
            self.also_required.iter().chain(&[Field::Start, Field::Transition, Field::Emission]);
        match required.find(|field| !seen.contains(field)) {
            Some(&missing) => Err(de::Error::missing_field(FIELDS[missing as usize])),
            None => Ok(()),
        }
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
        file.serialize_field("version", &Version)?;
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
