//! Maps read and written as lists of pairs, so that their order and any repeated key survive.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::parsing::LABEL_BYTES;
use crate::memory;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pairs<K, V>(pub Vec<(K, V)>);

impl<K, V> FromIterator<(K, V)> for Pairs<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl<K: Serialize, V: Serialize> Serialize for Pairs<K, V> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Pairs<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut pairs = Vec::new();
        let mut growth = memory::Growth::default();
        let collect = for_each_pair(|key, value| {
            pairs.push((key, value));
            // Any key may be a new label.
            growth.check(pairs.len() as u64 * LABEL_BYTES)
        });
        collect.deserialize(deserializer)?;
        pairs.shrink_to_fit();
        Ok(Self(pairs))
    }
}

/// Deserialises a map by calling `each` on every entry, without storing it.
pub(crate) fn for_each_pair<K, V, F: FnMut(K, V) -> crate::error::Result<()>>(
    each: F,
) -> ForEachPair<K, V, F> {
    ForEachPair(each, PhantomData)
}

pub(crate) struct ForEachPair<K, V, F>(F, PhantomData<fn(K, V)>);

impl<'de, K, V, F> DeserializeSeed<'de> for ForEachPair<K, V, F>
where
    Self: Visitor<'de, Value = ()>,
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, K, V, F> Visitor<'de> for ForEachPair<K, V, F>
where
    K: Deserialize<'de>,
    V: Deserialize<'de>,
    F: FnMut(K, V) -> crate::error::Result<()>,
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((key, value)) = map.next_entry()? {
            (self.0)(key, value).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}
