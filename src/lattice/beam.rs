//! Pruning a lattice that has scores for pairs: a beam search from its start.
//!
//! A span's worth lies largely in the pair that leads into it, so it is ranked by the best path up to its
//! end, against the other spans that end there. The searches then pass over the losers.

use super::spans::Span;
use super::suffixes::{Arithmetic, Best, Edges, PairScore};
use crate::score::Score;
use crate::search::options::SearchOptions;

#[derive(Clone, Debug, Default)]
pub(super) struct Beam {
    /// By span: the best path up to its end, or impossible if it has none or has lost.
    pub prefixes: Vec<Score>,
    /// The spans, sorted by their ends.
    by_end: Vec<u32>,
    ranks: Vec<(Score, usize)>,
}

impl Beam {
    /// Fills `prefixes`, or empties it if there is nothing to prune.
    pub fn run<L>(
        &mut self,
        arithmetic: Best,
        edges: &Edges<L, impl PairScore<L>>,
        options: &SearchOptions,
    ) {
        let Self { prefixes, by_end, ranks } = self;
        let all = &edges.spans.all;
        prefixes.clear();
        if !edges.has_pairs() || !options.prunes(all.len()) {
            return;
        }
        prefixes.resize(all.len(), Score::IMPOSSIBLE);
        let extend = |prefixes: &mut [Score], left: Option<&Span<L>>, prefix: Score| {
            for next in edges.spans.starting_at(left.map_or(0, |left| left.range().end)) {
                let arrival = arithmetic.plus(prefix, edges.weight(left, Some(&all[next])));
                prefixes[next] = prefixes[next].max(arithmetic.plus(arrival, all[next].score()));
            }
        };
        extend(prefixes, None, Score::CERTAIN);
        let end_of = |&at: &u32| all[at as usize].range().end;
        by_end.clear();
        by_end.extend(0..all.len() as u32);
        by_end.sort_unstable_by_key(end_of);
        // The last spans are not pruned, since their pairs with the edge may still change their order.
        for rivals in by_end
            .chunk_by(|a, b| end_of(a) == end_of(b))
            .filter(|rivals| end_of(&rivals[0]) < edges.spans.len)
        {
            ranks.clear();
            ranks.extend(rivals.iter().map(|&at| (prefixes[at as usize], at as usize)));
            let cutoff = options.cutoff(ranks);
            for &(prefix, at) in ranks.iter() {
                match prefix.is_possible() && (prefix, at) >= cutoff {
                    true => extend(prefixes, Some(&all[at]), prefix),
                    false => prefixes[at] = Score::IMPOSSIBLE,
                }
            }
        }
    }
}
