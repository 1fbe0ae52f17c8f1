//! How time and memory grow with the input. Peak memory is read from Linux's `/proc`.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use hmmkit::{Load, Model, Save, Scale};
use serde::de::DeserializeOwned;

use crate::Bench;
use crate::chinese::CharModel;
use crate::timing::{Timed, race, timed};

/// Runs one job on the clauses joined end to end, and prints its seconds and peak megabytes.
pub fn measure_here(bench: &Bench, job: &str, model: &str, len: usize) -> Result<()> {
    let (model, text) = (bench.registry.load::<CharModel>(model)?, bench.clauses()?.concat());
    let symbols = text.chars().cycle().take(len);
    let (seconds, states) = timed(|| {
        if job == "decode" {
            return Ok(model.decoder().decode(symbols)?.states().len());
        }
        let (mut stream, mut states) = (model.decoder().stream(), 0);
        for symbol in symbols {
            states += stream.push([symbol])?.states().len();
        }
        Ok(states + stream.finish()?.0.states().len())
    })?;
    ensure!(states == len);
    println!("[{seconds}, {}]", peak_megabytes()?);
    Ok(())
}

pub fn peak_megabytes() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(peak.context("no peak memory")?.trim().parse::<f64>()? * 1024e-6)
}

/// What this program prints, as JSON, in a process of its own.
pub fn in_new_process<T: DeserializeOwned>(arguments: &[&str]) -> Result<T> {
    let output = Command::new(std::env::current_exe()?).args(arguments).output()?;
    serde_json::from_slice(&output.stdout)
        .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

fn measure(bench: &Bench, job: &str, model: &str, len: usize) -> Timed<f64> {
    in_new_process(&["--measure", &bench.corpora.to_string_lossy(), job, model, &len.to_string()])
}

pub fn long_sequences(bench: &Bench) -> Result<()> {
    for model in ["jieba-seg", "jieba-pos"] {
        let (short, long) = race(
            3,
            || measure(bench, "decode", model, 1_000_000),
            || measure(bench, "decode", model, 10_000_000),
        )?;
        println!(
            "{model}, 1 to 10 million symbols: {:.2} s to {:.2} s, {:.1}x; {:.0} MB to {:.0} MB, {:.1}x",
            short.0,
            long.0,
            long.0 / short.0,
            short.1,
            long.1,
            long.1 / short.1,
        );
    }
    Ok(())
}

pub fn stream(bench: &Bench) -> Result<()> {
    let (seconds, megabytes) = measure(bench, "stream", "jieba-seg", 100_000_000)?;
    println!(
        "jieba-seg, 100 million symbols pushed one at a time: {seconds:.1} s, {megabytes:.0} MB at the peak"
    );
    Ok(())
}

pub fn loading(bench: &Bench) -> Result<()> {
    let model = bench.registry.load::<CharModel>("jieba-pos")?;
    let (one, ten) = (copies(&model, 1)?.to_ron()?, copies(&model, 10)?.to_ron()?);
    let load = |text| timed(|| Ok(CharModel::from_ron(text)?));
    let (small, large) = race(7, || load(&one), || load(&ten))?;
    ensure!(large.1.emissions().count() == 10 * small.1.emissions().count());
    let [one, ten] = [&one, &ten].map(|text| text.len() as f64 / 1e6);
    println!(
        "jieba-pos, {one:.1} MB: {:.0} ms; ten copies, {ten:.1} MB: {:.0} ms; {:.1}x",
        1e3 * small.0,
        1e3 * large.0,
        large.0 / small.0
    );
    Ok(())
}

/// A model with `count` copies of every state.
fn copies(model: &CharModel, count: usize) -> Result<CharModel> {
    let mut builder = Model::builder().scale(Scale::Log);
    let name = |copy: usize, state: &String| format!("{state}{copy}");
    for state in model.states() {
        let moves: Vec<_> = model.transitions().filter(|entry| entry.0 == state).collect();
        let emits: Vec<_> = model.emissions().filter(|entry| entry.0 == state).collect();
        for copy in 0..count {
            builder = builder
                .start([(name(copy, state), model.start(state).log_prob())])
                .transition(
                    name(copy, state),
                    moves.iter().map(|entry| (name(copy, entry.1), entry.2.log_prob())),
                )
                .emission(
                    name(copy, state),
                    emits.iter().map(|entry| (*entry.1, entry.2.log_prob())),
                );
        }
    }
    for (&symbol, states) in
        model.symbols().filter_map(|symbol| Some((symbol, model.allowed(symbol)?)))
    {
        builder = builder.allowed(
            symbol,
            (0..count).flat_map(|copy| states.iter().map(move |state| name(copy, state))),
        );
    }
    Ok(builder.build()?)
}
