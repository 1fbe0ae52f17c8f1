//! What a tagger infers about words that it never saw, on generated languages in which only one kind
//! of evidence tells the tag.

use hmmkit::text::{CorpusFormat, Segmenter, Sentence, TagColumn, Tagger, Trainer};
use hmmkit::{ErrorKind, Load, Save};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::*;

fn stems(seed: u64, count: usize) -> Vec<String> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..count).map(|_| (0..6).map(|_| random.random_range('b'..='t')).collect()).collect()
}

/// Reads sentences whose words are FORM, LEMMA, UPOS, XPOS and FEATS, separated by spaces.
fn treebank(sentences: impl IntoIterator<Item = Vec<String>>) -> Vec<Sentence> {
    let block = |words: Vec<String>| {
        let row = |(id, word): (usize, String)| {
            format!("{id}\t{}\t_\t_\t_\t_\n", word.replace(' ', "\t"))
        };
        String::from_iter((1..).zip(words).map(row)) + "\n"
    };
    let conllu = String::from_iter(sentences.into_iter().map(block));
    CorpusFormat::Conllu(TagColumn::Upos).read(reader(&conllu)).unwrap()
}

/// The accuracy of a tagger that has been saved and loaded again.
fn accuracy(train: &[Sentence], test: &[Sentence]) -> f64 {
    let file = Tagger::train(train).unwrap().to_ron().unwrap();
    Tagger::from_ron(&file).unwrap().evaluate(test).unwrap().accuracy()
}

/// The FEATS that a saved segmenter gives to the last of these tagged words.
fn last_feats(segmenter: &Segmenter, words: &[(&str, &str)]) -> String {
    let words = words.iter().map(|&(word, tag)| (word, Some(tag)));
    let analyses = segmenter.morphology().unwrap().unwrap().analyse(words).unwrap();
    analyses.last().unwrap().feats.unwrap().into()
}

fn trained(corpus: &[Sentence]) -> Segmenter {
    let file = Trainer::new().segmenter_with_tags(corpus).unwrap().to_ron().unwrap();
    Segmenter::from_ron(&file).unwrap()
}

#[test]
fn a_new_form_of_a_known_lemma_gets_its_tag_and_features() {
    // Every class has the same endings, and no form is another form plus a suffix.
    const CLASSES: [(&str, &str); 3] =
        [("as", "NOUN _ Gender=Masc"), ("ė", "NOUN _ Gender=Fem"), ("yti", "VERB _ Mood=Ind")];
    let stems = stems(1, 150);
    let form = |at: usize, ending: usize| stems[at].clone() + ["a", "u", "y"][ending % 3];
    let row = |at: usize, ending: usize| {
        let (lemma, columns) = CLASSES[at / 3 % 3];
        vec![format!("{} {}{lemma} {columns}", form(at, ending), stems[at])]
    };
    let rows = |shift| (0..stems.len()).map(move |at| row(at, at + shift));
    let (train, test) = (treebank(rows(0).chain(rows(1))), treebank(rows(2)));
    assert_eq!(accuracy(&train, &test), 1.0);

    let segmenter = trained(&train);
    for at in 0..stems.len() {
        let (tag, feats) = CLASSES[at / 3 % 3].1.split_once(" _ ").unwrap();
        assert_eq!(last_feats(&segmenter, &[(&form(at, at + 2), tag)]), feats);
    }
}

#[test]
fn a_feature_that_was_learned_in_one_bundle_carries_over_to_another() {
    // The preposition decides the case, and the ending the number. No plural follows `of` or `to`.
    let phrases = [("of", "Gen", ""), ("to", "Dat", "")].into_iter().chain(
        [("from", "Gen"), ("for", "Dat")]
            .into_iter()
            .flat_map(|(word, case)| [(word, case, "a"), (word, case, "u")]),
    );
    let sentences = stems(2, 240).into_iter().zip(phrases.cycle()).map(|(stem, phrase)| {
        let (word, case, ending) = phrase;
        let (ending, number) = if ending == "u" { ("u", "Plur") } else { ("a", "Sing") };
        vec![
            format!("{word} _ ADP _ _"),
            format!("{stem}{ending} _ NOUN _ Case={case}|Number={number}"),
        ]
    });
    let segmenter = trained(&treebank(sentences));
    for stem in stems(3, 20) {
        for (word, case) in [("of", "Gen"), ("to", "Dat")] {
            let feats = last_feats(&segmenter, &[(word, "ADP"), (&format!("{stem}u"), "NOUN")]);
            assert_eq!(feats, format!("Case={case}|Number=Plur"));
        }
    }
}

