//! Large jobs under a cap on memory: each is answered or refused, and none aborts.
#![cfg(target_os = "linux")]

use std::process::Command;

use super::Shell;

/// The exit status, how many bytes were printed, and the messages.
fn capped(shell: &Shell, megabytes: usize, arguments: &str) -> (Option<i32>, u64, String) {
    let script =
        format!("ulimit -v {}; exec \"$0\" {arguments} --threads 1 >out", megabytes * 1000);
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_hmmkit")]).current_dir(shell.0.path());
    let output = command.output().unwrap();
    let printed = shell.0.path().join("out").metadata().unwrap().len();
    (output.status.code(), printed, String::from_utf8(output.stderr).unwrap())
}

#[test]
fn what_cannot_fit_is_refused() {
    let shell = Shell::new();
    shell.write("forty", "walk ".repeat(40)).write("five", "a b c d e");
    shell.write("rare", "龘".repeat(2_000_000)).write("long", "a ".repeat(17 << 20));
    for (arguments, cause) in [
        ("decode -m weather forty --n-best 100000000", "too many paths"),
        ("sample -m weather --length 178000000", "too long"),
        ("fit --states 8192 five -o out.ron", "not enough memory"),
        ("cut -m jieba-pos --confidence rare", "too long"),
        ("cut -m jieba-seg long", "the line is too long"),
    ] {
        let (status, _, messages) = capped(&shell, 4000, arguments);
        assert!(
            status == Some(1) && messages.contains(cause),
            "{arguments}: {status:?} {messages}"
        );
    }
}

#[test]
fn long_answers_are_written_as_they_are_found() {
    let shell = Shell::new();
    shell.write("days", "walk shop clean ".repeat(2000)).write("three", "walk shop clean");
    let (status, printed, messages) =
        capped(&shell, 120, "decode -m weather days --n-best 1500 --json");
    assert!(status == Some(0) && printed > 70_000_000, "{status:?} {printed} {messages}");
    assert_eq!(
        shell.output("decode -m weather three --n-best 100000000", "").split('\t').count(),
        16
    );
}

#[test]
fn a_line_of_commas_is_answered_or_refused() {
    let shell = Shell::new();
    let commas = 2 * hmmkit::limits::MAX_WINDOW_BYTES as u64 + 1;
    shell.write("commas", ",".repeat(commas as usize));
    for arguments in ["cut commas", "cut --search commas"] {
        let (status, printed, messages) = capped(&shell, 400, arguments);
        assert_eq!((status, printed), (Some(0), 2 * commas), "{arguments}: {messages}");
    }
    for arguments in ["cut --confidence commas", "cut --conllu commas", "keywords commas"] {
        let (status, _, messages) = capped(&shell, 400, arguments);
        assert!(status == Some(1) && messages.contains("line 1: "), "{arguments}: {messages}");
    }
}

#[test]
fn a_line_that_is_written_in_parts_is_one_array() {
    let tokens = 500_001;
    let output = Shell::new().output("cut --json", "，".repeat(tokens));
    let array: Vec<serde_json::Value> = serde_json::from_str(&output).unwrap();
    assert_eq!((array.len(), &array[tokens - 1]["end"]), (tokens, &(3 * tokens).into()));
}
