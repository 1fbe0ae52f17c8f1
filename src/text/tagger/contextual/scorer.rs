//! The run-time form of the tagger: it slides a window of five words over a sentence.

use std::sync::Arc;

use smallvec::SmallVec;

use super::features::{self, NEIGHBOURS, Place, Style};
use super::file::{TAGGER_VERSION, TaggerFile};
use super::lexicon::{Lexicon, MAX_CANDIDATES, offers_every_tag};
use super::paradigms::Paradigms;
use super::profile::{CandidateSet, Profile, ProfileModel, Profiler};
use super::states::{Groups, neutral_tag};
use crate::dense::{Hmm, State};
use crate::error::{Result, error};
use crate::text::linear::{Fingerprint, Group, Parts, Row, Sums, Table, UNIT};
use crate::text::tagger::columns::{Columns, RareTags};
use crate::text::tagger::counts::{PunctuationTags, Tag, TagCounts, WordIndex, index_words};
use crate::{TagScheme, memory};

/// Beam widths in log odds below a word's best tag, before and after its context is scored. The
/// second-best tag in context is always kept, so that confidence has an alternative to compare
/// with.
const WORD_BEAM: f32 = 5.0;
const CONTEXT_BEAM: f32 = 4.0;
/// Multi-word features are skipped when the best tag already leads by this many log odds.
const CLEAR_LEAD: f32 = 3.0;

/// An upper estimate of the memory for one known word.
const WORD_BYTES: u64 = 1200;

pub(in crate::text::tagger) struct ContextScorer {
    pub file: Arc<TaggerFile>,
    pub hmm: Hmm,
    /// The scale factor from summed weights to a log score.
    scale: f64,
    table: Table,
    /// The number of distinct parts of tags, or 0 if tags are scored whole.
    parts: usize,
    groups: Vec<Group>,
    /// With a scheme, a tag that every word is offered, so that some path is always legal.
    neutral: Option<Tag>,
    lexicon: Lexicon,
    punctuation: PunctuationTags,
    /// Each word's index in the file's `words`, and in `profiles`.
    known: WordIndex,
    /// A profile for each known word, followed by one for the sentence padding.
    profiles: Vec<Profile>,
}

/// A ring buffer of the latest words, so that its size does not depend on the sentence's length.
#[derive(Clone, Debug, Default)]
pub(in crate::text::tagger) struct Window {
    slots: [Slot; SLOTS],
    /// The number of words pushed so far, including padding.
    len: usize,
    /// The style of those words.
    style: Style,
    profiler: Profiler,
    column: Vec<(State, f64)>,
}

const SLOTS: usize = 8;

#[derive(Clone, Debug, Default)]
struct Slot {
    /// The index of the word's precomputed profile, or `None` if the profile is in `own`.
    known: Option<usize>,
    own: Profile,
    fixed: Option<Tag>,
    /// The value of each of the user's features, after a space.
    values: Vec<Fingerprint>,
    /// The word's text, which is kept only if the tags have a scheme.
    word: String,
}

impl ContextScorer {
    /// `lemmas` are the file's own, or those of the tagger that guides it.
    pub fn new(file: Arc<TaggerFile>, lemmas: &[String]) -> Result<Self> {
        if !(2..=TAGGER_VERSION).contains(&file.version) {
            return Err(error!(
                InvalidModel,
                "a tagger of version {} cannot be here", file.version
            ));
        }
        if !(0.1..=100.0).contains(&file.temperature) {
            return Err(error!(InvalidModel, "temperature: it must be from 0.1 to 100"));
        }
        if !(0.0..=10.0).contains(&file.prior_weight.0) {
            return Err(error!(InvalidModel, "trust: it must be from 0 to 10"));
        }
        let scale = 1.0 / f64::from(UNIT * file.temperature);
        let (groups, tags) = (Groups::of_file(&file)?, file.tags.len());
        if file.parts.as_ref().is_some_and(|parts| parts.classes() != tags) {
            return Err(error!(
                InvalidModel,
                "parts: there must be a list for each of {tags} tags"
            ));
        }
        let parts = file.parts.as_ref().map(Parts::count);
        file.weights.check_classes(parts.unwrap_or(tags))?;
        let paradigms = file.paradigms.as_ref().map(|own| Paradigms::new(own, lemmas, tags));
        memory::check(file.words.len() as u64 * WORD_BYTES)?;
        let known = index_words(&file.words, tags)?;
        let mut tagger = Self {
            hmm: groups.hmm(&file, scale)?,
            scale,
            table: match &file.parts {
                Some(parts) => Table::of_parts(&file.weights, parts),
                None => Table::new(&file.weights, tags, NEIGHBOURS.len() * (file.words.len() + 1)),
            },
            parts: parts.unwrap_or(0),
            groups: groups.of_each_tag(),
            neutral: neutral_tag(file.scheme, &file.tags),
            lexicon: Lexicon::new(
                file.words.iter(),
                file.guidance,
                file.affixes,
                paradigms.transpose()?,
            ),
            punctuation: PunctuationTags::new(&file.words),
            known,
            profiles: Vec::with_capacity(file.words.len() + 1),
            file: file.clone(),
        };
        let (mut profiler, mut profile) = (Profiler::default(), Profile::default());
        profiler.make_room(tags, tagger.parts);
        for (word, counts) in file.words.iter() {
            let counts = &counts.into();
            profiler.fill(
                tagger.profile_model(),
                (word, counts),
                tagger.candidate_set(),
                &mut profile,
            );
            tagger.profiles.push(profile.compacted(&mut tagger.table, &mut profiler.sums));
        }
        let padding = Profile::padding(&tagger.table);
        tagger.profiles.push(padding.compacted(&mut tagger.table, &mut profiler.sums));
        Ok(tagger)
    }

