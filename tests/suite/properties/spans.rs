//! Every question that a lattice answers, against all of its paths.

use std::ops::Range;

use hmmkit::lattice::{Lattice, SpanPath};
use hmmkit::{ErrorKind, Floor, MIN_FLOAT, Score, SearchOptions};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::case::{Case, IMPOSSIBLE};
use crate::support::{assert_error, assert_near};

/// Spans whose labels are their places here, and perhaps a score for each pair of labels. The last
/// row and column are the edges of the lattice.
#[derive(Debug)]
struct Spans {
    len: usize,
    spans: Vec<(Range<usize>, f64)>,
    pairs: Option<Vec<Vec<f64>>>,
    top_k: Option<usize>,
    beam: Option<f64>,
}

type Walk = (Vec<usize>, Score);

/// Runs a method of the lattice, or of the same with its pairs.
macro_rules! ask {
    ($case:expr, $lattice:expr, $method:ident($($argument:expr),*), $read:expr) => {
        match &$case.pairs {
            None => $lattice.$method($($argument),*).map($read),
            Some(_) => $lattice
                .with_pairs(|left, right| $case.pair(left.copied(), right.copied()))
                .$method($($argument),*)
                .map($read),
        }
    };
}

fn read(path: SpanPath<usize>) -> Walk {
    (path.spans().map(|span| *span.label()).collect(), path.score())
}

impl Spans {
    fn new(seed: u64) -> Self {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        // Multiples of a quarter add up exactly, so ties are real ties.
        let weight = |rng: &mut Xoshiro256PlusPlus| match rng.random_range(0..20) {
            0 => IMPOSSIBLE,
            1 => MIN_FLOAT,
            2 => -1e200,
            _ => 0.25 * f64::from(rng.random_range(-4..2)),
        };
        let len = rng.random_range(0..6);
        let count = rng.random_range(len..=4 * len);
        let span = |_| {
            let start = rng.random_range(0..len);
            (start..len.min(start + rng.random_range(1..4)), weight(rng))
        };
        let mut spans: Vec<_> = (0..count).map(span).collect();
        if rng.random_bool(0.5) {
            spans.sort_by_key(|span| span.0.start);
        }
        // Where many pairs are impossible, pruning can leave no path.
        let impossible = if seed.is_multiple_of(4) { 0.35 } else { 0.0 };
        let row = |_| {
            (0..=count)
                .map(|_| if rng.random_bool(impossible) { IMPOSSIBLE } else { weight(rng) })
                .collect()
        };
        let pairs = seed.is_multiple_of(2).then(|| (0..=count).map(row).collect());
        let top_k = rng.random_bool(0.25 + 2.0 * impossible).then(|| rng.random_range(1..3));
        Self { len, spans, pairs, top_k, beam: rng.random_bool(0.15).then_some(0.5) }
    }

    fn fill(&self, lattice: Lattice<usize>, floor: Floor) -> Lattice<usize> {
        let options =
            self.top_k.into_iter().fold(SearchOptions::new().floor(floor), SearchOptions::top_k);
        let mut lattice =
            lattice.with_options(self.beam.into_iter().fold(options, SearchOptions::beam));
        lattice.reset(self.len);
        for (label, (range, score)) in self.spans.iter().enumerate() {
            lattice.push(range.clone(), label, *score).unwrap();
        }
        lattice
    }

    fn pair(&self, left: Option<usize>, right: Option<usize>) -> f64 {
        let edge = self.spans.len();
        self.pairs.as_ref().map_or(0.0, |pairs| pairs[left.unwrap_or(edge)][right.unwrap_or(edge)])
    }

    fn sort(&self, walks: &mut [Walk]) {
        let ties =
            |walk: &Walk| Vec::from_iter(walk.0.iter().map(|&at| (self.spans[at].0.end, at)));
        walks.sort_by_cached_key(|walk| std::cmp::Reverse((walk.1, ties(walk))));
    }

