//! The models with jieba's dictionary, against jieba-rs.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use hmmkit::Registry;
use hmmkit::text::{Idf, Keywords, Segmenter, UserWords};
use jieba_rs::{Jieba, KeywordExtract, TextRank, TfIdf};

use crate::Bench;
use crate::chinese::characters;
use crate::growth::peak_megabytes;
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

    let news = bench.news()?;
    let tagged = bench.registry.load::<Segmenter>("jieba-tagged")?;
    for (name, texts, rounds) in [("news", &news, 7), ("sentences", &texts, 100)] {
        let compare = |work: &str, ours: &dyn Fn(&str) -> usize, theirs: &dyn Fn(&str) -> usize| {
            let (ours, theirs) = race(
                rounds,
                || time_each(texts, |text| Ok(ours(text))),
                || time_each(texts, |text| Ok(theirs(text))),
            )?;
            report(&format!("{name}, {work}"), "jieba-rs", ours.0, theirs.0, characters(texts));
            anyhow::Ok(())
        };
        let cut = |segmenter: &Segmenter, text: &str| black_box(segmenter.cut(text)).len();
        compare("cut", &|text| cut(&segmenter, text), &|text| {
            black_box(jieba.cut(text, true)).len()
        })?;
        compare("search", &|text| black_box(segmenter.cut_for_search(text)).len(), &|text| {
            black_box(jieba.cut_for_search(text, true)).len()
        })?;
        compare("tags", &|text| cut(&tagged, text), &|text| {
            black_box(jieba.tag(text, true)).len()
        })?;
        let like_jieba = segmenter.like_jieba()?;
        compare("like_jieba", &|text| cut(&like_jieba, text), &|text| {
            black_box(jieba.cut(text, true)).len()
        })?;

        // Words of the text itself, so that they are found.
        let starts =
            texts.iter().flat_map(|text| text.split('，')).filter_map(|clause| clause.get(..12));
        let words: BTreeSet<&str> =
            starts.filter(|word| word.chars().all(is_han)).take(1000).collect();
        let ours = segmenter.with_words(&UserWords::new(&words)?)?;
        let mut theirs = jieba.clone();
        words.iter().for_each(|word| _ = theirs.add_word(word, None, None));
        compare("user words", &|text| cut(&ours, text), &|text| {
            black_box(theirs.cut(text, true)).len()
        })?;
    }
    Ok(())
}

/// Text that is not simplified Han alone.
pub fn other_texts(bench: &Bench) -> Result<()> {
    let english = bench.treebank("en_ewt-dev")?;
    let link = |(number, sentence): (usize, &String)| {
        format!("{sentence} https://example.org/wiki/{number}?lang=zh")
    };
    let texts = [
        ("traditional", bench.text("traditional")?),
        ("code", bench.text("mixed")?),
        ("links", bench.chinese()?.iter().enumerate().map(link).collect()),
        ("English", english.iter().map(|sentence| sentence.text().to_owned()).collect()),
        ("Japanese", bench.text("japanese")?),
    ];
    let (segmenter, jieba) = (Segmenter::jieba(), Jieba::new());
    let (hmm, empty) = (bench.registry.load::<Segmenter>("jieba-seg")?, Jieba::empty());
    let mut worker = hmm.worker();
    for (name, texts) in &texts {
        let rounds = 4_000_000 / characters(texts);
        let compare = |work: &str, ours: &mut dyn FnMut(&str), theirs: &dyn Fn(&str)| {
            let time = |cut: &mut dyn FnMut(&str)| {
                timed(|| {
                    texts.iter().for_each(|text| cut(text));
                    Ok(())
                })
            };
            let (ours, theirs) = race(rounds, || time(ours), || time(&mut |text| theirs(text)))?;
            report(&format!("{name}, {work}"), "jieba-rs", ours.0, theirs.0, characters(texts));
            anyhow::Ok(())
        };
        compare("cut", &mut |text| _ = black_box(segmenter.cut(text)), &|text| {
            black_box(jieba.cut(text, true));
        })?;
        compare("search", &mut |text| _ = black_box(segmenter.cut_for_search(text)), &|text| {
            black_box(jieba.cut_for_search(text, true));
        })?;
        compare("jieba-seg", &mut |text| _ = black_box(worker.cut(text)), &|text| {
            black_box(empty.cut(text, true));
        })?;
    }
    Ok(())
}

