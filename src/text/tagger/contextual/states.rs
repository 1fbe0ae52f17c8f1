//! The decoder's states, and the scheme of span tags, such as BIO, that limits their transitions.
//!
//! Each frequent ("untied") tag has its own state. The rare ("tied") tags are assigned, position by
//! position, to a few spare states that share their transition weights, so that thousands of tags
//! need no table of every pair.

use std::collections::BTreeMap;

use super::file::TaggerFile;
use super::lexicon::MAX_CANDIDATES;
use crate::dense::{Hmm, State};
use crate::error::{Result, error};
use crate::text::internals::check_table_size;
use crate::text::internals::span_tags::{self, Role};
use crate::text::linear::{Chain, Group};
use crate::text::tagger::counts::Tag;
use crate::{Scale, TagScheme};

/// The groups of tags that share transition weights: one for each untied tag, then one for all tied
/// tags, then one for the sentence boundary.
#[derive(Debug)]
pub(super) struct Groups<'a> {
    pub tags: &'a [String],
    pub scheme: TagScheme,
    pub untied: &'a [Tag],
}

impl<'a> Groups<'a> {
    pub fn of_file(file: &'a TaggerFile) -> Result<Self> {
        let TaggerFile { tags, scheme, untied, transitions, .. } = file;
        let is_complete = *scheme == TagScheme::Free || untied.len() == tags.len();
        let is_in_range = untied.last().is_some_and(|&tag| usize::from(tag) < tags.len());
        if !untied.is_sorted_by(|a, b| a < b) || !is_in_range || !is_complete {
            return Err(error!(
                InvalidModel,
                "linked: it must list tags in rising order, and all of them if there is a scheme"
            ));
        }
        let groups = Self { tags, scheme: *scheme, untied };
        let mut ends =
            transitions.0.iter().flat_map(|(from, row)| row.0.iter().map(|to| to.0.max(*from)));
        if ends.any(|group| group > groups.edge()) {
            return Err(error!(InvalidModel, "moves: the keys must be at most {}", groups.edge()));
        }
        Ok(groups)
    }

    fn shared(&self) -> Group {
        self.untied.len()
    }

    fn edge(&self) -> Group {
        self.untied.len() + 1
    }

    pub fn of_each_tag(&self) -> Vec<Group> {
        let mut groups = vec![self.shared(); self.tags.len()];
        self.untied.iter().enumerate().for_each(|(group, &tag)| groups[usize::from(tag)] = group);
        groups
    }

    fn is_legal(&self, from: Group, to: Group) -> bool {
        let name = |group| self.untied.get(group).map(|&tag: &Tag| &*self.tags[usize::from(tag)]);
        self.scheme == TagScheme::Free || self.scheme.allows(name(from), name(to))
    }

    pub fn chain(&self) -> Result<Chain> {
        check_table_size(self.untied.len(), self.untied.len())?;
        Ok(Chain::new(self.of_each_tag(), self.edge(), |from, to| self.is_legal(from, to)))
    }

