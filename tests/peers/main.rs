//! Checks against real peers and real treebanks. `.ci/run` runs them, with `--ignored`.
//!
//! `HMMKIT_PYTHON` is a Python that has `requirements.txt`, and `HMMKIT_CORPORA` is a folder of
//! Universal Dependencies files such as `en_ewt-train.conllu`. `HMMKIT_IPADIC` is the folder of
//! IPADIC's sources, and `mecab` on the path uses the same dictionary in UTF-8.
#![cfg(feature = "cli")]

mod accuracy;
mod hmmlearn;
mod jieba;
mod jieba_words;
#[cfg(unix)]
mod spark;
mod tokenizers;
mod udtools;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use hmmkit::format::TextReader;
use hmmkit::text::{CorpusFormat, Sentence, TagColumn};
use serde::de::DeserializeOwned;

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("set {name}"))
}

fn treebank(name: &str) -> Vec<Sentence> {
    let file = Path::new(&setting("HMMKIT_CORPORA")).join(format!("{name}.conllu"));
    CorpusFormat::Conllu(TagColumn::Upos).read(TextReader::open(file).unwrap()).unwrap()
}

fn ask_python<T: DeserializeOwned>(arguments: &[&str], input: &str) -> T {
    let mut python = Command::new(setting("HMMKIT_PYTHON"));
    python
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peers/answers.py"))
        .args(arguments)
        .env("PYTHONUTF8", "1");
    serde_json::from_str(&output_of(&mut python, input)).unwrap()
}

fn output_of(command: &mut Command, input: &str) -> String {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    });
    assert!(
        output.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stdout)
    );
    String::from_utf8(output.stdout).unwrap()
}
