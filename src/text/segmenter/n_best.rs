//! The ways to cut a text, in order of score.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use super::text::Text;
use super::token::Token;
use crate::dense::NBest;
use crate::dense::shared::Path;
use crate::error::Result;
use crate::lattice::RankedPaths;
use crate::score::Score;
use crate::search::options::SearchOptions;
use crate::text::engine::dictionary::Router;
use crate::text::engine::hmm::decode::{Chain, Decoding, Progress, Stretch};
use crate::text::engine::trained::Tagging;
use crate::text::scan::run::Run;

/// Every distinct way to cut a text, best first, each with the score of its best path. Made by
/// [`SegmenterWorker::n_best`](crate::text::SegmenterWorker::n_best).
#[derive(Clone, Debug)]
pub struct Segmentations<'t, 'g> {
    text: Text<'t, 'g>,
    /// The parts of the text. Each is cut on its own, and their scores add up.
    parts: Vec<Part<'t, 'g>>,
    /// It gives each cut its best tags.
    tagging: Option<&'g Tagging>,
    best: Score,
    /// The parts that have a second cut, by how little it costs. Filled after the first item.
    order: Vec<usize>,
    waiting: BinaryHeap<(Score, Reverse<Choice>)>,
    /// The choice last given out, whose successors are not yet waiting.
    latest: Option<Choice>,
}

/// The parts that do not take their best cut, as rising places in `order`, and each one's rank.
type Choice = Vec<(usize, usize)>;

#[derive(Clone, Debug)]
pub(crate) enum Part<'t, 'g> {
    Fixed(Token<'t, 'g>),
    Open(Box<Cuts<'t, 'g>>),
}

/// The ways to cut one stretch.
#[derive(Clone, Debug)]
pub(crate) struct Cuts<'t, 'g> {
    /// The distinct cuts found so far, best first.
    found: Vec<(Vec<Token<'t, 'g>>, Score)>,
    seen: HashSet<Vec<Token<'t, 'g>>>,
    paths: Paths<'g>,
}

/// The paths that are still to come.
#[derive(Clone, Debug)]
enum Paths<'g> {
    States {
        chain: &'g Chain,
        paths: Box<NBest<'g>>,
        offsets: Vec<usize>,
    },
    /// The HMM gives each route its best words for what it leaves.
    Routes {
        router: Router<'g>,
        routes: Box<RankedPaths<()>>,
        run: Box<Run>,
        options: SearchOptions,
    },
}

impl<'g> Paths<'g> {
    fn next<'t>(&mut self, text: &Text<'t, 'g>) -> Option<(Vec<Token<'t, 'g>>, Score)> {
        let mut tokens = Vec::new();
        let score = match self {
            Paths::States { chain, paths, offsets } => {
                let path = paths.next()?;
                chain.read_words(text, offsets, path.states(), |token, _| tokens.push(token));
                path.score()
            }
            Paths::Routes { router, routes, run, options } => {
                let (route, mut ends) = (routes.next()?, vec![0; run.len()]);
                route.spans().for_each(|span| ends[span.range().start] = span.range().end);
                let decoder = &mut router.chain.hmm.decoder().with_options(*options);
                let decoding = &mut Decoding { decoder, path: &mut Path::default() };
                router
                    .emit(text, run, |unit| ends[unit], decoding, &mut |token| tokens.push(token));
                route.score()
            }
        };
        Some((tokens, score))
    }
}

impl<'t, 'g> Part<'t, 'g> {
    fn open(paths: Paths<'g>) -> Self {
        Part::Open(Box::new(Cuts { found: Vec::new(), seen: HashSet::default(), paths }))
    }

    /// Adds a part for each stretch of `run`.
    pub fn of_run<'s: 'g>(
        chain: &'g Chain,
        text: &Text<'t, 'g>,
        run: &Run,
        decoding: &mut Decoding<'_, 's>,
        parts: &mut Vec<Self>,
    ) -> Result<()> {
        let mut progress = Progress::new(0..run.len());
        while let Some(stretch) = chain.decode_next(text, run, &mut progress, decoding) {
            let units = progress.units.clone();
            parts.push(match stretch {
                Stretch::Undecodable(token) => Part::Fixed(token),
                Stretch::Decoded(end) => {
                    let paths =
                        decoding.decoder.rank_paths(&run.bind(&chain.hmm, units.clone(), end))?;
                    Part::open(Paths::States {
                        chain,
                        paths: Box::new(paths),
                        offsets: run.offsets(units).to_vec(),
                    })
                }
            });
        }
        Ok(())
    }