    /// The spans that a beam search from the start sets aside.
    fn losers(&self) -> Vec<usize> {
        let weight = |weight| Score::new(weight).unwrap();
        let mut kept = vec![(None, 0, Score::CERTAIN)];
        let mut losers = Vec::new();
        for end in 1..self.len {
            let rank = |at: usize| {
                let (range, score) = &self.spans[at];
                let before = kept.iter().filter(|prefix| prefix.1 == range.start);
                let arrivals =
                    before.map(|&(left, _, total)| total + weight(self.pair(left, Some(at))));
                (arrivals.max().unwrap_or(Score::IMPOSSIBLE) + weight(*score), range.start, at)
            };
            let ending = (0..self.spans.len()).filter(|&at| self.spans[at].0.end == end);
            let mut rivals: Vec<_> = ending.map(rank).collect();
            rivals.sort_by(|a, b| b.cmp(a));
            for (rank, &(total, _, at)) in rivals.iter().enumerate() {
                match self.stays(rank, total, rivals[0].0) {
                    true => kept.push((Some(at), end, total)),
                    false => losers.push(at),
                }
            }
        }
        losers
    }

    fn stays(&self, rank: usize, score: Score, best: Score) -> bool {
        let in_beam = |margin: f64| score >= best + Score::new(-margin).unwrap();
        self.top_k.is_none_or(|k| rank < k) && self.beam.is_none_or(in_beam)
    }

    /// Every path that pruning leaves, best first.
    fn pruned_walks(&self) -> Vec<Walk> {
        let mut walks = self.walks(None, self.pairs.is_none());
        if self.pairs.is_some() {
            let losers = self.losers();
            walks.retain(|walk| walk.0.iter().all(|at| !losers.contains(at)));
        }
        walks
    }

    /// Every way on from `left` to the end, best first. `prunes` ranks the spans that start together.
    fn walks(&self, left: Option<usize>, prunes: bool) -> Vec<Walk> {
        let weight = |weight| Score::new(weight).unwrap();
        let position = left.map_or(0, |left| self.spans[left].0.end);
        let mut walks = Vec::new();
        for at in (0..self.spans.len()).filter(|&at| self.spans[at].0.start == position) {
            let through =
                |(rest, score): Walk| ([vec![at], rest].concat(), score + weight(self.spans[at].1));
            walks.extend(self.walks(Some(at), prunes).into_iter().map(through));
        }
        self.sort(&mut walks);
        let mut kept = Vec::new();
        for (spans, score) in &walks {
            if !kept.contains(&spans[0]) && (!prunes || self.stays(kept.len(), *score, walks[0].1))
            {
                kept.push(spans[0]);
            }
        }
        walks.retain(|walk| kept.contains(&walk.0[0]));
        walks.extend((position == self.len).then(|| (Vec::new(), Score::CERTAIN)));
        for (spans, score) in walks.iter_mut().filter(|_| self.len > 0) {
            *score = *score + weight(self.pair(left, spans.first().copied()));
        }
        walks.retain(|walk| walk.1.is_possible());
        self.sort(&mut walks);
        walks
    }

    fn furthest(&self, left: Option<usize>) -> usize {
        let position = left.map_or(0, |left| self.spans[left].0.end);
        let can_follow = |&at: &usize| {
            self.spans[at].0.start == position
                && self.spans[at].1.min(self.pair(left, Some(at))) > IMPOSSIBLE
        };
        (0..self.spans.len())
            .filter(can_follow)
            .map(|at| self.furthest(Some(at)))
            .fold(position, usize::max)
    }
}

/// Each walk's probability at a temperature.
fn shares(walks: &[Walk], temperature: f64) -> Vec<f64> {
    let counts = |walk: &Walk| f64::from(walk.1.floor_hits() == walks[0].1.floor_hits());
    let weights =
        walks.iter().map(|walk| counts(walk) * (walk.1.finite_log_prob() / temperature).exp());
    weights.clone().map(|weight| weight / weights.clone().sum::<f64>()).collect()
}

