//! The decoder's states. A linked tag has one of its own. The others take turns in a few spare
//! states that share their moves, so that thousands of tags need no table of every pair.

use super::file::TaggerFile;
use super::lexicon::MOST_CANDIDATES;
use super::scheme::Scheme;
use crate::dense::tables::given::check_table_size;
use crate::dense::{Hmm, State};
use crate::error::{Result, error};
use crate::score::Scale;
use crate::text::linear::{Chain, Link};
use crate::text::tags::counts::Tag;

#[derive(Debug)]
pub(super) struct Links<'a> {
    pub tags: &'a [String],
    pub scheme: Scheme,
    pub linked: &'a [Tag],
}

impl<'a> Links<'a> {
    pub fn of_file(file: &'a TaggerFile) -> Result<Self> {
        let TaggerFile { tags, scheme, linked, moves, .. } = file;
        let is_complete = *scheme == Scheme::Free || linked.len() == tags.len();
        let is_in_range = linked.last().is_some_and(|&tag| usize::from(tag) < tags.len());
        if !linked.is_sorted_by(|a, b| a < b) || !is_in_range || !is_complete {
            return Err(error!(
                InvalidModel,
                "linked: it must list tags in rising order, and all of them if there is a scheme"
            ));
        }
        let links = Self { tags, scheme: *scheme, linked };
        let mut ends =
            moves.0.iter().flat_map(|(from, row)| row.0.iter().map(|to| to.0.max(*from)));
        if ends.any(|link| link > links.edge()) {
            return Err(error!(InvalidModel, "moves: the keys must be at most {}", links.edge()));
        }
        Ok(links)
    }

    fn shared(&self) -> Link {
        self.linked.len()
    }

    fn edge(&self) -> Link {
        self.linked.len() + 1
    }

    pub fn of_each_tag(&self) -> Vec<Link> {
        let mut links = vec![self.shared(); self.tags.len()];
        self.linked.iter().enumerate().for_each(|(link, &tag)| links[usize::from(tag)] = link);
        links
    }

    fn is_legal(&self, from: Link, to: Link) -> bool {
        let name = |link| self.linked.get(link).map(|&tag: &Tag| &*self.tags[usize::from(tag)]);
        self.scheme.allows(name(from), name(to))
    }

    pub fn chain(&self) -> Result<Chain> {
        check_table_size(self.linked.len(), self.linked.len())?;
        Ok(Chain::new(self.of_each_tag(), self.edge(), |from, to| self.is_legal(from, to)))
    }

    /// The file's moves, each multiplied by `scale`.
    pub fn hmm(&self, file: &TaggerFile, scale: f64) -> Result<Hmm> {
        let states = self.shared() + MOST_CANDIDATES.min(self.tags.len() - self.shared());
        check_table_size(states, states)?;
        let width = self.edge() + 1;
        let mut weights = vec![0; width * width];
        for (from, row) in &file.moves.0 {
            row.0.iter().for_each(|&(to, weight)| weights[from * width + to] = weight);
        }
        let weight = |from: Link, to: Link| {
            self.is_legal(from, to).then(|| scale * f64::from(weights[from * width + to]))
        };
        let links = || (0..states).map(|state| (State::new(state), state.min(self.shared())));
        let row = |from| links().filter_map(move |(state, to)| Some((state, weight(from, to)?)));
        let end = links().filter_map(|(state, from)| Some((state, weight(from, self.edge())?)));
        let builder = Hmm::builder(states, 0).scale(Scale::Log).start(row(self.edge())).end(end);
        links().fold(builder, |builder, (state, from)| builder.transition(state, row(from))).build()
    }
}