pub fn keywords(bench: &Bench) -> Result<()> {
    let jieba = Jieba::new();
    let documents = Vec::from_iter(bench.news()?.chunks(10).map(|paragraphs| paragraphs.join(" ")));
    let compare = |work: &str, ours: Keywords, theirs: &dyn KeywordExtract, tags: &[&str]| {
        let tags = || tags.iter().map(|&tag| tag.to_owned()).collect();
        let (ours, theirs) = race(
            7,
            || time_each(&documents, |text| Ok(ours.extract(text, 20))),
            || time_each(&documents, |text| Ok(theirs.extract_keywords(&jieba, text, 20, tags()))),
        )?;
        report(work, "jieba-rs", ours.0, theirs.0, characters(&documents));
        anyhow::Ok(())
    };
    compare("TF-IDF", Keywords::tf_idf(&Segmenter::jieba(), Idf::jieba()), &TfIdf::default(), &[])?;
    let tagged = bench.registry.load::<Segmenter>("jieba-tagged")?;
    compare(
        "TextRank",
        Keywords::text_rank(&tagged)?,
        &TextRank::default(),
        &["ns", "n", "vn", "v"],
    )
}

fn is_han(c: char) -> bool {
    ('\u{4e00}'..='\u{9fd5}').contains(&c)
}

/// Its last name is in no dictionary, so the HMM must start too.
const SENTENCE: &str = "他来到了网易杭研大厦";

/// Cuts one sentence, and prints the peak megabytes.
pub fn first_token_here(library: &str) -> Result<()> {
    let words = match library {
        "Segmenter::jieba" => Segmenter::jieba().cut(SENTENCE).len(),
        "by name" => Registry::new().load::<Segmenter>("jieba")?.cut(SENTENCE).len(),
        "nothing" => 6,
        _ => Jieba::new().cut(SENTENCE, true).len(),
    };
    ensure!(black_box(words) == 6);
    println!("{}", peak_megabytes()?);
    Ok(())
}

pub fn loading(bench: &Bench) -> Result<()> {
    let first_token = |library| -> Timed<f64> {
        let mut command = Command::new(std::env::current_exe()?);
        let (seconds, output) = timed(|| Ok(command.args(["--first-token", library]).output()?))?;
        Ok((seconds, serde_json::from_slice(&output.stdout).context("no peak memory")?))
    };
    let print = |name: &str, ours: f64, theirs: f64| {
        let [our_ms, their_ms] = [ours, theirs].map(|seconds| 1e3 * seconds);
        println!(
            "start to first token, {name}: {our_ms:.1} ms; jieba-rs {their_ms:.0} ms; {:.0}x",
            theirs / ours
        );
    };
    for library in ["Segmenter::jieba", "by name", "nothing"] {
        let (ours, theirs) = race(15, || first_token(library), || first_token("jieba-rs"))?;
        print(library, ours.0, theirs.0);
        println!("  peak memory: {:.1} MB; jieba-rs {:.0} MB", ours.1, theirs.1);
    }
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, SENTENCE)?;
    let mut command = crate::command::hmmkit(&["cut"], file.path())?;
    let (ours, theirs) = race(15, || timed(|| Ok(command.output()?)), || first_token("jieba-rs"))?;
    print("the command", ours.0, theirs.0);

    let (segmenter, clauses) = (Segmenter::jieba(), bench.clauses()?);
    let words = clauses.iter().filter_map(|clause| clause.get(..12)).take(1000);
    let add = best_of(15, || timed(|| Ok(segmenter.with_words(&UserWords::new(words.clone())?)?)))?;
    println!("adding 1,000 words: {:.2} ms", 1e3 * add.0);
    Ok(())
}
