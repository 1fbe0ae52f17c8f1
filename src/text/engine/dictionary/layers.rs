//! A shared dictionary, under the words that users have laid over it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::base::{Base, Class};
use crate::error::Result;
use crate::score::IMPOSSIBLE;
use crate::text::dictionary::{Prefix, UserWord, WordList};
use crate::text::scan::alphabet::lone_signs;

/// A clone shares every word.
#[derive(Clone, Debug)]
pub(crate) struct Lexicon {
    pub base: Arc<Base>,
    /// A later one hides the words of an earlier one. Each is under half the size of the one before.
    pub lists: Vec<WordList>,
    /// For each list, its words' frequencies and their logs, given or worked out. While a list is
    /// being added, it has them for its first words alone, and the rest do not count yet.
    frequencies: Vec<Arc<Vec<(f64, f64)>>>,
    total: f64,
    pub(super) log_total: f64,
    /// Whether some word has one of the signs that otherwise stand alone.
    pub uses_signs: bool,
}

/// The words that start at one place: where each ends, and the log of its frequency.
type Found = SmallVec<[(usize, f64); 8]>;

impl Lexicon {
    pub fn new(base: Base) -> Self {
        let (total, lists, frequencies) = (base.total, Vec::new(), Vec::new());
        let uses_signs = lone_signs().any(|c| base.words.uses(c));
        Self { base: Arc::new(base), lists, frequencies, total, log_total: total.ln(), uses_signs }
    }

    /// Adds the words one by one, as jieba's `add_word` does. `pieces` gives the words into which
    /// the lexicon so far cuts one that has no frequency.
    pub fn add(
        &mut self,
        list: &WordList,
        mut pieces: impl for<'w> FnMut(&Self, &'w str, &mut dyn FnMut(&'w str)),
    ) -> Result<()> {
        self.uses_signs |= lone_signs().any(|c| list.places().uses(c));
        self.lists.push(list.clone());
        self.frequencies.push(Arc::new(Vec::with_capacity(list.len())));
        for row in list.rows() {
            let frequency = row.frequency.unwrap_or_else(|| {
                let (mut share, count) = (1.0, |word| self.frequency(word).unwrap_or(1.0));
                pieces(self, row.word, &mut |piece| share *= count(piece) / self.total);
                ((share * self.total).floor() + 1.0).max(count(row.word))
            });
            Arc::make_mut(&mut self.frequencies[self.lists.len() - 1])
                .push((frequency, frequency.ln()));
            self.total += frequency;
            self.log_total = self.total.ln();
        }
        // Merging lists of like size keeps them few, and never copies a large one for a small one.
        while let [.., below, top] = &self.lists[..]
            && 2 * top.len() >= below.len()
        {
            let first = self.lists.len() - 2;
            let layers = self.lists[first..].iter().zip(&self.frequencies[first..]);
            let rows = layers.flat_map(|(list, frequencies)| list.rows().zip(frequencies.iter()));
            let merged = WordList::of(
                rows.map(|(row, known)| UserWord { frequency: Some(known.0), ..row }),
            )?;
            let frequencies =
                merged.rows().filter_map(|row| row.frequency).map(|f| (f, f.ln())).collect();
            self.frequencies.splice(first.., [Arc::new(frequencies)]);
            self.lists.splice(first.., [merged]);
        }
        Ok(())
    }

    /// The frequency of `word`, if it is listed. It is 0 if it was taken away.
    #[inline]
    fn frequency(&self, word: &str) -> Option<f64> {
        let mut layers = self.lists.iter().zip(&self.frequencies).rev();
        let added =
            layers.find_map(|(list, known)| Some(known.get(*list.places().get(word)? as usize)?.0));
        added.or_else(|| Some(self.base.class(*self.base.words.get(word)?).0))
    }

    #[inline]
    pub fn has(&self, word: &str) -> bool {
        match self.lists[..] {
            [] => {
                self.base.words.get(word).is_some_and(|class| {
                    self.base.log_frequencies[class.get() as usize] > IMPOSSIBLE
                })
            }
            _ => self.frequency(word).is_some_and(|frequency| frequency > 0.0),
        }
    }

    /// Whether the stretch of two characters, and that of three, is a word at each character of
    /// `word`: a bit for each, the first lowest. `None` if the word is long, or there are lists.
    #[inline]
    pub fn inner_words(&self, word: &str) -> Option<[u64; 2]> {
        let Base { words, log_frequencies, .. } = &*self.base;
        let is_word = |class: Option<Class>| {
            u64::from(log_frequencies[class.map_or(0, |class| class.get() as usize)] > IMPOSSIBLE)
        };
        (self.lists.is_empty() && word.len() <= 64).then(|| {
            let (trie, mut next, mut found) = (words.stepper(), [Prefix::NONE; 2], [0; 2]);
            for (one, _) in word.chars().rev().map(|c| words.first_step(c)) {
                let (two, class) = trie.step(one, next[0]);
                found = [
                    2 * found[0] + is_word(class),
                    2 * found[1] + is_word(trie.step(two, next[1]).1),
                ];
                next = [one, next[0]];
            }
            found
        })
    }

    /// The latest tag that a user gave `word`.
    #[inline]
    pub fn added_tag(&self, word: &str) -> Option<&str> {
        self.lists.iter().rev().find_map(|list| list.row(*list.places().get(word)?).tag)
    }

    /// That tag, or else the dictionary's.
    pub fn tag(&self, word: &str) -> Option<&str> {
        self.added_tag(word).or_else(|| self.base.class(*self.base.words.get(word)?).1)
    }

    /// Whether some word has this character.
    #[inline]
    pub fn uses(&self, c: char) -> bool {
        self.base.words.uses(c) || self.lists.iter().any(|list| list.places().uses(c))
    }

    /// Whether one of the users' words, or one that they took away, starts at `start`.
    #[inline]
    pub(super) fn is_changed_at(&self, text: &str, start: usize) -> bool {
        self.lists.iter().any(|list| list.places().prefixes(text, start).next().is_some())
    }

    /// Calls `each(end, log frequency)` for the words that start at `start`, shortest first.
    #[inline(always)]
    pub(super) fn for_each_word(&self, text: &str, start: usize, mut each: impl FnMut(usize, f64)) {
        let Base { words, log_frequencies, .. } = &*self.base;
        let own = words
            .prefixes(text, start)
            .map(|(end, class)| (end, log_frequencies[class.get() as usize]));
        let offer = |(end, log)| {
            if log > IMPOSSIBLE {
                each(end, log);
            }
        };
        match self.lists[..] {
            [] => own.for_each(offer),
            _ => self.with_changes(text, start, own.collect()).into_iter().for_each(offer),
        }
    }

    fn with_changes(&self, text: &str, start: usize, mut found: Found) -> Found {
        for (list, known) in self.lists.iter().zip(&self.frequencies) {
            for (end, &place) in list.places().prefixes(text, start) {
                let Some(&(_, log)) = known.get(place as usize) else { continue };
                match found.binary_search_by_key(&end, |word| word.0) {
                    Ok(at) => found[at].1 = log,
                    Err(at) => found.insert(at, (end, log)),
                }
            }
        }
        found
    }
}
