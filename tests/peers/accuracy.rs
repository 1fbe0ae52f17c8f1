//! The least that the default options must reach on the treebanks' test splits.

use std::collections::HashMap;
use std::path::Path;

use hmmkit::format::TextReader;
use hmmkit::text::{
    CorpusFormat, CorpusReader, Segmenter, Sentence, TagColumn, Tagger, Trainer, UserWords,
};
use hmmkit::{BaumWelch, Counts, Estimator, Load, Model, Registry, Save};

use crate::{ask_python, setting, treebank};

fn read(name: &str, column: TagColumn) -> Vec<Sentence> {
    let file = Path::new(&setting("HMMKIT_CORPORA")).join(format!("{name}.conllu"));
    CorpusFormat::Conllu(column).read(TextReader::open(file).unwrap()).unwrap()
}

#[test]
#[ignore = "needs treebanks"]
fn taggers() {
    use TagColumn::{Upos, Xpos};
    // The least for 1,000 sentences is what a counted HMM with a guess from spelling reaches.
    for (name, column, sentences, required) in [
        ("en_ewt", Upos, usize::MAX, 95.8),
        ("pt_bosque", Upos, usize::MAX, 97.1),
        ("en_ewt", Xpos, usize::MAX, 95.0),
        ("en_ewt", Upos, 1000, 89.98),
        ("pt_bosque", Upos, 1000, 93.69),
    ] {
        let corpus = read(&format!("{name}-train"), column);
        let corpus = &corpus[..sentences.min(corpus.len())];
        let file = Tagger::train(corpus).unwrap().to_ron().unwrap();
        let test = read(&format!("{name}-test"), column);
        let report = Tagger::from_ron(&file).unwrap().evaluate(&test).unwrap();
        let (accuracy, unknown) =
            (100.0 * report.accuracy(), 100.0 * report.unknown_accuracy().unwrap());
        println!(
            "{name} {column:?}, {} sentences: {accuracy:.2}%, {unknown:.2}% on unknown words, {} bytes",
            corpus.len(),
            file.len()
        );
        assert!(accuracy >= required && file.len() < 8_000_000);
    }
}

#[test]
#[ignore = "needs treebanks"]
fn tags_and_features_of_gold_words() {
    // The least accuracy of UPOS and of the features that UD's evaluator counts.
    for (name, train, required) in [
        ("lt_alksnis", "dev", [89.5, 80.5]),
        ("pt_bosque", "train", [97.1, 95.5]),
        ("en_ewt", "train", [95.8, 96.3]),
    ] {
        let trained = Trainer::new().segmenter_with_tags(&treebank(&format!("{name}-{train}")));
        let segmenter = trained.unwrap();
        let (tagger, morphology) =
            (segmenter.tagger().unwrap(), segmenter.morphology().unwrap().unwrap());
        let file = Path::new(&setting("HMMKIT_CORPORA")).join(format!("{name}-test.conllu"));
        let with_feats = CorpusReader::tagged().column("6".parse().unwrap());
        let with_feats = with_feats.read(TextReader::open(file).unwrap()).unwrap();
        let (mut right, mut words) = ([0, 0], 0);
        for (gold, feats) in treebank(&format!("{name}-test")).iter().zip(&with_feats) {
            let tags = tagger.tag(gold.words()).unwrap();
            let analyses = morphology.analyse(gold.words().zip(tags.iter().copied().map(Some)));
            let found = tags.into_iter().zip(analyses.unwrap());
            for ((tag, analysis), (gold, feats)) in found.zip(gold.tags().zip(feats.tags())) {
                right[0] += u32::from(tag == gold);
                right[1] +=
                    u32::from(universal(analysis.feats.unwrap_or("_")).eq(universal(feats)));
                words += 1;
            }
        }
        let reached = right.map(|right| 100.0 * f64::from(right) / f64::from(words));
        println!("{name}, UPOS and UFeats of gold words: {reached:.2?}");
        assert!(reached.iter().zip(required).all(|(&reached, least)| reached >= least));
    }
}

fn universal(feats: &str) -> impl Iterator<Item = &str> {
    const NAMES: &str = "PronType NumType Poss Reflex Foreign Abbr Gender Animacy Number Case \
                         Definite Degree VerbForm Mood Tense Aspect Voice Evident Polarity Person Polite";
    feats
        .split('|')
        .filter(|feature| NAMES.split(' ').any(|name| feature.split('=').next() == Some(name)))
}