#[test]
fn a_suffix_counts_when_others_are_stacked_on_it() {
    let language = |seed, count| {
        let kinds = [("uyu", "VERB"), ("awa", "NOUN")].into_iter().cycle();
        let words = stems(seed, count).into_iter().zip(stems(seed + 1, count)).zip(kinds);
        Vec::from_iter(words.map(|((stem, outer), (inner, tag))| {
            Sentence::tagged([(format!("{stem}{inner}{outer}"), tag)])
        }))
    };
    assert!(accuracy(&language(4, 200), &language(6, 100)) > 0.95);
}

#[test]
fn without_lemmas_an_unseen_word_follows_known_words_with_its_root() {
    // Roots differ only after their fourth letter, and every word has an ending of its own.
    let roots = Vec::from_iter(stems(12, 200).into_iter().map(|root| format!("aaaa{root}")));
    let forms = |seed, roots: &[String]| {
        let words = roots.iter().zip(stems(seed, roots.len())).zip(["NOUN", "VERB"].iter().cycle());
        Vec::from_iter(
            words.map(|((root, end), tag)| Sentence::tagged([(root.clone() + &end, tag)])),
        )
    };
    let train = [forms(13, &roots), forms(14, &roots[..100])].concat();
    assert_eq!(accuracy(&train, &forms(15, &roots)[100..]), 1.0);
}

#[test]
fn a_word_with_spaces_follows_the_tag_of_its_first_syllable() {
    let (heads, tails) = (stems(8, 200), stems(9, 200));
    let tag = |at: usize| ["NOUN", "VERB"][at % 2];
    let alone = (0..200).map(|at| Sentence::tagged([(&heads[at], tag(at))]));
    // The tag depends on the second word in no way, and the test's first words were only seen alone.
    let compound =
        |at: usize| Sentence::tagged([(format!("{} {}", heads[at], tails[at]), tag(at))]);
    let train = Vec::from_iter(alone.chain((0..100).map(compound)));
    assert_eq!(accuracy(&train, &Vec::from_iter((100..200).map(compound))), 1.0);
}

#[test]
fn a_small_letter_rules_out_a_name_only_in_a_sentence_with_capitals() {
    let start = |first| [first, "saw", "it", "near"].map(|word: &str| (word.to_owned(), "X"));
    let sentences = stems(10, 400).into_iter().enumerate().map(|(at, stem)| {
        let last = match at % 3 {
            0 => (stem[..1].to_uppercase() + &stem[1..], "PROPN"),
            _ => (stem, "NOUN"),
        };
        Sentence::tagged(start("We").into_iter().chain([last]))
    });
    let tagger = Tagger::train(&Vec::from_iter(sentences)).unwrap();
    for stem in stems(11, 10) {
        let [cased, lower] = ["We", "we"].map(|first| {
            let words = [first, "saw", "it", "near", &stem];
            let (tag, p) = tagger.worker().tag_with_confidence(words).unwrap()[4];
            if tag == "NOUN" { p } else { 1.0 - p }
        });
        assert!(cased > 0.9 && cased > lower, "{stem}: {cased}, {lower}");
    }
}

#[test]
fn damaged_parts_and_paradigms_are_refused() {
    let file = std::fs::read_to_string(data("v4/bundles.ron")).unwrap();
    let many_lists = format!("lemmas: [{}", "\"a\", ".repeat(40));
    for (old, new, words) in [
        ("parts: Some([", "parts: Some([[0], ", "a list for each"),
        ("edits: {", "edits: {\"s\": {0: 1},", "must have a tab"),
        ("edits: {", "edits: {\"x\\ty\": {999: 1},", "edits["),
        ("lemmas: [", &many_lists, "lists of lemmas"),
    ] {
        assert_error(Tagger::from_ron(&file.replacen(old, new, 1)), ErrorKind::InvalidModel, words);
    }
}
