//! From raw text to tagged words.

use serde_json::json;

use super::Shell;

fn with_portuguese() -> Shell {
    let shell = Shell::new();
    shell.copy("pt.conllu", "corpus/portuguese.conllu");
    shell.output("train segmenter --tags pt.conllu -o pt.ron", "");
    shell
}

#[test]
fn json_gives_the_words_of_a_multiword_token() {
    let tokens = with_portuguese().json("cut -m pt.ron --json", "Gosto do livro.");
    let words = json!([{"text": "de", "tag": "ADP"}, {"text": "o", "tag": "DET"}]);
    assert_eq!(tokens[0], json!({"text": "Gosto", "start": 0, "end": 5, "tag": "VERB"}));
    assert_eq!(
        tokens[1],
        json!({"text": "do", "start": 6, "end": 8, "tag": "ADP+DET", "words": words})
    );
}

#[test]
fn conllu_has_a_sentence_for_each_line_that_is_not_blank() {
    let shell = with_portuguese();
    let output = shell.output("cut -m pt.ron --conllu", "\n Gosto\tdo  livro.\n \nEle lava-se.\n");
    let first = "# sent_id = 2\n# text = Gosto do livro.\n\
        1\tGosto\t_\tVERB\t_\t_\t0\troot\t_\t_\n\
        2-3\tdo\t_\t_\t_\t_\t_\t_\t_\t_\n\
        2\tde\t_\tADP\t_\t_\t1\tdep\t_\t_\n\
        3\to\t_\tDET\t_\t_\t1\tdep\t_\t_\n\
        4\tlivro\t_\tNOUN\t_\t_\t1\tdep\t_\tSpaceAfter=No\n\
        5\t.\t_\tPUNCT\t_\t_\t1\tdep\t_\t_\n\n# sent_id = 4\n";
    assert!(output.starts_with(first) && output.ends_with("\t_\n\n"), "{output}");
    assert!(output.contains("2-3\tlava-se\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n"));
    let report = shell.write("cut.conllu", output).json("eval -m pt.ron cut.conllu --json", "");
    assert_eq!((&report["tag_f1"], &report["correct_tags"]), (&json!(1.0), &json!(9)));

    let output = shell.output("cut -m jieba-pos --conllu --confidence", "北京大学");
    assert!(output.contains("1\t北京大学\t_\tX\tnt\t_\t0\troot\t_\tConfidence=0."), "{output}");
}

#[test]
fn a_corpus_without_tags_scores_words_alone() {
    let shell = with_portuguese();
    let report = shell.write("gold.seg", "livro .").json("eval -m pt.ron gold.seg --json", "");
    assert!(report["f1"] == 1.0 && report.get("tag_f1").is_none());
}

#[test]
fn a_word_list_goes_into_the_file_and_is_never_replaced() {
    let shell = Shell::new();
    shell.copy("zh.seg", "corpus/chinese.seg").write("list.txt", "甲乙丙 30 n\n丁戊 0\n");
    shell.output("train segmenter zh.seg --words list.txt -o zh.ron", "");
    assert!(shell.read("zh.ron").contains("甲乙丙") && !shell.read("zh.ron").contains("丁戊"));
    assert_ne!(shell.run("train segmenter zh.seg --words list.txt -o list.txt", "").status, 0);
    assert!(shell.read("list.txt").starts_with("甲乙丙"));
    shell.assert_fails("train tagger zh.seg --words list.txt -o x.ron", 2, "is for a segmenter");
    shell.assert_fails("train tagger zh.seg --tags -o x.ron", 2, "is for a segmenter");
}