    /// Builds an HMM from the file's transition weights, each multiplied by `scale`. Most pairs
    /// have weight 0, and are legal if the first tag may end a sentence and the second may start
    /// one. The HMM's back-off represents those pairs without listing them.
    pub fn hmm(&self, file: &TaggerFile, scale: f64) -> Result<Hmm> {
        let count = self.shared() + MAX_CANDIDATES.min(self.tags.len() - self.shared());
        let mut weights = BTreeMap::<(Group, Group), i16>::new();
        // List the pairs within one span type even if their weight is 0.
        let mut by_kind = BTreeMap::<&str, Vec<Group>>::new();
        for (group, &tag) in self.untied.iter().enumerate() {
            span_kind(self.scheme, &self.tags[usize::from(tag)])
                .inspect(|&kind| by_kind.entry(kind).or_default().push(group));
        }
        for groups in by_kind.values() {
            weights.extend(
                groups.iter().flat_map(|&from| groups.iter().map(move |&to| ((from, to), 0))),
            );
        }
        for (from, row) in &file.transitions.0 {
            weights.extend(row.0.iter().map(|&(to, weight)| ((*from, to), weight)));
        }
        let weight = |from: Group, to: Group| {
            self.is_legal(from, to)
                .then(|| scale * f64::from(weights.get(&(from, to)).copied().unwrap_or(0)))
        };
        let states_of = |group: Group| {
            (group..if group == self.shared() { count } else { group + 1 }).map(State::new)
        };
        let states = || (0..count).map(|state| (State::new(state), state.min(self.shared())));
        let starts = states().filter_map(|(state, to)| Some((state, weight(self.edge(), to)?)));
        let ends = states().filter_map(|(state, from)| Some((state, weight(from, self.edge())?)));
        let weightless = |(state, _): (State, f64)| (state, 0.0);
        let mut builder =
            Hmm::builder(count, 0).scale(Scale::Log).start(starts.clone()).end(ends.clone());
        builder = builder.backoff(ends.map(weightless), starts.map(weightless));
        for (state, from) in states() {
            let listed = weights
                .range((from, 0)..(from, self.edge()))
                .filter(|&(&(_, to), _)| self.is_legal(from, to))
                .map(|(&(_, to), &weight)| (to, scale * f64::from(weight)));
            builder = builder.transition(
                state,
                listed.flat_map(|(to, weight)| states_of(to).map(move |state| (state, weight))),
            );
        }
        drop(weights);
        let mut hmm = builder.build()?;
        // The tables as given serve only to save or refit an HMM, and a tagger has its own file.
        hmm.weights.given.transition = Vec::new();
        Ok(hmm)
    }
}

/// A corpus follows a scheme if at most one in this many of its spans violates it.
const SPANS_PER_VIOLATION: usize = 5;

/// A tag's role and span type. `None` is the sentence boundary, which is treated as `O`.
fn parse(tag: Option<&str>) -> (Role, &str) {
    span_tags::parse(tag.unwrap_or("O"))
}

/// Detects the strictest scheme that a corpus follows. `transitions` counts its tag bigrams, in which
/// `None` is the sentence boundary.
pub(super) fn scheme_of(tags: &[String], transitions: &[([Option<Tag>; 2], usize)]) -> TagScheme {
    use TagScheme::{Bio, Bioes, Free, Iob1};
    let candidates: &[TagScheme] = match TagScheme::of_names(tags.iter().map(String::as_str)) {
        Free => &[],
        Bioes => &[Bioes, Bio, Iob1],
        Bio | Iob1 => &[Bio, Iob1],
    };
    let name = |tag: Option<Tag>| tag.map(|tag| &*tags[usize::from(tag)]);
    let count = |is_counted: &dyn Fn(Option<&str>, Option<&str>) -> bool| -> usize {
        let counted =
            transitions.iter().filter(|([from, to], _)| is_counted(name(*from), name(*to)));
        counted.map(|entry| entry.1).sum()
    };
    let spans = count(&|from, to| {
        matches!(parse(to).0, Role::Begin | Role::Single) || !Bio.allows(from, to)
    });
    let is_followed = |scheme: &TagScheme| {
        count(&|from, to| !scheme.allows(from, to)) * SPANS_PER_VIOLATION <= spans
    };
    candidates.iter().copied().find(is_followed).unwrap_or(Free)
}

/// The kind of span that `tag` is part of, if any.
fn span_kind(scheme: TagScheme, tag: &str) -> Option<&str> {
    let (role, kind) = parse(Some(tag));
    (scheme != TagScheme::Free && role != Role::Outside).then_some(kind)
}

/// A tag that is legal wherever a span may end, such as `O`. Tags that mark no spans need none.
pub(super) fn neutral_tag(scheme: TagScheme, tags: &[String]) -> Option<Tag> {
    let is_neutral =
        |tag| scheme != TagScheme::Free && scheme.allows(None, tag) && scheme.allows(tag, None);
    let neutral = (0..).zip(tags).filter(|(_, tag)| is_neutral(Some(tag.as_str())));
    neutral.min_by_key(|(_, tag)| parse(Some(tag)).0 != Role::Outside).map(|(index, _)| index)
}
