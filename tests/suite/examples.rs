//! Each example, run and read.

use std::process::Command;

use crate::support::assert_near;

/// Through cargo, so that the example is built even when only this test was asked for.
fn example(name: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--example", name]).current_dir(env!("CARGO_MANIFEST_DIR"));
    cargo.args((!cfg!(debug_assertions)).then_some("--release")).arg("--");
    cargo
}

fn run(name: &str) -> String {
    output_of(example(name))
}

fn output_of(mut command: Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn examples_print_what_they_should() {
    for (name, expected) in [
        ("enum_labels", &["[Sunny, Rainy, Rainy], with probability 0.01344"][..]),
        ("tokenizer_backend", &[r#"("北京大学", 15)"#, r#"("café", 10)"#]),
        (
            "boxes",
            &[
                "0.041870 0.035512 0.052836",
                "0.245100 0.262200 0.227700",
                "0.103672 0.045155 0.039395",
                "backward: 0.130218",
            ],
        ),
        (
            "own_scores",
            &[r#"candidates: ["DET", "NOUN", "VERB"]"#, r#"rows: ["DET", "NOUN", "VERB"]"#],
        ),
        (
            "user_words",
            &[
                "with a word: 我/r 来到北京/v 清华大学/nt",
                "without another: 我/r 来到北京/v 清华/",
                "with a boundary: 我/r 来/v 到/v 北京/",
                r#"free: ["NOUN", "VERB"]"#,
                r#"fixed: ["NOUN", "NOUN"]"#,
            ],
        ),
        ("n_best", &[r#"0.00864 ["Sunny", "Sunny", "Rainy"]"#, r#""南京市""#]),
        ("input_method", &["wo shi lao shi: 我是老师 ", ": 他在城市学习 "]),
        ("confidence", &["box 3: 0.265", "小明: 0."]),
        ("stream", &["王 settles []", "score -50.941 (1 floor hit)"]),
    ] {
        let output = run(name);
        assert!(expected.iter().all(|text| output.contains(text)), "{name}:\n{output}");
    }
}

#[test]
fn a_model_is_learned_back_from_its_samples() {
    let output = run("learn_back");
    let pairs: Vec<_> = output
        .lines()
        .filter_map(|line| line.split_once("true ")?.1.split_once(", learned "))
        .collect();
    assert_eq!(pairs.len(), 4);
    pairs.iter().for_each(|(truth, learned)| {
        assert_near(learned.parse().unwrap(), truth.parse().unwrap(), 0.02)
    });
}

#[test]
fn relaxed_decoding_finds_the_best_path_and_takes_a_distant_term() {
    let output = run("relaxed_decoding");
    let after = |label: &str| output.lines().find_map(|line| line.strip_prefix(label)).unwrap();
    assert_eq!(after("relaxed: "), r#"["Sunny", "Rainy", "Rainy"]"#);
    assert_eq!(after("relaxed, with the term: "), after("all paths, with the term: "));
    assert_ne!(after("relaxed, with the term: "), after("Viterbi, without it: "));
    assert!(output.ends_with("It stopped at a local optimum.\n"));
}

#[test]
fn unigram_falls_back_on_bytes_and_matches_no_control_symbol() {
    let folder = tempfile::tempdir().unwrap();
    let [vocabulary, text] = ["vocab", "text"].map(|name| folder.path().join(name));
    let bytes: String = (0..=255).map(|byte| format!("<0x{byte:02X}>\t0\n")).collect();
    let pieces = "▁\t-2\n▁5\t-3\n<\t-4\ncls\t-4\n>\t-4\n";
    std::fs::write(&vocabulary, format!("<unk>\t0\n<cls>\t0\n@@\t0\n{bytes}{pieces}")).unwrap();
    std::fs::write(&text, "5€ <cls>@@\n").unwrap();
    let mut command = example("unigram");
    command.arg(vocabulary).stdin(std::fs::File::open(text).unwrap());
    assert_eq!(output_of(command), "▁5 <0xE2> <0x82> <0xAC> ▁ < cls > @@\n");
}
