//! Likelihoods, posteriors and expected counts.

use hmmkit::{BaumWelch, Counts, Input, Load, Model, Save, Score};

use super::case::{Case, SYMBOLS};
use super::oracle::{enumerate, with_paths};
use crate::support::assert_near;

const TOLERANCE: f64 = 1e-10;

#[test]
fn forward_backward_and_enumeration_agree() {
    for case in Case::all(0..3000) {
        let (model, input) = (case.model(), case.input());
        let mut decoder = case.decoder(&model);
        let Some((likelihood, all)) = with_paths(&case, decoder.likelihood(&input)) else {
            continue;
        };
        let (trellis, posteriors) =
            (decoder.trellis(&input).unwrap(), decoder.posteriors(&input).unwrap());
        for score in [
            likelihood,
            trellis.forward_likelihood(),
            trellis.backward_likelihood(),
            posteriors.likelihood(),
        ] {
            assert_eq!(score.floor_hits(), all.walks[0].hits, "{case:?}");
            assert_near(score.finite_log_prob(), all.log_likelihood(), TOLERANCE);
        }
    }
}

#[test]
fn posteriors_are_shares_of_the_enumerated_paths() {
    for case in Case::all(0..1500) {
        let model = case.model();
        let Some((posteriors, all)) =
            with_paths(&case, case.decoder(&model).posteriors(case.input()))
        else {
            continue;
        };
        for at in 0..case.steps.len() {
            assert_near(
                posteriors.distribution(at).iter().map(|entry| entry.1).sum(),
                1.0,
                TOLERANCE,
            );
            for from in 0..case.states {
                assert_near(
                    posteriors.state(at, from),
                    all.posterior(|path| path[at] == from),
                    TOLERANCE,
                );
                for to in 0..case.states {
                    let expected = all.posterior(|path| path[at..].starts_with(&[from, to]));
                    assert_near(posteriors.transition(at, from, to), expected, TOLERANCE);
                }
            }
            let rest = &all.walks[0].states[at..];
            assert_near(
                posteriors.span(at, rest),
                all.posterior(|path| path.ends_with(rest)),
                TOLERANCE,
            );
        }
    }
}

#[test]
fn filtering_is_the_posterior_of_each_prefix() {
    for case in Case::all(0..800) {
        let model = case.model();
        let Ok(filtered) = case.decoder(&model).filter(case.input()) else { continue };
        for (at, distribution) in filtered.iter().enumerate() {
            let prefix =
                enumerate(&Case { steps: case.steps[..=at].to_vec(), end: None, ..case.clone() })
                    .unwrap();
            assert_near(distribution.iter().map(|entry| entry.1).sum(), 1.0, TOLERANCE);
            for &(&state, share) in distribution {
                assert_near(share, prefix.posterior(|path| path[at] == state), TOLERANCE);
            }
        }
    }
}

#[test]
fn any_path_scores_what_enumeration_gives_it() {
    for case in Case::all(0..1500).map(Case::unpruned) {
        let (model, input) = (case.model(), case.input());
        let mut decoder = model.decoder();
        let Some((likeliest, all)) = with_paths(&case, decoder.decode_posterior(&input)) else {
            continue;
        };
        let has_score = |states: &[usize], score: Score| match all
            .walks
            .iter()
            .find(|walk| walk.states == states)
        {
            Some(walk) => walk.has_score(score),
            None => !score.is_possible(),
        };
        let states: Vec<usize> = likeliest.states().iter().map(|&&state| state).collect();
        assert!(has_score(&states, likeliest.score()), "{case:?}");
        for stride in 0..case.states {
            let states: Vec<usize> =
                (0..input.len()).map(|at| (at * stride + stride) % case.states).collect();
            assert!(
                has_score(&states, decoder.score_path(&input, &states).unwrap().joint()),
                "{case:?}"
            );
        }
    }
}

