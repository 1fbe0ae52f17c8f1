//! Reading and writing the model file. JSON has the same fields, with its own type `W` for a weight.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::document::{self, Document, Load, Save};
use super::kind::ModelKind;
use super::pairs::{Pairs, for_each_pair};
use super::parsing::{AnyRon, ENTRY_BYTES, Exact, LABEL_BYTES, LabelSyntax, ReadLabel};
use crate::dense::State;
use crate::error::{ErrorKind, Result, error};
use crate::limits::MAX_STATES;
use crate::memory;
use crate::model::{Label, Model, ModelBuilder};
use crate::score::Scale;

/// The latest version of a model. Every version up to it loads.
pub(crate) const MODEL_VERSION: u64 = 2;

impl<S, O> Document for Model<S, O> {
    const KIND: ModelKind = ModelKind::Model;
}

impl<S: Label + DeserializeOwned, O: Label + DeserializeOwned> Load for Model<S, O> {
    fn from_ron(text: &str) -> Result<Self> {
        // Most files write labels just as their types do, which ron reads much faster.
        match read_ron::<S, O, Exact>(text) {
            Err(error) if error.kind() == ErrorKind::Syntax => read_ron::<S, O, AnyRon>(text),
            outcome => outcome,
        }
    }
}

fn read_ron<S: Label + DeserializeOwned, O: Label + DeserializeOwned, R: LabelSyntax>(
    text: &str,
) -> Result<Model<S, O>> {
    read_model(&[Field::Version], |reader: Reader<S, O, f64, R>| {
        document::parse(text, "Model", MODEL_VERSION, reader)
    })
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
    Backoff,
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
    "backoff",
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

/// Since version 2.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Backoff", deny_unknown_fields)]
struct BackoffField<R> {
    from: R,
    to: R,
}

/// Builds the model that `parse` feeds to its reader. The three main tables are always required.
pub(crate) fn read_model<S: Label, O: Label, W, R: LabelSyntax>(
    also_required: &'static [Field],
    parse: impl FnOnce(Reader<S, O, W, R>) -> Result<()>,
) -> Result<Model<S, O>> {
    let mut builder = Model::builder().scale(Scale::Log);
    let mut statistics = Statistics::default();
    let parsed = parse(Reader {
        builder: &mut builder,
        statistics: &mut statistics,
        also_required,
        types: PhantomData,
    });
    builder.check_size()?;
    parsed?;
    statistics.check_scale()?;
    builder.build()
}

/// Statistics of the entries read so far, for the memory limit and for detecting a missing `scale`.
#[derive(Default)]
struct Statistics {
    has_scale: bool,
    entries: u64,
    /// The minimum and maximum of 0 and the weights.
    range: (f64, f64),
}

impl Statistics {
    fn add(&mut self, weight: f64) -> f64 {
        self.entries += 1;
        self.range = (self.range.0.min(weight), self.range.1.max(weight));
        weight
    }

    /// Rejects weights that look like probabilities in a file without a `scale`. Weights that are
    /// all 0 must be logs, since as probabilities they would allow no path.
    fn check_scale(&self) -> Result<()> {
        let (least, greatest) = self.range;
        if !self.has_scale && least == 0.0 && greatest > 0.0 && greatest <= 1.0 {
            return Err(error!(
                InvalidModel,
                "there is no `scale`, and every weight is between 0 and 1: write `scale: Probability` \
                 (in JSON, \"scale\": \"Probability\"), or `scale: Log` if they are logs"
            ));
        }
        Ok(())
    }
}

/// Hands each row to the builder as it is read, which keeps the order of first mention.
pub(crate) struct Reader<'a, S, O, W, R: LabelSyntax> {
    builder: &'a mut ModelBuilder<S, O>,
    statistics: &'a mut Statistics,
    also_required: &'static [Field],
    types: PhantomData<(W, R)>,
}

