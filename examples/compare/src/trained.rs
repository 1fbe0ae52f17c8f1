//! A trained segmenter against Vaporetto, trained on the same corpus with its L2 solver.

use std::collections::HashSet;
use std::hint::black_box;
use std::ops::Range;

use anyhow::Result;
use hmmkit::text::{Segmenter, Sentence};
use hmmkit::{Load, Save};
use vaporetto::{Predictor, SolverType, Trainer};

use crate::Bench;
use crate::timing::{race, report, timed};

/// Vaporetto has no notion of white space, so both get the words run together.
fn unspaced(corpus: &[Sentence]) -> Vec<Sentence> {
    let words = |sentence: &Sentence| {
        Sentence::untagged(sentence.words().map(|word| word.replace(char::is_whitespace, "")))
    };
    corpus.iter().map(words).collect()
}

/// With the windows, n-grams and cost that its own `train` command has by default.
fn train_vaporetto(corpus: &[Sentence]) -> Result<Predictor> {
    let tokenized = |sentence: &Sentence| {
        let escaped = sentence.words().map(|word| word.replace('\\', r"\\").replace('/', r"\/"));
        vaporetto::Sentence::from_tokenized(&escaped.collect::<Vec<_>>().join(" "))
    };
    let sentences = corpus.iter().map(tokenized).collect::<Result<Vec<_>, _>>()?;
    let mut trainer = Trainer::new(3, 3, 3, 3, Vec::new(), 0, &[])?;
    sentences.iter().for_each(|sentence| trainer.add_example(sentence));
    Ok(Predictor::new(trainer.train(0.01, 1.0, SolverType::L2RegularizedL2LossSVCDual)?, false)?)
}

fn spans<'a>(words: impl Iterator<Item = &'a str>) -> HashSet<Range<usize>> {
    let mut end = 0;
    let span = |word: &str| {
        end += word.len();
        end - word.len()..end
    };
    words.map(span).collect()
}

fn f1(predictor: &Predictor, gold: &[Sentence]) -> Result<f64> {
    let (mut right, mut all) = (0, 0);
    for sentence in gold {
        let mut cut = vaporetto::Sentence::from_raw(sentence.text())?;
        predictor.predict(&mut cut);
        let (gold, cut) = (spans(sentence.words()), spans(cut.iter_tokens().map(|t| t.surface())));
        right += gold.intersection(&cut).count();
        all += gold.len() + cut.len();
    }
    Ok(2.0 * right as f64 / all as f64)
}

pub fn segmenting(bench: &Bench) -> Result<()> {
    let train = unspaced(&bench.treebank("zh_gsdsimp-dev")?);
    let test = unspaced(&bench.treebank("zh_gsdsimp-test")?);
    let segmenter = Segmenter::from_ron(&Segmenter::train(&train)?.to_ron()?)?;
    let predictor = train_vaporetto(&train)?;

    // Both reuse their buffers, and hand over every word.
    let (mut worker, mut cut) = (segmenter.worker(), vaporetto::Sentence::default());
    let texts: Vec<&str> = test.iter().map(Sentence::text).collect();
    let ours = || {
        timed(|| {
            texts.iter().for_each(|&text| worker.cut_each(text, |t| _ = black_box(t.text())));
            Ok(())
        })
    };
    let theirs = || {
        timed(|| {
            for &text in &texts {
                cut.update_raw(text)?;
                predictor.predict(&mut cut);
                cut.iter_tokens().for_each(|token| _ = black_box(token.surface()));
            }
            Ok(())
        })
    };
    let (ours, theirs) = race(200, ours, theirs)?;
    let characters = texts.iter().map(|text| text.chars().count()).sum();
    report("a trained segmenter", "Vaporetto", ours.0, theirs.0, characters);
    println!(
        "word F1: {:.2}; Vaporetto {:.2}",
        100.0 * segmenter.evaluate(&test)?.f1(),
        100.0 * f1(&predictor, &test)?
    );
    Ok(())
}