#[test]
fn paths_totals_and_posteriors_are_those_of_enumeration() {
    let (mut lattice, mut seen) = (Lattice::new(), [0; 4]);
    for case in (0..6000).map(Spans::new) {
        lattice = case.fill(lattice, Floor::Count);
        let (walks, best) = (case.pruned_walks(), ask!(case, lattice, best(), read));
        if walks.is_empty() {
            let is_pruned = !case.walks(None, false).is_empty();
            let expected = match is_pruned {
                true => (ErrorKind::PrunedAway, None),
                false => (ErrorKind::NoPath, Some(case.furthest(None))),
            };
            for error in [best.unwrap_err(), ask!(case, lattice, total(), drop).unwrap_err()] {
                assert_eq!((error.kind(), error.position()), expected, "{case:?}");
            }
            seen[usize::from(is_pruned)] += 1;
            continue;
        }
        seen[2] += usize::from(walks[0].1.floor_hits() > 0);
        seen[3] += usize::from(walks.get(1).is_some_and(|second| second.1 == walks[0].1));
        assert_eq!(best.unwrap(), walks[0], "{case:?}");
        assert_eq!(
            ask!(case, lattice, n_best(), |all| Vec::from_iter(all.map(read))).unwrap(),
            walks,
            "{case:?}"
        );

        let (total, shares) =
            (ask!(case, lattice, total(), |total| total).unwrap(), shares(&walks, 1.0));
        assert_eq!(total.floor_hits(), walks[0].1.floor_hits());
        assert_near(total.finite_log_prob(), walks[0].1.finite_log_prob() - shares[0].ln(), 1e-12);
        let posteriors = ask!(case, lattice, posteriors(), |all| Vec::from_iter(
            all.map(|(span, p)| (*span.label(), p))
        ));
        assert_eq!(posteriors.as_ref().unwrap().len(), case.spans.len());
        for (label, posterior) in posteriors.unwrap() {
            let through = walks.iter().zip(&shares).filter(|(walk, _)| walk.0.contains(&label));
            assert_near(posterior, through.map(|(_, share)| share).sum(), 1e-12);
        }

        lattice = case.fill(lattice, Floor::Absorb);
        let absorbed = ask!(case, lattice, best(), read).ok();
        assert_eq!(
            ask!(case, lattice, n_best(), |mut all| all.next().map(read)).ok().flatten(),
            absorbed
        );
        assert!(walks[0].1.floor_hits() > 0 || absorbed.as_ref() == Some(&walks[0]), "{case:?}");
    }
    assert!(seen.iter().all(|&cases| cases > 10), "the cases are too tame: {seen:?}");
}

#[test]
fn samples_come_as_often_as_their_scores_and_the_temperature_say() {
    const DRAWS: u64 = 2000;
    let cases = (0..).map(Spans::new).filter(|case| case.pruned_walks().len() > 3);
    for (case, temperature) in cases.zip([0.3, 1.0, 4.0, f64::INFINITY].repeat(6)) {
        let (walks, mut lattice) = (case.pruned_walks(), case.fill(Lattice::new(), Floor::Count));
        let mut counts = vec![0.0; walks.len()];
        for seed in 0..DRAWS {
            let drawn = ask!(case, lattice, sample(temperature, seed), read).unwrap();
            counts[walks.iter().position(|walk| *walk == drawn).unwrap()] += 1.0 / DRAWS as f64;
        }
        for (count, share) in counts.into_iter().zip(shares(&walks, temperature)) {
            assert_near(count, share, 5.0 * (share / DRAWS as f64).sqrt());
        }
    }
}

