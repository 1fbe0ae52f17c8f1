//! Importing the pickled tables of the Python package jieba.
//!
//! The reader takes the plain data of a pickle, in protocols 0 to 5. Nothing in it is run.
//! Objects refer to each other by index, so neither depth nor sharing costs anything here.
//! serde-pickle 1.2 recurses without a limit, and empties the tuples that jieba's tables share.
//! The opcodes are described in Python's `pickletools`.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use foldhash::HashMap;

use crate::error::{Error, Result, error};
use crate::limits::MAX_PICKLE_BYTES;
use crate::memory;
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

/// The place of an object in its [`Pickle`].
#[derive(Clone, Copy)]
struct Id(u32);

enum Object {
    Number(f64),
    Text(Box<str>),
    /// A tuple or a list.
    Items(Vec<Id>),
    /// Keys and values in turn.
    Dict(Vec<Id>),
}

#[derive(Default)]
struct Pickle<'a> {
    rest: &'a [u8],
    objects: Vec<Object>,
    stack: Vec<Id>,
    marks: Vec<usize>,
    memo: HashMap<usize, Id>,
    /// The estimated memory of the values that have been read out.
    spent: Cell<u64>,
}

impl<'a> Pickle<'a> {
    /// The objects in `bytes`, and the outermost one.
    fn parse(bytes: &'a [u8]) -> Result<(Self, Id)> {
        let mut pickle = Self { rest: bytes, ..Self::default() };
        loop {
            let at = bytes.len() - pickle.rest.len();
            match pickle.rest.split_off_first() {
                None => return Err(not_a_table("it is cut short")),
                Some(b'.') => {
                    let root = pickle.stack.pop().ok_or_else(|| not_a_table("it is empty"))?;
                    return Ok((pickle, root));
                }
                Some(&opcode) => pickle.step(opcode).ok_or_else(|| {
                    not_a_table(&format!(
                        "at byte {at} it is damaged, or holds more than plain data"
                    ))
                })?,
            }
        }
    }

    fn read<T: Unpickle>(&self, id: Id) -> Result<T> {
        let object = &self.objects[id.0 as usize];
        let text_bytes = if let Object::Text(text) = object { text.len() as u64 } else { 0 };
        self.spent.set(self.spent.get() + VALUE_BYTES + text_bytes);
        if self.spent.get() > MAX_TABLE_BYTES {
            return Err(error!(
                LimitExceeded,
                "the pickle unpacks to more than {MAX_TABLE_BYTES} bytes"
            ));
        }
        T::from_object(object, self)
    }

    fn step(&mut self, opcode: u8) -> Option<()> {
        let object = match opcode {
            // The protocol's number, and a frame's length.
            0x80 => return self.take(1).map(drop),
            0x95 => return self.take(8).map(drop),
            b'(' => {
                self.marks.push(self.stack.len());
                return Some(());
            }
            b'p' | b'q' | b'r' | 0x94 => {
                let key = self.memo_key(opcode)?;
                self.memo.insert(key, *self.stack.last()?);
                return Some(());
            }
            b'g' | b'h' | b'j' => {
                let key = self.memo_key(opcode)?;
                self.stack.push(*self.memo.get(&key)?);
                return Some(());
            }
            b'a' => return self.pop(1).and_then(|items| self.extend(items)),
            b's' => return self.pop(2).and_then(|items| self.extend(items)),
            b'e' | b'u' => return self.pop_marked().and_then(|items| self.extend(items)),
            b'F' | b'I' => Object::Number(self.decimal()?),
            b'G' => Object::Number(f64::from_be_bytes(self.take(8)?.try_into().ok()?)),
            b'J' => Object::Number(i32::from_le_bytes(self.take(4)?.try_into().ok()?).into()),
            b'K' => Object::Number(self.unsigned(1)? as f64),
            b'M' => Object::Number(self.unsigned(2)? as f64),
            b'S' => Object::Text(quoted(self.line()?)?.into()),
            b'V' => Object::Text(unescaped(self.line()?)?.into()),
            b'U' | 0x8c => self.counted_text(1)?,
            b'T' | b'X' => self.counted_text(4)?,
            b')' | b']' => Object::Items(Vec::new()),
            b't' | b'l' => Object::Items(self.pop_marked()?),
            0x85..=0x87 => Object::Items(self.pop(usize::from(opcode - 0x84))?),
            b'}' => Object::Dict(Vec::new()),
            b'd' => Object::Dict(self.pop_marked()?),
            _ => return None,
        };
        self.stack.push(Id(self.objects.len().try_into().ok()?));
        self.objects.push(object);
        Some(())
    }

    fn memo_key(&mut self, opcode: u8) -> Option<usize> {
        match opcode {
            b'p' | b'g' => self.decimal(),
            b'q' | b'h' => self.unsigned(1),
            b'r' | b'j' => self.unsigned(4),
            _ => Some(self.memo.len()),
        }
    }

    fn pop(&mut self, count: usize) -> Option<Vec<Id>> {
        Some(self.stack.drain(self.stack.len().checked_sub(count)?..).collect())
    }

