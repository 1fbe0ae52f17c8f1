//! The ways to cut a text, in order of score.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::prepared::Prepared;
use super::token::Token;
use crate::text::annotate::{Annotated, AnnotationModel, Sink};
use crate::text::engine::{AnyCuts, Part, Request};
use crate::text::scan::Segment;
use crate::text::tagger::Wanted;
use crate::{Score, SearchOptions};

/// Every distinct way to cut a text, best first, each with the score of its best path. Made by
/// [`SegmenterWorker::n_best`](crate::text::SegmenterWorker::n_best).
#[derive(Clone, Debug)]
pub struct Segmentations<'t, 'g> {
    text: Prepared<'t, 'g>,
    options: SearchOptions,
    /// The parts of the text. Each is cut on its own, and their scores add up.
    parts: Vec<Ranked<'g>>,
    /// It gives each cut its best tags.
    annotator: Option<&'g AnnotationModel>,
    best: Score,
    /// The parts that have a second cut, sorted by how much score it loses. Filled after the first item.
    order: Vec<usize>,
    waiting: BinaryHeap<(Score, Reverse<Choice>)>,
    /// The choice last given out, whose successors are not yet waiting.
    latest: Option<Choice>,
}

/// The parts that do not take their best cut, as rising indices in `order`, and each one's rank.
type Choice = Vec<(usize, usize)>;

/// A part, with the cuts that it has given so far, best first.
#[derive(Clone, Debug)]
enum Ranked<'g> {
    Fixed(Segment<'g>),
    Open { found: Vec<(Vec<Segment<'g>>, Score)>, rest: Option<AnyCuts<'g>> },
}

impl<'g> Ranked<'g> {
    /// The score of the cut of this rank, if there is one.
    fn score(&mut self, request: &Request<'_, 'g>, rank: usize) -> Option<Score> {
        let Self::Open { found, rest } = self else { return (rank == 0).then_some(Score::CERTAIN) };
        while found.len() <= rank {
            let mut cuts = rest.take()?;
            found.push(cuts.next(request)?);
            *rest = Some(cuts);
        }
        Some(found[rank].1)
    }

    /// How much worse the cut of this rank is than the best.
    fn loss(&mut self, request: &Request<'_, 'g>, rank: usize) -> Option<Score> {
        let best = self.score(request, 0)?;
        let score = self.score(request, rank)?;
        Some(Score {
            hits: score.hits.saturating_sub(best.hits),
            finite: score.finite - best.finite,
        })
    }

    fn words(&self, rank: usize) -> &[Segment<'g>] {
        match self {
            Self::Fixed(word) => std::slice::from_ref(word),
            Self::Open { found, .. } => &found[rank].0,
        }
    }
}

impl<'t, 'g> Segmentations<'t, 'g> {
    pub(super) fn new(
        text: Prepared<'t, 'g>,
        options: SearchOptions,
        parts: Vec<Part<'g, AnyCuts<'g>>>,
        annotator: Option<&'g AnnotationModel>,
    ) -> Self {
        let mut parts = Vec::from_iter(parts.into_iter().map(|part| match part {
            Part::Fixed(word) => Ranked::Fixed(word),
            Part::Open(cuts) => Ranked::Open { found: Vec::new(), rest: Some(cuts) },
        }));
        let scores = parts.iter_mut().filter_map(|part| part.score(&text.request(&options), 0));
        let best = scores.fold(Score::CERTAIN, |total, score| total + score);
        let waiting = BinaryHeap::from([(best, Reverse(Choice::new()))]);
        Self { text, options, parts, annotator, best, order: Vec::new(), waiting, latest: None }
    }

    /// Adds a choice to the priority queue, if each of its cuts exists.
    fn offer(&mut self, choice: Choice) {
        let request = self.text.request(&self.options);
        let score = choice.iter().try_fold(self.best, |total, &(index, rank)| {
            Some(total + self.parts[*self.order.get(index)?].loss(&request, rank)?)
        });
        self.waiting.extend(score.map(|score| (score, Reverse(choice))));
    }

    /// Every choice follows from exactly one that is no worse, in one of three ways.
    fn offer_successors(&mut self, choice: &[(usize, usize)]) {
        let Some((&(index, rank), earlier)) = choice.split_last() else {
            let request = self.text.request(&self.options);
            let parts = self.parts.iter_mut().enumerate();
            let losses =
                parts.filter_map(|(at, part)| Some((Reverse(part.loss(&request, 1)?), at)));
            let mut losses = Vec::from_iter(losses);
            losses.sort_unstable();
            self.order = losses.into_iter().map(|(_, at)| at).collect();
            return self.offer(vec![(0, 1)]);
        };
        self.offer([earlier, &[(index, rank + 1)]].concat());
        self.offer([choice, &[(index + 1, 1)]].concat());
        if rank == 1 {
            self.offer([earlier, &[(index + 1, 1)]].concat());
        }
    }
}

impl<'t, 'g> Iterator for Segmentations<'t, 'g> {
    type Item = (Vec<Token<'t, 'g>>, Score);

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(latest) = self.latest.take() {
            self.offer_successors(&latest);
        }
        let (score, Reverse(choice)) = self.waiting.pop()?;
        let mut ranks = vec![0; self.parts.len()];
        choice.iter().for_each(|&(index, rank)| ranks[self.order[index]] = rank);
        let mut tokens = Vec::new();
        let request = self.text.request(&self.options);
        let emit = |word: Annotated<'g>| {
            self.text.emit(word.bytes, word.label, &mut |token| tokens.push(token))
        };
        let buffers = &mut None;
        let mut sink = Sink::new(self.annotator, request, Wanted::Tags, buffers, emit);
        let words = self.parts.iter().zip(ranks).flat_map(|(part, rank)| part.words(rank));
        words.for_each(|&word| sink.push(word, 1.0));
        sink.finish();
        self.latest = Some(choice);
        Some((tokens, score))
    }
}

impl std::iter::FusedIterator for Segmentations<'_, '_> {}
