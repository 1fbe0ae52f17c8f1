//! Corpora and CoNLL-U, through `train`, `eval` and `tag`.

use super::Shell;

/// "Dogs bark" in CoNLL-U, with each word's UPOS and XPOS.
fn dogs([a, b, c, d]: [&str; 4]) -> String {
    format!("# id\n1\tDogs\t_\t{a}\t{b}\t_\t_\t_\t_\t_\n2\tbark\t_\t{c}\t{d}\t_\t_\t_\t_\t_\n\n")
}

fn with_penn_tagger() -> Shell {
    let shell = Shell::new();
    shell.write("penn.pos", "Dogs/NNS bark/VBP").output("train tagger penn.pos -o penn.ron", "");
    shell
}

#[test]
fn only_universal_tags_go_into_upos() {
    let shell = with_penn_tagger();
    // The file names UPOS, as every tagger from a word/tag corpus does.
    assert!(shell.read("penn.ron").contains("Upos"));
    shell.write("blank.conllu", dogs(["_"; 4]));
    assert_eq!(shell.output("tag -m penn.ron blank.conllu", ""), dogs(["_", "NNS", "_", "VBP"]));
    shell.output("train tagger - -o ud.ron", "Dogs/NOUN bark/VERB");
    assert_eq!(shell.output("tag -m ud.ron blank.conllu", ""), dogs(["NOUN", "_", "VERB", "_"]));

    let gold = dogs(["NOUN", "NNS", "VERB", "VBP"]);
    assert_eq!(shell.json("eval -m penn.ron - --json", &gold)["accuracy"], 1.0);
    assert_eq!(shell.json("eval -m ud.ron - --json", &gold)["accuracy"], 1.0);
    assert_eq!(shell.json("eval -m ud.ron - --json --column 5", &gold)["accuracy"], 0.0);
    let conll_x = dogs(["NNS", "n-pl", "VBP", "v-pres"]);
    assert_eq!(shell.json("eval -m penn.ron - --json", &conll_x)["accuracy"], 1.0);
}

#[test]
fn conllu_is_never_tagged_as_words_unasked() {
    let (shell, blank) = (with_penn_tagger(), dogs(["_"; 4]));
    shell.write("a.conll", &blank);
    assert_eq!(shell.output("tag -m penn.ron a.conll", ""), dogs(["_", "NNS", "_", "VBP"]));
    let run = shell.run("tag -m penn.ron", &blank);
    assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains("--format conllu"));
    assert!(shell.output("tag -m penn.ron --format words", &blank).contains("Dogs/NNS"));
}

#[test]
fn tagging_fills_the_declared_column() {
    let shell = with_penn_tagger();
    let text = "# global.columns = ID XPOS FORM\n1\t_\tDogs\n\n1\t_\tDogs\n";
    shell.write("a.conllup", text);
    assert_eq!(shell.output("tag -m penn.ron a.conllup", ""), text.replace('_', "NNS"));
    shell.assert_fails("tag -m penn.ron a.conllup --column upos", 2, "no UPOS");
    shell.assert_fails("tag -m penn.ron a.conllup --confidence", 2, "MISC");
}

#[test]
fn tagging_columns_obeys_headings_token_numbers_and_eos() {
    let rows = "ID\tToken\tPOS\n1\tDogs\t_\n2\tbark\t_\nEOS\n";
    let tagged = "ID\tToken\tPOS\tpredicted\n1\tDogs\t_\tNNS\n2\tbark\t_\tVBP\nEOS\n";
    let shell = Shell::new();
    shell.output("train tagger - -o m.ron", "Dogs/NNS bark/VBP\n1/CD 2/CD");
    assert_eq!(shell.output("tag -m m.ron --format columns", rows.repeat(2)), tagged.repeat(2));
    let numbered =
        shell.output("tag -m m.ron --format columns", "# text = Dogs bark\n1 Dogs\n2 bark\n");
    assert_eq!(numbered, "# text = Dogs bark\n1 Dogs NNS\n2 bark VBP\n");
    assert!(shell.output("tag -m m.ron --format columns", "Canon\nEOS\n").contains("EOS\t"));
}

#[test]
fn a_column_that_means_nothing_is_a_usage_error() {
    let shell = with_penn_tagger();
    for command in [
        "train tagger penn.pos -o x.ron --column xpos",
        "train segmenter penn.pos -o x.ron --column 2",
        "eval -m penn.ron penn.pos --column xpos",
        "tag -m penn.ron penn.pos --column xpos",
        "train tagger penn.pos -o x.ron --column 0",
    ] {
        shell.assert_fails(command, 2, "--column");
    }
}

