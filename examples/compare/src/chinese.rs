//! The two Chinese models against jieba-rs and jieba.

use std::hint::black_box;

use anyhow::{Result, ensure};
use hmmkit::format::export_cppjieba;
use hmmkit::text::Segmenter;
use hmmkit::{Floor, MIN_FLOAT, Model};
use jieba_rs::{HmmModel, Jieba};
use serde_json::json;

use crate::Bench;
use crate::python::Python;
use crate::timing::{best_of, race, report, timed};

pub type CharModel = Model<String, char>;

pub fn characters(texts: &[String]) -> usize {
    texts.iter().map(|text| text.chars().count()).sum()
}

/// jieba-rs absorbs the floor, so that is how the words must agree.
fn check_words(segmenter: &Segmenter, jieba: &Jieba, clauses: &[String]) -> Result<()> {
    let mut worker = segmenter.worker().floor(Floor::Absorb);
    for clause in clauses {
        let theirs = jieba.cut(clause, true).into_iter().map(|token| token.word);
        ensure!(
            worker.cut(clause).iter().map(|token| token.text()).eq(theirs),
            "the words of {clause} differ"
        );
    }
    Ok(())
}

pub fn segmenting(bench: &Bench) -> Result<()> {
    let (segmenter, jieba, clauses) =
        (bench.registry.load::<Segmenter>("jieba-seg")?, Jieba::empty(), bench.clauses()?);
    check_words(&segmenter, &jieba, &clauses)?;
    let mut worker = segmenter.worker();
    let words = |cut: &mut dyn FnMut(&str) -> usize| {
        timed(|| Ok(clauses.iter().map(|clause| cut(clause)).sum::<usize>()))
    };
    let (ours, theirs) = race(
        300,
        || words(&mut |clause| black_box(worker.cut(clause)).len()),
        || words(&mut |clause| black_box(jieba.cut(clause, true)).len()),
    )?;
    println!(
        "{} clauses, {} characters; {} words, and {} from jieba-rs",
        clauses.len(),
        characters(&clauses),
        ours.1,
        theirs.1
    );
    report("jieba-seg, cut", "jieba-rs", ours.0, theirs.0, characters(&clauses));

    let (one_call, theirs) = race(
        300,
        || words(&mut |clause| black_box(segmenter.cut(clause)).len()),
        || words(&mut |clause| black_box(jieba.cut(clause, true)).len()),
    )?;
    report("jieba-seg, without a worker", "jieba-rs", one_call.0, theirs.0, characters(&clauses));

    let mut tokens = Vec::new();
    let mut cut_each = || {
        let count = |clause| {
            tokens.clear();
            worker.cut_each(clause, |token| tokens.push(token));
            black_box(&tokens).len()
        };
        timed(|| Ok(clauses.iter().map(count).sum::<usize>()))
    };
    let (reusing, theirs) =
        race(300, &mut cut_each, || words(&mut |clause| black_box(jieba.cut(clause, true)).len()))?;
    ensure!(reusing.1 == ours.1);
    report("jieba-seg, cut_each", "jieba-rs", reusing.0, theirs.0, characters(&clauses));
    Ok(())
}

pub fn part_of_speech(bench: &Bench) -> Result<()> {
    type Answer = (f64, Vec<(String, String)>);
    let (model, clauses) = (bench.registry.load::<CharModel>("jieba-pos")?, bench.clauses()?);
    let (mut decoder, mut python) = (model.decoder(), Python::start()?);
    let mut decode_all = || {
        clauses.iter().map(|clause| Ok(decoder.decode(clause.chars())?)).collect::<Result<Vec<_>>>()
    };
    let (ours, theirs) = race(
        3,
        || best_of(30, || timed(&mut decode_all)),
        || python.run::<Vec<Answer>>("jieba_pos", &json!({"clauses": clauses})),
    )?;
    for (path, (score, states)) in
        ours.1.iter().zip(&theirs.1).filter(|(_, answer)| answer.0 > MIN_FLOAT)
    {
        let states = states.iter().map(|(place, tag)| format!("{place}-{tag}"));
        ensure!(
            path.score().log_prob() == *score
                && path.states().iter().map(|&state| state.clone()).eq(states)
        );
    }
    report("jieba-pos, exact decode", "jieba", ours.0, theirs.0, characters(&clauses));
    Ok(())
}

pub fn export(bench: &Bench) -> Result<()> {
    let clauses = bench.clauses()?;
    let exported = export_cppjieba(&*bench.registry.load::<CharModel>("jieba-seg")?)?;
    let mut jieba = Jieba::empty();
    jieba.set_hmm_model(HmmModel::load(&mut exported.as_bytes())?);
    check_words(&*bench.registry.load("jieba-seg")?, &jieba, &clauses)?;
    println!(
        "jieba-rs loads the exported jieba-seg, and cuts all {} clauses the same",
        clauses.len()
    );
    Ok(())
}
