//! The commands that answer each line with a line.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use super::Shell;
use crate::support::assert_near;

#[test]
fn cut_prints_words_tags_and_offsets() {
    let shell = Shell::new();
    assert_eq!(
        shell.output("cut -m jieba-pos", "王龘今天去北京大学\n"),
        "王龘/nr 今天/t 去/v 北京大学/nt\n"
    );
    let expected = json!([{"text": "今天", "start": 1, "end": 7, "tag": null}, {"text": "\"", "start": 7, "end": 8, "tag": null}]);
    assert_eq!(shell.json("cut --json", " 今天\""), expected);
    assert_eq!(
        shell
            .write("words.txt", "天去 3 n\n")
            .output("cut -m jieba-seg --words words.txt --confidence", "今天去"),
        "今:1.0000 天去:1.0000\n"
    );
}

#[test]
fn cut_has_full_mode_and_jiebas_own_rules() {
    let shell = Shell::new();
    assert_eq!(shell.output("cut --all", "清华大学"), "清华 清华大学 华大 大学\n");
    assert_eq!(shell.output("cut --like-jieba", "café 北京"), "caf é   北京\n");
    shell.assert_fails("cut --like-jieba --floor count", 2, "--floor");
    shell.assert_fails("cut -m jieba-seg --all", 2, "dictionary");
}

#[test]
fn keywords_takes_a_document_a_line() {
    let shell = Shell::new();
    let text = "线程是程序执行的最小单位，线程共享资源\n\n";
    assert_eq!(shell.output("keywords --top 1", text), "线程:3.9849\n\n");
    let ranked = shell.json("keywords --top 1 --textrank --like-jieba --json", text.trim());
    assert_eq!(ranked[0]["weight"], 1.0);
}

#[test]
fn cut_takes_word_lists_search_mode_and_an_imported_dictionary() {
    let shell = Shell::new();
    shell
        .write("one.txt", "台中 0\n")
        .write("two.txt", "杭研大厦\n")
        .write("gbk.txt", b"\xb1\xb1\xbe\xa9\xb4\xf3");
    let run = shell.run("cut --words one.txt --words two.txt --search --no-hmm", "台中杭研大厦");
    assert!(
        run.stdout == "台 中 杭 研 大厦 杭研大厦\n" && run.stderr.contains("one.txt: 1 row"),
        "{run:?}"
    );
    let text = b"\xcc\xa8\xd6\xd0";
    assert_eq!(shell.output("cut -m jieba-seg --words one.txt --encoding gbk", text), "台 中\n");
    assert_eq!(
        shell.output("cut -m jieba-seg --words gbk.txt --words-encoding gbk", "北京大学"),
        "北京大 学\n"
    );
    shell.assert_fails("cut -m jieba-seg --words gbk.txt --encoding gbk", 1, "--words-encoding");
    shell.assert_fails("cut -m jieba-seg --no-hmm", 2, "a dictionary");

    shell
        .write("dict.txt", "京大 5 nz\n")
        .output("import words dict.txt --hmm jieba-pos -o my.ron", "");
    assert_eq!(shell.output("cut -m my --model-dir .", "京大今天"), "京大/nz 今天/t\n");
}

#[test]
fn decode_and_score_print_their_fields() {
    let shell = Shell::new();
    let best = shell.json("decode -m weather --json --n-best 2 --confidence", "walk shop clean");
    assert_eq!(
        (&best["states"], &best["floor_hits"]),
        (&json!(["Sunny", "Rainy", "Rainy"]), &json!(0))
    );
    assert_eq!(
        (&best["n_best"][0]["log_prob"], &best["n_best"][1]["states"]),
        (&best["finite_log_prob"], &json!(["Sunny", "Sunny", "Rainy"]))
    );
    assert_near(
        shell.json("decode -m boxes --json --confidence", "Red White Red")["confidence"][1]
            .as_f64()
            .unwrap(),
        0.265263,
        1e-6,
    );
    assert_near(
        shell.output("score -m boxes", "Red White Red").trim().parse::<f64>().unwrap().exp(),
        0.130218,
        1e-9,
    );
    assert_eq!(
        shell.json("score -m boxes --json", "\n"),
        json!({"log_prob": 0.0, "finite_log_prob": 0.0, "floor_hits": 0})
    );

    let run = shell.run("decode -m jieba-seg --chars --floor absorb", "王龘 今天\n\n龘");
    assert_eq!((run.status, run.stdout.as_str()), (0, "S S S S\n\nS\n"));
    assert_eq!(
        run.stderr,
        "hmmkit: 2 symbols were unknown to the model, and scored at the floor\n"
    );
}

