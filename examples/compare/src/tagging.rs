//! Training and tagging English, against CRFsuite and NLTK's TnT.

use anyhow::Result;
use hmmkit::text::{Sentence, Tagger};
use hmmkit::{Load, Save};
use serde_json::{Value, json};

use crate::Bench;
use crate::python::Python;
use crate::timing::{best_of, race, report, timed};

type Tags = Vec<Vec<String>>;

fn as_json(corpus: &[Sentence]) -> Value {
    corpus
        .iter()
        .map(|sentence| json!([Vec::from_iter(sentence.words()), Vec::from_iter(sentence.tags())]))
        .collect()
}

fn words(corpus: &[Sentence]) -> usize {
    corpus.iter().map(|sentence| sentence.words().len()).sum()
}

fn accuracy(gold: &[Sentence], tags: &[Vec<impl AsRef<str>>]) -> f64 {
    let pairs = gold.iter().zip(tags).flat_map(|(sentence, tags)| sentence.tags().zip(tags));
    100.0 * pairs.filter(|(gold, tag)| *gold == tag.as_ref()).count() as f64 / words(gold) as f64
}

pub fn english(bench: &Bench) -> Result<()> {
    let (train, test) = (bench.treebank("en_ewt-train")?, bench.treebank("en_ewt-test")?);
    let (mut python, crf_file) = (Python::start()?, tempfile::NamedTempFile::new()?);

    let arguments = json!({"sentences": as_json(&train), "file": crf_file.path()});
    let train_ours = || timed(|| Ok(Tagger::train(&train)?.to_ron()?));
    let ((ours, file), (theirs, ())) =
        race(2, || best_of(3, train_ours), || python.run("crf_train", &arguments))?;
    println!(
        "training: {ours:.2} s, and a file of {:.1} MB; CRFsuite {theirs:.1} s; {:.0}x",
        file.len() as f64 / 1e6,
        theirs / ours
    );
    let (_, crf_tags) = python
        .run::<Tags>("crf_tag", &json!({"sentences": as_json(&test), "file": crf_file.path()}))?;

    // Both start each round from a new tagger, so that neither has anything cached.
    let tag_ours = || {
        let tagger = Tagger::from_ron(&file)?;
        let mut worker = tagger.worker();
        let (seconds, tags) = timed(|| {
            test.iter()
                .map(|sentence| Ok(worker.tag(sentence.words())?))
                .collect::<Result<Vec<_>>>()
        })?;
        Ok((seconds, accuracy(&test, &tags)))
    };
    let arguments = json!({"train": as_json(&train), "sentences": as_json(&test)});
    let (ours, theirs) =
        race(3, || best_of(3, tag_ours), || python.run::<Tags>("tnt_tag", &arguments))?;
    report("tagging", "NLTK TnT", ours.0, theirs.0, words(&test));
    println!(
        "accuracy: {:.2}%; CRFsuite {:.2}%; NLTK TnT {:.2}%",
        ours.1,
        accuracy(&test, &crf_tags),
        accuracy(&test, &theirs.1)
    );
    Ok(())
}
