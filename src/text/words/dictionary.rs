//! Words to values, in a double-array trie over characters.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;

use super::packer::Packer;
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
        let (nodes, root_base) = build_nodes(&codes, &mut entries);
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
        let slot = place.1 + self.codes.of(c);
        let child = &self.nodes[slot as usize];
        (child.parent == std::mem::replace(place, (slot, child.base)).0).then_some(child)
    }

    /// Whether some word has this character.
    #[inline]
    pub(crate) fn uses(&self, c: char) -> bool {
        self.codes.of(c) != 0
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

/// The parent of a slot that is free, as the first always is.
const NO_PARENT: u32 = u32::MAX;
/// The empty prefix. It has no slot.
const ROOT: u32 = u32::MAX - 1;

/// A prefix of some word. Its child for a character lies at `base` plus that character's code, if
/// the node there has this one as its `parent`.
#[derive(Clone, Debug)]
struct Node<V> {
    parent: u32,
    /// 0 for a node without children.
    base: u32,
    value: Option<V>,
}

impl<V> Node<V> {
    fn free() -> Self {
        Self { parent: NO_PARENT, base: 0, value: None }
    }
}

const PAGE: usize = 128;

/// Each character's code: its rank by how often the words use it, from 1, or 0 if they never do.
///
/// With the common characters close together, a node's children pack tightly and share cache lines.
#[derive(Clone, Debug)]
struct Codes {
    /// Where each page of code points starts in `codes`. All unused pages share the first, which is
    /// zeros.
    pages: Vec<u32>,
    codes: Vec<u32>,
    /// One more than the largest code.
    len: usize,
}

impl Codes {
    fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        // At first `codes` holds how often each character is used.
        let (mut pages, mut codes, mut characters) = (Vec::new(), vec![0_u32; PAGE], Vec::new());
        for c in words.flat_map(str::chars) {
            let page = c as usize / PAGE;
            if pages.len() <= page {
                pages.resize(page + 1, 0);
            }
            if pages[page] == 0 {
                pages[page] = codes.len() as u32;
                codes.resize(codes.len() + PAGE, 0);
            }
            let uses = &mut codes[pages[page] as usize + c as usize % PAGE];
            if *uses == 0 {
                characters.push(c);
            }
            *uses = uses.saturating_add(1);
        }
        let place = |c: char| pages[c as usize / PAGE] as usize + c as usize % PAGE;
        characters.sort_by_cached_key(|&c| Reverse(codes[place(c)]));
        (1..).zip(&characters).for_each(|(rank, &c)| codes[place(c)] = rank);
        codes.shrink_to_fit();
        Self { pages, codes, len: characters.len() + 1 }
    }

    #[inline(always)]
    fn of(&self, c: char) -> u32 {
        let page = self.pages.get(c as usize / PAGE).copied().unwrap_or(0);
        self.codes[page as usize + c as usize % PAGE]
    }
}

/// A node whose children have no slots yet.
struct Pending {
    slot: u32,
    /// The length of its prefix, in bytes.
    depth: u32,
    /// The words that go on from it.
    words: Range<u32>,
}

/// The nodes of `entries`, which are sorted, distinct and not empty, and the base of the root.
fn build_nodes<V>(
    codes: &Codes,
    entries: &mut [(impl AsRef<str>, Option<V>)],
) -> (Vec<Node<V>>, u32) {
    let alphabet = codes.len;
    let mut builder = Builder {
        codes,
        nodes: Vec::new(),
        packer: Packer::default(),
        children: Vec::new(),
        labels: Vec::new(),
    };
    let mut first_characters = Vec::new();
    let root_base = builder.expand(
        entries,
        Pending { slot: ROOT, depth: 0, words: 0..entries.len() as u32 },
        &mut first_characters,
    );
    // The nodes with the most children are hardest to place, and the rest fill the gaps that they leave.
    first_characters.sort_by_key(|node| Reverse(node.words.len()));
    let mut deeper = Vec::new();
    first_characters.into_iter().for_each(|node| _ = builder.expand(entries, node, &mut deeper));
    deeper.reverse();
    while let Some(node) = deeper.pop() {
        builder.expand(entries, node, &mut deeper);
    }
    // Padding, so that any base plus any code is in bounds.
    let mut nodes = builder.nodes;
    nodes.reserve_exact(alphabet);
    nodes.resize_with(nodes.len() + alphabet, Node::free);
    nodes.shrink_to_fit();
    (nodes, root_base)
}

struct Builder<'a, V> {
    codes: &'a Codes,
    nodes: Vec<Node<V>>,
    packer: Packer,
    /// The children of the node at hand, and their codes.
    children: Vec<Pending>,
    labels: Vec<u32>,
}

impl<V> Builder<'_, V> {
    /// Gives a node's children their slots, adds those that have children to `pending`, and
    /// returns their base.
    fn expand(
        &mut self,
        entries: &mut [(impl AsRef<str>, Option<V>)],
        node: Pending,
        pending: &mut Vec<Pending>,
    ) -> u32 {
        self.children.clear();
        let mut previous = None;
        for at in node.words {
            let Some(c) = entries[at as usize].0.as_ref()[node.depth as usize..].chars().next()
            else {
                continue;
            };
            match self.children.last_mut().filter(|_| previous == Some(c)) {
                Some(child) => child.words.end += 1,
                None => {
                    let depth = node.depth + c.len_utf8() as u32;
                    self.children.push(Pending {
                        slot: self.codes.of(c),
                        depth,
                        words: at..at + 1,
                    });
                }
            }
            previous = Some(c);
        }
        self.labels.clear();
        self.labels.extend(self.children.iter().map(|child| child.slot));
        let base = self.packer.place(&self.labels);
        let end = self.labels.iter().max().map_or(0, |&label| (base + label) as usize + 1);
        self.nodes.resize_with(self.nodes.len().max(end), Node::free);
        if let Some(node) = self.nodes.get_mut(node.slot as usize) {
            node.base = base;
        }
        for mut child in self.children.drain(..) {
            child.slot += base;
            let (shortest, value) = &mut entries[child.words.start as usize];
            let value = value.take_if(|_| shortest.as_ref().len() == child.depth as usize);
            child.words.start += u32::from(value.is_some());
            self.nodes[child.slot as usize] = Node { parent: node.slot, base: 0, value };
            if !child.words.is_empty() {
                pending.push(child);
            }
        }
        base
    }
}
