//! What top-K gains in speed, and what it costs in changed paths.

use anyhow::Result;
use hmmkit::dense::{Hmm, State, Symbol};
use hmmkit::{Path, SearchOptions};

use crate::Bench;
use crate::chinese::CharModel;
use crate::dense::Problem;
use crate::timing::{race, timed};

pub fn top_k(bench: &Bench) -> Result<()> {
    let problem = Problem::new(256, 200, 20)?;
    table("a dense model of 256 states, on sequences of 20", &problem.hmm, &problem.sequences)?;

    let model = bench.registry.load::<CharModel>("jieba-pos")?;
    let symbols = |clause: &String| {
        clause.chars().map(|c| model.symbol_index(c).unwrap_or(Symbol::UNKNOWN)).collect()
    };
    table(
        "jieba-pos, on clauses",
        model.dense(),
        &bench.clauses()?.iter().map(symbols).collect::<Vec<_>>(),
    )
}

fn table(name: &str, hmm: &Hmm, sequences: &[Vec<Symbol>]) -> Result<()> {
    println!("{name}");
    let decode_all = |options| {
        let mut decoder = hmm.decoder().with_options(options);
        timed(|| {
            Ok(sequences
                .iter()
                .map(|s| decoder.decode(s).ok().map(Path::into_states))
                .collect::<Vec<Option<Vec<State>>>>())
        })
    };
    let exact = SearchOptions::new();
    let by_k = [1, 2, 3, 4, 6, 8, 12, 16, 32].map(|k| (format!("K = {k}"), exact.top_k(k)));
    let by_beam = [1.0, 5.0, 10.0, 20.0].map(|beam| (format!("beam {beam}"), exact.beam(beam)));
    for (name, options) in by_k.into_iter().chain(by_beam) {
        let (exact, pruned) = race(25, || decode_all(exact), || decode_all(options))?;
        let changed =
            exact.1.iter().zip(&pruned.1).filter(|(exact, pruned)| exact != pruned).count();
        println!(
            "  {name:<8} {:>5.2} of the exact time, {:>5.1}% of paths change",
            pruned.0 / exact.0,
            100.0 * changed as f64 / sequences.len() as f64
        );
    }
    Ok(())
}
