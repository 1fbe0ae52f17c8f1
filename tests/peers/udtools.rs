//! `cut --conllu` and `eval` against the evaluator of Universal Dependencies.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::{ask_python, setting, treebank};

fn hmmkit(folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hmmkit"));
    let output = command.args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs treebanks and udtools"]
fn eval_agrees_with_the_ud_evaluator() {
    let scratch = tempfile::tempdir().unwrap();
    let file = |name: String| {
        let path = Path::new(&setting("HMMKIT_CORPORA")).join(name + ".conllu");
        path.canonicalize().unwrap().to_str().unwrap().to_owned()
    };
    for name in ["en_ewt", "pt_bosque", "zh_gsdsimp"] {
        let (train, gold) = (file(format!("{name}-dev")), file(format!("{name}-test")));
        let text: String =
            treebank(&format!("{name}-test")).iter().map(|s| format!("{}\n\n", s.text())).collect();
        std::fs::write(scratch.path().join("text.txt"), text).unwrap();
        let run = |arguments: &[&str]| hmmkit(scratch.path(), arguments);
        run(&["train", "segmenter", "--tags", &train, "-o", "m.ron"]);
        let ours: Value =
            serde_json::from_str(&run(&["eval", "-m", "m.ron", &gold, "--json"])).unwrap();
        let theirs: Value =
            ask_python(&["udtools", &gold], &run(&["cut", "-m", "m.ron", "--conllu", "text.txt"]));
        println!("{name}: {theirs}");
        for count in ["gold_words", "predicted_words", "correct", "correct_tags"] {
            assert!(ours[count].is_u64() && ours[count] == theirs[count], "{name}: {ours}");
        }
    }
}