#[test]
fn expected_counts_are_averages_over_the_enumerated_paths() {
    for case in Case::all(0..1500).map(Case::unpruned).filter(|case| !case.steps.is_empty()) {
        let Some((counts, all)) = with_paths(&case, case.model().expected_counts([case.input()]))
        else {
            continue;
        };
        let positions = || 0..case.steps.len();
        for state in 0..case.states {
            assert_near(counts.start(state), all.posterior(|path| path[0] == state), TOLERANCE);
            assert_near(
                counts.end(state),
                all.posterior(|path| path.ends_with(&[state])),
                TOLERANCE,
            );
            for to in 0..case.states {
                let expected = positions()
                    .map(|at| all.posterior(|path| path[at..].starts_with(&[state, to])));
                assert_near(counts.transition(state, to), expected.sum(), TOLERANCE);
            }
            for symbol in 0..=SYMBOLS {
                let showing = positions().filter(|&at| {
                    case.steps[at].symbol == symbol && case.steps[at].scores.is_none()
                });
                let expected = showing.map(|at| all.posterior(|path| path[at] == state));
                assert_near(counts.emission(state, symbol), expected.sum(), TOLERANCE);
            }
        }
    }
}

type Corpus = Vec<Input<usize, usize>>;

/// A model, and those of several inputs that it can explain.
fn with_corpus(case: Case) -> Option<(Model<usize, usize>, Corpus)> {
    let model = case.model();
    let others = Case::all(case.seed * 100..case.seed * 100 + 60)
        .filter(|other| other.states == case.states);
    let corpus: Vec<_> = others
        .map(|other| other.input())
        .filter(|input| !input.is_empty() && model.decoder().decode(input).is_ok())
        .collect();
    (corpus.len() >= 2 && corpus.iter().any(|input| input.len() > 1)).then_some((model, corpus))
}

#[test]
fn the_likelihood_never_falls() {
    for (model, corpus) in Case::all(0..300).filter_map(with_corpus) {
        // The first update also scales the rows, which sum to anything here, to 1.
        let (fitted, report) =
            model.fit(&corpus, BaumWelch::new().tolerance(0.0).max_updates(12)).unwrap();
        assert_eq!(report.updates(), 12);
        for pair in report.history().windows(2) {
            assert!(pair[1] + Score::new(1e-9).unwrap() >= pair[0], "{:?}", report.history());
        }
        let newly_possible = |(from, to, weight): (&usize, &usize, Score)| {
            weight.is_possible() && !model.transition(from, to).is_possible()
        };
        assert!(!fitted.transitions().any(newly_possible));
    }
}

#[test]
fn counts_merged_from_saved_shards_equal_those_of_the_whole() {
    for (model, corpus) in Case::all(0..200).filter_map(with_corpus) {
        let whole = model.expected_counts(&corpus).unwrap();
        let mut merged = Counts::new();
        for shard in corpus.chunks(2).rev() {
            let counts = model.expected_counts(shard).unwrap();
            let loaded = Counts::from_ron(&counts.to_ron().unwrap()).unwrap();
            assert_eq!(loaded, counts);
            merged.merge(&loaded);
        }
        assert_near(
            merged.likelihood().finite_log_prob(),
            whole.likelihood().finite_log_prob(),
            TOLERANCE,
        );
        let [from_whole, from_shards] =
            [&whole, &merged].map(|counts| model.update(counts, &BaumWelch::new()).unwrap());
        for state in model.states() {
            assert_near(merged.start(state), whole.start(state), TOLERANCE);
            for to in model.states() {
                assert_near(merged.transition(state, to), whole.transition(state, to), TOLERANCE);
            }
            for symbol in 0..=SYMBOLS {
                assert_near(
                    merged.emission(state, symbol),
                    whole.emission(state, symbol),
                    TOLERANCE,
                );
                assert_near(
                    from_shards.emission(state, symbol).prob(),
                    from_whole.emission(state, symbol).prob(),
                    TOLERANCE,
                );
            }
        }
    }
}
