//! A pinyin input method: characters are states, and syllables are what they emit.
//!
//! `cargo run --example input_method -- CORPUS` learns from lines such as `你/ni 好/hao`, and converts the
//! syllables on each line of its input. Without a corpus it uses a few lines of its own.

use std::error::Error;

use hmmkit::{Counts, Estimator, Model};

const LINES: &str = "我/wo 是/shi 学/xue 生/sheng
他/ta 是/shi 老/lao 师/shi
我/wo 在/zai 城/cheng 市/shi 学/xue 习/xi
他/ta 在/zai 西/xi 方/fang";

fn train(corpus: &str) -> hmmkit::Result<Model<char, String>> {
    let mut counts = Counts::new();
    for line in corpus.lines() {
        let pairs = line.split_whitespace().filter_map(|pair| pair.split_once('/'));
        counts.add(
            pairs.filter_map(|(character, syllable)| {
                Some((character.parse::<char>().ok()?, syllable))
            }),
        );
    }
    // The model lists the pairs of characters that it saw, and backs off for the rest. So it grows
    // with the corpus, and not with the square of its characters.
    counts.estimate(Estimator::new())
}

fn main() -> Result<(), Box<dyn Error>> {
    let (model, typed) = match std::env::args_os().nth(1) {
        Some(path) => {
            (train(&std::fs::read_to_string(path)?)?, std::io::read_to_string(std::io::stdin())?)
        }
        None => (train(LINES)?, "wo shi lao shi\nta zai cheng shi xue xi".to_owned()),
    };
    let mut decoder = model.decoder();
    for line in typed.lines() {
        let paths = decoder.n_best(line.split_whitespace())?.take(3);
        let choices: Vec<String> =
            paths.map(|path| path.states().iter().copied().collect()).collect();
        println!("{line}: {}", choices.join(" "));
    }
    Ok(())
}
