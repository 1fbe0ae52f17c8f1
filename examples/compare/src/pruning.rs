//! What top-K gains in speed, and what it costs in changed paths.

use anyhow::Result;
use hmmkit::Path;
use hmmkit::dense::{Hmm, State, Symbol};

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
    let decode_all = |k| {
        let mut decoder = hmm.decoder().top_k(k);
        timed(|| {
            Ok(sequences
                .iter()
                .map(|s| decoder.decode(s).ok().map(Path::into_states))
                .collect::<Vec<Option<Vec<State>>>>())
        })
    };
    for k in 1..=16 {
        let (exact, pruned) = race(15, || decode_all(usize::MAX), || decode_all(k))?;
        let changed =
            exact.1.iter().zip(&pruned.1).filter(|(exact, pruned)| exact != pruned).count();
        println!(
            "  K = {k:>2}: {:>5.2}x, {:>5.1}% of paths change",
            exact.0 / pruned.0,
            100.0 * changed as f64 / sequences.len() as f64
        );
    }
    Ok(())
}
