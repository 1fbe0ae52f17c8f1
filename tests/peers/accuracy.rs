//! The least that the default options must reach on the treebanks' test splits.

use hmmkit::text::{Segmenter, Tagger};
use hmmkit::{BaumWelch, Counts, Estimator, Load, Model, Registry, Save};

use crate::treebank;

#[test]
#[ignore = "needs treebanks"]
fn taggers() {
    for (name, sentences, required) in
        [("en_ewt", usize::MAX, 94.4), ("pt_bosque", usize::MAX, 95.4), ("en_ewt", 1500, 89.8)]
    {
        let corpus = treebank(&format!("{name}-train"));
        let corpus = &corpus[..sentences.min(corpus.len())];
        let file = Tagger::train(corpus).unwrap().to_ron().unwrap();
        let report =
            Tagger::from_ron(&file).unwrap().evaluate(&treebank(&format!("{name}-test"))).unwrap();
        let (accuracy, unknown) =
            (100.0 * report.accuracy(), 100.0 * report.unknown_accuracy().unwrap());
        println!(
            "{name}, {} sentences: {accuracy:.2}%, {unknown:.2}% on unknown words, {} bytes",
            corpus.len(),
            file.len()
        );
        assert!(accuracy >= required && file.len() < 5_000_000);
    }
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
    assert!(confident > 97.0 && doubtful < 75.0);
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
    assert!(trained >= 85.0 && builtin >= 69.0);
}
