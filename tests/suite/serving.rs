//! What a trained model costs to load and to hold, counted by a global allocator.

use std::fmt::Write;

use allocation_counter::measure;
use hmmkit::text::{Annotator, CorpusFormat, Input, Segmenter, TagColumn, Tagger, Trainer};
use hmmkit::{Load, Save};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::*;

/// The file of a segmenter for a made-up language, with thousands of words that inflect.
fn trained_file() -> String {
    let (mut random, mut conllu) = (Xoshiro256PlusPlus::seed_from_u64(1), String::new());
    for _ in 0..300 {
        for id in 1..=10 {
            let stem = String::from_iter((0..4).map(|_| random.random_range('a'..='h')));
            let tag = ["NOUN", "VERB", "ADJ"][random.random_range(0..3)];
            let case = random.random_range(0..30);
            let ending = ["as", "o", "ui", "ais"][case % 4];
            writeln!(conllu, "{id}\t{stem}{ending}\t{stem}\t{tag}\t_\tCase={case}\t_\t_\t_\t_")
                .unwrap();
        }
        conllu.push('\n');
    }
    let corpus = CorpusFormat::Conllu(TagColumn::Upos).read(reader(&conllu)).unwrap();
    Trainer::new().segmenter_with_tags(&corpus).unwrap().to_ron().unwrap()
}

#[test]
fn loading_holds_the_file_once_and_leaves_nothing_for_the_first_request() {
    let file = trained_file();
    let mut loaded = None;
    let loading = measure(|| loaded = Segmenter::read(file.as_bytes()).ok());
    let segmenter = loaded.unwrap();
    assert!(loading.bytes_current < 3 * file.len() as i64, "{loading:?} for {}", file.len());
    // The general parser allocates for each row, and the one for printed files does not.
    assert!(loading.count_total < 3 * file.matches('{').count() as u64 / 2, "{loading:?}");

    let request = measure(|| {
        let mut annotator = Annotator::new(&segmenter).with_lemmas().unwrap().with_confidence();
        let sentences = annotator.annotate(Input::document("abcdas hgfeo. Zzzui aaaaais"));
        assert!(sentences.map(Result::unwrap).count() > 0);
    });
    // The four-state model that gives a boundary its confidence builds a few tiny tables.
    assert!(request.bytes_current < 4096, "{request:?}");
    assert!(segmenter.to_ron().unwrap() == file);
}

#[test]
fn a_file_that_was_edited_by_hand_loads_as_the_same_model() {
    fn check<T: Load + Save>(name: &str) {
        let file = std::fs::read_to_string(data(name)).unwrap();
        let edited = file.replace("weights: {", "weights: /* by feature */\t{");
        assert_ne!(edited, file);
        let [plain, edited] =
            [file, edited].map(|text| T::from_ron(&text).unwrap().to_ron().unwrap());
        assert!(plain == edited, "{name}");
    }
    check::<Segmenter>("v3/analysed.ron");
    check::<Segmenter>("v2/tagged.ron");
    check::<Tagger>("v3/features.ron");
}
