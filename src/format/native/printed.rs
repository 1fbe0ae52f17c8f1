//! A fast reader for RON as this crate prints it.
//!
//! A trained model is about a million small integers in maps, and ron's general parser takes half of
//! its loading time. This reader handles only brackets, decimal integers and strings without escapes,
//! and hands any other value to ron. It gives up at anything unexpected, such as a comment or a
//! mistake. The caller then parses the whole text with ron, which also words the error.

use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// What ron would make of `text`, or `None` if ron must be asked.
pub(super) fn read<'de, T: Deserialize<'de>>(text: &'de str) -> Option<T> {
    let mut reader = Reader { text, at: 0 };
    T::deserialize(&mut reader).ok().filter(|_| reader.peek().is_none())
}

#[derive(Debug)]
struct GaveUp;

impl fmt::Display for GaveUp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the text needs a full RON parser")
    }
}

impl std::error::Error for GaveUp {}

impl de::Error for GaveUp {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

type Result<T> = std::result::Result<T, GaveUp>;

struct Reader<'de> {
    text: &'de str,
    at: usize,
}

impl<'de> Reader<'de> {
    /// Advances over the bytes that pass `test`, and returns them.
    #[inline(always)]
    fn take_while(&mut self, test: impl Fn(u8) -> bool) -> &'de [u8] {
        let rest = &self.text.as_bytes()[self.at..];
        let len = rest.iter().position(|&byte| !test(byte)).unwrap_or(rest.len());
        self.at += len;
        &rest[..len]
    }

    /// Skips white space, and returns the next byte.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        self.take_while(|byte| matches!(byte, b' ' | b'\n'));
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8) -> Result<()> {
        (self.peek() == Some(byte)).then(|| self.at += 1).ok_or(GaveUp)
    }

    fn identifier(&mut self) -> &'de str {
        self.peek();
        let start = self.at;
        self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        &self.text[start..self.at]
    }

    #[inline(always)]
    fn integer(&mut self) -> Result<i64> {
        let sign = if self.expect(b'-').is_ok() { -1 } else { 1 };
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        // Eighteen digits cannot overflow.
        if !(1..=18).contains(&digits.len()) {
            return Err(GaveUp);
        }
        Ok(sign * digits.iter().fold(0, |value, digit| 10 * value + i64::from(digit - b'0')))
    }

    #[inline(always)]
    fn bracketed<T>(
        &mut self,
        [open, close]: [u8; 2],
        visit: impl FnOnce(Items<'_, 'de>) -> Result<T>,
    ) -> Result<T> {
        self.expect(open)?;
        let value = visit(Items { reader: self, close })?;
        self.expect(close).map(|()| value)
    }

    /// Has ron read one value.
    fn by_ron<T>(
        &mut self,
        read: impl FnOnce(&mut ron::Deserializer<'de>) -> ron::Result<T>,
    ) -> Result<T> {
        // ron would take this for the start of a file, where extensions may be turned on.
        if !self.peek().is_some_and(|byte| byte.is_ascii_graphic() && !b"#/".contains(&byte)) {
            return Err(GaveUp);
        }
        let mut ron = ron::Deserializer::from_str(&self.text[self.at..]).map_err(|_| GaveUp)?;
        let value = read(&mut ron).map_err(|_| GaveUp)?;
        self.at = self.text.len() - ron.remainder().len();
        Ok(value)
    }
}

/// The comma-separated items of a list, a tuple, a map or a struct.
struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    close: u8,
}

impl Items<'_, '_> {
    #[inline(always)]
    fn is_at_end(&mut self) -> bool {
        self.reader.peek() == Some(self.close)
    }
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = GaveUp;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if self.is_at_end() { Ok(None) } else { self.next_value_seed(seed).map(Some) }
    }
}

impl<'de> MapAccess<'de> for Items<'_, 'de> {
    type Error = GaveUp;

    #[inline(always)]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if self.is_at_end() {
            return Ok(None);
        }
        let key = seed.deserialize(&mut *self.reader)?;
        self.reader.expect(b':').map(|()| Some(key))
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let value = seed.deserialize(&mut *self.reader)?;
        if !self.is_at_end() {
            self.reader.expect(b',')?;
        }
        Ok(value)
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.visit_i64(self.integer()?)
        }
    )*};
}

macro_rules! left_to_ron {
    ($($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Result<V::Value> {
            self.by_ron(|ron| ron.$method($($name,)* visitor))
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = GaveUp;

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
    }

    left_to_ron! {
        deserialize_any() deserialize_ignored_any() deserialize_bool() deserialize_char()
        deserialize_f32() deserialize_f64() deserialize_bytes() deserialize_byte_buf()
        deserialize_unit() deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.expect(b'"')?;
        let start = self.at;
        self.take_while(|byte| byte != b'"' && byte != b'\\');
        let plain = &self.text[start..self.at];
        if self.expect(b'"').is_ok() {
            return visitor.visit_borrowed_str(plain);
        }
        self.at = start - 1;
        self.by_ron(|ron| ron.deserialize_str(visitor))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(self.identifier())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.identifier() {
            "None" => visitor.visit_none(),
            "Some" => self.bracketed(*b"()", |items| visitor.visit_some(items.reader)),
            _ => Err(GaveUp),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.bracketed(*b"[]", |items| visitor.visit_seq(items))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.bracketed(*b"()", |items| visitor.visit_seq(items))
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.bracketed(*b"{}", |items| visitor.visit_map(items))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.identifier() != name {
            return Err(GaveUp);
        }
        self.bracketed(*b"()", |items| visitor.visit_map(items))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::Deserialize;

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File {
        rows: BTreeMap<String, BTreeMap<u16, i16>>,
        list: Vec<(Option<u64>, f32, bool)>,
        kind: Result<u8, ()>,
    }

    const TEXT: &str = r#"File(
    rows: {"a b": {0: -32768, 12: 7}, "ė\"\u{1}": {}, "": {3: 0,},},
    list: [(None, 1.5, true), (Some(10), -2.0, false)],
    kind: Ok(6),
)
"#;

    #[test]
    fn whatever_it_reads_is_what_ron_reads() {
        assert_eq!(super::read(TEXT), Some(ron::from_str::<File>(TEXT).unwrap()));
        let signs = ["", " ", "\t", ",", ":", "(", ")", "{", "}", "]", "\"", "\\", "-", "+", "."];
        let words = ["0", "9", "_", "x", "é", "u8", "99999999999999999999"];
        let pieces = [&signs[..], &words, &["//", "/**/", "#![enable(implicit_some)]"]].concat();
        let mut accepted = 0;
        for (at, c) in TEXT.char_indices() {
            for (piece, end) in pieces.iter().flat_map(|p| [(p, at), (p, at + c.len_utf8())]) {
                let text = [&TEXT[..at], piece, &TEXT[end..]].concat();
                if let Some(file) = super::read::<File>(&text) {
                    assert_eq!(ron::from_str(&text), Ok(file), "{text}");
                    accepted += 1;
                }
            }
            assert!(at + 1 == TEXT.len() || super::read::<File>(&TEXT[..at]).is_none());
        }
        assert!(accepted > 500, "{accepted}");
    }
}