    fn pop_marked(&mut self) -> Option<Vec<Id>> {
        let mark = self.marks.pop()?;
        self.pop(self.stack.len().checked_sub(mark)?)
    }

    fn extend(&mut self, more: Vec<Id>) -> Option<()> {
        match &mut self.objects[self.stack.last()?.0 as usize] {
            Object::Items(items) | Object::Dict(items) => items.extend(more),
            _ => return None,
        }
        Some(())
    }

    fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..len)
    }

    /// Reads a line. It may end in CRLF, since Git on Windows converts text pickles.
    fn line(&mut self) -> Option<&'a [u8]> {
        let line = self.take(self.rest.iter().position(|&byte| byte == b'\n')?)?;
        self.take(1)?;
        Some(line.strip_suffix(b"\r").filter(|line| !line.is_empty()).unwrap_or(line))
    }

    fn decimal<T: std::str::FromStr>(&mut self) -> Option<T> {
        str::from_utf8(self.line()?).ok()?.parse().ok()
    }

    fn unsigned(&mut self, len: usize) -> Option<usize> {
        Some(self.take(len)?.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    }

    fn counted_text(&mut self, count_len: usize) -> Option<Object> {
        let len = self.unsigned(count_len)?;
        Some(Object::Text(str::from_utf8(self.take(len)?).ok()?.into()))
    }
}

/// Latin-1 with Python's escapes.
fn unescaped(mut rest: &[u8]) -> Option<String> {
    let mut text = String::new();
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'\\' {
            text.push(byte.into());
            continue;
        }
        let digits = match *rest.split_off_first()? {
            b'x' => 2,
            b'u' => 4,
            b'U' => 8,
            sign @ (b'\\' | b'\'') => {
                text.push(sign.into());
                continue;
            }
            _ => return None,
        };
        let code = u32::from_str_radix(str::from_utf8(rest.split_off(..digits)?).ok()?, 16);
        text.push(char::from_u32(code.ok()?)?);
    }
    Some(text)
}

/// A Python 2 string: UTF-8, escaped and in quotes.
fn quoted(line: &[u8]) -> Option<String> {
    let [b'\'' | b'"', inside @ .., b'\'' | b'"'] = line else { return None };
    let bytes: Option<_> = unescaped(inside)?.chars().map(|c| u8::try_from(c).ok()).collect();
    String::from_utf8(bytes?).ok()
}

fn not_a_table(why: &str) -> Error {
    error!(Syntax, "not one of jieba's tables: {why}")
}

/// An upper estimate of the memory for each byte of a pickle, once it is parsed.
const PARSED_BYTES: u64 = 112;

/// The estimated memory for one value, besides its text, in a table and in the model made of it.
const VALUE_BYTES: u64 = 64;

/// A shared object is copied at each use, so without a limit a small pickle could fill memory.
const MAX_TABLE_BYTES: u64 = 24 * MAX_PICKLE_BYTES;

fn unpickle<T: Unpickle>(path: &Path) -> Result<T> {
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
    pickle.read(root)
}

/// Converts a pickled object to a Rust type. The type bounds the recursion, even if the pickle has
/// cycles.
trait Unpickle: Sized {
    fn from_object(object: &Object, pickle: &Pickle) -> Result<Self>;
}

impl Unpickle for f64 {
    fn from_object(object: &Object, _: &Pickle) -> Result<Self> {
        let Object::Number(number) = object else {
            return Err(not_a_table("a weight is not a number"));
        };
        Ok(*number)
    }
}

impl Unpickle for String {
    fn from_object(object: &Object, _: &Pickle) -> Result<Self> {
        let Object::Text(text) = object else { return Err(not_a_table("a label is not a string")) };
        Ok(text.to_string())
    }
}

impl Unpickle for char {
    fn from_object(object: &Object, pickle: &Pickle) -> Result<Self> {
        let text = String::from_object(object, pickle)?;
        text.parse().map_err(|_| not_a_table("a symbol is not one character"))
    }
}

impl Unpickle for (String, String) {
    fn from_object(object: &Object, pickle: &Pickle) -> Result<Self> {
        match object {
            Object::Items(pair) if pair.len() == 2 => {
                Ok((pickle.read(pair[0])?, pickle.read(pair[1])?))
            }
            _ => Err(not_a_table("a state is not a pair of a position and a tag")),
        }
    }
}

impl<T: Unpickle> Unpickle for Vec<T> {
    fn from_object(object: &Object, pickle: &Pickle) -> Result<Self> {
        let Object::Items(items) = object else { return Err(not_a_table("a tuple is needed")) };
        items.iter().map(|&item| pickle.read(item)).collect()
    }
}

impl<K: Unpickle + Ord, V: Unpickle> Unpickle for BTreeMap<K, V> {
    fn from_object(object: &Object, pickle: &Pickle) -> Result<Self> {
        let Object::Dict(items) = object else { return Err(not_a_table("a dict is needed")) };
        let (pairs, []) = items.as_chunks() else { return Err(not_a_table("a key has no value")) };
        pairs.iter().map(|&[key, value]| Ok((pickle.read(key)?, pickle.read(value)?))).collect()
    }
}
