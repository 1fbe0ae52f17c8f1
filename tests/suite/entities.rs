//! Spans, and the user's own features.

use hmmkit::ErrorKind;
use hmmkit::format::TextReader;
use hmmkit::text::{CorpusReader, Sentence, Tagger, Trainer, Word};

use crate::support::*;

fn gazetteer(reader: CorpusReader) -> hmmkit::Result<Vec<Sentence>> {
    reader.read(TextReader::open(data("corpus/gazetteer.tsv")).unwrap())
}

#[test]
fn a_feature_decides_what_the_words_cannot() {
    let corpus = gazetteer(CorpusReader::tagged().feature_columns(["3".parse().unwrap()])).unwrap();
    let tagger = Tagger::train(&corpus).unwrap();
    for (class, tag) in [("person", "B-PER"), ("place", "B-LOC")] {
        let features = ["-", "-", class, "-"].map(|value| [("3", value)]);
        let words = ["We", "saw", "Zed", "."]
            .iter()
            .zip(&features)
            .map(|(word, own)| Word::new(word).with_features(own));
        assert_eq!(tagger.tag(words).unwrap()[2], tag);
    }
    assert_error(tagger.tag(["We"]), ErrorKind::InvalidInput, "the feature \"3\"");
    assert_eq!(
        tagger
            .evaluate(&gazetteer(CorpusReader::tagged().for_tagger(&tagger)).unwrap())
            .unwrap()
            .accuracy(),
        1.0
    );
}

#[test]
fn features_that_do_not_fit_are_refused() {
    let column = |number: &str| CorpusReader::tagged().feature_columns([number.parse().unwrap()]);
    assert_error(gazetteer(column("2")), ErrorKind::InvalidOption, "holds the tags");
    assert_error(gazetteer(column("4")), ErrorKind::InvalidInput, "no column 4");
    let plain = Sentence::tagged([("a", "X")]);
    assert_error(
        plain.clone().with_feature("f", ["1", "2"]),
        ErrorKind::InvalidInput,
        "2 values for 1 words",
    );
    let given = plain.clone().with_feature("f", ["1"]).unwrap();
    assert_error(Tagger::train([&given, &plain]), ErrorKind::InvalidInput, "every sentence");
    assert_error(
        Trainer::new().segmenter_with_tags([&given]),
        ErrorKind::InvalidInput,
        "for a tagger",
    );
}

#[test]
fn an_entitys_confidence_is_the_share_of_the_taggings_that_have_it() {
    let tagger = Tagger::train(&gazetteer(CorpusReader::tagged()).unwrap()).unwrap();
    let words = ["We", "saw", "Zed", "Zedson", "Lee", "."];
    let taggings = Vec::from_iter(tagger.worker().n_best(words).unwrap());
    let total: f64 = taggings.iter().map(|(_, score)| score.prob()).sum();
    let entities = tagger.worker().entities(words).unwrap();
    assert_eq!(entities[0].range.start, 2);
    for entity in entities {
        let has_it = |tags: &[&str]| {
            tags[entity.range.clone()] == taggings[0].0[entity.range.clone()]
                && tags
                    .get(entity.range.end)
                    .is_none_or(|&next| next != format!("I-{}", entity.kind))
        };
        let own: f64 =
            taggings.iter().filter(|(tags, _)| has_it(tags)).map(|(_, score)| score.prob()).sum();
        assert_near(entity.confidence, own / total, 1e-9);
    }
    let parts_of_speech = Tagger::train(&corpus("english.pos")).unwrap();
    assert_error(parts_of_speech.worker().entities(words), ErrorKind::WrongKind, "no entities");
}

#[test]
fn the_mark_of_a_span_may_follow_its_kind() {
    let text = "Anna\tPER-B\nBerg\tPER-I\nsaw\tO\nOslo\tLOC-B\n\nOslo\tLOC-B\nsaw\tO\nAnna\tPER-B";
    let corpus = CorpusReader::tagged().read(reader(text)).unwrap();
    let tagger = Tagger::train(&corpus).unwrap();
    let entities = tagger.worker().entities(["Anna", "Berg", "saw", "Oslo"]).unwrap();
    let found = Vec::from_iter(entities.into_iter().map(|entity| (entity.kind, entity.range)));
    assert_eq!(found, [("PER", 0..2), ("LOC", 3..4)]);
    assert!(tagger.worker().n_best(["Berg"]).unwrap().all(|(tags, _)| tags != ["PER-I"]));
    let total = tagger.evaluate(&corpus).unwrap().entities.unwrap().total();
    assert_eq!((total.gold, total.correct), (4, 4));
}
