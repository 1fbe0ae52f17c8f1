//! Baum-Welch a shard at a time.

use hmmkit::Load;

use super::Shell;
use crate::support::TextModel;

const SHARDS: [&str; 3] = ["walk shop swim\n\nclean walk\n", "", "nap clean clean shop\n"];

fn counted() -> Shell {
    let shell = Shell::new();
    for (at, shard) in SHARDS.iter().enumerate() {
        shell.output(&format!("count -m weather - -o {at}.ron"), shard);
    }
    shell
}

#[test]
fn counts_merged_in_steps_give_the_update_of_fit() {
    let shell = counted();
    shell.output("merge -m weather 0.ron 1.ron -o 01.ron", "");
    let rules = "-m weather --pseudo-count 0.5 --freeze start -o -";
    let [updated, fitted] =
        [format!("update 01.ron 2.ron {rules}"), format!("fit - --iterations 1 {rules}")]
            .map(|command| TextModel::from_ron(&shell.output(&command, SHARDS.concat())).unwrap());
    let entries = |model: &TextModel| -> Vec<(String, f64)> {
        let entries = model.transitions().chain(model.emissions());
        entries.map(|(from, to, weight)| (format!("{from} {to}"), weight.prob())).collect()
    };
    assert_eq!(entries(&updated).len(), 4 + 2 * 5);
    for (ours, theirs) in entries(&updated).into_iter().zip(entries(&fitted)) {
        assert!(ours.0 == theirs.0 && (ours.1 - theirs.1).abs() < 1e-12, "{ours:?} {theirs:?}");
    }
}

#[test]
fn counts_of_another_model_are_refused() {
    let shell = counted();
    shell.output("update -m weather 0.ron -o next.ron", "");
    shell.output("count -m next.ron - -o next-counts.ron", SHARDS[0]);
    shell.write("renamed.ron", shell.read("next.ron").replace("walk", "run"));
    for command in [
        "update -m next.ron 0.ron",
        "update -m boxes 0.ron",
        "update -m renamed.ron next-counts.ron",
        "merge -m weather 0.ron next-counts.ron",
    ] {
        shell.assert_fails(&format!("{command} -o out.ron"), 1, "belong to another model");
    }
    shell.assert_fails("merge -m weather 0.ron ./0.ron -o out.ron", 1, "given twice");
    assert!(shell.run("count -m jieba-seg - -o out.ron", "北京").stderr.contains("try --chars"));
    shell.assert_fails("update -m weather 1.ron -o out.ron", 1, "nothing to train on");
}
