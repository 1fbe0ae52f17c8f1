//! The commands that read or write whole files.

use std::fs;

use serde_json::json;

use super::Shell;

#[test]
fn train_tag_and_eval() {
    let shell = Shell::new();
    shell.copy("english.pos", "corpus/english.pos").copy("chinese.txt", "corpus/chinese.seg");
    fs::create_dir(shell.0.path().join("from-env")).unwrap();
    shell.output("train tagger english.pos -o from-env/english.ron", "");
    shell.output("train segmenter chinese.txt -o chinese.ron", "");

    assert_eq!(
        shell.output("models --model-dir .", ""),
        "boxes\nchinese\nenglish\njieba\njieba-pos\njieba-seg\njieba-tagged\nweather\n"
    );
    assert_eq!(shell.output("tag -m english", "We can fish\n\n"), "We/PRON can/AUX fish/VERB\n\n");
    assert!(
        shell.json("tag -m english --json --confidence", "We")[0]["confidence"].as_f64().unwrap()
            > 0.5
    );
    assert_eq!(shell.json("eval -m english english.pos --json", "")["accuracy"], json!(1.0));
    assert_eq!(shell.json("eval -m chinese.ron chinese.txt --json", "")["f1"], json!(1.0));
    assert!(
        shell.output("info -m english", "").contains("tagger")
            && shell.output("info -m chinese.ron", "").contains("segmenter")
    );
    for arguments in [
        "cut -m english",
        "decode -m english",
        "tag -m weather",
        "cut -m weather",
        "score -m chinese.ron",
    ] {
        shell.assert_fails(arguments, 1, "wrong kind of model");
    }
}

#[test]
fn tagging_conllu_fills_the_column_that_was_trained_on() {
    let shell = Shell::new();
    shell
        .copy("gold.conllu", "corpus/english.conllu")
        .output("train tagger gold.conllu --column xpos -o x.ron", "");
    let gold = shell.read("gold.conllu");
    shell.write("blank.conllu", gold.replace("PRP", "_").replace("NNP", "_").replace("VBZ", "_"));
    assert_eq!(shell.output("tag -m x.ron blank.conllu", ""), gold);
    assert!(
        shell
            .output("tag -m x.ron blank.conllu --confidence", "")
            .contains("SpaceAfter=No|Confidence=")
    );

    let broken = gold.replace("5\tin\t_", "5\tin");
    let run = shell.run("tag -m x.ron --format conllu", &broken);
    assert!(run.status == 1 && run.stderr.contains("line 8") && run.stdout == broken, "{run:?}");
}

#[test]
fn sample_then_fit() {
    let shell = Shell::new();
    let sample = shell.output("sample -m weather --length 30 --count 20 --seed 3", "");
    assert_eq!((sample.lines().count(), sample.split_whitespace().count()), (20, 600));
    assert!(shell.output("sample -m weather --length 1 --states", "").contains("ny\n"));
    shell.write("days.txt", &sample);
    for start in ["-m weather", "--states 2"] {
        let run = shell
            .run(&format!("fit {start} days.txt -o fitted.ron --iterations 3 --tolerance 0"), "");
        assert!(run.status == 0 && run.stderr.contains("after 3 updates"), "{run:?}");
        assert_eq!(shell.output("decode -m fitted.ron", "walk shop").split_whitespace().count(), 2);
    }
}

#[test]
fn fit_keeps_the_best_of_its_restarts() {
    let shell = Shell::new();
    shell.write("days", "a a a b b b c c c a a b b c c a\n".repeat(5));
    let likelihood = |restarts: usize| -> f64 {
        let fit = format!("fit --states 3 days -o m.ron --iterations 2 --restarts {restarts}");
        let report = shell.run(&fit, "").stderr;
        report
            .split_once(" to ")
            .and_then(|(_, rest)| rest.split(';').next()?.parse().ok())
            .expect(&report)
    };
    // One seed gives the same starts in the same order, so more of them can only do better.
    let best = [0, 1, 4, 20].map(likelihood);
    assert!(best.is_sorted() && best[0] < best[3], "{best:?}");
    shell.assert_fails("fit -m weather days -o m.ron --restarts 1", 2, "--restarts");
}

