//! A pickle's objects as the maps and tuples that jieba's tables are made of.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::pickle::{Id, Object, Pickle, not_a_table};
use crate::error::{Result, error};
use crate::limits::MAX_PICKLE_BYTES;
use crate::memory;

/// What one byte of a pickle takes at most once it is parsed.
const PARSED_BYTES: u64 = 112;

/// What one value takes, beside its text, in a table and in the model made of it.
const VALUE_BYTES: u64 = 64;

/// A shared object is copied at each use, so a small pickle could ask for any amount.
const MAX_TABLE_BYTES: u64 = 24 * MAX_PICKLE_BYTES;

pub(super) fn unpickle<T: Unpickle>(path: &Path) -> Result<T> {
    read(path).map_err(|error| error.in_file(path))
}

fn read<T: Unpickle>(path: &Path) -> Result<T> {
    let mut bytes = Vec::new();
    let len = File::open(path)?.take(MAX_PICKLE_BYTES + 1).read_to_end(&mut bytes)? as u64;
    if len > MAX_PICKLE_BYTES {
        return Err(error!(
            LimitExceeded,
            "the pickle is too large: the limit is {MAX_PICKLE_BYTES} bytes"
        ));
    }
    memory::check(len * PARSED_BYTES)?;
    let (pickle, root) = Pickle::parse(&bytes)?;
    Source { pickle: &pickle, spent: 0 }.read(root)
}

pub(super) struct Source<'a> {
    pickle: &'a Pickle<'a>,
    spent: u64,
}

impl Source<'_> {
    fn read<T: Unpickle>(&mut self, id: Id) -> Result<T> {
        let object = self.pickle.get(id);
        self.spent +=
            VALUE_BYTES + if let Object::Text(text) = object { text.len() as u64 } else { 0 };
        if self.spent > MAX_TABLE_BYTES {
            return Err(error!(
                LimitExceeded,
                "the pickle unpacks to more than {MAX_TABLE_BYTES} bytes"
            ));
        }
        T::from_object(object, self)
    }
}

/// The type bounds the depth, however deep or circular the pickle is.
pub(super) trait Unpickle: Sized {
    fn from_object(object: &Object, source: &mut Source) -> Result<Self>;
}

impl Unpickle for f64 {
    fn from_object(object: &Object, _: &mut Source) -> Result<Self> {
        let Object::Number(number) = object else {
            return Err(not_a_table("a weight is not a number"));
        };
        Ok(*number)
    }
}

impl Unpickle for String {
    fn from_object(object: &Object, _: &mut Source) -> Result<Self> {
        let Object::Text(text) = object else { return Err(not_a_table("a label is not a string")) };
        Ok(text.to_string())
    }
}

impl Unpickle for char {
    fn from_object(object: &Object, source: &mut Source) -> Result<Self> {
        let text = String::from_object(object, source)?;
        text.parse().map_err(|_| not_a_table("a symbol is not one character"))
    }
}

impl Unpickle for (String, String) {
    fn from_object(object: &Object, source: &mut Source) -> Result<Self> {
        match object {
            Object::Items(pair) if pair.len() == 2 => {
                Ok((source.read(pair[0])?, source.read(pair[1])?))
            }
            _ => Err(not_a_table("a state is not a pair of a position and a tag")),
        }
    }
}

impl<T: Unpickle> Unpickle for Vec<T> {
    fn from_object(object: &Object, source: &mut Source) -> Result<Self> {
        let Object::Items(items) = object else { return Err(not_a_table("a tuple is needed")) };
        items.iter().map(|&item| source.read(item)).collect()
    }
}

impl<K: Unpickle + Ord, V: Unpickle> Unpickle for BTreeMap<K, V> {
    fn from_object(object: &Object, source: &mut Source) -> Result<Self> {
        let (pairs, []) = (match object {
            Object::Dict(items) => items.as_chunks(),
            _ => return Err(not_a_table("a dict is needed")),
        }) else {
            return Err(not_a_table("a key has no value"));
        };
        pairs.iter().map(|&[key, value]| Ok((source.read(key)?, source.read(value)?))).collect()
    }
}