    pub fn of_routes(
        router: Router<'g>,
        text: &Text,
        run: &Run,
        options: SearchOptions,
    ) -> Result<Self> {
        let routes = router.lattice(text.text, run, Default::default(), options)?.into_ranked()?;
        Ok(Part::open(Paths::Routes {
            router,
            routes: Box::new(routes),
            run: Box::new(run.copy_of_units()),
            options,
        }))
    }

    /// The score of the cut of this rank, if there is one.
    fn score(&mut self, text: &Text<'t, 'g>, rank: usize) -> Option<Score> {
        let Part::Open(cuts) = self else { return (rank == 0).then_some(Score::CERTAIN) };
        while cuts.found.len() <= rank {
            let (tokens, score) = cuts.paths.next(text)?;
            if cuts.seen.insert(tokens.clone()) {
                cuts.found.push((tokens, score));
            }
        }
        Some(cuts.found[rank].1)
    }

    /// How much worse the cut of this rank is than the best.
    fn loss(&mut self, text: &Text<'t, 'g>, rank: usize) -> Option<Score> {
        let (best, score) = (self.score(text, 0)?, self.score(text, rank)?);
        Some(Score {
            hits: score.hits.saturating_sub(best.hits),
            finite: score.finite - best.finite,
        })
    }

    fn tokens(&self, rank: usize) -> &[Token<'t, 'g>] {
        match self {
            Part::Fixed(token) => std::slice::from_ref(token),
            Part::Open(cuts) => &cuts.found[rank].0,
        }
    }
}

impl<'t, 'g> Segmentations<'t, 'g> {
    pub(crate) fn new(
        text: Text<'t, 'g>,
        mut parts: Vec<Part<'t, 'g>>,
        tagging: Option<&'g Tagging>,
    ) -> Self {
        let scores = parts.iter_mut().filter_map(|part| part.score(&text, 0));
        let best = scores.fold(Score::CERTAIN, |total, score| total + score);
        let waiting = BinaryHeap::from([(best, Reverse(Choice::new()))]);
        Self { text, parts, tagging, best, order: Vec::new(), waiting, latest: None }
    }

    /// Lets a choice wait for its turn, if each of its cuts exists.
    fn offer(&mut self, choice: Choice) {
        let score = choice.iter().try_fold(self.best, |total, &(place, rank)| {
            Some(total + self.parts[*self.order.get(place)?].loss(&self.text, rank)?)
        });
        self.waiting.extend(score.map(|score| (score, Reverse(choice))));
    }

    /// Every choice follows from exactly one that is no worse, in one of three ways.
    fn offer_successors(&mut self, choice: &[(usize, usize)]) {
        let Some((&(place, rank), earlier)) = choice.split_last() else {
            let parts = self.parts.iter_mut().enumerate();
            let mut losses: Vec<_> = parts
                .filter_map(|(at, part)| Some((Reverse(part.loss(&self.text, 1)?), at)))
                .collect();
            losses.sort_unstable();
            self.order = losses.into_iter().map(|(_, at)| at).collect();
            return self.offer(vec![(0, 1)]);
        };
        self.offer([earlier, &[(place, rank + 1)]].concat());
        self.offer([choice, &[(place + 1, 1)]].concat());
        if rank == 1 {
            self.offer([earlier, &[(place + 1, 1)]].concat());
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
        choice.iter().for_each(|&(place, rank)| ranks[self.order[place]] = rank);
        let cuts = self.parts.iter().zip(ranks).map(|(part, rank)| part.tokens(rank));
        let mut tokens: Vec<_> = cuts.flatten().copied().collect();
        if let Some(tagging) = self.tagging {
            tokens = tagging.tag_list(&self.text, &tokens);
        }
        self.latest = Some(choice);
        Some((tokens, score))
    }
}

impl std::iter::FusedIterator for Segmentations<'_, '_> {}
