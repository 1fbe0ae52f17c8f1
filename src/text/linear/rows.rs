//! Named sparse rows, such as each feature's weights or each word's tag counts.
//!
//! These are most of a trained model's file. They are parsed straight into a few flat buffers, with
//! no allocation for a name or a row.

use std::fmt;

use serde::de::{DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::features::Class;
use crate::format::pairs::{Pairs, for_each_pair};

/// In a file it is a map by name, then by class. Order and any repeated key are kept.
#[derive(Clone, Debug)]
pub(in crate::text) struct NamedRows<V> {
    names: String,
    entries: Vec<(Class, V)>,
    /// Where each row starts in `names`, and then where the last one ends.
    name_starts: Vec<u32>,
    /// The same for `entries`.
    row_starts: Vec<u32>,
}

impl<V> Default for NamedRows<V> {
    fn default() -> Self {
        Self {
            names: String::new(),
            entries: Vec::new(),
            name_starts: vec![0],
            row_starts: vec![0],
        }
    }
}

impl<V> NamedRows<V> {
    pub fn len(&self) -> usize {
        self.row_starts.len() - 1
    }

    #[inline(always)]
    pub fn row(&self, at: usize) -> &[(Class, V)] {
        &self.entries[self.row_starts[at] as usize..self.row_starts[at + 1] as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &[(Class, V)])> + Clone {
        let name = |at: usize| {
            &self.names[self.name_starts[at] as usize..self.name_starts[at + 1] as usize]
        };
        (0..self.len()).map(move |at| (name(at), self.row(at)))
    }

    pub fn push(&mut self, name: &str, row: impl IntoIterator<Item = (Class, V)>) {
        self.names.push_str(name);
        self.entries.extend(row);
        self.end_row();
    }

    /// The limit on a file's size keeps both offsets within 32 bits.
    fn end_row(&mut self) {
        self.name_starts.push(self.names.len() as u32);
        self.row_starts.push(self.entries.len() as u32);
    }
}

impl<V: Clone + Serialize> Serialize for NamedRows<V> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        serializer.collect_map(self.iter().map(|(name, row)| (name, Pairs(row.to_vec()))))
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for NamedRows<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de, V: Deserialize<'de>> Visitor<'de> for NamedRows<V> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while map.next_key_seed(AppendTo(&mut self.names))?.is_some() {
            map.next_value_seed(for_each_pair(|class, value| {
                self.entries.push((class, value));
                Ok(())
            }))?;
            self.end_row();
        }
        self.names.shrink_to_fit();
        self.entries.shrink_to_fit();
        self.name_starts.shrink_to_fit();
        self.row_starts.shrink_to_fit();
        Ok(self)
    }
}

/// Deserialises a string onto the end of another.
struct AppendTo<'a>(&'a mut String);

impl<'de> DeserializeSeed<'de> for AppendTo<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for AppendTo<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.0.push_str(text);
        Ok(())
    }
}
