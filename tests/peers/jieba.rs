//! Both Chinese models against jieba's own decoders.

use std::path::PathBuf;

use hmmkit::format::import_jieba;
use hmmkit::{Floor, MIN_FLOAT, Model, Registry};
use serde::Deserialize;

use crate::{ask_python, treebank};

#[derive(Deserialize)]
struct Answers {
    #[serde(rename = "jieba-seg")]
    seg: Vec<Answer>,
    #[serde(rename = "jieba-pos")]
    pos: Vec<Answer>,
    folder: PathBuf,
}

#[derive(Deserialize)]
struct Answer {
    /// As text, which keeps every bit.
    score: String,
    states: Vec<String>,
}

/// Every run of Han in the treebank, and each again with an unseen character in it.
fn runs() -> Vec<String> {
    let sentences = [treebank("zh_gsdsimp-dev"), treebank("zh_gsdsimp-test")].concat();
    let runs = sentences
        .iter()
        .flat_map(|sentence| sentence.text().split(|c| !('\u{3400}'..='\u{9fff}').contains(&c)));
    let both = |(number, run): (usize, &str)| {
        let mut with_unseen: Vec<char> = run.chars().collect();
        with_unseen.insert(number % (with_unseen.len() + 1), '龘');
        [run.to_owned(), String::from_iter(with_unseen)]
    };
    runs.filter(|run| !run.is_empty()).enumerate().flat_map(both).collect()
}

#[test]
#[ignore = "needs Python and treebanks"]
fn paths_and_scores_are_jiebas() {
    let runs = runs();
    let answers: Answers = ask_python(&["jieba"], &runs.join("\n"));
    for (name, folder, expected) in
        [("jieba-seg", "finalseg", answers.seg), ("jieba-pos", "posseg", answers.pos)]
    {
        let model = Registry::new().load::<Model<String, char>>(name).unwrap();
        assert!(
            import_jieba(answers.folder.join(folder)).unwrap() == *model,
            "{name} is not what jieba holds"
        );
        assert!(expected.len() == runs.len() && runs.len() > 5000);

        let (mut absorbing, mut counting) = (model.decoder().floor(Floor::Absorb), model.decoder());
        let (mut clear, mut ties) = (0, 0);
        for (run, jieba) in runs.iter().zip(&expected) {
            let (absorbed, score) =
                (absorbing.decode(run.chars()).unwrap(), jieba.score.parse::<f64>().unwrap());
            assert_eq!(absorbed.states(), Vec::from_iter(&jieba.states), "{name}: {run}");
            assert_eq!(absorbed.score().log_prob().to_bits(), score.to_bits(), "{name}: {run}");
            if score > MIN_FLOAT {
                let counted = counting.decode(run.chars()).unwrap();
                assert_eq!(counted.score().log_prob(), score, "{name}: {run}");
                clear += 1;
                ties += usize::from(counted.states() != absorbed.states());
            }
        }
        println!(
            "{name}: {} runs identical when absorbed; {clear} avoid the floor, and {ties} of those differ by a tie",
            runs.len()
        );
        assert!(clear > runs.len() / 3 && ties * 100 < clear);
    }
}
