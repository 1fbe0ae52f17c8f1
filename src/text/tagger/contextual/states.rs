//! The decoder's states. An untied tag has one of its own. The tied ones take turns in a few spare
//! states that share their transitions, so that thousands of tags need no table of every pair.

use super::file::TaggerFile;
use super::lexicon::MOST_CANDIDATES;
use super::scheme::Scheme;
use crate::dense::tables::given::check_table_size;
use crate::dense::{Hmm, State};
use crate::error::{Result, error};
use crate::score::Scale;
use crate::text::linear::{Chain, Group};
use crate::text::tags::counts::Tag;

/// A group for each untied tag, then one that the tied tags share, then the ends of a sentence.
#[derive(Debug)]
pub(super) struct Groups<'a> {
    pub tags: &'a [String],
    pub scheme: Scheme,
    pub untied: &'a [Tag],
}

impl<'a> Groups<'a> {
    pub fn of_file(file: &'a TaggerFile) -> Result<Self> {
        let TaggerFile { tags, scheme, untied, transitions, .. } = file;
        let is_complete = *scheme == Scheme::Free || untied.len() == tags.len();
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
        self.scheme.allows(name(from), name(to))
    }

    pub fn chain(&self) -> Result<Chain> {
        check_table_size(self.untied.len(), self.untied.len())?;
        Ok(Chain::new(self.of_each_tag(), self.edge(), |from, to| self.is_legal(from, to)))
    }

    /// The file's transitions, each multiplied by `scale`.
    pub fn hmm(&self, file: &TaggerFile, scale: f64) -> Result<Hmm> {
        let states = self.shared() + MOST_CANDIDATES.min(self.tags.len() - self.shared());
        check_table_size(states, states)?;
        let width = self.edge() + 1;
        let mut weights = vec![0; width * width];
        for (from, row) in &file.transitions.0 {
            row.0.iter().for_each(|&(to, weight)| weights[from * width + to] = weight);
        }
        let weight = |from: Group, to: Group| {
            self.is_legal(from, to).then(|| scale * f64::from(weights[from * width + to]))
        };
        let groups = || (0..states).map(|state| (State::new(state), state.min(self.shared())));
        let row = |from| groups().filter_map(move |(state, to)| Some((state, weight(from, to)?)));
        let end = groups().filter_map(|(state, from)| Some((state, weight(from, self.edge())?)));
        let builder = Hmm::builder(states, 0).scale(Scale::Log).start(row(self.edge())).end(end);
        groups()
            .fold(builder, |builder, (state, from)| builder.transition(state, row(from)))
            .build()
    }
}
