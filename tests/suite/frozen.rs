//! Files of each version, with what they gave when they were saved. Every later release must agree:
//! never change the files in `tests/data/v1`, `v2`, `v3` and `v4`.

use std::fmt::Write;

use hmmkit::text::{ConlluFiller, Segmenter, Tagger, Token, Word};
use hmmkit::{BaumWelch, Counts, Load, Save};

use crate::support::*;

#[track_caller]
fn assert_output(name: &str, output: String) {
    assert_eq!(
        output,
        std::fs::read_to_string(data("v1").join(format!("{name}.expected"))).unwrap()
    );
}

fn load<T: Load>(name: &str) -> T {
    T::load(data("v1").join(format!("{name}.ron"))).unwrap()
}

#[test]
fn model() {
    let model: TextModel = load("model");
    let mut output = format!("{:?} {:?}\n", model.description(), model.licence());
    for line in ["walk shop clean", "clean , walk", "swim walk nap", "shop"] {
        let (mut decoder, symbols) = (model.decoder(), line.split(' '));
        let (path, likelihood) =
            (decoder.decode(symbols.clone()).unwrap(), decoder.likelihood(symbols).unwrap());
        writeln!(
            output,
            "{line}: {} {:.6} of {likelihood:.6}",
            joined(path.states()),
            path.score()
        )
        .unwrap();
    }
    assert_output("model", output);
}

#[test]
fn a_model_of_version_2_backs_off() {
    let model = TextModel::load(data("v2/backoff.ron")).unwrap();
    assert!(!model.transition("DET", "DET").is_possible());
    let path = model.decoder().decode(["the", "fish", "swim", "the"]).unwrap();
    assert_eq!(joined(path.states()), "DET NOUN VERB DET");
    assert_near(path.score().prob(), 0.75 * 0.9 * 0.6 * 0.7 * 0.7 * 0.25, 1e-12);
}

#[test]
fn counts() {
    let counts: Counts<String, String> = load("counts");
    let updated = load::<TextModel>("model").update(&counts, &BaumWelch::new()).unwrap();
    let mut output = format!("likelihood {:.6}\n", counts.likelihood());
    for state in counts.states() {
        writeln!(output, "{state} starts {:.6} ends {:.6}", counts.start(state), counts.end(state))
            .unwrap();
    }
    for (state, next, weight) in updated.transitions().chain(updated.emissions()) {
        writeln!(output, "{state} {next} {:.6}", weight.prob()).unwrap();
    }
    assert_output("counts", output);
}

#[test]
fn counts_of_version_2_know_their_model() {
    let (counts, model) = (
        Counts::<String, String>::load(data("v2/counts.ron")).unwrap(),
        load::<TextModel>("model"),
    );
    assert_near(counts.emission("Sunny", "swim"), 0.418907, 1e-6);
    assert!(counts.belong_to(&model) && load::<Counts<String, String>>("counts").belong_to(&model));
    assert!(!counts.belong_to(&model.update(&counts, &BaumWelch::new()).unwrap()));
}

#[test]
fn counts_of_version_3_know_their_shards() {
    let [old, sum] = ["v2", "v3"]
        .map(|version| Counts::<String, String>::load(data(version).join("counts.ron")).unwrap());
    assert_near(sum.emission("Sunny", "swim"), 2.0 * 0.418907, 1e-5);
    assert!(sum.belong_to(&load("model")) && !sum.overlap(&old));
    let overlaps = ["a", "b", "c"].map(|name| sum.overlap(&old.clone().with_shard_name(name)));
    assert_eq!(overlaps, [true, true, false]);
}