#[test]
#[ignore = "needs treebanks"]
fn a_tag_at_nine_tenths_is_right_about_that_often() {
    for (train, sentences, test) in [
        ("en_ewt-train", usize::MAX, "en_ewt-test"),
        ("en_ewt-train", 300, "en_ewt-test"),
        ("pt_bosque-train", usize::MAX, "pt_bosque-test"),
        ("pt_bosque-train", 100, "pt_bosque-test"),
        ("lt_alksnis-dev", usize::MAX, "lt_alksnis-test"),
    ] {
        let tagger = Tagger::train(treebank(train).iter().take(sentences)).unwrap();
        let mut outcomes = Vec::new();
        for sentence in treebank(test) {
            let tags = tagger.worker().tag_with_confidence(sentence.words()).unwrap();
            let near = tags
                .iter()
                .zip(sentence.tags())
                .filter(|(found, _)| (0.85..0.95).contains(&found.1));
            outcomes.extend(near.map(|(found, gold)| found.0 == gold));
        }
        let right =
            100.0 * outcomes.iter().filter(|&&right| right).count() as f64 / outcomes.len() as f64;
        println!("{train}: {right:.1}% of {} tags from 0.85 to 0.95", outcomes.len());
        assert!((86.0..95.0).contains(&right));
    }
}

#[test]
#[ignore = "needs treebanks"]
fn text_in_capitals_or_in_lower_case() {
    let tagger = Tagger::train(&treebank("en_ewt-train")).unwrap();
    let test = treebank("en_ewt-test");
    let accuracy = |recase: fn(&str) -> String| {
        let recased = test.iter().map(|s| Sentence::tagged(s.words().map(recase).zip(s.tags())));
        100.0 * tagger.evaluate(&Vec::from_iter(recased)).unwrap().accuracy()
    };
    let [ordinary, upper, lower] =
        [str::to_owned, str::to_uppercase, str::to_lowercase].map(accuracy);
    println!("en_ewt: {ordinary:.2}%, {upper:.2}% in capitals, {lower:.2}% in lower case");
    assert!(ordinary >= 95.8 && upper >= 94.0 && lower >= 94.0);
}

#[test]
#[ignore = "needs treebanks"]
fn from_raw_text() {
    // The least F1 of sentences, words, UPOS, features and lemmas.
    for (name, train, test, required) in [
        ("en_ewt", "train", "test", [85.0, 99.1, 94.8, 95.2, 96.0]),
        ("pt_bosque", "train", "test", [90.5, 99.7, 96.7, 94.6, 97.7]),
        ("lt_alksnis", "dev", "test", [80.0, 99.8, 89.0, 80.0, 86.0]),
        ("vi_vtb", "train", "dev", [96.0, 88.0, 77.5, 0.0, 87.0]),
        ("zh_gsdsimp", "dev", "test", [97.0, 88.4, 78.0, 86.0, 88.0]),
    ] {
        let trained = Trainer::new().segmenter_with_tags(&treebank(&format!("{name}-{train}")));
        let file = trained.unwrap().to_ron().unwrap();
        let test = treebank(&format!("{name}-{test}"));
        let report = Segmenter::from_ron(&file).unwrap().evaluate(&test).unwrap();
        let reached = [
            report.sentence_f1,
            Some(report.f1()),
            report.tag_f1(),
            report.feats_f1(),
            report.lemma_f1(),
        ];
        let reached = reached.map(|f1| 100.0 * f1.unwrap_or(0.0));
        println!("{name}: {reached:.2?}, {} bytes", file.len());
        assert!(
            reached.iter().zip(required).all(|(&f1, least)| f1 >= least) && file.len() < 18_000_000
        );
    }
}

#[test]
#[ignore = "needs da_ddt and CRFsuite"]
fn entities_with_a_gazetteer_are_found_as_well_as_by_crfsuite() {
    let read = |split: &str| {
        let file = Path::new(&setting("HMMKIT_CORPORA")).join(format!("da_ddt-{split}.iob2"));
        CorpusReader::tagged().read(TextReader::open(file).unwrap()).unwrap()
    };
    let [train, test] = ["train", "test"].map(read);
    // A stand-in for a gazetteer: the types of about half of the names in either split.
    let names =
        train.iter().chain(&test).flat_map(|sentence| sentence.words().zip(sentence.tags()));
    let types: HashMap<&str, &str> = names
        .filter(|(word, tag)| *tag != "O" && word.len() % 2 == 0)
        .map(|(word, tag)| (word, &tag[2..]))
        .collect();
    let scratch = tempfile::tempdir().unwrap();
    let [train_file, test_file] = [("train", &train), ("test", &test)].map(|(name, corpus)| {
        let rows = |sentence: &Sentence| {
            let row = |(word, tag)| format!("{word}\t{tag}\t{}\n", types.get(word).unwrap_or(&"-"));
            String::from_iter(sentence.words().zip(sentence.tags()).map(row)) + "\n"
        };
        let file = scratch.path().join(format!("{name}.tsv"));
        std::fs::write(&file, String::from_iter(corpus.iter().map(rows))).unwrap();
        file.to_str().unwrap().to_owned()
    });
    let reader = CorpusReader::tagged().feature_columns(["3".parse().unwrap()]);
    let [train, gold] =
        [&train_file, &test_file].map(|file| reader.read(TextReader::open(file).unwrap()).unwrap());
    let ours =
        Tagger::train(&train).unwrap().evaluate(&gold).unwrap().entities.unwrap().total().f1();
    let theirs: f64 = ask_python(&["crfsuite", &train_file, &test_file], "");
    println!("da_ddt entity F1: {:.2}, and {:.2} by CRFsuite", 100.0 * ours, 100.0 * theirs);
    assert!(ours >= theirs);
}

