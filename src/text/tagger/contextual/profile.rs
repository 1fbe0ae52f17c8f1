//! All that a word brings to any sentence. For a known word it is worked out once, at loading.

use smallvec::SmallVec;

use super::features::{self, NEIGHBOURS, Traits};
use super::lexicon::{self, Entry, Lexicon};
use crate::text::linear::{Fingerprint, Row, UNIT, Weights};
use crate::text::tagger::counts::{Tag, TagCounts};

#[derive(Clone, Debug, Default)]
pub(super) struct Profile {
    /// Each with the score that the word itself gives it, in the order of the tags.
    pub candidates: SmallVec<[(Tag, i32); 4]>,
    pub traits: Traits<Fingerprint>,
    /// What it gives to the word whose neighbour it is, for each of [`NEIGHBOURS`].
    lent: Lent,
}

#[derive(Clone, Debug)]
enum Lent {
    Rows([Vec<Row>; 4]),
    /// The rows of each place, summed for every tag.
    Merged(Box<[[i16; 4]]>),
}

impl Default for Lent {
    fn default() -> Self {
        Lent::Rows(Default::default())
    }
}

/// Which tags a word is given besides, or instead of, its likely ones.
#[derive(Clone, Copy, Debug)]
pub(super) enum Offer<'a> {
    /// The likely tags, and one that keeps a legal path open.
    Likely(Option<Tag>),
    Only(&'a [Tag]),
    Every,
}

/// What a profile is made from.
#[derive(Clone, Copy)]
pub(super) struct Knowledge<'a> {
    pub lexicon: &'a Lexicon,
    pub weights: &'a Weights,
    /// A tag that scores this far below a word's best is no candidate.
    pub beam: i32,
}

/// Makes profiles, and keeps its buffers between them.
#[derive(Clone, Debug, Default)]
pub(super) struct Profiler {
    traits: Traits<String>,
    shares: Vec<f32>,
    /// A place for every tag, for [`Weights::add_row`].
    pub sums: Vec<i32>,
}

impl Profiler {
    pub fn make_room(&mut self, tags: usize) {
        self.shares.resize(tags, 0.0);
        self.sums.resize(tags, 0);
    }

    pub fn fill(
        &mut self,
        Knowledge { lexicon, weights, beam }: Knowledge,
        (word, counts): (&str, &TagCounts),
        offer: Offer,
        profile: &mut Profile,
    ) {
        let entry = lexicon.entry(word, counts, &mut self.shares);
        self.traits.set(&entry);
        profile.set_context(weights, Some(&entry), &self.traits);

        let (candidates, sums) = (&mut profile.candidates, &mut self.sums[..]);
        candidates.clear();
        let likely = entry.likely.iter().map(|&(tag, _)| tag);
        match offer {
            Offer::Likely(kept) => candidates.extend(likely.chain(kept).map(|tag| (tag, 0))),
            Offer::Only(tags) => candidates.extend(tags.iter().map(|&tag| (tag, 0))),
            Offer::Every => candidates.extend((0..sums.len() as Tag).map(|tag| (tag, 0))),
        }
        candidates.sort_unstable();
        candidates.dedup();
        if candidates.len() == 1 {
            return;
        }
        let least = (lexicon::least_score() * UNIT) as i32;
        candidates.iter().for_each(|&(tag, _)| sums[usize::from(tag)] = least);
        entry.candidates().for_each(|(tag, score)| sums[usize::from(tag)] = (score * UNIT) as i32);
        // All are looked up before any is used, so that their cache misses overlap.
        let mut rows = SmallVec::<[Row; 32]>::new();
        features::of_word(lexicon, &entry, &self.traits, &mut |name: &[&str]| {
            weights.find(Fingerprint::of(name)).into_iter().for_each(|row| rows.push(row));
        });
        rows.iter().for_each(|&row| weights.add_row(row, candidates, sums));
        candidates.iter_mut().for_each(|(tag, score)| *score = sums[usize::from(*tag)]);
        if let Offer::Likely(kept) = offer {
            let best = candidates.iter().map(|entry| entry.1).max().unwrap_or_default();
            let least = best - beam;
            candidates.retain(|&mut (tag, score)| score >= least || Some(tag) == kept);
        }
    }
}

impl Profile {
    /// That of what lies beyond either end of a sentence.
    pub fn of_edge(weights: &Weights) -> Self {
        let mut profile = Self::default();
        profile.set_context(weights, None, &Traits::of_edge());
        profile
    }

    fn set_context(&mut self, weights: &Weights, entry: Option<&Entry>, traits: &Traits<String>) {
        self.traits = traits.map(|text| Fingerprint::of(&[text]));
        let mut lent = match std::mem::take(&mut self.lent) {
            Lent::Rows(rows) => rows,
            Lent::Merged(_) => Default::default(),
        };
        for (place, rows) in NEIGHBOURS.into_iter().zip(&mut lent) {
            rows.clear();
            features::of_neighbour(place, entry, traits, &mut |name: &[&str]| {
                rows.extend(weights.find(Fingerprint::of(name)));
            });
        }
        self.lent = Lent::Rows(lent);
    }

    /// Sums what it lends for each tag, if there are so few tags that this takes little room.
    pub fn merged(mut self, weights: &Weights, tags: usize) -> Self {
        const FEW_TAGS: usize = 64;
        if let (Lent::Rows(lent), ..=FEW_TAGS) = (&self.lent, tags) {
            let mut sums = vec![[0_i16; 4]; tags];
            for (side, rows) in lent.iter().enumerate() {
                for &(tag, weight) in rows.iter().flat_map(|&row| weights.row(row)) {
                    let sum = &mut sums[usize::from(tag)][side];
                    *sum = sum.saturating_add(weight);
                }
            }
            self.lent = Lent::Merged(sums.into());
        }
        self.candidates.shrink_to_fit();
        self
    }

    /// Adds to `sums` what it gives to `wanted` from the `side`th of [`NEIGHBOURS`].
    #[inline(always)]
    pub fn lend(&self, side: usize, weights: &Weights, wanted: &[(Tag, i32)], sums: &mut [i32]) {
        match &self.lent {
            Lent::Rows(rows) => {
                rows[side].iter().for_each(|&row| weights.add_row(row, wanted, sums))
            }
            Lent::Merged(merged) => {
                for tag in wanted.iter().map(|entry| usize::from(entry.0)) {
                    sums[tag] += i32::from(merged[tag][side]);
                }
            }
        }
    }
}