#[test]
fn tagger() {
    let (tagger, mut output) = (load::<Tagger>("tagger"), String::new());
    for line in [
        "We can fish .",
        "the Dog sailed to BERLIN happily in 1984 .",
        "walks Fish e-mail me@example.org ?",
    ] {
        let tags = tagger.worker().tag_with_confidence(line.split(' ')).unwrap();
        let words = line
            .split(' ')
            .zip(tags)
            .map(|(word, (tag, confidence))| format!("{word}/{tag}:{confidence:.4}"));
        writeln!(output, "{}", joined(words)).unwrap();
    }
    // The last word is unseen punctuation. Only one tag fits that, so it has become certain.
    let expected = std::fs::read_to_string(data("v1/tagger.expected")).unwrap();
    let (saved, now) = (expected.lines(), output.lines());
    assert!(saved.clone().take(2).eq(now.clone().take(2)), "{output}");
    let tags = |line: &str| joined(line.split(' ').map(|word| word.rsplit_once(':').unwrap().0));
    assert!(saved.map(tags).eq(now.map(tags)), "{output}");
    assert!(output.ends_with(" ?/PUNCT:1.0000\n"), "{output}");
}

#[test]
fn segmenter() {
    let (segmenter, mut output) = (load::<Segmenter>("segmenter"), String::new());
    for line in ["学生明天去图书馆。", "他们１９９８年用Python看看电影！"] {
        let tokens = segmenter.worker().cut_with_confidence(line).unwrap();
        writeln!(
            output,
            "{}",
            joined(tokens.iter().map(|(token, confidence)| format!("{token}:{confidence:.4}")))
        )
        .unwrap();
    }
    assert_output("segmenter", output);
}

#[track_caller]
fn assert_answers(version: &str, name: &str, answer: impl Fn(&str) -> String) {
    let expected = std::fs::read_to_string(data(version).join(format!("{name}.expected"))).unwrap();
    // Each line of text is followed by its answer.
    let texts = expected.lines().step_by(2);
    assert_eq!(
        texts.map(|text| format!("{text}\n{}\n", answer(text))).collect::<String>(),
        expected
    );
}

#[test]
fn taggers_of_version_2_and_later() {
    for (version, name) in [
        ("v2", "tagger"),
        ("v2", "spans"),
        ("v3", "tagger"),
        ("v4", "tagger"),
        ("v4", "bundles"),
        ("v4", "affixes"),
    ] {
        let tagger = Tagger::load(data(version).join(format!("{name}.ron"))).unwrap();
        assert_answers(version, name, |line| {
            let tags = tagger.worker().tag_with_confidence(line.split(' ')).unwrap();
            joined(line.split(' ').zip(tags).map(|(word, (tag, p))| format!("{word}/{tag}:{p:.4}")))
        });
    }
}

#[test]
fn a_tagger_of_version_3_knows_its_column() {
    let tagger = Tagger::load(data("v3/tagger.ron")).unwrap();
    let mut filler = ConlluFiller::new(tagger.worker());
    let mut output = String::new();
    for batch in filler.read(reader("1\tdogs\t_\t_\t_\tunset\t_\t_\t_\t_")) {
        batch.unwrap().into_iter().for_each(|sentence| _ = filler.fill(sentence, &mut output));
    }
    assert!(output.starts_with("1\tdogs\t_\t_\t_\t") && !output.contains("unset"), "{output}");
}

#[test]
fn a_dictionary_and_segmenters_of_version_2_and_later() {
    for (version, name) in [
        ("v1", "dictionary"),
        ("v2", "segmenter"),
        ("v2", "tagged"),
        ("v3", "custom"),
        ("v3", "tagged"),
    ] {
        let segmenter = Segmenter::load(data(version).join(format!("{name}.ron"))).unwrap();
        assert_answers(version, name, |line| {
            let tokens = segmenter.worker().cut_with_confidence(line).unwrap();
            joined(tokens.iter().map(|(token, p)| format!("{token}:{p:.4}")))
        });
    }
}

#[test]
fn a_segmenter_with_sentences_and_morphology() {
    ["v3", "v4"].into_iter().for_each(assert_analyses);
}

