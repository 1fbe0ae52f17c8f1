//! Seeded damage to each kind of file. A parser may refuse it, but never panics or gives NaN.

use std::fs;

use hmmkit::format::{MatrixImport, TextReader, import_cppjieba, import_jieba, import_json};
use hmmkit::text::{ConlluWriter, CorpusFormat, Segmenter, TagColumn, Tagger, UserWords, Word};
use hmmkit::{BaumWelch, Counts, Estimator, Load, Save};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::interchange::{CPPJIEBA, JSON, PICKLES};
use crate::support::*;

const SNIPPETS: &[&str] = &[
    "0",
    "9",
    "-",
    "-inf",
    "NaN",
    "1e308",
    "-3.14e100",
    "65535",
    "18446744073709551615",
    "\"",
    ",",
    ":",
    "{",
    "}",
    "(",
    "\t",
    "\n",
    "/",
    " ",
    "中",
    "\u{feff}",
];

/// Gives `use_file` damaged copies of `seed`. It says whether each still parsed.
fn mutate(seed: impl AsRef<[u8]>, rounds: usize, mut use_file: impl FnMut(&[u8]) -> Option<()>) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(7);
    let mut accepted = 0;
    for _ in 0..rounds {
        let mut bytes = seed.as_ref().to_vec();
        for _ in 0..rng.random_range(1..3) {
            let start = rng.random_range(0..=bytes.len());
            let span = start..bytes.len().min(start + rng.random_range(0..4));
            let replacement = match rng.random_range(0..8) {
                0 => vec![rng.random()],
                1 => Vec::new(),
                2 => bytes[start.saturating_sub(12)..start].to_vec(),
                _ => SNIPPETS[rng.random_range(0..SNIPPETS.len())].into(),
            };
            bytes.splice(span, replacement);
        }
        accepted += usize::from(use_file(&bytes).is_some());
    }
    assert!(
        accepted > 0 && accepted < rounds,
        "{accepted} of {rounds} parsed, so one side went untested"
    );
}

fn frozen(name: &str) -> Vec<u8> {
    fs::read(data("v1").join(name)).unwrap()
}

fn exercise(model: TextModel) {
    let symbols: Vec<&String> = model.symbols().cycle().take(4).collect();
    let mut decoder = model.decoder();
    let scores = [
        decoder.decode(symbols.clone()).map(|path| path.score()),
        decoder.likelihood(symbols.clone()),
    ];
    assert!(scores.into_iter().flatten().all(|score| score.finite_log_prob().is_finite()));
    _ = (
        model.warnings(),
        model.sampler(0).sample(3),
        model.fit([symbols], BaumWelch::new().max_updates(1)),
    );
    assert_eq!(TextModel::from_ron(&model.to_ron().unwrap()).unwrap(), model);
}

#[test]
fn ron_files() {
    mutate(frozen("model.ron"), 4000, |bytes| TextModel::read(bytes).ok().map(exercise));
    mutate(frozen("counts.ron"), 2000, |bytes| {
        Counts::<String, String>::read(bytes).ok()?.estimate(Estimator::new()).ok().map(exercise)
    });
    mutate(frozen("tagger.ron"), 1000, |bytes| {
        let tagger = Tagger::read(bytes).ok()?;
        let tags = tagger.worker().tag_with_confidence(["The", "can", "blorp"]).unwrap();
        assert!(tags.iter().all(|(_, confidence)| (0.0..=1.0).contains(confidence)));
        Some(())
    });
    for name in ["tagger", "spans"] {
        mutate(fs::read(data(&format!("v2/{name}.ron"))).unwrap(), 200, |bytes| {
            let tagger = Tagger::read(bytes).ok()?;
            let tags = tagger.worker().tag_with_confidence(["The", "can", "—", "blorp"]).ok()?;
            assert!(tags.iter().all(|(_, confidence)| (0.0..=1.0).contains(confidence)));
            Some(())
        });
    }
    for name in ["v2/segmenter", "v2/tagged", "v1/dictionary"] {
        mutate(fs::read(data(&format!("{name}.ron"))).unwrap(), 200, |bytes| {
            let segmenter = Segmenter::read(bytes).ok()?;
            let tokens = segmenter.cut("我们去学校 Ela nos viu-se do À");
            assert!(tokens.iter().all(|token| token.words().all(|(word, _)| !word.is_empty())));
            Some(())
        });
    }
    mutate(frozen("segmenter.ron"), 500, |bytes| {
        assert!(
            !Segmenter::read(bytes)
                .ok()?
                .worker()
                .cut_with_confidence("我们去学校")
                .unwrap()
                .is_empty()
        );
        Some(())
    });
}

