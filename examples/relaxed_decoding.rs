//! Decoding by gradient ascent.
//!
//! Each position gets a soft distribution over the states, and Adam raises the expected log
//! probability of the path until the distributions harden. Unlike Viterbi, this can take a term
//! between any two positions. Unlike Viterbi, it can also stop at a local optimum.

use hmmkit::{Model, Path, Registry, Result};

type Weather = Model<String, String>;
/// By position, then by state.
type Table = Vec<Vec<f64>>;

/// A term of the objective: a weight for each pair of states at two positions.
struct Link {
    positions: (usize, usize),
    weights: Table,
}

struct Objective {
    /// The emissions, and at the first position the start weights too.
    alone: Table,
    links: Vec<Link>,
}

impl Objective {
    fn of(model: &Weather, symbols: &[&str]) -> Self {
        let row = |weight: &dyn Fn(&String) -> f64| model.states().map(weight).collect::<Vec<_>>();
        let start = |position, state: &String| {
            if position == 0 { model.start(state).log_prob() } else { 0.0 }
        };
        let alone = symbols.iter().enumerate().map(|(position, symbol)| {
            row(&|state| start(position, state) + model.emission(state, symbol).log_prob())
        });
        let moves: Table =
            model.states().map(|from| row(&|to| model.transition(from, to).log_prob())).collect();
        let links =
            (1..symbols.len()).map(|at| Link { positions: (at - 1, at), weights: moves.clone() });
        Self { alone: alone.collect(), links: links.collect() }
    }

    /// The gradient of the expected score, with respect to the logits behind `soft`.
    fn gradient(&self, soft: &Table) -> Table {
        let mut gains = self.alone.clone();
        for Link { positions: (a, b), weights } in &self.links {
            for (i, row) in weights.iter().enumerate() {
                for (j, weight) in row.iter().enumerate() {
                    gains[*a][i] += weight * soft[*b][j];
                    gains[*b][j] += weight * soft[*a][i];
                }
            }
        }
        for (gains, soft) in gains.iter_mut().zip(soft) {
            let mean: f64 = gains.iter().zip(soft).map(|(gain, p)| gain * p).sum();
            gains.iter_mut().zip(soft).for_each(|(gain, p)| *gain = p * (*gain - mean));
        }
        gains
    }

    /// Runs Adam from even distributions, and returns each position's likeliest state.
    fn ascend(&self) -> Vec<usize> {
        let zeros: Table = self.alone.iter().map(|row| vec![0.0; row.len()]).collect();
        let (mut logits, mut moments) = (zeros.clone(), vec![(0.0, 0.0); zeros.concat().len()]);
        for step in 1..=200 {
            let soft: Table = logits.iter().map(|row| softmax(row)).collect();
            if [1, 10, 40, 200].contains(&step) {
                println!("  step {step:>3}: {soft:.2?}");
            }
            let slopes = self.gradient(&soft).concat();
            for ((logit, slope), (mean, square)) in
                logits.iter_mut().flatten().zip(slopes).zip(&mut moments)
            {
                *mean = 0.9 * *mean + 0.1 * slope;
                *square = 0.999 * *square + 0.001 * slope * slope;
                let (mean, square) =
                    (*mean / (1.0 - 0.9_f64.powi(step)), *square / (1.0 - 0.999_f64.powi(step)));
                *logit += 0.1 * mean / (square.sqrt() + 1e-8);
            }
        }
        let likeliest = |row: &Vec<f64>| (0..row.len()).max_by(|&i, &j| row[i].total_cmp(&row[j]));
        logits.iter().filter_map(likeliest).collect()
    }
}

fn softmax(logits: &[f64]) -> Vec<f64> {
    let total: f64 = logits.iter().map(|logit| logit.exp()).sum();
    logits.iter().map(|logit| logit.exp() / total).collect()
}

fn named(model: &Weather, path: Vec<usize>) -> Vec<&String> {
    path.into_iter().filter_map(|state| model.states().nth(state)).collect()
}

/// Rewards paths whose first and last states are alike, and checks against every path.
fn with_distant_term(model: &Weather, days: [&str; 5]) -> Result<()> {
    const BONUS: f64 = 2.0;
    println!("\nFor {days:?}, with {BONUS} more if the first and last days are alike");
    let mut objective = Objective::of(model, &days);
    objective
        .links
        .push(Link { positions: (0, 4), weights: vec![vec![BONUS, 0.0], vec![0.0, BONUS]] });
    let relaxed = named(model, objective.ascend());

    let with_bonus = |path: Path<_>| {
        let bonus = if path.states()[0] == path.states()[4] { BONUS } else { 0.0 };
        (path.score().log_prob() + bonus, path.into_states())
    };
    let all_paths = model.decoder().n_best(days)?.map(with_bonus);
    let (_, best) = all_paths.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    println!("relaxed, with the term: {relaxed:?}");
    println!("all paths, with the term: {best:?}");
    println!("Viterbi, without it: {:?}", model.decoder().decode(days)?.states());
    println!(
        "{}",
        if relaxed == best { "That is the optimum." } else { "It stopped at a local optimum." }
    );
    Ok(())
}

fn main() -> Result<()> {
    let model = Registry::new().load::<Weather>("weather")?;
    let days = ["walk", "shop", "clean"];
    println!("The distributions over {:?}, for {days:?}", Vec::from_iter(model.states()));
    println!("relaxed: {:?}", named(&model, Objective::of(&model, &days).ascend()));
    println!("Viterbi: {:?}", model.decoder().decode(days)?.states());

    with_distant_term(&model, ["walk", "walk", "clean", "clean", "shop"])?;
    with_distant_term(&model, ["walk", "shop", "clean", "clean", "shop"])
}