fn assert_analyses(version: &str) {
    let segmenter = Segmenter::load(data(version).join("analysed.ron")).unwrap();
    assert_answers(version, "analysed", |line| {
        let analyse = |sentence| {
            let words =
                Vec::from_iter(segmenter.cut(sentence).iter().flat_map(|token| token.words()));
            let analyses = segmenter.morphology().unwrap().unwrap().analyse(words.clone()).unwrap();
            let columns = words.iter().zip(analyses).map(|((word, tag), analysis)| {
                [Some(*word), *tag, analysis.lemma.as_deref(), analysis.xpos, analysis.feats]
                    .map(|column| column.unwrap_or("_"))
                    .join("/")
            });
            format!("[{}]", joined(columns))
        };
        joined(segmenter.sentences(line).map(analyse))
    });
}

#[test]
fn a_tagger_with_features() {
    let tagger = Tagger::load(data("v3/features.ron")).unwrap();
    assert_answers("v3", "features", |line| {
        let rows = line.split(' ').map(|word| word.split_once('/').unwrap());
        let rows = Vec::from_iter(rows.map(|(word, value)| (word, [("3", value)])));
        let words = rows.iter().map(|(word, own)| Word::new(word).with_features(own));
        joined(
            tagger
                .worker()
                .tag_with_confidence(words)
                .unwrap()
                .iter()
                .map(|(tag, p)| format!("{tag}:{p:.4}")),
        )
    });
}

#[test]
fn trained_files_are_saved_again_as_they_were() {
    let text = |name| std::fs::read_to_string(data(name)).unwrap();
    for file in [
        "v1/tagger.ron",
        "v2/tagger.ron",
        "v3/tagger.ron",
        "v3/features.ron",
        "v4/tagger.ron",
        "v4/bundles.ron",
        "v4/affixes.ron",
    ]
    .map(text)
    {
        assert_eq!(Tagger::from_ron(&file).unwrap().to_ron().unwrap(), file);
    }
    for file in [
        "v1/dictionary.ron",
        "v1/segmenter.ron",
        "v2/segmenter.ron",
        "v2/tagged.ron",
        "v3/analysed.ron",
        "v3/custom.ron",
        "v3/tagged.ron",
        "v4/analysed.ron",
    ]
    .map(text)
    {
        assert_eq!(Segmenter::from_ron(&file).unwrap().to_ron().unwrap(), file);
    }
}

/// The tokens of a varied text, a line for each line and mode.
fn tokens_of_varied_text(segmenters: &[Segmenter], describe: fn(&Token) -> String) -> String {
    let text = std::fs::read_to_string(data("tokens/varied.txt")).unwrap();
    let mut output = String::new();
    for (segmenter, line) in
        segmenters.iter().flat_map(|one| text.lines().map(move |line| (one, line)))
    {
        let mut modes = vec![segmenter.cut(line)];
        if segmenter.dictionary_len().is_some() && !segmenter.has_tags() {
            modes.extend([segmenter.cut_for_search(line), segmenter.cut_all(line)]);
        }
        for tokens in modes {
            writeln!(output, "{}", Vec::from_iter(tokens.iter().map(describe)).join("|")).unwrap();
        }
    }
    output
}

#[track_caller]
fn assert_frozen_tokens(name: &str, output: String) {
    let expected = std::fs::read_to_string(data("tokens").join(name)).unwrap();
    assert_eq!(Vec::from_iter(output.lines()), Vec::from_iter(expected.lines()));
}

/// A change needs a new minor version, with a new file and a line in the changelog.
#[test]
fn built_in_tokens_change_only_with_the_minor_version() {
    let segmenters = ["jieba", "jieba-tagged", "jieba-seg", "jieba-pos"]
        .map(|name| Segmenter::clone(&builtin(name)));
    let with_term = |token: &Token| match token.folded() {
        term if term == token.text() => token.to_string(),
        term => format!("{token}={term}"),
    };
    let name =
        concat!(env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"), ".expected");
    assert_frozen_tokens(name, tokens_of_varied_text(&segmenters, with_term));
}

#[test]
fn the_tokens_of_like_jieba_never_change() {
    let segmenters =
        ["jieba", "jieba-tagged"].map(|name| builtin::<Segmenter>(name).like_jieba().unwrap());
    let output = tokens_of_varied_text(&segmenters, |token| token.to_string());
    assert_frozen_tokens("like-jieba.expected", output);
}
