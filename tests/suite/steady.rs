//! No text makes a segmenter hang, and no answer depends on what came before.

use std::collections::HashSet;

use allocation_counter::measure;
use hmmkit::Floor;
use hmmkit::text::{Segmenter, Text, Token, Trainer, UserWord, UserWords};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

fn without(model: &str, word: &str) -> Segmenter {
    let words = UserWords::new([UserWord::new(word).frequency(0)]).unwrap();
    builtin::<Segmenter>(model).with_words(&words).unwrap()
}

#[test]
fn the_next_best_cuts_of_repetitive_text_take_little_memory() {
    let jieba = Segmenter::clone(&builtin("jieba"));
    for (segmenter, phrase) in [
        (&jieba, "太差了"),
        (&jieba, "哈"),
        (&jieba, "龘"),
        (&jieba, "结合成分子"),
        (&without("jieba", "很酷"), "很酷"),
        (&without("jieba-seg", "很酷"), "很酷"),
    ] {
        let text = phrase.repeat(30);
        let mut cuts = Vec::new();
        let taken = measure(|| cuts.extend(segmenter.worker().n_best(&text).unwrap().take(5)));
        assert!(taken.bytes_max < 30_000_000, "{phrase}: {} bytes", taken.bytes_max);
        assert_eq!(cuts[0].0, segmenter.cut(&text));
        assert!(cuts.is_sorted_by(|a, b| a.1 >= b.1), "{phrase}");
        assert_eq!(HashSet::<_>::from_iter(cuts.iter().map(|cut| &cut.0)).len(), cuts.len());
    }
    // The HMM finishes every route of this text into the same cut.
    assert_eq!(jieba.worker().n_best(&"太差了".repeat(1000)).unwrap().count(), 1);
}

/// The cuts are the routes, each finished by the HMM, less those that repeat an earlier one.
#[test]
fn the_cuts_of_a_dictionary_are_its_finished_routes() {
    let (jieba, hmm) = (builtin::<Segmenter>("jieba"), builtin::<Segmenter>("jieba-seg"));
    let alone = jieba.without_hmm().unwrap();
    for text in ["太差了太差了太差了", "他来到了网易杭研大厦", "结合成分子的时候"]
    {
        let mut expected: Vec<(String, f64)> = Vec::new();
        for (route, score) in alone.worker().n_best(text).unwrap() {
            let is_single = |token: &Token| token.text().len() == 3;
            let finish = |group: &[Token]| {
                let part = &text[group[0].start()..group[group.len() - 1].end()];
                let is_word = |cut: (Vec<Token>, _)| cut.0.len() == 1;
                match alone.worker().n_best(part).unwrap().any(is_word) {
                    true => joined(group),
                    false => joined(hmm.cut(part)),
                }
            };
            let cut = joined(route.chunk_by(|a, b| is_single(a) && is_single(b)).map(finish));
            if expected.iter().all(|earlier| earlier.0 != cut) {
                expected.push((cut, score.log_prob()));
            }
        }
        let cuts: Vec<_> = jieba.worker().n_best(text).unwrap().collect();
        assert_eq!(cuts.len(), expected.len(), "{text}");
        for (tokens, score) in cuts {
            let same = expected.iter().find(|cut| cut.0 == joined(&tokens)).unwrap();
            assert_near(score.log_prob(), same.1, 1e-9);
        }
    }
}

#[test]
fn a_cold_worker_and_a_warm_one_agree() {
    let pieces = [
        "“",
        "”",
        "你好",
        "太差了",
        "，",
        "\u{200e}",
        "\u{200b}",
        "\u{ad}",
        "\u{feff}",
        "\u{200d}",
        "\u{301}",
        "A1",
        " ",
        "\n",
        "龘",
    ];
    let trained = Segmenter::train(&corpus("chinese.seg")).unwrap();
    for segmenter in [builtin("jieba"), builtin("jieba-seg"), trained.into()] {
        let mut warm = Segmenter::worker(&segmenter);
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
        for _ in 0..500 {
            let len = rng.random_range(1..8);
            let phrase: String = (0..len).map(|_| *pieces.choose(rng).unwrap()).collect();
            let text = phrase.repeat(*[1, 1, 2, 40].choose(rng).unwrap());
            assert_eq!(warm.cut(&text), segmenter.cut(&text), "{text:?}");
            let slowly = warm.cut_with_confidence(&text).unwrap();
            assert!(slowly.iter().map(|pair| pair.0).eq(warm.cut(&text)), "{text:?}");
        }
    }
}

#[test]
fn a_text_is_cut_as_its_lines_are() {
    let segmenter = Trainer::new().segmenter_with_tags(&corpus("english.conllu")).unwrap();
    let lines = ["we saw the dog.", "can fish", "swim in it etc.", ", they walk"];
    let weigh = |text: &str| {
        let tokens = segmenter.worker().cut_with_confidence(text).unwrap();
        joined(tokens.iter().map(|(token, confidence)| format!("{token}:{confidence}")))
    };
    assert_eq!(weigh(&lines.join("\n")), joined(lines.map(weigh)));
    assert_eq!(weigh(&lines.join("\r\n")), joined(lines.map(weigh)));
}

/// The decoder would need buffers that the trained engine's own search does not.
#[test]
fn options_that_change_nothing_cost_a_trained_segmenter_nothing() {
    let segmenter = Segmenter::train(&corpus("chinese.seg")).unwrap();
    let text = "学生明天去图书馆。";
    let plain = measure(|| drop(segmenter.cut(text)));
    let with_options = measure(|| drop(segmenter.worker().top_k(4).floor(Floor::Absorb).cut(text)));
    assert_eq!(with_options.count_total, plain.count_total);
}

#[test]
fn many_lists_and_many_marks_are_not_copied_over_and_over() {
    let mut segmenter = Segmenter::clone(&builtin("jieba-seg"));
    let taken = measure(|| {
        for number in 0..2000 {
            let words = UserWords::new([&format!("word{number}")]).unwrap();
            segmenter = segmenter.with_words(&words).unwrap();
        }
    });
    assert!(taken.count_total < 2000 * 200, "{} allocations", taken.count_total);

    let text = "北京".repeat(20_000);
    let marked =
        (0..40_000).rev().try_fold(Text::new(&text), |text, at| text.keep(3 * at..3 * at + 3));
    assert_eq!(builtin::<Segmenter>("jieba").cut(marked.unwrap()).len(), 40_000);
}

#[test]
fn the_only_possible_cut_is_certain() {
    for model in ["jieba", "jieba-seg"] {
        let segmenter = without(model, "北京");
        let tokens = segmenter.worker().cut_with_confidence("北京").unwrap();
        assert_eq!(tokens.len(), 2);
        tokens.iter().for_each(|&(_, confidence)| assert_near(confidence, 1.0, 1e-9));
    }
}
