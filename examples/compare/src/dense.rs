//! Viterbi, forward and Baum-Welch on random dense models, against hmmlearn and rust-bio.

use anyhow::{Result, ensure};
use bio::stats::hmm as bio_hmm;
use hmmkit::dense::{Hmm, State, Symbol};
use hmmkit::{BaumWelch, Scale};
use ndarray::{Array1, Array2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::Bench;
use crate::python::Python;
use crate::timing::{best_of, race, report, timed};

const SYMBOLS: usize = 100;

/// A model whose weights are drawn evenly and scaled to sum to 1, and sequences sampled from it.
pub struct Problem {
    start: Vec<f64>,
    transition: Vec<Vec<f64>>,
    emission: Vec<Vec<f64>>,
    pub hmm: Hmm,
    pub sequences: Vec<Vec<Symbol>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Work {
    Viterbi,
    Forward,
    BaumWelch,
}

impl Problem {
    pub fn new(states: usize, sequences: usize, len: usize) -> Result<Self> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(states as u64);
        let mut row = |len| {
            let weights: Vec<f64> = (0..len).map(|_| rng.random()).collect();
            let total: f64 = weights.iter().sum();
            weights.iter().map(|weight| weight / total).collect::<Vec<_>>()
        };
        let start = row(states);
        let transition: Vec<_> = (0..states).map(|_| row(states)).collect();
        let emission: Vec<_> = (0..states).map(|_| row(SYMBOLS)).collect();
        let hmm = Hmm::from_matrices(Scale::Probability, &start, &transition, &emission)?;
        let mut sampler = hmm.sampler(0);
        let sequences = (0..sequences)
            .map(|_| Ok(sampler.sample(len)?.into_iter().map(|pair| pair.1).collect()));
        let sequences = sequences.collect::<Result<_>>()?;
        Ok(Self { start, transition, emission, hmm, sequences })
    }

    pub fn symbols(&self) -> usize {
        self.sequences.iter().map(Vec::len).sum()
    }

    fn indices(&self) -> Vec<Vec<usize>> {
        self.sequences
            .iter()
            .map(|sequence| sequence.iter().map(|symbol| symbol.index()).collect())
            .collect()
    }

    /// Times the work, and gives a figure to compare: the total score, or a sum over the new tables.
    fn ours(&self, work: Work) -> Result<(f64, f64)> {
        if work == Work::BaumWelch {
            // A new model, as in training, so that laying out its tables counts too.
            let hmm = Hmm::from_matrices(
                Scale::Probability,
                &self.start,
                &self.transition,
                &self.emission,
            )?;
            let (seconds, hmm) = timed(|| {
                Ok(hmm.update(&hmm.expected_counts(&self.sequences)?, &BaumWelch::new())?)
            })?;
            let states = || (0..hmm.state_count()).map(State::new);
            let moves = states()
                .flat_map(|from| states().map(move |to| (from, to)))
                .map(|(i, j)| hmm.transition(i, j));
            let emits =
                states().flat_map(|state| (0..SYMBOLS).map(move |at| (state, Symbol::new(at))));
            return Ok((
                seconds,
                moves.chain(emits.map(|(s, o)| hmm.emission(s, o))).map(|p| p.prob().powi(2)).sum(),
            ));
        }
        let mut decoder = self.hmm.decoder();
        let score = |sequence| match work {
            Work::Viterbi => Ok(decoder.decode(sequence)?.score().log_prob()),
            _ => Ok(decoder.likelihood(sequence)?.log_prob()),
        };
        timed(|| self.sequences.iter().map(score).sum())
    }

    fn bio(&self, work: Work) -> Result<(f64, f64)> {
        let matrix =
            |rows: &[Vec<f64>]| Array2::from_shape_vec((rows.len(), rows[0].len()), rows.concat());
        let (transition, emission) = (matrix(&self.transition)?, matrix(&self.emission)?);
        let model = bio_hmm::discrete_emission::Model::with_float(
            &transition,
            &emission,
            &Array1::from(self.start.clone()),
        )?;
        let score = |sequence: &Vec<usize>| match work {
            Work::Viterbi => *bio_hmm::viterbi(&model, sequence).1,
            _ => *bio_hmm::forward(&model, sequence).1,
        };
        let sequences = self.indices();
        timed(|| Ok(sequences.iter().map(score).sum()))
    }
}

pub fn algorithms(_: &Bench) -> Result<()> {
    let mut python = Python::start()?;
    let sizes = [(4, 10_000), (16, 10_000), (64, 2_000), (256, 1_000)];
    let problems = sizes
        .iter()
        .map(|&(states, len)| Problem::new(states, 10, len))
        .collect::<Result<Vec<_>>>()?;
    for work in [Work::Viterbi, Work::Forward, Work::BaumWelch] {
        for problem in &problems {
            let Problem { start, transition, emission, .. } = problem;
            let name = format!("{work:?}, {} states", start.len());
            let arguments = json!({
                "work": format!("{work:?}"), "start": start, "transition": transition, "emission": emission,
                "sequences": problem.indices(),
            });
            let (ours, theirs) = race(
                5,
                || best_of(3, || problem.ours(work)),
                || python.run::<f64>("hmmlearn", &arguments),
            )?;
            ensure!(
                (ours.1 / theirs.1 - 1.0).abs() < 1e-9,
                "{name}: {} here, {} in hmmlearn",
                ours.1,
                theirs.1
            );
            report(&name, "hmmlearn", ours.0, theirs.0, problem.symbols());
            if work != Work::BaumWelch {
                // rust-bio's exponential is an approximation.
                let theirs = best_of(2, || problem.bio(work))?;
                ensure!(
                    (ours.1 / theirs.1 - 1.0).abs() < 1e-4,
                    "{name}: {} here, {} in rust-bio",
                    ours.1,
                    theirs.1
                );
                report(&name, "rust-bio", ours.0, theirs.0, problem.symbols());
            }
        }
    }
    Ok(())
}

pub fn threads(_: &Bench) -> Result<()> {
    let problem = Problem::new(32, 4_000, 250)?;
    let [one, two] =
        [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
    let (one, two) = (one?, two?);
    let fit =
        || timed(|| Ok(problem.hmm.fit(&problem.sequences, BaumWelch::new().max_updates(2))?));
    let (alone, together) = race(7, || one.install(fit), || two.install(fit))?;
    ensure!(alone.1 == together.1, "the thread count changed the model");
    println!(
        "Baum-Welch, 32 states, 4,000 sequences: two threads give {:.2}x",
        alone.0 / together.0
    );
    let decode = || timed(|| Ok(problem.hmm.decoder().decode_batch(&problem.sequences).len()));
    let (alone, together) = race(7, || one.install(decode), || two.install(decode))?;
    println!("decode_batch on the same: two threads give {:.2}x", alone.0 / together.0);
    Ok(())
}
