//! All that a word brings to any sentence. For a known word it is worked out once, at loading.

use smallvec::{Array, SmallVec};

use super::features::{self, NEIGHBOURS, Traits};
use super::lexicon::{Entry, Lexicon, Trust};
use crate::text::linear::{Features, Fingerprint, Row, Sums, Table, UNIT};
use crate::text::tagger::counts::{Tag, TagCounts};

#[derive(Clone, Debug, Default)]
pub(super) struct Profile {
    /// The tags that the word may take, in order, each with its score out of context.
    pub candidates: SmallVec<[(Tag, i16); 4]>,
    pub traits: Traits<Fingerprint>,
    /// The weights that this word adds to the scores of a word near it, for each of [`NEIGHBOURS`].
    pub neighbour_rows: [SmallVec<[Row; 2]>; 4],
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
    pub table: &'a Table,
    /// A tag that scores this far below a word's best is no candidate.
    pub beam: i16,
    pub trust: Trust,
}

/// Makes profiles, and keeps its buffers between them.
#[derive(Clone, Debug, Default)]
pub(super) struct Profiler {
    traits: Traits<String>,
    shares: Vec<f32>,
    pub sums: Sums,
}

impl Profiler {
    pub fn make_room(&mut self, tags: usize) {
        self.shares.resize(tags, 0.0);
        self.sums.make_room(tags);
    }

    pub fn fill(
        &mut self,
        Knowledge { lexicon, table, beam, trust }: Knowledge,
        (word, counts): (&str, &TagCounts),
        offer: Offer,
        profile: &mut Profile,
    ) {
        let entry = lexicon.entry(word, counts, &mut self.shares);
        self.traits.set(&entry);
        profile.set_context(table, Some(&entry), &self.traits);

        let (candidates, sums) = (&mut profile.candidates, &mut self.sums);
        candidates.clear();
        let likely = entry.likely.iter().map(|&(tag, _)| tag);
        match offer {
            Offer::Likely(kept) => candidates.extend(likely.chain(kept).map(|tag| (tag, 0))),
            Offer::Only(tags) => candidates.extend(tags.iter().map(|&tag| (tag, 0))),
            Offer::Every => candidates.extend((0..self.shares.len() as Tag).map(|tag| (tag, 0))),
        }
        candidates.sort_unstable();
        candidates.dedup();
        if candidates.len() == 1 {
            return;
        }
        let least = (trust.least_score() * UNIT) as i16;
        candidates.iter().for_each(|&(tag, _)| sums.set(tag, least));
        entry.candidates(trust).for_each(|(tag, score)| sums.set(tag, (score * UNIT) as i16));
        let mut found = Found { table, rows: &mut SmallVec::<[Row; 64]>::new() };
        features::of_word(lexicon, &entry, &self.traits, &mut found);
        table.add(found.rows, candidates, sums);
        candidates.iter_mut().for_each(|(tag, score)| *score = sums.get(*tag));
        if let Offer::Likely(kept) = offer {
            let best = candidates.iter().map(|entry| entry.1).max().unwrap_or_default();
            let least = best.saturating_sub(beam);
            candidates.retain(|&mut (tag, score)| score >= least || Some(tag) == kept);
        }
    }
}

/// Gathers the rows of features. All are looked up before any is used, so that their cache misses
/// overlap.
struct Found<'a, A: Array<Item = Row>> {
    table: &'a Table,
    rows: &'a mut SmallVec<A>,
}

impl<A: Array<Item = Row>> Features for Found<'_, A> {
    #[inline(always)]
    fn add(&mut self, parts: &[&str]) {
        if let Some(row) = self.table.find(Fingerprint::of(parts)) {
            self.rows.push(row);
        }
    }
}

impl Profile {
    /// That of what lies beyond either end of a sentence.
    pub fn of_edge(table: &Table) -> Self {
        let mut profile = Self::default();
        profile.set_context(table, None, &Traits::of_edge());
        profile
    }

    fn set_context(&mut self, table: &Table, entry: Option<&Entry>, traits: &Traits<String>) {
        self.traits = traits.map(|text| Fingerprint::of(&[text]));
        for (slot, rows) in NEIGHBOURS.into_iter().zip(&mut self.neighbour_rows) {
            rows.clear();
            features::of_neighbour(slot, entry, traits, &mut Found { table, rows });
        }
    }

    /// Sums the `neighbour_rows` of each side into one row, where the table allows.
    pub fn merge(&mut self, table: &mut Table, sums: &mut Sums) {
        for rows in &mut self.neighbour_rows {
            if let Some(merged) = table.merge(rows, sums) {
                *rows = SmallVec::from_slice(&[merged]);
            }
        }
    }
}
