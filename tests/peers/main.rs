//! Checks against real peers and real treebanks. `.ci/run` runs them, with `--ignored`.
//!
//! `HMMKIT_PYTHON` is a Python that has `requirements.txt`, and `HMMKIT_CORPORA` is a folder of
//! Universal Dependencies files such as `en_ewt-train.conllu`.
#![cfg(feature = "cli")]

mod accuracy;
mod hmmlearn;
mod jieba;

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
    let mut child = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap()
}
