//! The jobs in `examples/spark`, on two executors. The first task to run the command fails.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

use hmmkit::{Load, Model};
use serde_json::Value;
use tempfile::TempDir;

use crate::{output_of, setting};

const HMMKIT: &str = env!("CARGO_BIN_EXE_hmmkit");

/// Runs a job in a new folder that holds `files`.
fn submit(script: &str, files: &[(&str, &[u8])], arguments: &str) -> TempDir {
    // Local clusters that start in the same second get one name, and so one working folder.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let folder = tempfile::tempdir().unwrap();
    let (flaky, failed) = (folder.path().join("flaky"), folder.path().join("failed"));
    let fails_once = format!("[ $1 != info ] && mkdir {failed:?} 2>/dev/null && exit 9");
    fs::write(&flaky, format!("#!/bin/sh\n{fails_once}\nexec {HMMKIT:?} \"$@\"\n")).unwrap();
    fs::set_permissions(&flaky, fs::Permissions::from_mode(0o755)).unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    let python = setting("HMMKIT_PYTHON");
    let mut job = Command::new(Path::new(&python).with_file_name("spark-submit"));
    job.args(["--master", "local-cluster[2,1,1024]", "--conf", "spark.ui.enabled=false"])
        .args(["--conf", "spark.log.level=ERROR"])
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/spark").join(script))
        .args(["--hmmkit", "./flaky"])
        .args(arguments.split(' '))
        .envs([("PYSPARK_PYTHON", &*python), ("PYSPARK_DRIVER_PYTHON", &python)])
        .envs([("SPARK_LOCAL_IP", "127.0.0.1"), ("SPARK_LOCAL_HOSTNAME", "localhost")]);
    output_of(job.current_dir(&folder), "");
    assert!(failed.exists());
    folder
}

fn parse(json_lines: &str) -> Vec<Value> {
    json_lines.lines().map(|line| line.parse().unwrap()).collect()
}

/// What `cut.py` wrote to `out`.
fn records(folder: &TempDir) -> Vec<Value> {
    let part = |n| fs::read_to_string(folder.path().join(format!("out/part-{n:05}"))).ok();
    parse(&(0..).map_while(part).collect::<String>())
}

#[test]
#[ignore = "needs pyspark"]
fn fit_gives_the_model_of_the_command() {
    let words = ["walk", "shop", "clean", "walk", "swim", "clean", "nap"];
    let line =
        |n: usize| (0..n % 9).map(|at| words[(n + at * at) % (3 + n / 20)]).collect::<Vec<_>>();
    let text: String = (0..100).map(|n| line(n).join(" ") + "\n").collect();
    // The tolerance ends it early, and ten partitions take two rounds of merging.
    let options = "-m weather --iterations 9 --tolerance 3 --pseudo-count 0.1";
    let folder = submit(
        "fit.py",
        &[("text.txt", text.as_bytes())],
        &format!("{options} text.txt --partitions 10 -o spark.ron"),
    );
    let expected = output_of(
        Command::new(HMMKIT).args(["fit", "-", "-o", "-"]).args(options.split(' ')),
        &text,
    );

    let entries = |model: Model<String, String>| -> Vec<(String, f64)> {
        let starts = model.states().map(|state| (state, state, model.start(state)));
        let entries = starts.chain(model.transitions()).chain(model.emissions());
        entries.map(|(from, to, weight)| (format!("{from} {to}"), weight.log_prob())).collect()
    };
    let ours = entries(Model::load(folder.path().join("spark.ron")).unwrap());
    let theirs = entries(Model::from_ron(&expected).unwrap());
    assert_eq!(ours.len(), theirs.len());
    for (ours, theirs) in ours.into_iter().zip(theirs) {
        assert!(ours.0 == theirs.0 && (ours.1 - theirs.1).abs() < 1e-9, "{ours:?} {theirs:?}");
    }
}

#[test]
#[ignore = "needs pyspark"]
fn cut_keeps_each_line_with_its_result() {
    let lines = ["小明硕士毕业于中国科学院", "", "他说：\"好\\\"", "王龘今天去北京大学"];
    let text = lines.join("\r\n") + "\r\n";
    let spoilt = [text.as_bytes(), b"\xff\xfebad\n", text.as_bytes()].concat();
    let folder =
        submit("cut.py", &[("text.txt", &spoilt)], "text.txt -m jieba-pos --partitions 3 -o out");

    let mut records = records(&folder);
    assert!(records.iter().map(|record| &record["line"]).eq(1..=9));
    assert!(records.remove(4)["error"].as_str().unwrap().starts_with("line 5: "));
    let expected =
        output_of(Command::new(HMMKIT).args(["cut", "--json", "-m", "jieba-pos"]), &text.repeat(2));
    for ((record, tokens), line) in records.iter().zip(parse(&expected)).zip(lines.iter().cycle()) {
        assert!(record["text"] == *line && record["tokens"] == tokens, "{record}");
    }
}

#[test]
#[ignore = "needs pyspark"]
fn cut_reads_the_files_that_were_named_in_the_order_of_their_names() {
    let files = [
        ("in/_a.txt", "一\r\n二\r三"),
        ("in/b.txt", "四\n"),
        ("in/t1.txt", "五五五五\n六\n"),
        ("in/t[1].txt", "七七\n"),
        ("models/mine.ron", include_str!("../../src/registry/builtin/jieba-seg.ron")),
    ]
    .map(|(name, text)| (name, text.as_bytes()));
    for (input, expected) in [
        (
            "in",
            &["in/b.txt 1 四", "in/t1.txt 1 五五五五", "in/t1.txt 2 六", "in/t[1].txt 1 七七"][..],
        ),
        ("in/_a.txt", &["in/_a.txt 1 一", "in/_a.txt 2 二", "in/_a.txt 3 三"]),
        ("in/t[1].txt", &["in/t[1].txt 1 七七"]),
    ] {
        let arguments =
            format!("--top-k 4 {input} -m mine --model-dir models --partitions 2 -o out");
        let records = records(&submit("cut.py", &files, &arguments));
        assert!(records.iter().all(|record| record["tokens"].is_array()));
        let shown = |record: &Value| {
            format!("{} {} {}", record["file"], record["line"], record["text"]).replace('"', "")
        };
        assert_eq!(Vec::from_iter(records.iter().map(shown)), expected);
    }
}