#[test]
fn a_sentence_that_never_ends_is_refused() {
    let shell = with_penn_tagger();
    shell.write("a.conllu", "2\ta\t_\t_\t_\t_\t_\t_\t_\t_\n".repeat(500_001));
    shell.assert_fails("tag -m penn.ron a.conllu", 1, "line 500001: the sentence is too long");
}

#[test]
#[cfg(target_os = "linux")]
fn a_corpus_too_large_for_memory_is_refused() {
    let shell = Shell::new();
    shell.write("big.seg", "a\n".repeat(2_000_000));
    let script = r#"ulimit -v 250000 && exec "$0" train segmenter big.seg -o x.ron"#;
    let mut command = std::process::Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_hmmkit")]).current_dir(shell.0.path());
    let run = command.output().unwrap();
    let message = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.code() == Some(1) && message.contains("not enough memory"), "{run:?}");
}

#[test]
fn entities_are_scored_whole_in_the_column_that_was_learned() {
    let shell = Shell::new();
    shell.write("a.iob2", "1\tAnn\tO\tB-PER\n2\tLee\tO\tI-PER\n3\tof\tO\tO\n4\tRome\tO\tB-LOC\n");
    shell.output("train tagger a.iob2 --column 4 -o m.ron", "");
    assert_eq!(shell.json("eval -m m.ron a.iob2 --json", "")["entity_f1"], 1.0);
    shell.write("b.tsv", "Ann\tB-PER\nLee\tO\nof\tO\nRome\tB-LOC\n");
    let report = shell.json("eval -m m.ron b.tsv --json", "");
    assert!(report["entity_f1"] == 0.5 && report["entity_types"]["LOC"]["f1"] == 1.0, "{report}");
    assert!(shell.output("eval -m m.ron b.tsv", "").starts_with("entity precision"));
    shell.assert_fails("tag -m m.ron b.tsv", 2, "columns");
    shell.assert_fails("tag -m m.ron a.iob2", 2, "columns");
}

#[test]
fn a_tagger_fills_the_column_that_it_learned() {
    let row = |feats| format!("1\tDogs\t_\tNOUN\tNNS\t{feats}\t_\t_\t_\t_\n\n");
    let shell = Shell::new();
    shell.write("a.conllu", row("Number=Plur")).write("b.conllu", row("_"));
    for kind in ["tagger", "segmenter --tags"] {
        shell.output(&format!("train {kind} a.conllu --column 6 -o m.ron"), "");
        assert_eq!(shell.output("tag -m m.ron b.conllu", ""), row("Number=Plur"));
    }
    assert!(shell.output("train tagger a.conllu -o -", "").contains("version: 4,"));
    assert!(shell.output("train segmenter a.conllu -o -", "").contains("version: 3,"));
    // An earlier release reads only the outer version to tell that a file is too new for it.
    let segmenter = shell.output("train segmenter --tags a.conllu --column 6 -o -", "");
    let outer_version = segmenter.lines().find(|line| line.contains("version:"));
    assert_eq!(outer_version.map(str::trim), Some("version: 4,"));
}

#[test]
fn a_mistake_is_pointed_to_what_settles_it() {
    let shell = Shell::new();
    shell.write("dict.txt", "北京 5").write("a.tsv", "DET\tthe\nNOUN\tdog\n");
    shell.assert_fails("tag -m jieba-tagged", 1, "hmmkit cut");
    shell.assert_fails("cut -m dict.txt", 1, "import words");
    shell.assert_fails("train tagger a.tsv -o m.ron", 2, "--word-column");
    shell.output("train tagger a.tsv --word-column 2 -o m.ron", "");
}

#[test]
fn a_word_list_is_not_read_in_the_encoding_of_the_corpus() {
    let shell = Shell::new();
    shell.write("gbk.seg", b"\xb1\xb1\xbe\xa9 \xc8\xcb").write("list.txt", "剧本杀 5");
    shell.output("train segmenter --encoding gbk gbk.seg --words list.txt -o m.ron", "");
    assert!(shell.read("m.ron").contains("剧本杀"));
}

#[test]
fn conllu_has_the_text_as_it_is_and_no_word_of_white_space() {
    let shell = Shell::new();
    for command in ["cut --conllu", "cut --conllu --sentences"] {
        let output = shell.output(command, "A1024\u{200e}已发货。");
        assert!(output.contains("# text = A1024\u{200e}已发货。\n1\tA1024\u{200e}\t"), "{output}");
        let output = shell.output(command, "a\u{1c}b");
        assert!(output.contains("# text = a b\n") && output.contains("\n2\tb\t"), "{output}");
    }
}
