//! `cut --conllu` and `eval` against the evaluator and the validator of Universal Dependencies.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::{ask_python, output_of, setting};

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
    for (name, train, test) in [
        ("en_ewt", "dev", "test"),
        ("pt_bosque", "dev", "test"),
        ("zh_gsdsimp", "dev", "test"),
        ("vi_vtb", "train", "dev"),
    ] {
        let (train, gold) = (file(format!("{name}-{train}")), file(format!("{name}-{test}")));
        std::fs::write(scratch.path().join("text.txt"), running_text(&gold)).unwrap();
        let run = |arguments: &[&str]| hmmkit(scratch.path(), arguments);
        run(&["train", "segmenter", "--tags", &train, "-o", "m.ron"]);
        let ours: Value =
            serde_json::from_str(&run(&["eval", "-m", "m.ron", &gold, "--json"])).unwrap();
        let conllu = run(&["cut", "-m", "m.ron", "--sentences", "--conllu", "text.txt"]);
        let theirs: Value = ask_python(&["udtools", &gold], &conllu);
        println!("{name}: {theirs}");
        let shared = theirs.as_object().unwrap().iter().filter(|(field, _)| !ours[field].is_null());
        assert!(shared.clone().count() >= 7, "{name}: {ours}");
        for (field, value) in shared {
            assert!(
                (ours[field].as_f64().unwrap() - value.as_f64().unwrap()).abs() < 1e-9,
                "{name}: {ours}"
            );
        }

        let mut validator =
            Command::new(Path::new(&setting("HMMKIT_PYTHON")).with_file_name("udvalidate"));
        output_of(validator.args(["--lang", &name[..2], "--level", "2"]), &conllu);
    }
}

/// The text of a treebank, with a blank line between its paragraphs.
fn running_text(file: &str) -> String {
    let mut text = String::new();
    for sentence in std::fs::read_to_string(file).unwrap().split_terminator("\n\n") {
        if sentence.contains("# newpar") || sentence.contains("# newdoc") {
            text += "\n\n";
        }
        text += sentence.lines().find_map(|line| line.strip_prefix("# text =")).unwrap().trim();
        text += if sentence.ends_with("SpaceAfter=No") { "" } else { " " };
    }
    text
}
