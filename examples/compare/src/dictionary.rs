//! The models with jieba's dictionary, against jieba-rs and jieba.

use std::hint::black_box;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use hmmkit::Registry;
use hmmkit::text::{Segmenter, UserWords};
use jieba_rs::Jieba;
use serde_json::json;

use crate::Bench;
use crate::chinese::characters;
use crate::growth::peak_megabytes;
use crate::python::Python;
use crate::timing::{Timed, best_of, race, report, time_each, timed};

pub fn cutting(bench: &Bench) -> Result<()> {
    let (segmenter, jieba) = (bench.registry.load::<Segmenter>("jieba")?, Jieba::new());
    let (texts, clauses) = (bench.chinese()?, bench.clauses()?);
    let is_alike = |clause: &&String| {
        let theirs = jieba.cut(clause, true).into_iter().map(|token| token.word);
        segmenter.cut(*clause).iter().map(|token| token.text()).eq(theirs)
    };
    let alike = clauses.iter().filter(is_alike).count();
    ensure!(alike * 100 >= clauses.len() * 99, "only {alike} clauses are cut alike");

    let (ours, theirs) = race(
        200,
        || time_each(&texts, |text| Ok(segmenter.cut(text))),
        || time_each(&texts, |text| Ok(jieba.cut(text, true))),
    )?;
    report("jieba, cut", "jieba-rs", ours.0, theirs.0, characters(&texts));
    let (ours, theirs) = race(
        200,
        || time_each(&texts, |text| Ok(segmenter.cut_for_search(text))),
        || time_each(&texts, |text| Ok(jieba.cut_for_search(text, true))),
    )?;
    report("jieba, cut_for_search", "jieba-rs", ours.0, theirs.0, characters(&texts));

    let (tagged, mut python) =
        (bench.registry.load::<Segmenter>("jieba-tagged")?, Python::start()?);
    let (ours, theirs) = race(
        3,
        || best_of(10, || time_each(&texts, |text| Ok(tagged.cut(text)))),
        || python.run::<usize>("posseg_cut", &json!({"texts": texts})),
    )?;
    report("jieba-tagged, cut", "posseg", ours.0, theirs.0, characters(&texts));
    Ok(())
}

/// Cuts one word, and prints the peak megabytes.
pub fn first_token_here(library: &str) -> Result<()> {
    let words = match library {
        "hmmkit" => Registry::new().load::<Segmenter>("jieba")?.cut("北京").len(),
        _ => Jieba::new().cut("北京", true).len(),
    };
    ensure!(black_box(words) == 1);
    println!("{}", peak_megabytes()?);
    Ok(())
}

pub fn loading(bench: &Bench) -> Result<()> {
    let first_token = |library| -> Timed<f64> {
        let mut command = Command::new(std::env::current_exe()?);
        let (seconds, output) = timed(|| Ok(command.args(["--first-token", library]).output()?))?;
        Ok((seconds, serde_json::from_slice(&output.stdout).context("no peak memory")?))
    };
    let (ours, theirs) = race(15, || first_token("hmmkit"), || first_token("jieba-rs"))?;
    let [our_ms, their_ms] = [ours.0, theirs.0].map(|seconds| 1e3 * seconds);
    println!(
        "start to first token: {our_ms:.0} ms; jieba-rs {their_ms:.0} ms; {:.2}x",
        theirs.0 / ours.0
    );
    println!(
        "peak memory: {:.0} MB; jieba-rs {:.0} MB; {:.2} of it",
        ours.1,
        theirs.1,
        ours.1 / theirs.1
    );

    let (segmenter, clauses) = (bench.registry.load::<Segmenter>("jieba")?, bench.clauses()?);
    let words = clauses.iter().filter_map(|clause| clause.get(..12)).take(1000);
    let (load, add) = race(
        15,
        || timed(|| Ok(Registry::new().load::<Segmenter>("jieba")?)),
        || timed(|| Ok(segmenter.with_words(&UserWords::new(words.clone())?)?)),
    )?;
    println!("adding 1,000 words: {:.2} ms, 1/{:.0} of loading", 1e3 * add.0, load.0 / add.0);
    Ok(())
}
