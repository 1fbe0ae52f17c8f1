//! The words of the training corpus, and where they occur in a text.

use foldhash::HashSet;

use super::unit::Unit;

/// The longest word, in units.
const LONGEST: usize = 8;

/// Longer words count as this long.
const LONG: u8 = 4;

/// Each word, as its units' keys run together.
#[derive(Clone, Debug, Default)]
pub(super) struct Vocabulary(pub HashSet<Box<str>>);

/// For one unit, the length of the longest known word that lies in each way around it, or 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct KnownWords {
    pub starts: u8,
    pub ends: u8,
    pub inside: u8,
    pub ends_before: u8,
    pub starts_after: u8,
}

impl Vocabulary {
    pub fn find(&self, units: &[Unit]) -> Vec<KnownWords> {
        let (mut known, mut word) = (vec![KnownWords::default(); units.len()], String::new());
        for start in 0..units.len() {
            word.clear();
            for (end, unit) in units.iter().enumerate().skip(start).take(LONGEST) {
                word.push_str(&unit.key);
                if end > start && self.0.contains(&*word) {
                    let len = LONG.min((end - start + 1) as u8);
                    known[start].starts = len;
                    known[end].ends = known[end].ends.max(len);
                    known[start + 1..end]
                        .iter_mut()
                        .for_each(|unit| unit.inside = unit.inside.max(len));
                }
            }
        }
        for at in 1..units.len() {
            (known[at].ends_before, known[at - 1].starts_after) =
                (known[at - 1].ends, known[at].starts);
        }
        known
    }
}