/// The chain is laid out backwards, since its sums, ties and pruning run the other way.
#[test]
fn a_lattice_of_unit_spans_is_the_chain_decoder() {
    let mut compared = 0;
    for case in Case::all(0..3000).filter(|case| case.seed % 2 == 0).map(Case::unpruned) {
        let (model, len) = (case.model(), case.steps.len());
        if case.steps.iter().any(|step| model.allowed(step.symbol).is_some()) {
            continue;
        }
        let mut lattice = Lattice::new();
        lattice.reset(len);
        for (at, step) in case.steps.iter().rev().enumerate() {
            for state in 0..case.states {
                lattice
                    .push(at..at + 1, state, model.emission(state, step.symbol).log_prob())
                    .unwrap();
            }
        }
        let pairs = |later: Option<&usize>, earlier: Option<&usize>| match (earlier, later) {
            (Some(from), Some(to)) => model.transition(from, to).log_prob(),
            (None, first) => model.start(first.unwrap()).log_prob(),
            (Some(last), None) => model.end(last).log_prob(),
        };
        let backwards = |path: hmmkit::Path<&usize>| {
            (path.states().iter().rev().map(|&&s| s).collect(), path.score())
        };
        let expected = model
            .decoder()
            .n_best(case.input())
            .ok()
            .map(|all| Vec::from_iter(all.take(30).map(backwards)));
        let paths = lattice
            .with_pairs(pairs)
            .n_best()
            .ok()
            .map(|all| Vec::from_iter(all.take(30).map(read)));
        assert_eq!(paths, expected, "{case:?}");
        if let Ok(likelihood) = model.decoder().likelihood(case.input()) {
            assert_near(
                lattice.with_pairs(pairs).total().unwrap().finite_log_prob(),
                likelihood.finite_log_prob(),
                1e-12,
            );
            compared += 1;
        }
    }
    assert!(compared > 300);
}

#[test]
fn bad_spans_scores_and_sizes_are_errors() {
    let mut lattice = Lattice::new();
    lattice.reset(3);
    for (start, end, score, cause) in [
        (1, 1, 0.0, "empty or reversed"),
        (2, 1, 0.0, "empty or reversed"),
        (2, 4, 0.0, "past the end"),
        (0, 3, f64::NAN, "not a number"),
        (0, 3, f64::INFINITY, "infinite"),
    ] {
        assert_error(lattice.push(start..end, (), score), ErrorKind::InvalidInput, cause);
    }
    lattice.push(0..3, (), 0.0).unwrap();
    assert_error(
        lattice.with_pairs(|_, _| f64::NAN).best(),
        ErrorKind::InvalidInput,
        "not a number",
    );
    assert_error(lattice.sample(0.0, 1), ErrorKind::InvalidOption, "temperature");
    lattice.reset(usize::MAX);
    assert_error(lattice.push(0..1, (), 0.0), ErrorKind::LimitExceeded, "too large");
    assert_error(lattice.best(), ErrorKind::LimitExceeded, "too large");

    let mut lattice = lattice.with_options(SearchOptions::new().max_trellis_bytes(10_000));
    lattice.reset(1);
    assert!(
        (100..200).contains(&(0..).take_while(|_| lattice.push(0..1, (), 0.0).is_ok()).count())
    );
}

#[test]
fn an_infinite_beam_drops_no_span() {
    let mut lattice = Lattice::new().with_options(SearchOptions::new().beam(f64::INFINITY));
    lattice.reset(1);
    lattice.push(0..1, "likely", -1.0).unwrap();
    lattice.push(0..1, "at the floor", MIN_FLOAT).unwrap();
    assert_eq!(lattice.n_best().unwrap().count(), 2);
}

#[test]
fn posteriors_ask_once_for_the_score_of_a_pair() {
    for case in (0..400).map(Spans::new) {
        let asked = std::cell::RefCell::new(std::collections::HashSet::new());
        let mut lattice = case.fill(Lattice::new(), Floor::Count);
        let is_first = std::cell::Cell::new(true);
        let pairs = |left: Option<&usize>, right: Option<&usize>| {
            let pair = (left.copied(), right.copied());
            is_first.set(is_first.get() & asked.borrow_mut().insert(pair));
            case.pair(pair.0, pair.1)
        };
        _ = lattice.with_pairs(pairs).posteriors().map(drop);
        assert!(is_first.get(), "{case:?}");
    }
}
