//! Decoding a network's scores under BIO and a CRF, against the loop that a backend would write.

use anyhow::{Result, ensure};
use hmmkit::{Logits, Model, Path};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::Bench;
use crate::timing::{race, report, time_each};

const SEQUENCES: usize = 32;
const LEN: usize = 128;

/// Textbook Viterbi in `f32`, with back-pointers. It reuses its buffers, as hmmkit does.
struct PlainLoop {
    start: Vec<f32>,
    /// A row for each tag that a step leads to, so that the inner loop reads it in order.
    incoming: Vec<f32>,
    end: Vec<f32>,
    scores: Vec<f32>,
    next: Vec<f32>,
    back: Vec<usize>,
}

impl PlainLoop {
    fn of(model: &Model) -> Self {
        let tags = || model.states();
        let incoming = tags().flat_map(|to| tags().map(move |from| model.transition(from, to)));
        Self {
            start: tags().map(|tag| model.start(tag).log_prob() as f32).collect(),
            incoming: incoming.map(|score| score.log_prob() as f32).collect(),
            end: tags().map(|tag| model.end(tag).log_prob() as f32).collect(),
            scores: Vec::new(),
            next: Vec::new(),
            back: Vec::new(),
        }
    }

    fn decode(&mut self, logits: &[f32], path: &mut Vec<usize>) {
        let tags = self.start.len();
        self.scores.clear();
        self.scores.extend(self.start.iter().zip(logits).map(|(start, score)| start + score));
        self.back.clear();
        for row in logits.chunks_exact(tags).skip(1) {
            self.next.clear();
            for (weights, score) in self.incoming.chunks_exact(tags).zip(row) {
                let (source, best) = arg_max(&self.scores, weights);
                self.next.push(best + score);
                self.back.push(source);
            }
            std::mem::swap(&mut self.scores, &mut self.next);
        }
        path.clear();
        path.push(arg_max(&self.scores, &self.end).0);
        for sources in self.back.chunks_exact(tags).rev() {
            path.push(sources[path[path.len() - 1]]);
        }
        path.reverse();
    }
}

fn arg_max(scores: &[f32], weights: &[f32]) -> (usize, f32) {
    let mut best = (0, f32::NEG_INFINITY);
    for (tag, (score, weight)) in scores.iter().zip(weights).enumerate() {
        if score + weight > best.1 {
            best = (tag, score + weight);
        }
    }
    best
}

pub fn decoding(_: &Bench) -> Result<()> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let mut random = |len| Vec::from_iter((0..len).map(|_| rng.random_range(-2.0..2.0_f32)));
    for kinds in [2, 4, 8, 18] {
        let spans = (0..kinds).flat_map(|kind| [format!("B-{kind}"), format!("I-{kind}")]);
        let tags = Vec::from_iter(["O".to_owned()].into_iter().chain(spans));
        let count = tags.len();
        let model = Model::from_tags(&tags)?;
        let model =
            model.with_crf_scores(&random(count), &random(count * count), &random(count))?;
        let batch = Vec::from_iter((0..SEQUENCES).map(|_| random(LEN * count)));

        let (mut decoder, mut path) = (model.decoder(), Path::default());
        let (mut plain, mut indices) = (PlainLoop::of(&model), Vec::new());
        for scores in &batch {
            decoder.decode_into(Logits::new(scores, count), &mut path)?;
            plain.decode(scores, &mut indices);
            ensure!(path.states().iter().copied().eq(indices.iter().map(|&tag| &tags[tag])));
        }
        let (ours, theirs) = race(
            200,
            || time_each(&batch, |x| Ok(decoder.decode_into(Logits::new(x, count), &mut path)?)),
            || {
                time_each(&batch, |scores| {
                    plain.decode(scores, &mut indices);
                    Ok(indices[0])
                })
            },
        )?;
        report(&format!("{count} tags"), "a loop", ours.0, theirs.0, SEQUENCES * LEN);
    }
    Ok(())
}
