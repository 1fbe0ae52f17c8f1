//! The ways to cut a text, in order of score.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use super::decode::{Decoded, Output};
use super::marks::Text;
use super::{Segmenter, SegmenterWorker, Token};
use crate::dense;
use crate::error::Result;
use crate::score::Score;

/// Every distinct way to cut a text, best first, each with the score of its best path. Made by
/// [`SegmenterWorker::n_best`].
#[derive(Clone, Debug)]
pub struct Segmentations<'t, 'g> {
    segmenter: &'g Segmenter,
    text: Text<'t, 'g>,
    /// The parts of the text. Each is cut on its own, and their scores add up.
    parts: Vec<Part<'t, 'g>>,
    waiting: BinaryHeap<(Score, Reverse<Choice>)>,
    /// The choice last given out, whose successors are not yet waiting.
    latest: Option<Choice>,
}

/// The parts that do not take their best cut, in order, and the rank that each takes.
type Choice = Vec<(usize, usize)>;

#[derive(Clone, Debug)]
struct Part<'t, 'g> {
    /// The distinct cuts found so far, best first.
    cuts: Vec<(Vec<Token<'t, 'g>>, Score)>,
    seen: HashSet<Vec<Token<'t, 'g>>>,
    /// The paths that are still to come, and the offsets of their units.
    paths: Option<(dense::NBest<'g>, Vec<usize>)>,
}

impl<'s> SegmenterWorker<'s> {
    /// Every distinct way to cut `text`, best first, each found when it is asked for. The first
    /// is [`cut`](Self::cut)'s.
    ///
    /// The only error is a run that is too long for its trellis.
    pub fn n_best<'t, 'g>(&mut self, text: impl Into<Text<'t, 'g>>) -> Result<Segmentations<'t, 'g>>
    where
        's: 'g,
    {
        let (text, mut parts) = (text.into(), Ok(Vec::new()));
        self.walk(&text, &mut parts);
        let (waiting, latest) = (BinaryHeap::new(), None);
        let mut all =
            Segmentations { segmenter: self.segmenter, text, parts: parts?, waiting, latest };
        (0..all.parts.len()).for_each(|part| _ = all.find_cut(part, 0));
        all.offer(Choice::new());
        Ok(all)
    }
}

impl<'t, 'g, 's: 'g> Output<'t, 'g, 's> for Result<Vec<Part<'t, 'g>>> {
    fn token(&mut self, token: Token<'t, 'g>) {
        if let Ok(parts) = self {
            parts.push(Part {
                cuts: vec![(vec![token], Score::CERTAIN)],
                seen: HashSet::default(),
                paths: None,
            });
        }
    }

    fn decoded(&mut self, decoder: &mut dense::Decoder<'s>, part: Decoded) {
        let Ok(parts) = self else { return };
        match decoder.rank_paths(&part.evidence) {
            Ok(paths) => {
                let paths = Some((paths, part.offsets.to_vec()));
                parts.push(Part { cuts: Vec::new(), seen: HashSet::default(), paths });
            }
            Err(stop) => *self = Err(stop.into()),
        }
    }
}

impl Segmentations<'_, '_> {
    /// Whether `part` has a cut of this rank.
    fn find_cut(&mut self, part: usize, rank: usize) -> bool {
        let Part { cuts, seen, paths } = &mut self.parts[part];
        while let Some((paths, offsets)) = paths.as_mut().filter(|_| cuts.len() <= rank) {
            let Some(path) = paths.next() else { break };
            let mut tokens = Vec::new();
            self.segmenter
                .read_words(&self.text, offsets, path.states(), |token, _| tokens.push(token));
            if seen.insert(tokens.clone()) {
                cuts.push((tokens, path.score()));
            }
        }
        rank < cuts.len()
    }

    fn offer(&mut self, choice: Choice) {
        let score =
            ranks(&choice, self.parts.len()).zip(&self.parts).map(|(rank, part)| part.cuts[rank].1);
        self.waiting
            .push((score.fold(Score::CERTAIN, |total, score| total + score), Reverse(choice)));
    }

    /// Each choice has one parent: itself with the last changed part one rank better.
    fn offer_successors(&mut self, choice: &Choice) {
        let (last_part, last_rank) = choice.last().copied().unwrap_or_default();
        for part in last_part..self.parts.len() {
            let rank = if part == last_part { last_rank + 1 } else { 1 };
            if self.find_cut(part, rank) {
                let earlier = choice.iter().copied().filter(|changed| changed.0 != part);
                self.offer(earlier.chain([(part, rank)]).collect());
            }
        }
    }
}

fn ranks(choice: &Choice, parts: usize) -> impl Iterator<Item = usize> {
    let mut changed = choice.iter().peekable();
    (0..parts).map(move |part| changed.next_if(|entry| entry.0 == part).map_or(0, |entry| entry.1))
}

impl<'t, 'g> Iterator for Segmentations<'t, 'g> {
    type Item = (Vec<Token<'t, 'g>>, Score);

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(latest) = self.latest.take() {
            self.offer_successors(&latest);
        }
        let (score, Reverse(choice)) = self.waiting.pop()?;
        let cuts = ranks(&choice, self.parts.len())
            .zip(&self.parts)
            .map(|(rank, part)| &part.cuts[rank].0);
        let tokens = cuts.flatten().copied().collect();
        self.latest = Some(choice);
        Some((tokens, score))
    }
}

impl std::iter::FusedIterator for Segmentations<'_, '_> {}