impl<S, O, W, R: LabelSyntax> Reader<'_, S, O, W, R>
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
            Field::Version => match map.next_value()? {
                1..=MODEL_VERSION => Ok(()),
                version => Err(de::Error::custom(format!("there is no version {version}"))),
            },
            Field::Backoff => self.read(map, |b, statistics, BackoffField { from, to }| {
                let from = Vec::from_iter(Self::weights(statistics, from));
                b.backoff(from, Self::weights(statistics, to))
            }),
            Field::Description => self.read(map, |b, _, text: String| b.description(text)),
            Field::Licence => self.read(map, |b, _, text: String| b.licence(text)),
            Field::Scale => self.read(map, |b, statistics, ScaleValue(scale)| {
                statistics.has_scale = true;
                b.scale(scale)
            }),
            Field::States => {
                self.read(map, |b, statistics, list| b.states(Self::labels(statistics, list)))
            }
            Field::Start => {
                self.read(map, |b, statistics, row| b.start(Self::weights(statistics, row)))
            }
            Field::End => {
                self.read(map, |b, statistics, row| b.end(Self::weights(statistics, row)))
            }
            Field::Transition => self.read_rows(map, |b, statistics, key, row| {
                b.transition(key, Self::weights(statistics, row))
            }),
            Field::Emission => self.read_rows(map, |b, statistics, key, row| {
                b.emission(key, Self::weights(statistics, row))
            }),
            Field::Allowed => self.read_rows(map, |b, statistics, key, list| {
                b.allowed(key, Self::labels(statistics, list))
            }),
        }
    }

    fn read<'de, A: MapAccess<'de>, V: DeserializeOwned>(
        &mut self,
        map: &mut A,
        add: impl FnOnce(ModelBuilder<S, O>, &mut Statistics, V) -> ModelBuilder<S, O>,
    ) -> Result<(), A::Error> {
        let value = map.next_value()?;
        self.apply(|builder, statistics| add(builder, statistics, value)).map_err(de::Error::custom)
    }

    fn read_rows<'de, A: MapAccess<'de>, K: DeserializeOwned, V: DeserializeOwned>(
        &mut self,
        map: &mut A,
        add: impl Fn(ModelBuilder<S, O>, &mut Statistics, K, V) -> ModelBuilder<S, O>,
    ) -> Result<(), A::Error> {
        map.next_value_seed(for_each_pair(|key: ReadLabel<K, R>, row| {
            self.apply(|builder, statistics| add(builder, statistics, key.0, row))
        }))
    }

    fn apply(
        &mut self,
        step: impl FnOnce(ModelBuilder<S, O>, &mut Statistics) -> ModelBuilder<S, O>,
    ) -> Result<()> {
        *self.builder = step(std::mem::take(self.builder), self.statistics);
        self.builder.check_size()?;
        let symbols = self.builder.symbol_count() as u64;
        // Half of an entry's memory is allocated by now, and the rest when the model is built.
        memory::check(self.statistics.entries * ENTRY_BYTES / 2 + symbols * LABEL_BYTES)
    }

    fn weights<L>(
        statistics: &mut Statistics,
        row: Pairs<ReadLabel<L, R>, W>,
    ) -> impl Iterator<Item = (L, f64)> {
        row.0.into_iter().map(|(label, weight)| (label.0, statistics.add(weight.into())))
    }

    /// Truncates a list just past `MAX_STATES`, which is enough to report too many states or a
    /// duplicate.
    fn labels(statistics: &mut Statistics, list: Vec<ReadLabel<S, R>>) -> impl Iterator<Item = S> {
        statistics.entries += list.len() as u64;
        list.into_iter().take(MAX_STATES + 1).map(|label| label.0)
    }
}

impl<'de, S, O, W, R: LabelSyntax> DeserializeSeed<'de> for Reader<'_, S, O, W, R>
where
    Self: Visitor<'de, Value = ()>,
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct("Model", FIELDS, self)
    }
}

impl<'de, S, O, W, R: LabelSyntax> Visitor<'de> for Reader<'_, S, O, W, R>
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
            let row = row.iter().map(|&(state, weight)| (states.of_state(state), W::from(weight)));
            Pairs::from_iter(row)
        };
        let mut file = serializer.serialize_struct("Model", FIELDS.len())?;
        // The lowest version that has the fields in use, so that the most releases can read it.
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
            let field = BackoffField { from: state_row(&backoff.from), to: state_row(&backoff.to) };
            file.serialize_field("backoff", &field)?;
        }
        let rows = tables.emission.iter().map(|(state, row)| {
            let row =
                row.iter().map(|&(symbol, weight)| (symbols.of_symbol(symbol), W::from(weight)));
            (states.of_state(*state), Pairs::from_iter(row))
        });
        file.serialize_field("emission", &Pairs::from_iter(rows))?;
        if !tables.allowed.is_empty() {
            let rows = tables.allowed.iter().map(|(symbol, set)| {
                let set = Vec::from_iter(set.iter().map(|&state| states.of_state(state)));
                (symbols.of_symbol(*symbol), set)
            });
            file.serialize_field("allowed", &Pairs::from_iter(rows))?;
        }
        if let Some(end) = &tables.end {
            file.serialize_field("end", &state_row(end))?;
        }
        file.end()
    }
}
