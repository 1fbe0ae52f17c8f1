//! Running text, entities and features through the command.

use serde_json::{Value, json};

use super::Shell;

#[test]
fn sentences_have_the_offsets_of_a_document_that_is_read_in_parts() {
    let shell = Shell::new();
    let document = "他说：“走吧。”我们去北\n京。".repeat(4000) + "\n\n完";
    let output = shell.output("cut --sentences --json", &document);
    assert_eq!(output.lines().count(), 8001);
    for line in output.lines() {
        for token in serde_json::from_str::<Vec<Value>>(line).unwrap() {
            let [start, end] = ["start", "end"].map(|name| token[name].as_u64().unwrap() as usize);
            assert_eq!(document[start..end], token["text"]);
        }
    }
    assert_eq!(shell.output("cut --sentences --conllu", &document).matches("# newpar").count(), 2);
    assert_eq!(shell.output("cut --sentences", "去北\r\n京。好"), "去 北京 。\n好\n");
}

#[test]
fn threads_find_the_sentences_that_one_pass_finds() {
    let shell = Shell::new();
    let jieba = hmmkit::text::Segmenter::jieba();
    // Sentences of every length, some longer than the overlap of two passages, and then a huge token.
    let sentences =
        (0..300).map(|at| format!("He said \"{}go.\" ", "on and on ".repeat(at * 7 % 330)));
    let line = String::from_iter(sentences) + &"a".repeat(400_000) + " ends. Last";
    for document in [line.replace("go.\" ", "go.\"\n"), line] {
        shell.write("text", &document);
        let output = shell.output("cut --sentences --conllu --threads 3 text", "");
        let expected = (1..).zip(jieba.sentences(&document)).flat_map(|(id, sentence)| {
            [
                format!("# sent_id = {id}"),
                format!("# text = {}", sentence.text().replace('\n', " ")),
            ]
        });
        let comments = output.lines().filter(|line| line.starts_with('#'));
        assert!(comments.eq(["# newpar".to_owned()].into_iter().chain(expected)));
    }
}

#[test]
fn offsets_index_the_file_whatever_its_line_endings() {
    let shell = Shell::new();
    for ending in ["\r\n", "\r", "\r\r\n"] {
        let lines = format!("Hi.{ending}Bye{ending}now.{ending}").repeat(4000);
        let document = format!("\u{feff}{lines}{}End", "\u{200b}\n".repeat(40_000));
        let output = shell.output("cut --sentences --json", &document);
        assert_eq!(output.lines().count(), 8001);
        for token in
            output.lines().flat_map(|line| serde_json::from_str::<Vec<Value>>(line).unwrap())
        {
            let [start, end] = ["start", "end"].map(|name| token[name].as_u64().unwrap() as usize);
            assert_eq!(document[start..end], token["text"]);
        }
    }
    shell.write("bad.txt", b"Hi.\r\nBye.\r\n\xff\r\n");
    let run = shell.run("cut --sentences bad.txt", "");
    assert_eq!((run.status, &*run.stdout), (1, "Hi .\nBye .\n"));
    assert!(run.stderr.contains("line 3"));
}

#[test]
fn lemmas_and_features_are_in_json_and_conllu() {
    let shell = Shell::new();
    shell
        .copy("c.conllu", "corpus/analysed.conllu")
        .output("train segmenter --tags c.conllu -o m.ron", "");
    assert_eq!(
        shell.output("cut -m m.ron", "The sea lions bark."),
        "The/DET sea_lions/NOUN bark/VERB ./PUNCT\n"
    );
    let dogs = json!({"text": "dogs", "start": 4, "end": 8, "tag": "NOUN", "lemma": "dog", "xpos": "NNS", "feats": "Number=Plur"});
    assert_eq!(shell.json("cut -m m.ron --json", "The dogs bark.")[1], dogs);
    assert_eq!(shell.json("tag -m m.ron --json", "The dogs bark .")[1], dogs);
    let tag = |line| shell.output("tag -m m.ron", line);
    assert_eq!(tag("The \u{200b} dogs bark ."), tag("The dogs bark ."));
    let row = "\tdogs\tdog\tNOUN\tNNS\tNumber=Plur\t";
    assert!(shell.output("cut -m m.ron --conllu", "The dogs bark.").contains(row));
    let blank: String = (1..)
        .zip(["The", "dogs", "bark"])
        .map(|(id, word)| format!("{id}\t{word}{}\n", "\t_".repeat(8)))
        .collect();
    assert!(shell.output("tag -m m.ron --format conllu", blank).contains(row));
    let scores = shell.json("eval -m m.ron c.conllu --json", "");
    assert!(
        ["sentence_f1", "lemma_f1", "xpos_f1", "feats_f1"]
            .iter()
            .all(|name| scores[name].as_f64().unwrap() > 0.9)
    );
}

#[test]
fn entities_come_from_words_and_from_raw_text() {
    let shell = Shell::new();
    shell.copy("c.tsv", "corpus/gazetteer.tsv").output("train segmenter --tags c.tsv -o m.ron", "");
    for command in ["cut", "tag"] {
        let found =
            shell.json(&format!("{command} -m m.ron --entities --json"), "We saw Ada Adason .");
        let fields = ["text", "start", "end", "type"].map(|name| found[0][name].clone());
        assert_eq!(fields, [json!("Ada Adason"), json!(7), json!(17), json!("PER")]);
    }
    shell.assert_fails("cut --entities", 2, "mark spans");
}

#[test]
fn a_tagger_remembers_its_feature_columns() {
    let shell = Shell::new();
    shell
        .copy("c.tsv", "corpus/gazetteer.tsv")
        .output("train tagger c.tsv --feature-columns 3 -o m.ron", "");
    assert_eq!(shell.json("eval -m m.ron c.tsv --json", "")["entity_f1"], 1.0);
    assert!(shell.output("tag -m m.ron c.tsv", "").contains("Bo\tB-LOC\tplace\tB-LOC\n"));
    shell.write("short.tsv", "We\tO\n").write("words.txt", "We saw Bo\n");
    shell.assert_fails("eval -m m.ron short.tsv", 1, "no column 3");
    shell.assert_fails("tag -m m.ron short.tsv", 1, "no column 3");
    shell.assert_fails("tag -m m.ron words.txt", 1, "features 3");
    shell.assert_fails(
        "train segmenter c.tsv --tags --feature-columns 3 -o s.ron",
        2,
        "for a tagger",
    );
}
