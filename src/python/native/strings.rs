//! Python's strings in, and its strings out.

use std::borrow::Cow;
use std::hint::black_box;
use std::ops::Range;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};

/// A `str` as the library sees it. A lone surrogate becomes U+FFFD, which takes as many bytes, so that
/// slices can be cut from the original.
pub struct Text<'a> {
    text: Cow<'a, str>,
    with_surrogates: Option<Vec<u8>>,
}

impl<'a> Text<'a> {
    pub fn new(text: &'a Bound<PyString>) -> PyResult<Self> {
        if let Ok(text) = text.to_str() {
            return Ok(Self { text: text.into(), with_surrogates: None });
        }
        let encoded = text
            .py()
            .get_type::<PyString>()
            .call_method1("encode", (text, "utf-8", "surrogatepass"))?;
        let bytes = encoded.cast::<PyBytes>()?.as_bytes();
        let mut text = String::new();
        // Each of a surrogate's three bytes is invalid on its own.
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend((chunk.invalid() == [0xed]).then_some(char::REPLACEMENT_CHARACTER));
        }
        Ok(Self { text: text.into(), with_surrogates: Some(bytes.to_vec()) })
    }

    pub fn has_surrogates(&self) -> bool {
        self.with_surrogates.is_some()
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The `str` of these bytes of the original.
    #[inline]
    pub fn slice<'py>(
        &self,
        py: Python<'py>,
        bytes: Range<usize>,
        cache: &mut StringCache,
    ) -> PyResult<Bound<'py, PyString>> {
        match &self.with_surrogates {
            None => Ok(cache.get(py, &self.text, bytes)),
            Some(original) => PyString::from_encoded_object(
                &PyBytes::new(py, &original[bytes]),
                Some(c"utf-8"),
                Some(c"surrogatepass"),
            ),
        }
    }
}

/// A word that is only read, so that U+FFFD can stand for a lone surrogate.
pub struct Word(String);

impl<'py> FromPyObject<'_, 'py> for Word {
    type Error = PyErr;

    fn extract(word: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(Text::new(&*word.cast::<PyString>()?)?.text.into_owned()))
    }
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

/// The `str` objects of recent short words. Making one takes longer than finding the word did.
#[derive(Default)]
pub struct StringCache {
    /// A word has one slot, by its hash. There are none until the cache has been asked often.
    slots: Vec<Option<(Key, Py<PyString>)>>,
    made: u64,
    keys: Vec<Key>,
}

/// The bytes of a short word, padded with zeros, and last its length.
#[derive(Clone, Copy, PartialEq)]
struct Key([u64; 2]);

const SLOT_BITS: u32 = 16;
/// So many words are made before the cache is worth its memory.
const WARM_UP: u64 = 1 << 10;

impl StringCache {
    /// The `str` of these bytes of `text`.
    #[inline(always)]
    pub fn get<'py>(
        &mut self,
        py: Python<'py>,
        text: &str,
        bytes: Range<usize>,
    ) -> Bound<'py, PyString> {
        self.find(py, Key::of(text.as_bytes(), bytes.clone()), text, bytes)
    }

    /// A list of the `str` of each of `words`. Their slots and then their objects are first read in
    /// loops of their own, so that the processor's cache misses overlap.
    pub fn list<'py>(
        &mut self,
        py: Python<'py>,
        text: &str,
        words: &[Range<usize>],
    ) -> PyResult<Bound<'py, PyList>> {
        let mut keys = std::mem::take(&mut self.keys);
        keys.clear();
        keys.extend(words.iter().map(|word| Key::of(text.as_bytes(), word.clone())));
        let slots = || keys.iter().filter_map(|key| self.slots.get(key.slot()));
        black_box(slots().filter(|slot| slot.is_some()).count());
        black_box(
            slots().flatten().fold(0, |sum, slot| sum ^ slot.1.bind(py).get_type_ptr().addr()),
        );
        let list = PyList::new(
            py,
            keys.iter().zip(words).map(|(&key, word)| self.find(py, key, text, word.clone())),
        );
        self.keys = keys;
        list
    }

    #[inline(always)]
    fn find<'py>(
        &mut self,
        py: Python<'py>,
        key: Key,
        text: &str,
        bytes: Range<usize>,
    ) -> Bound<'py, PyString> {
        match self.slots.get(key.slot()) {
            Some(Some((held, string))) if *held == key => string.bind(py).clone(),
            _ => self.make(py, key, &text[bytes]),
        }
    }

    #[inline(never)]
    fn make<'py>(&mut self, py: Python<'py>, key: Key, word: &str) -> Bound<'py, PyString> {
        self.made += 1;
        if self.made == WARM_UP {
            self.slots.resize_with(1 << SLOT_BITS, || None);
        }
        let string = PyString::new(py, word);
        let slot = self.slots.get_mut(key.slot()).filter(|_| key != Key::TOO_LONG);
        if let Some((_, old)) = slot.and_then(|slot| slot.replace((key, string.clone().unbind()))) {
            old.drop_ref(py);
        }
        string
    }
}

impl Key {
    const TOO_LONG: Self = Self([u64::MAX; 2]);

    /// It reads past the word and masks the rest, since a branch on the length would be a coin toss.
    #[inline(always)]
    fn of(text: &[u8], bytes: Range<usize>) -> Self {
        const MASKS: [u128; 16] = {
            let mut masks = [0; 16];
            let mut len = 0;
            while len < 16 {
                masks[len] = (1 << (8 * len)) - 1;
                len += 1;
            }
            masks
        };
        let len = bytes.end - bytes.start;
        let Some(mask) = MASKS.get(len) else { return Self::TOO_LONG };
        let window = match (text[bytes.start..].first_chunk(), text.last_chunk()) {
            (Some(window), _) => u128::from_le_bytes(*window),
            (None, Some(last)) => {
                u128::from_le_bytes(*last).unbounded_shr(8 * (bytes.start + 16 - text.len()) as u32)
            }
            (None, None) => {
                text[bytes].iter().rfold(0, |window, &byte| window << 8 | u128::from(byte))
            }
        };
        let key = window & mask | (len as u128) << 120;
        Self([key as u64, (key >> 64) as u64])
    }

    #[inline(always)]
    fn slot(self) -> usize {
        let mixed = (self.0[0] ^ self.0[1].rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> (u64::BITS - SLOT_BITS)) as usize
    }
}
