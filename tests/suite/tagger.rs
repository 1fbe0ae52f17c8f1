//! Tagging words.

use std::collections::HashSet;

use hmmkit::format::TextReader;
use hmmkit::text::{CorpusFormat, Sentence, TagColumn, Tagger, Word};
use hmmkit::{ErrorKind, Load, Save};

use crate::support::*;

fn trained() -> Tagger {
    Tagger::train(&corpus("english.pos")).unwrap()
}

fn tag(tagger: &Tagger, sentence: &str) -> String {
    joined(tagger.worker().tag(sentence.split(' ')).unwrap())
}

#[test]
fn context_and_spelling_decide() {
    let tagger = trained();
    assert_eq!(tag(&tagger, "We can fish in Rome ."), "PRON AUX VERB ADP PROPN PUNCT");
    assert_eq!(tag(&tagger, "He watched the fish ."), "PRON VERB DET NOUN PUNCT");
    assert_eq!(tag(&tagger, "She sailed to Berlin happily ."), "PRON VERB ADP PROPN ADV PUNCT");
    assert!(tagger.worker().tag([""; 0]).unwrap().is_empty());
    assert_eq!(tagger.worker().tag(["", "İ", "\u{301}"]).unwrap().len(), 3);
}

#[test]
fn an_unknown_word_harms_neither_its_followers_nor_the_model() {
    let tagger = trained();
    let before = tagger.to_ron().unwrap();
    assert_eq!(
        tag(&tagger, "The zorb barks at the cat ."),
        tag(&tagger, "The dog barks at the cat .")
    );
    assert!(!tagger.knows("zorb") && tagger.to_ron().unwrap() == before);
}

#[test]
fn a_fixed_tag_holds_and_its_neighbours_adapt() {
    let tagger = trained();
    let with = |tag| {
        tagger.worker().tag([Word::fixed("can", tag), Word::new("fish"), Word::new("slowly")])
    };
    assert_eq!(with("AUX").unwrap()[..2], ["AUX", "VERB"]);
    assert_eq!(with("DET").unwrap()[..2], ["DET", "NOUN"]);
    assert_error(with("MODAL"), ErrorKind::InvalidInput, "no tag \"MODAL\"");
}

#[test]
fn confidence_is_a_tags_share_of_the_distinct_taggings() {
    let (tagger, words) = (trained(), ["can", "fish", "blorp"]);
    let mut worker = tagger.worker();
    let all: Vec<_> = worker.n_best(words).unwrap().collect();
    assert!(all.len() > 10 && all.is_sorted_by(|a, b| a.1 >= b.1));
    assert_eq!(
        (all.iter().map(|entry| &entry.0).collect::<HashSet<_>>().len(), &all[0].0),
        (all.len(), &worker.tag(words).unwrap())
    );
    let total: f64 = all.iter().map(|entry| entry.1.prob()).sum();
    for (at, (tag, confidence)) in
        worker.tag_with_confidence(words).unwrap().into_iter().enumerate()
    {
        let agreeing = all.iter().filter(|entry| entry.0[at] == tag);
        assert_near(confidence, agreeing.map(|entry| entry.1.prob()).sum::<f64>() / total, 1e-9);
    }
}

#[test]
fn a_saved_tagger_is_the_same_tagger() {
    // Repeated, so that some words are common enough for states of their own.
    let tagger = Tagger::train(corpus("english.pos").iter().cycle().take(60)).unwrap();
    let file = tagger.to_ron().unwrap();
    assert!(file.contains("Word("));
    let (loaded, words) = (Tagger::from_ron(&file).unwrap(), ["The", "can", "Blorped", "7"]);
    assert_eq!(loaded.to_ron().unwrap(), file);
    assert_eq!(
        loaded.worker().tag_with_confidence(words).unwrap(),
        tagger.worker().tag_with_confidence(words).unwrap()
    );
    assert_eq!(
        loaded.worker().tag_batch([words]).remove(0).unwrap(),
        tagger.worker().tag(words).unwrap()
    );
}

#[test]
fn evaluation_counts_unknown_words_and_confusions() {
    let gold =
        [Sentence::tagged([("The", "DET"), ("zorb", "NOUN"), ("barks", "X"), (".", "PUNCT")])];
    let report = trained().evaluate(&gold).unwrap();
    assert_eq!(
        (report.accuracy(), report.unknown_words, report.unknown_accuracy()),
        (0.75, 1, Some(1.0))
    );
    assert_eq!(
        joined(report.confusions.iter().map(|c| format!("{} {} {}", c.gold, c.predicted, c.count))),
        "X VERB 1"
    );
}

#[test]
fn a_tagger_remembers_the_column_that_it_learned_from() {
    for column in [TagColumn::Upos, TagColumn::Xpos] {
        let file = TextReader::open(data("corpus/english.conllu")).unwrap();
        let tagger = Tagger::train(&CorpusFormat::Conllu(column).read(file).unwrap()).unwrap();
        assert_eq!(Tagger::from_ron(&tagger.to_ron().unwrap()).unwrap().column(), column);
    }
}

#[test]
fn training_needs_tagged_words() {
    assert_error(Tagger::train(&[]), ErrorKind::InvalidInput, "no words");
    assert_error(Tagger::train(&corpus("chinese.seg")), ErrorKind::InvalidInput, "needs tags");
}