#[test]
fn a_line_that_fails_keeps_its_place() {
    let shell = Shell::new();
    shell.write(
        "one.ron",
        r#"Model(version: 1, start: {"s": 0}, transition: {}, emission: {"s": {"a": 0}})"#,
    );
    let run = shell.run("decode -m one.ron", b"a\na a\n\xff\na\n");
    assert_eq!((run.status, run.stdout.as_str()), (1, "s\n\n\ns\n"));
    assert!(
        run.stderr.contains("line 2: no path")
            && run.stderr.contains("line 3: not valid UTF-8")
            && run.stderr.contains("--encoding")
    );
    let run = shell.run("score -m one.ron --json", "a a");
    assert_eq!(run.stdout, "{\"error\":\"line 1: no path: no state is possible at position 1\"}\n");
}

#[test]
fn input_as_people_save_it_reads_alike() {
    let shell = Shell::new();
    let windows = "\u{feff}北京大学\u{3000}今天 \r\n\r\n去";
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let gbk = b"\xb1\xb1\xbe\xa9\xb4\xf3\xd1\xa7 \xbd\xf1\xcc\xec\n\n\xc8\xa5\n";
    for (options, input) in [("", windows.as_bytes()), ("", &utf16), ("--encoding gbk", gbk)] {
        assert_eq!(shell.output(&format!("cut {options}"), input), "北京大学 今天\n\n去\n");
    }
}

#[test]
fn large_input_keeps_its_order_on_any_number_of_threads() {
    let input: String = (0..60_000).map(|line| format!("{line}今天去北京\n")).collect();
    let expected: String = (0..60_000).map(|line| format!("{line} 今天 去 北京\n")).collect();
    assert!([1, 5].iter().all(|threads| {
        Shell::new().output(&format!("cut --threads {threads}"), &input) == expected
    }));
}

#[test]
fn each_line_is_answered_at_once_and_a_closed_pipe_is_quiet() {
    let shell = Shell::new();
    let mut child = shell.spawn("decode -m weather --threads 3");
    let (mut stdin, mut stdout) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    for (question, answer) in [("walk\n", "Sunny\n"), ("clean\n", "Rainy\n")] {
        let mut line = String::new();
        stdin.write_all(question.as_bytes()).unwrap();
        stdout.read_line(&mut line).unwrap();
        assert_eq!(line, answer);
    }
    drop(stdout);
    while stdin.write_all(b"walk\n").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn wrong_usage_exits_2_and_every_command_has_an_example() {
    let shell = Shell::new();
    for arguments in [
        "",
        "decode",
        "cut --top-k 0",
        "cut --encoding klingon",
        "cut --threads 0",
        "fit x -o y",
        "import json x",
    ] {
        shell.assert_fails(arguments, 2, "");
    }
    shell.write("corpus.xyz", "some words");
    shell.assert_fails("train tagger corpus.xyz -o out.ron", 2, "--format");
    let help = shell.output("--help", "");
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = commands.filter(|&command| command != "help").collect();
    assert_eq!(commands.len(), 17);
    for command in commands {
        assert!(
            shell
                .output(&format!("{command} --help"), "")
                .split("Example:")
                .nth(1)
                .unwrap()
                .contains(&format!("hmmkit {command} "))
        );
    }
}
