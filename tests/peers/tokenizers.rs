//! The two example tokenizers against the tools that they stand in for.

use std::path::Path;
use std::process::Command;

use hmmkit::format::TextReader;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{ask_python, output_of, setting, treebank};

fn text(name: &str) -> String {
    treebank(name).iter().flat_map(|sentence| [sentence.text(), "\n"]).collect()
}

fn example(name: &str, argument: &Path, input: &str) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--example", name, "--"]).arg(argument);
    output_of(cargo.current_dir(env!("CARGO_MANIFEST_DIR")), input)
}

fn assert_agree(what: &str, ours: &str, theirs: &[&str]) {
    assert!(ours.lines().count() == theirs.len() && theirs.len() >= 500);
    let differing: Vec<_> = ours.lines().zip(theirs).filter(|(a, b)| a != *b).collect();
    println!("{what}: {} of {} lines are the same", theirs.len() - differing.len(), theirs.len());
    assert!(differing.len() * 200 <= theirs.len(), "{:#?}", &differing[..3]);
}

#[test]
#[ignore = "needs Python and treebanks"]
fn unigram_is_sentencepiece() {
    let folder = tempfile::tempdir().unwrap();
    let awkward = "\n  two  spaces \n<s> <unk>\t🙂🙂 未知 é\n";
    for (train, test, size) in [
        ("en_ewt-train", "en_ewt-test", "8000"),
        ("en_ewt-train", "en_ewt-dev", "2000"),
        ("pt_bosque-train", "pt_bosque-test", "8000"),
        ("zh_gsdsimp-dev", "zh_gsdsimp-test", "3000"),
    ] {
        let (corpus, lines) = (folder.path().join(train), text(test) + awkward);
        std::fs::write(&corpus, text(train)).unwrap();
        let theirs: Vec<String> =
            ask_python(&["sentencepiece", corpus.to_str().unwrap(), size], &lines);
        let ours = example("unigram", &corpus.with_extension("vocab"), &lines);
        assert_agree(test, &ours, &Vec::from_iter(theirs.iter().map(String::as_str)));
    }
}

#[test]
#[ignore = "needs MeCab and IPADIC"]
fn mecab_is_mecab() {
    let folder = &setting("HMMKIT_IPADIC");
    let lists = [
        "Noun",
        "Noun.name",
        "Noun.number",
        "Verb",
        "Adj",
        "Postp",
        "Postp",
        "Auxil",
        "Suffix",
        "Symbol",
    ]
    .map(|list| {
        let file = TextReader::open(Path::new(folder).join(format!("{list}.csv"))).unwrap();
        let rows = file.encoding("euc-jp".parse().unwrap()).read_to_string().unwrap();
        Vec::from_iter(rows.lines().map(|row| row.split(',').next().unwrap().to_owned()))
    });
    let long = "ア".repeat(30);
    let unknown = [
        " ",
        "\t",
        "Rust",
        "2024",
        "３．１４",
        "ヴォイニッチ",
        "ぎゃぴ",
        "鬱龘",
        "🙂",
        "Ωμέγα",
        "〜",
        "−",
        "!?",
        &long,
    ];
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let mut lines = include_str!("japanese.txt").to_owned();
    for _ in 0..5000 {
        for _ in 0..rng.random_range(0..25) {
            lines += match lists.get(rng.random_range(0..=lists.len())) {
                Some(words) => words.choose(rng).unwrap().as_str(),
                None => unknown.choose(rng).unwrap(),
            };
        }
        lines += "\n";
    }
    let theirs = output_of(Command::new("mecab").arg("-Owakati"), &lines);
    let theirs: Vec<_> = theirs.lines().map(|line| line.trim_end_matches(' ')).collect();
    assert_agree("IPADIC", &example("mecab", Path::new(folder), &lines), &theirs);
}