    /// Converts log odds to the units of summed weights.
    #[inline]
    fn weight(&self, log_odds: f32) -> i16 {
        (log_odds * UNIT * self.file.temperature) as i16
    }

    fn profile_model(&self) -> ProfileModel<'_> {
        let beam = if self.file.features.is_empty() { self.weight(WORD_BEAM) } else { i16::MAX };
        ProfileModel {
            lexicon: &self.lexicon,
            table: &self.table,
            beam,
            prior_weight: self.file.prior_weight,
        }
    }

    fn candidate_set(&self) -> CandidateSet<'_> {
        let may_be_stuck = self.file.scheme != TagScheme::Free && self.neutral.is_none();
        if may_be_stuck || offers_every_tag(&self.file.features, self.file.tags.len()) {
            CandidateSet::Every
        } else {
            CandidateSet::Likely(self.neutral)
        }
    }

    pub fn usual_tag(&self, word: &str) -> Option<Tag> {
        TagCounts::from(self.file.words.row(*self.known.get(word.as_bytes())?)).commonest()
    }

    pub fn knows(&self, word: &str) -> bool {
        self.known.contains_key(word.as_bytes())
    }

    #[inline]
    pub fn tag_of(&self, position: usize, state: State, rare_tags: &RareTags) -> Tag {
        let untied = &self.file.untied;
        let own = untied.get(state.index()).copied();
        own.unwrap_or_else(|| rare_tags.get(position, state.index() - untied.len()))
    }

    pub fn begin(&self, window: &mut Window) {
        window.profiler.make_room(self.file.tags.len(), self.parts);
        (window.len, window.style) = (0, Style::default());
        (0..2).for_each(|_| self.push_padding(window));
    }

    /// Pushes the next word, and adds the column of the word two places back, whose window is now
    /// full.
    pub fn push(
        &self,
        word: &str,
        fixed: Option<Tag>,
        given: &[(&str, &str)],
        window: &mut Window,
        columns: &mut Columns,
    ) -> Result<()> {
        let slot = &mut window.slots[window.len % SLOTS];
        (slot.known, slot.fixed) = (self.known.get(word.as_bytes()).copied(), fixed);
        slot.values.clear();
        for name in &self.file.features {
            let Some((_, value)) = given.iter().find(|given| given.0 == name) else {
                return Err(error!(
                    InvalidInput,
                    "the tagger learned from the feature {name:?}, and the word {word:?} lacks it"
                ));
            };
            slot.values.push(Fingerprint::of(&[" ", value]));
        }
        if self.file.scheme != TagScheme::Free {
            word.clone_into(&mut slot.word);
        }
        if let Some(tag) = fixed {
            // Give a fixed word the counts of one that always had this tag, for its neighbours'
            // features.
            let mut counts = TagCounts::default();
            counts.add(tag, 1000);
            slot.known = None;
            window.profiler.fill(
                self.profile_model(),
                (word, &counts),
                CandidateSet::Only(&[tag]),
                &mut slot.own,
            );
        } else if slot.known.is_none() {
            // Span tags mark positions and not word classes, so they are not limited for
            // punctuation.
            let fitting =
                self.punctuation.fitting(word).filter(|_| self.file.scheme == TagScheme::Free);
            let candidates = match fitting {
                Some(tags) => CandidateSet::Only(&tags[..tags.len().min(MAX_CANDIDATES)]),
                None => self.candidate_set(),
            };
            window.profiler.fill(
                self.profile_model(),
                (word, &TagCounts::default()),
                candidates,
                &mut slot.own,
            );
        }
        let profile = slot.known.map_or(&slot.own, |known| &self.profiles[known]);
        window.style.add(profile.attributes.style);
        window.len += 1;
        self.add_column(window, columns)
    }

    /// Adds the columns of the last two words.
    pub fn finish(&self, window: &mut Window, columns: &mut Columns) -> Result<()> {
        (0..2).try_for_each(|_| {
            self.push_padding(window);
            self.add_column(window, columns)
        })
    }

    fn push_padding(&self, window: &mut Window) {
        let slot = &mut window.slots[window.len % SLOTS];
        (slot.known, slot.fixed) = (Some(self.file.words.len()), None);
        slot.values.clear();
        slot.values.resize(self.file.features.len(), Fingerprint::of(&[" "]));
        window.len += 1;
    }

    fn add_column(&self, window: &mut Window, columns: &mut Columns) -> Result<()> {
        let Some(first) = window.len.checked_sub(5) else { return Ok(()) };
        let Window { slots, profiler, column, style, .. } = window;
        let at = |offset: usize| (first + offset) % SLOTS;
        // A fixed neighbour may rule out all of a word's likely tags, so the word is offered every tag.
        let has_fixed_neighbour = self.neutral.is_some()
            && slots[at(2)].fixed.is_none()
            && [1, 3].iter().any(|&p| slots[at(p)].fixed.is_some());
        if has_fixed_neighbour {
            let Slot { known, own, word, .. } = &mut slots[at(2)];
            let counts = known.take().map_or(&[][..], |known| self.file.words.row(known));
            profiler.fill(self.profile_model(), (word, &counts.into()), CandidateSet::Every, own);
        }
        let profiles: [&Profile; 5] = std::array::from_fn(|offset| {
            let slot = &slots[at(offset)];
            slot.known.map_or(&slot.own, |known| &self.profiles[known])
        });

        column.clear();
        let (position, shared, mut spares) = (columns.input.len(), self.file.untied.len(), 0);
        let mut offer = |tag: Tag, score: i16| {
            let mut state = self.groups[usize::from(tag)];
            if state == shared {
                columns.rare_tags.push(position, tag);
                (state, spares) = (state + spares, spares + 1);
            }
            column.push((State::new(state), self.scale * f64::from(score)));
        };
        match (slots[at(2)].fixed, &profiles[2].candidates[..]) {
            (Some(tag), _) | (None, &[(tag, _)]) => offer(tag, 0),
            (None, candidates) => {
                candidates.iter().for_each(|&(tag, score)| profiler.sums.set(tag, score));
                if !self.file.features.is_empty() {
                    let values = std::array::from_fn(|offset| &slots[at(offset)].values[..]);
                    self.add_user_features(values, profiles[2], &mut profiler.sums);
                }
                let place = Place { style: *style, is_first: first == 0 };
                let [best, second] = self.score(profiles, place, &mut profiler.sums);
                let least = match has_fixed_neighbour
                    || matches!(self.candidate_set(), CandidateSet::Every)
                {
                    true => i16::MIN,
                    false => second.min(best.saturating_sub(self.weight(CONTEXT_BEAM))),
                };
                for &(tag, _) in candidates {
                    let score = profiler.sums.get(tag);
                    if score >= least || Some(tag) == self.neutral {
                        offer(tag, score.saturating_sub(best));
                    }
                }
            }
        }
        columns.push(column)
    }

    /// Adds the weights of the user-supplied features in a window to the scores of its middle word.
    fn add_user_features(&self, values: [&[Fingerprint]; 5], here: &Profile, sums: &mut Sums) {
        for (index, name) in self.file.features.iter().enumerate() {
            let name = Fingerprint::of(&[" ", name]);
            features::of_user_feature(
                &name,
                values.map(|values| &values[index]),
                &here.attributes,
                |name, parts| {
                    let name =
                        parts.iter().fold(Fingerprint::of(&[name]), |a, &&b| a.followed_by(b));
                    self.table.add(self.table.find(name).as_slice(), &here.candidates, sums);
                },
            );
        }
    }

    /// Adds the context features to the scores of the middle word's candidates, and returns the two
    /// highest scores.
    #[inline]
    fn score(&self, window: [&Profile; 5], place: Place, sums: &mut Sums) -> [i16; 2] {
        let candidates = &window[2].candidates[..];
        let largest = |sums: &Sums| {
            let scores = candidates.iter().map(|&(tag, _)| sums.get(tag));
            scores.fold([i16::MIN; 2], |[best, second], score| {
                [best.max(score), second.max(best.min(score))]
            })
        };
        let neighbour_rows =
            std::array::from_fn::<_, 4, _>(|side| window[NEIGHBOURS[side]].neighbour_rows(side));
        match neighbour_rows {
            [&[a], &[b], &[c], &[d]] => self.table.add(&[a, b, c, d], candidates, sums),
            _ => {
                let mut rows = SmallVec::<[Row; 32]>::new();
                neighbour_rows.iter().for_each(|side| rows.extend_from_slice(side));
                self.table.add(&rows, candidates, sums);
            }
        }
        let [best, second] = largest(sums);
        if best.saturating_sub(second) > self.weight(CLEAR_LEAD) {
            return [best, second];
        }
        // All the rows are looked up before any is added, so that their cache misses overlap.
        let mut rows = [Row::default(); features::OF_WINDOW + features::OF_PLACE];
        let mut count = 0;
        let mut look_up = |name: Fingerprint, attributes: &[&Fingerprint]| {
            let name = attributes.iter().fold(name, |a, &&b| a.followed_by(b));
            if let Some(row) = self.table.find(name) {
                rows[count] = row;
                count += 1;
            }
        };
        features::of_window(
            window.map(|word| &word.attributes),
            #[inline(always)]
            |name, attributes| look_up(Fingerprint::of(&[name]), attributes),
        );
        features::of_place(&window[2].attributes, place, |name, attributes| {
            look_up(Fingerprint::of(&name), attributes);
        });
        self.table.add(&rows[..count], candidates, sums);
        largest(sums)
    }
}
