//! Baum-Welch a shard at a time.

use hmmkit::{Counts, Load, Save};

use super::Shell;
use crate::support::{TextModel, assert_near, builtin};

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

#[test]
fn no_shard_is_counted_twice() {
    let shell = counted();
    shell.write("text", SHARDS[0]).write("copy.ron", shell.read("0.ron"));
    shell.write("unmarked.ron", {
        let model = builtin::<TextModel>("weather");
        model.expected_counts([["walk"]]).unwrap().to_ron().unwrap()
    });
    for command in [
        "count text -o text.ron",
        "count ./text -o again.ron",
        "merge 0.ron 2.ron -o sum.ron",
        "merge 2.ron unmarked.ron -o other.ron",
    ] {
        shell.output(&format!("{command} -m weather"), "");
    }
    for files in [
        "0.ron 2.ron sum.ron",
        "sum.ron 2.ron",
        "sum.ron other.ron",
        "other.ron unmarked.ron",
        "0.ron copy.ron",
        "text.ron again.ron",
    ] {
        for command in ["merge", "update"] {
            shell.assert_fails(&format!("{command} -m weather {files} -o -"), 1, "counted twice");
        }
    }
}

#[test]
fn a_sum_that_lists_no_shards_is_known_by_its_likelihood() {
    let shell = Shell::new();
    let model = builtin::<TextModel>("weather");
    let mut sum = Counts::new();
    for word in ["walk", "shop", "clean"] {
        let part = model.expected_counts([[word]]).unwrap();
        shell.write(word, part.to_ron().unwrap());
        sum.merge(&part);
    }
    shell.write("sum", sum.to_ron().unwrap());
    shell.output("merge -m weather walk shop clean -o -", "");
    shell.assert_fails("merge -m weather clean sum shop walk -o -", 1, "sum is the sum of");
}

#[test]
fn different_shards_may_hold_the_same_text() {
    let shell = Shell::new();
    shell.write("a", "walk\n").write("b", "walk\n");
    for (at, shard) in ["a", "b", "-", "-"].iter().enumerate() {
        shell.output(&format!("count -m weather {shard} -o {at}.ron"), "walk\n");
    }
    let sum = shell.output("merge -m weather 0.ron 1.ron 2.ron 3.ron -o -", "");
    let sum = Counts::<String, String>::from_ron(&sum).unwrap();
    assert_near(sum.start("Rainy") + sum.start("Sunny"), 4.0, 1e-12);
}