#[test]
#[ignore = "needs treebanks and jieba"]
fn a_word_list_helps() {
    let jieba: serde_json::Value = ask_python(&["jieba"], "");
    let list = TextReader::open(Path::new(jieba["folder"].as_str().unwrap()).join("dict.txt"));
    let list = UserWords::read(list.unwrap()).unwrap();
    let trainer = Trainer::new().words(list.iter());
    let file = trainer.segmenter(&treebank("zh_gsdsimp-dev")).unwrap().to_ron().unwrap();
    let report = Segmenter::from_ron(&file).unwrap().evaluate(&treebank("zh_gsdsimp-test"));
    let f1 = 100.0 * report.unwrap().f1();
    println!("zh_gsdsimp word F1 with jieba's dictionary: {f1:.2}, {} bytes", file.len());
    assert!(f1 >= 90.5);
}

#[test]
#[ignore = "needs treebanks"]
fn confident_tags_are_right_far_more_often() {
    let tagger = Tagger::train(&treebank("en_ewt-train")).unwrap();
    let (mut worker, mut tallies) = (tagger.worker(), [(0, 0); 2]);
    for sentence in treebank("en_ewt-test") {
        for ((tag, confidence), gold) in
            worker.tag_with_confidence(sentence.words()).unwrap().into_iter().zip(sentence.tags())
        {
            let (right, all) = &mut tallies[usize::from(confidence >= 0.9)];
            (*right, *all) = (*right + u32::from(tag == gold), *all + 1);
        }
    }
    let [doubtful, confident] =
        tallies.map(|(right, all)| 100.0 * f64::from(right) / f64::from(all));
    println!(
        "en_ewt: {confident:.2}% of {} tags at 0.9 and above, {doubtful:.2}% of the other {}",
        tallies[1].1, tallies[0].1
    );
    assert!(confident >= 98.0 && doubtful < 75.0);
}

/// The manual warns of this.
#[test]
#[ignore = "needs treebanks"]
fn baum_welch_hurts_a_counted_tagger() {
    let (train, test) = (treebank("en_ewt-train"), treebank("en_ewt-test"));
    let mut counts = Counts::new();
    train.iter().for_each(|sentence| counts.add(sentence.tags().zip(sentence.words())));
    let counted: Model<String, String> = counts.estimate(Estimator::new()).unwrap();
    let options = BaumWelch::new().max_updates(10).tolerance(0.0);
    let (fitted, _) = counted.fit(train.iter().map(|sentence| sentence.words()), options).unwrap();
    let [before, after] = [counted, fitted].map(|model| {
        let (mut decoder, mut right) = (model.decoder(), Vec::new());
        for sentence in &test {
            let tags = decoder.decode(sentence.words()).unwrap().into_states();
            right.extend(sentence.tags().zip(tags).map(|(gold, tag)| gold == tag));
        }
        100.0 * right.iter().filter(|&&right| right).count() as f64 / right.len() as f64
    });
    println!("en_ewt, a plain counted HMM: {before:.2}%, and {after:.2}% after ten updates");
    assert!(after < before);
}

#[test]
#[ignore = "needs treebanks"]
fn segmenters() {
    let file = Segmenter::train(&treebank("zh_gsdsimp-dev")).unwrap().to_ron().unwrap();
    let (trained, builtin) = (
        Segmenter::from_ron(&file).unwrap(),
        Registry::new().load::<Segmenter>("jieba-seg").unwrap(),
    );
    let [trained, builtin] = [&trained, &builtin]
        .map(|model| 100.0 * model.evaluate(&treebank("zh_gsdsimp-test")).unwrap().f1());
    println!(
        "zh_gsdsimp word F1: {trained:.2} trained on dev ({} bytes), {builtin:.2} with jieba-seg",
        file.len()
    );
    assert!(trained >= 88.4 && builtin >= 69.0);
}