#[test]
fn ron_files_of_versions_3_and_4() {
    let file = |name: &str| fs::read(data(&format!("{name}.ron"))).unwrap();
    mutate(file("v3/counts"), 2000, |bytes| {
        Counts::<String, String>::read(bytes).ok()?.estimate(Estimator::new()).ok().map(exercise)
    });
    for name in ["v3/tagger", "v3/features", "v4/tagger", "v4/bundles"] {
        mutate(file(name), 400, |bytes| {
            let tagger = Tagger::read(bytes).ok()?;
            let own = Vec::from_iter(tagger.features().iter().map(|name| (&**name, "person")));
            let words = ["We", "saw", "—", "Zed"].map(|word| Word::new(word).with_features(&own));
            let tags = tagger.worker().tag_with_confidence(words).ok()?;
            assert!(tags.iter().all(|(_, confidence)| (0.0..=1.0).contains(confidence)));
            Some(())
        });
    }
    for name in ["v3/analysed", "v3/custom", "v3/tagged", "v4/analysed"] {
        mutate(file(name), 400, |bytes| {
            let segmenter = Segmenter::read(bytes).ok()?;
            let text = "我们去学校。 The dogs didn't bark. Ela viu-se do À";
            let writer = ConlluWriter::new(&segmenter).ok()?;
            for sentence in segmenter.sentences(text) {
                let tokens = segmenter.worker().cut_with_confidence(sentence).ok()?;
                assert!(tokens.iter().all(|(_, confidence)| (0.0..=1.0).contains(confidence)));
                assert!(!tokens.is_empty());
                let tokens = tokens.iter().map(|&(token, _)| (token, None));
                writer.write(&mut Vec::new(), 1, tokens).ok()?;
            }
            Some(())
        });
    }
}

#[test]
fn other_tools_files() {
    mutate(JSON, 3000, |bytes| import_json(TextReader::new(bytes)).ok().map(exercise));
    mutate(CPPJIEBA, 3000, |bytes| {
        assert!(
            !Segmenter::new(&import_cppjieba(TextReader::new(bytes)).ok()?)
                .unwrap()
                .worker()
                .cut("去北京")
                .is_empty()
        );
        Some(())
    });
    mutate(",a,b\na,0.7,0.3\nb,0.4,0.6\n", 2000, |bytes| {
        MatrixImport::new()
            .read(reader("1 0"), TextReader::new(bytes), TextReader::new(bytes))
            .ok()
            .map(exercise)
    });
    let folder = tempfile::tempdir().unwrap();
    PICKLES.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    mutate(PICKLES[1].1, 600, |bytes| {
        fs::write(folder.path().join(PICKLES[1].0), bytes).unwrap();
        import_jieba(folder.path()).ok().map(drop)
    });
}

#[test]
fn corpora_and_word_lists() {
    for (format, seed) in [
        (CorpusFormat::Conllu(TagColumn::Upos), fs::read(data("corpus/english.conllu")).unwrap()),
        (CorpusFormat::Slash, "a/B c/d/E\n北京/ns".into()),
        (CorpusFormat::Columns, "a\tB\n\nc d\tE\n".into()),
    ] {
        mutate(seed, 400, |bytes| {
            let corpus = format.read(TextReader::new(bytes)).ok()?;
            Tagger::train(&corpus).ok()?.evaluate(&corpus).unwrap();
            Segmenter::train(&corpus).unwrap().evaluate(&corpus).ok().map(drop)
        });
    }
    let segmenter = builtin::<Segmenter>("jieba-pos");
    mutate("北京 3 ns\n京大 n\nT恤\n", 1000, |bytes| {
        assert!(
            !segmenter
                .worker()
                .cut(UserWords::read(TextReader::new(bytes)).ok()?.mark("北京大学 T恤中"))
                .is_empty()
        );
        Some(())
    });
}
