//! Words to values, in a double-array trie over characters.

use std::fmt;

use super::build;
use super::codes::Codes;
use super::node::{Node, ROOT};
use crate::error::{Result, error};
use crate::limits::MAX_DICTIONARY_BYTES;
use crate::memory;

/// Words, each with a value, and a search for all the words that start at a place in a text.
///
/// It is immutable. Values lie in the trie's own nodes, so keep them small: an index, a range or a
/// score.
///
/// ```
/// use hmmkit::text::Dictionary;
///
/// let words = Dictionary::new([("北京", 1), ("北京大学", 2), ("大学", 3)])?;
/// assert!(words.prefixes("去北京大学", 3).eq([(9, &1), (15, &2)]));
/// assert_eq!(words.get("大学"), Some(&3));
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone)]
pub struct Dictionary<V> {
    codes: Codes,
    nodes: Vec<Node<V>>,
    root_base: u32,
    len: usize,
}

impl<V> Dictionary<V> {
    /// Takes words in any order, though sorted is quickest. A word that is listed twice keeps its
    /// last value, and an empty word is an error.
    pub fn new(entries: impl IntoIterator<Item = (impl AsRef<str>, V)>) -> Result<Self> {
        let mut entries: Vec<_> =
            entries.into_iter().map(|(word, value)| (word, Some(value))).collect();
        let bytes: usize = entries.iter().map(|entry| entry.0.as_ref().len()).sum();
        check_bytes_of_words(bytes)?;
        memory::check(2 * bytes as u64 * size_of::<Node<V>>() as u64)?;
        if !entries.is_sorted_by(|a, b| a.0.as_ref() <= b.0.as_ref()) {
            entries.sort_by(|a, b| a.0.as_ref().cmp(b.0.as_ref()));
        }
        entries.dedup_by(|later, earlier| {
            let is_repeated = later.0.as_ref() == earlier.0.as_ref();
            if is_repeated {
                earlier.1 = later.1.take();
            }
            is_repeated
        });
        if entries.first().is_some_and(|entry| entry.0.as_ref().is_empty()) {
            return Err(error!(InvalidInput, "a dictionary cannot hold an empty word"));
        }
        let codes = Codes::new(entries.iter().map(|entry| entry.0.as_ref()));
        let (nodes, root_base) = build::nodes(&codes, &mut entries);
        Ok(Self { nodes, root_base, codes, len: entries.len() })
    }

    /// How many words there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The value of `word`.
    #[inline]
    pub fn get(&self, word: &str) -> Option<&V> {
        let mut place = (ROOT, self.root_base);
        word.chars().try_fold(None, |_, c| self.descend(&mut place, c).map(Some))??.value.as_ref()
    }

    /// The words that start at byte `start` of `text`, shortest first: the byte at which each ends,
    /// and its value. None start inside a character, or past the end.
    #[inline]
    pub fn prefixes<'d>(
        &'d self,
        text: &str,
        start: usize,
    ) -> impl Iterator<Item = (usize, &'d V)> {
        self.prefixes_as(text, start, |c| c)
    }

    /// [`prefixes`](Self::prefixes) of the text with each character replaced by `fold`.
    #[inline]
    pub(crate) fn prefixes_as<'d>(
        &'d self,
        text: &str,
        start: usize,
        fold: impl Fn(char) -> char,
    ) -> impl Iterator<Item = (usize, &'d V)> {
        let (mut rest, mut place) =
            (text.get(start..).unwrap_or_default().chars(), (ROOT, self.root_base));
        let words = std::iter::from_fn(move || {
            loop {
                if let Some(value) = &self.descend(&mut place, fold(rest.next()?))?.value {
                    return Some((text.len() - rest.as_str().len(), value));
                }
            }
        });
        words.fuse()
    }

    /// Moves `place`, a node's slot and its base, to the child for `c`.
    #[inline(always)]
    fn descend(&self, place: &mut (u32, u32), c: char) -> Option<&Node<V>> {
        let slot = place.1 + self.codes.of(c).0;
        let child = &self.nodes[slot as usize];
        (child.parent == std::mem::replace(place, (slot, child.base)).0).then_some(child)
    }

    /// Whether some word has this character.
    #[inline]
    pub(crate) fn uses(&self, c: char) -> bool {
        self.codes.of(c).0 != 0
    }
}

pub(crate) fn check_bytes_of_words(bytes: usize) -> Result<()> {
    if bytes > MAX_DICTIONARY_BYTES {
        return Err(error!(
            LimitExceeded,
            "too many words: the limit is {MAX_DICTIONARY_BYTES} bytes of them"
        ));
    }
    Ok(())
}

impl<V> fmt::Debug for Dictionary<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dictionary").field("words", &self.len).finish_non_exhaustive()
    }
}