#[test]
fn a_failed_run_leaves_the_old_file() {
    let shell = Shell::new();
    shell.write("one.ron", r#"Model(version: 1, start: {"s": 0}, transition: {}, emission: {})"#);
    shell.write("out", "old").write("data.txt", "a\n\na a\n");
    shell.assert_fails("fit -m one.ron data.txt -o out", 1, "data.txt: line 3: no path");
    shell.assert_fails("train tagger data.txt -o out", 1, "data.txt: line 1");
    shell.assert_fails("export cppjieba -m jieba-pos -o out", 1, "cannot hold");
    shell.assert_fails("explain -m weather -o out", 1, "nothing to draw");
    shell.assert_fails("fit --states 99999999 data.txt -o out", 1, "too many states");
    shell.assert_fails("cut missing.txt", 1, "missing.txt");
    assert_eq!(
        (shell.read("out").as_str(), fs::read_dir(shell.0.path()).unwrap().count()),
        ("old", 3)
    );
}

#[test]
fn output_can_go_to_the_terminal_but_never_over_an_input() {
    let shell = Shell::new();
    shell.copy("english.txt", "corpus/english.pos");
    assert!(shell.output("train tagger english.txt -o -", "").starts_with("Tagger("));
    shell.assert_fails("train tagger english.txt -o ./english.txt", 2, "is an input");
    shell.assert_fails("train segmenter english.txt -o s.ron", 2, "looks like word/tag");
    shell.assert_fails("cut --words -", 2, "only one input");
    assert_eq!(fs::read_dir(shell.0.path()).unwrap().count(), 1);
    assert!(shell.run("train tagger english.txt -o model", "").stderr.contains("ends in .ron"));
}

#[test]
fn import_export_info_and_explain() {
    let shell = Shell::new();
    shell
        .write("A", "0.5 0.2 0.3\n0.3 0.5 0.2\n0.2 0.3 0.5\n")
        .write("B", "0.5 0.5\n0.4 0.6\n0.7 0.3\n")
        .write("init", "0.2 0.4 0.4\n");
    shell.output("import matrices A B init --states 1,2,3 --symbols Red,White -o b.ron", "");
    shell.output("export json -m b.ron -o b.json", "");
    shell.output("import json b.json -o again.ron", "");
    assert_eq!(
        (shell.read("again.ron"), shell.output("decode -m again.ron", "Red White Red")),
        (shell.read("b.ron"), "3 3 3\n".into())
    );

    shell
        .write("hmm.utf8", shell.output("export cppjieba -m jieba-seg", ""))
        .output("import cppjieba hmm.utf8 -o seg.ron", "");
    assert_eq!(shell.output("cut -m seg.ron", "王龘今天去"), "王龘 今天 去\n");
    assert!(
        shell.output("info -m jieba-seg", "").contains("emission rows that do not sum to 1: 4")
    );

    shell.output("explain -m weather -o t.svg", "\nwalk <b>\n");
    assert!(
        roxmltree::Document::parse(&shell.read("t.svg"))
            .unwrap()
            .descendants()
            .any(|node| node.text() == Some("<b>"))
    );
}

#[test]
fn a_fitted_model_is_shown_as_probabilities() {
    let shell = Shell::new();
    shell.write("days", "a a a b\n").output("fit --states 1 days -o m.ron", "");
    let json = shell.json("export json -m m.ron --scale probability", "");
    assert_eq!(json["scale"], "Probability");
    assert!((json["emission"]["0"]["a"].as_f64().unwrap() - 0.75).abs() < 1e-12);
    let info = shell.output("info -m m.ron --probabilities", "");
    assert!(info.contains("emission     0:  a 0.7500  b 0.2500\n"), "{info}");
    assert!(shell.output("info -m jieba-seg --probabilities", "").contains("B 0.7690  E floor"));
}

#[test]
fn a_flag_that_would_do_nothing_is_a_usage_error() {
    let shell = Shell::new();
    shell.copy("tagger.ron", "v1/tagger.ron");
    for (arguments, flag) in [
        ("fit -m weather - -o m.ron --seed 3", "--seed"),
        ("fit -m weather - -o m.ron --freeze emission --min-emission-prob 0.1", "--min-emission"),
        ("export cppjieba -m jieba-seg --scale probability", "--scale"),
        ("export json -m weather --encoding gbk", "--encoding"),
        ("import jieba . -o m.ron --encoding gbk", "--encoding"),
        ("info -m tagger.ron --probabilities", "--probabilities"),
    ] {
        shell.assert_fails(arguments, 2, flag);
    }
}
