//! The context-independent part of a word's scores. For known words it is precomputed at load time.

use smallvec::{Array, SmallVec};

use super::features::{self, Attributes, NEIGHBOURS};
use super::lexicon::{Entry, Lexicon, PriorWeight};
use crate::text::linear::{Features, Fingerprint, Row, Sums, Table, UNIT};
use crate::text::tagger::counts::{Tag, TagCounts};

#[derive(Clone, Debug, Default)]
pub(super) struct Profile {
    /// The word's candidate tags, sorted, each with its context-independent score.
    pub candidates: SmallVec<[(Tag, i16); 4]>,
    pub attributes: Attributes<Fingerprint>,
    /// The [`neighbour_rows`](Self::neighbour_rows) of all sides, and where each side starts and ends.
    rows: SmallVec<[Row; 4]>,
    sides: [u8; 5],
}

/// The set of tags from which a word's candidates are drawn.
#[derive(Clone, Copy, Debug)]
pub(super) enum CandidateSet<'a> {
    /// The likely tags, plus an optional tag that is never pruned, so that a legal path always
    /// exists.
    Likely(Option<Tag>),
    Only(&'a [Tag]),
    Every,
}

/// The parts of the model that are needed to compute a profile.
#[derive(Clone, Copy)]
pub(super) struct ProfileModel<'a> {
    pub lexicon: &'a Lexicon,
    pub table: &'a Table,
    /// A tag that scores this far below a word's best tag is pruned.
    pub beam: i16,
    pub prior_weight: PriorWeight,
}

/// Makes profiles, and keeps its buffers between them.
#[derive(Clone, Debug, Default)]
pub(super) struct Profiler {
    attributes: Attributes<String>,
    shares: Vec<f32>,
    pub sums: Sums,
}

impl Profiler {
    pub fn make_room(&mut self, tags: usize, parts: usize) {
        self.shares.resize(tags, 0.0);
        self.sums.make_room(tags + parts);
    }

    pub fn fill(
        &mut self,
        ProfileModel { lexicon, table, beam, prior_weight }: ProfileModel,
        (word, counts): (&str, &TagCounts),
        candidate_set: CandidateSet,
        profile: &mut Profile,
    ) {
        let entry = lexicon.entry(word, counts, &mut self.shares);
        self.attributes.set(&entry);
        profile.set_context(table, Some(&entry), &self.attributes);

        let (candidates, sums) = (&mut profile.candidates, &mut self.sums);
        candidates.clear();
        let likely = entry.likely.iter().map(|&(tag, _)| tag);
        match candidate_set {
            CandidateSet::Likely(kept) => candidates.extend(likely.chain(kept).map(|tag| (tag, 0))),
            CandidateSet::Only(tags) => candidates.extend(tags.iter().map(|&tag| (tag, 0))),
            CandidateSet::Every => {
                candidates.extend((0..self.shares.len() as Tag).map(|tag| (tag, 0)))
            }
        }
        candidates.sort_unstable();
        candidates.dedup();
        if candidates.len() == 1 {
            return;
        }
        let least = (prior_weight.floor_score() * UNIT) as i16;
        candidates.iter().for_each(|&(tag, _)| sums.set(tag, least));
        entry
            .candidates(prior_weight)
            .for_each(|(tag, score)| sums.set(tag, (score * UNIT) as i16));
        let mut found = RowCollector { table, rows: &mut SmallVec::<[Row; 64]>::new() };
        features::of_word(lexicon, &entry, &self.attributes, &mut found);
        table.add(found.rows, candidates, sums);
        candidates.iter_mut().for_each(|(tag, score)| *score = sums.get(*tag));
        if let CandidateSet::Likely(kept) = candidate_set {
            let best = candidates.iter().map(|entry| entry.1).max().unwrap_or_default();
            let least = best.saturating_sub(beam);
            candidates.retain(|&mut (tag, score)| score >= least || Some(tag) == kept);
        }
    }
}

/// Gathers the rows of features. All are looked up before any is used, so that their cache misses
/// overlap.
struct RowCollector<'a, A: Array<Item = Row>> {
    table: &'a Table,
    rows: &'a mut SmallVec<A>,
}

impl<A: Array<Item = Row>> Features for RowCollector<'_, A> {
    #[inline(always)]
    fn add(&mut self, parts: &[&str]) {
        if let Some(row) = self.table.find(Fingerprint::of(parts)) {
            self.rows.push(row);
        }
    }
}

impl Profile {
    /// The profile of the padding before and after a sentence.
    pub fn padding(table: &Table) -> Self {
        let mut profile = Self::default();
        profile.set_context(table, None, &Attributes::padding());
        profile
    }

    fn set_context(
        &mut self,
        table: &Table,
        entry: Option<&Entry>,
        attributes: &Attributes<String>,
    ) {
        self.attributes = attributes.map(|text| Fingerprint::of(&[text]));
        self.rows.clear();
        for (slot, end) in NEIGHBOURS.into_iter().zip(&mut self.sides[1..]) {
            let rows = &mut self.rows;
            features::of_neighbour(slot, entry, attributes, &mut RowCollector { table, rows });
            *end = rows.len() as u8;
        }
    }

    /// The weights that this word adds to the scores of a word near it. `side` is an index in
    /// [`NEIGHBOURS`].
    #[inline(always)]
    pub fn neighbour_rows(&self, side: usize) -> &[Row] {
        &self.rows[self.sides[side].into()..self.sides[side + 1].into()]
    }

    /// A copy to keep, with no spare capacity. The rows of each side are summed into one, where the
    /// table allows.
    pub fn compacted(&self, table: &mut Table, sums: &mut Sums) -> Self {
        let merged = [0, 1, 2, 3].map(|side| table.merge(self.neighbour_rows(side), sums));
        let (rows, sides) = match merged {
            [Some(a), Some(b), Some(c), Some(d)] => ([a, b, c, d].into(), [0, 1, 2, 3, 4]),
            _ => (SmallVec::from_slice(&self.rows), self.sides),
        };
        let candidates = SmallVec::from_slice(&self.candidates);
        Self { candidates, rows, sides, attributes: self.attributes.clone() }
    }
}
