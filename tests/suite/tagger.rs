//! Tagging words.

use std::collections::HashSet;

use hmmkit::format::TextReader;
use hmmkit::text::{CorpusFormat, Sentence, TagColumn, Tagger, Trainer, Word};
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
fn an_unknown_word_harms_neither_its_followers_nor_the_next_sentence() {
    let tagger = trained();
    let known = ["The", "dog", "barks", "at", "the", "cat", "."];
    let fresh = tagger.worker().tag_with_confidence(known).unwrap();
    assert_eq!(tag(&tagger, "The zorb barks at the cat ."), "DET NOUN VERB ADP DET NOUN PUNCT");
    assert!(!tagger.knows("zorb") && tagger.knows("dog"));

    let mut worker = tagger.worker();
    worker.tag(["zorb", "Blorp", "—", "17", "quaxly", "zorbs", "X-1", "?", "vex"]).unwrap();
    assert_eq!(worker.tag_with_confidence(known).unwrap(), fresh);
}

#[test]
fn the_word_two_ahead_can_decide() {
    // No chain of tags tells these apart, since the tags after the first are the same.
    let sentence = |tag, last| Sentence::tagged([("that", tag), ("old", "ADJ"), (last, "NOUN")]);
    let corpus = [sentence("DET", "dog"), sentence("SCONJ", "dogs")];
    let tagger = Tagger::train(corpus.iter().cycle().take(40)).unwrap();
    assert_eq!(tag(&tagger, "that old dog"), "DET ADJ NOUN");
    assert_eq!(tag(&tagger, "that old dogs"), "SCONJ ADJ NOUN");
}

#[test]
fn an_unseen_mark_gets_a_tag_of_its_class() {
    let mut corpus = corpus("english.pos");
    corpus.push(Sentence::tagged([("It", "PRON"), ("costs", "VERB"), ("3", "NUM"), ("$", "SYM")]));
    let (new, counted) =
        (Tagger::train(&corpus).unwrap(), Tagger::load(data("v1/tagger.ron")).unwrap());
    for (tagger, mark, expected) in [
        (&new, "—", "PUNCT"),
        (&new, "«»", "PUNCT"),
        (&new, "€", "SYM"),
        (&counted, "—", "PUNCT"),
        (&counted, "€", "PUNCT"),
    ] {
        // Here the neighbours call for a noun.
        let words = ["The", mark, "barks", "."];
        assert_eq!(tagger.tag(words).unwrap()[1], expected, "{mark}");
        assert!(tagger.worker().n_best(words).unwrap().all(|(tags, _)| tags[1] == expected));
    }
}

/// Sentences of two-letter words in which each capital starts a span, tagged in a scheme.
fn spans(tag_of: fn(usize, usize, &str) -> String) -> Vec<Sentence> {
    let sentence = |n: usize| {
        let (len, kind) = (1 + n % 3, ["PER", "LOC"][n % 2]);
        let inside = (0..len).map(|at| (format!("{kind}{at}"), tag_of(at, len, kind)));
        let outside = |word: &str| (word.to_string(), "O".to_string());
        Sentence::tagged([outside("to")].into_iter().chain(inside).chain([outside("go")]))
    };
    (0..60).map(sentence).collect()
}

#[test]
fn spans_are_always_legal() {
    let bio = spans(|at, _, kind| format!("{}-{kind}", if at == 0 { "B" } else { "I" }));
    let bilou = spans(|at, len, kind| {
        format!(
            "{}-{kind}",
            [["I", "L"], ["B", "U"]][usize::from(at == 0)][usize::from(at + 1 == len)]
        )
    });
    for (corpus, must_close) in [(bio, false), (bilou, true)] {
        let tagger = Tagger::from_ron(&Tagger::train(&corpus).unwrap().to_ron().unwrap()).unwrap();
        let is_legal = |tags: &[&str]| {
            [&["O"], tags, &["O"]].concat().windows(2).all(|pair| {
                let (is_open, continues) =
                    (pair[0].starts_with(['B', 'I']), pair[1].starts_with(['I', 'L']));
                if continues {
                    is_open && pair[0][1..] == pair[1][1..]
                } else {
                    !(is_open && must_close)
                }
            })
        };
        for words in [["PER2", "to", "LOC1"], ["PER0", "LOC1", "LOC2"], ["go", "PER1", "zorb"]] {
            let free = words.map(Word::new);
            let fixed = [free[0], Word::fixed(words[1], "I-PER"), free[2]];
            for words in [free, fixed] {
                let all: Vec<_> = tagger.worker().n_best(words).unwrap().collect();
                assert!(all.iter().all(|(tags, _)| is_legal(tags)), "{all:?}");
                assert_eq!(tagger.tag(words).unwrap(), all[0].0);
            }
        }
        assert!(tagger.tag([Word::fixed("PER1", "I-PER")]).is_err());
    }
}

#[test]
fn spans_that_start_inside_are_left_so() {
    let mut corpus = spans(|_, _, kind| format!("I-{kind}"));
    corpus.push(Sentence::tagged([("PER0", "I-PER"), ("PER0", "B-PER")]));
    assert_eq!(tag(&Tagger::train(&corpus).unwrap(), "to PER0 PER1 go"), "O I-PER I-PER O");
}

#[test]
fn thousands_of_tags_take_room_by_the_pairs_seen() {
    const TAGS: usize = 1500;
    let word = |n: usize| (format!("w{}", n % TAGS), format!("T{}", n % TAGS));
    let corpus: Vec<_> = (0..TAGS).map(|n| Sentence::tagged([word(n), word(7 * n + 1)])).collect();
    let peak = allocation_counter::measure(|| {
        let tagger = Tagger::from_ron(&Tagger::train(&corpus).unwrap().to_ron().unwrap()).unwrap();
        assert!(tagger.evaluate(&corpus).unwrap().accuracy() > 0.99);
        let words = [Word::new("w1400"), Word::fixed("w3", "T1499"), Word::new("zorb")];
        let all: Vec<_> = tagger.worker().n_best(words).unwrap().take(50).map(|e| e.0).collect();
        assert!(all.iter().all(|tags| tags[1] == "T1499") && all[0][0] == "T1400");
        assert_eq!(all.iter().collect::<HashSet<_>>().len(), 50);
    });
    // One table of every pair, as the decoder holds it, would take more.
    assert!(peak.bytes_max < 32 * (TAGS * TAGS) as u64, "{peak:?}");
}

#[test]
fn progress_rises_to_one() {
    let mut shares = Vec::new();
    Trainer::new().progress(|done| shares.push(done)).tagger(&corpus("english.pos")).unwrap();
    assert!(shares.len() > 5 && shares.is_sorted() && shares.last() == Some(&1.0));
}

#[test]
fn a_fixed_tag_holds_and_its_neighbours_adapt() {
    let tagger = trained();
    let rest = ["fish", "in", "Rome", "."].map(Word::new);
    let with = |tag| tagger.worker().tag([Word::fixed("can", tag)].into_iter().chain(rest));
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
    let tagger = trained();
    let file = tagger.to_ron().unwrap();
    assert_eq!(trained().to_ron().unwrap(), file);
    let (loaded, words) = (Tagger::from_ron(&file).unwrap(), ["The", "can", "Blorped", "7"]);
    assert_eq!(loaded.to_ron().unwrap(), file);
    assert_eq!(
        loaded.worker().tag_with_confidence(words).unwrap(),
        tagger.worker().tag_with_confidence(words).unwrap()
    );
    #[cfg(feature = "parallel")]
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
