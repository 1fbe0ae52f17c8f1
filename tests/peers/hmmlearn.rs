//! The backend against hmmlearn's `CategoricalHMM`.

use hmmkit::dense::{Hmm, State, Symbol};
use hmmkit::{BaumWelch, Scale};
use serde::Deserialize;

use crate::ask_python;

type Matrix = Vec<Vec<f64>>;

#[derive(Deserialize)]
struct Answers {
    tables: (Vec<f64>, Matrix, Matrix),
    sequences: Vec<Vec<usize>>,
    likelihoods: Vec<f64>,
    best_scores: Vec<f64>,
    posteriors: Vec<Matrix>,
    fitted: (Vec<f64>, Matrix, Matrix),
}

fn cells(matrix: &Matrix) -> impl Iterator<Item = (usize, usize, f64)> {
    matrix
        .iter()
        .enumerate()
        .flat_map(|(i, row)| row.iter().enumerate().map(move |(j, &value)| (i, j, value)))
}

#[test]
#[ignore = "needs Python"]
fn results_are_hmmlearns() {
    for states in ["3", "7", "33"] {
        let expected: Answers = ask_python(&["hmmlearn", states], "");
        let (start, transition, emission) = &expected.tables;
        let hmm = Hmm::from_matrices(Scale::Probability, start, transition, emission).unwrap();
        let sequences: Vec<Vec<Symbol>> = expected
            .sequences
            .iter()
            .map(|s| s.iter().copied().map(Symbol::new).collect())
            .collect();

        let (mut pairs, mut decoder) = (Vec::new(), hmm.decoder());
        for (at, sequence) in sequences.iter().enumerate() {
            pairs
                .push((decoder.likelihood(sequence).unwrap().log_prob(), expected.likelihoods[at]));
            pairs.push((
                decoder.decode(sequence).unwrap().score().log_prob(),
                expected.best_scores[at],
            ));
            let posteriors = decoder.posteriors(sequence).unwrap();
            pairs.extend(
                cells(&expected.posteriors[at])
                    .map(|(t, s, p)| (posteriors.state(t, State::new(s)), p)),
            );
        }
        let (fitted, _) =
            hmm.fit(&sequences, BaumWelch::new().tolerance(0.0).max_updates(5)).unwrap();
        let (start, transition, emission) = &expected.fitted;
        pairs.extend(
            start.iter().enumerate().map(|(s, &p)| (fitted.start(State::new(s)).prob(), p)),
        );
        pairs.extend(
            cells(transition)
                .map(|(i, j, p)| (fitted.transition(State::new(i), State::new(j)).prob(), p)),
        );
        pairs.extend(
            cells(emission)
                .map(|(s, o, p)| (fitted.emission(State::new(s), Symbol::new(o)).prob(), p)),
        );

        let gaps = pairs.iter().map(|(ours, theirs)| (ours - theirs).abs());
        println!(
            "{states} states: {} figures, at most {:.1e} apart",
            pairs.len(),
            gaps.clone().fold(0.0, f64::max)
        );
        assert!(pairs.len() > 3000 && gaps.into_iter().all(|gap| gap < 1e-8));
    }
}
