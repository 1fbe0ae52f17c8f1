//! Training reaches a floor of accuracy on a generated language, however often the corpus is given.

use hmmkit::Save;
use hmmkit::text::{Segmenter, Sentence, Tagger, Trainer};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Pairs of a particle and a stem. The particle alone decides the stem's tag, and all particles
/// have one tag, so neither counts nor transitions tell: only fitted weights do.
fn language(seed: u64, sentences: usize) -> Vec<Sentence> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut phrase = || {
        let (particle, tag) = [("的", "N"), ("不", "V"), ("很", "A")][rng.random_range(0..3)];
        let stem: String =
            (0..rng.random_range(1..4)).map(|_| rng.random_range('木'..'杀')).collect();
        [(particle.to_owned(), "P"), (stem, tag)]
    };
    (0..sentences).map(|_| Sentence::tagged((0..4).flat_map(|_| phrase()))).collect()
}

#[test]
fn a_tagger_and_a_segmenter_learn_a_generated_language() {
    let (train, test) = (language(1, 200), language(2, 100));
    let accuracy = Tagger::train(&train).unwrap().evaluate(&test).unwrap().accuracy();
    let f1 = Segmenter::train(&train).unwrap().evaluate(&test).unwrap().f1();
    assert!(accuracy > 0.97 && f1 > 0.97, "accuracy {accuracy}, F1 {f1}");
}

#[test]
fn a_corpus_given_twice_trains_the_same_model() {
    let mut corpus = language(1, 40);
    corpus.extend(crate::support::corpus("portuguese.conllu"));
    let train = |copies| {
        let sentences = corpus.iter().cycle().take(copies * corpus.len());
        let words = Trainer::new().segmenter(sentences.clone()).unwrap();
        let tagged = Trainer::new().segmenter_with_tags(sentences).unwrap();
        [words.to_ron().unwrap(), tagged.to_ron().unwrap()]
    };
    assert!(train(1) == train(2));
}
