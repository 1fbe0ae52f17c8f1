//! Cutting text.

use std::collections::{HashMap, HashSet};

use hmmkit::text::{CorpusReader, Segmenter, Sentence, Text, Token, UserWords};
use hmmkit::{BaumWelch, ErrorKind, Floor, Load, Model, Save};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::*;

fn cut(model: &str, text: &str) -> String {
    joined(builtin::<Segmenter>(model).worker().cut(text))
}

fn trained() -> Segmenter {
    Segmenter::train(&corpus("chinese.seg")).unwrap()
}

#[test]
fn words_of_other_scripts_stay_whole() {
    let trained = trained();
    for (word, tag) in [
        ("café", "eng"),
        ("１９９８", "m"),
        ("3.14", "m"),
        ("👨‍👩‍👧", "x"),
        ("cafe\u{301}s", "eng"),
        ("Москва", "x"),
    ] {
        let text = format!("我们{word}今天");
        assert_eq!(cut("jieba-seg", &text), format!("我们 {word} 今天"));
        assert_eq!(cut("jieba-pos", &text), format!("我们/r {word}/{tag} 今天/t"));
        assert!(
            trained.worker().cut(&text).iter().any(|token| token.text().contains(word)),
            "{word}"
        );
    }
    assert_eq!(cut("jieba-seg", "北\u{e0100}京\u{fe00}大学"), "北\u{e0100}京\u{fe00}大学");
    assert_eq!(cut("jieba-seg", "\u{3000}比分3∶2，don't  stop"), "比分 3 ∶ 2 ， don't stop");
}

#[test]
fn full_width_punctuation_stands_alone_and_a_percentage_stays_whole() {
    for expected in [
        "总数 为 100 ， 20 人",
        "3 ； 5",
        "a ： b ＇ c ＿ d ． e ﹐ 7 ﹔ 8",
        "． ３．１４ ； 1,000 ， ， 2",
        "37.5% ， ３７．５％ ， 5‰ 2 ， a % ％",
    ] {
        assert_eq!(cut("jieba-seg", &expected.replace(' ', "")), expected);
    }
    assert_eq!(cut("jieba-pos", "37.5%"), "37.5%/m");
    assert_eq!(builtin::<Segmenter>("jieba-seg").cut(&"1，a．".repeat(100_000)).len(), 400_000);
}

#[test]
fn stray_letters_in_a_model_of_han_change_nothing() {
    let model = builtin::<Model<String, char>>("jieba-seg");
    let text = "我们café今天3.14";
    let (fitted, _) = model.fit([text.chars()], BaumWelch::new().max_updates(1)).unwrap();
    assert!(fitted.symbols().any(|&symbol| symbol == 'c'));
    assert_eq!(joined(Segmenter::new(&fitted).unwrap().worker().cut(text)), "我们 café 今天 3.14");
}

#[test]
fn whole_words_are_preferred_unless_the_floor_is_absorbed() {
    let segmenter = builtin::<Segmenter>("jieba-pos");
    let cut = |floor| joined(segmenter.worker().floor(floor).cut("总面积"));
    assert_eq!([cut(Floor::Count), cut(Floor::Absorb)], ["总/b 面积/n", "总面/n 积/ad"]);
}

#[test]
fn a_words_text_outlives_its_segmenter() {
    let words: Vec<&str> = {
        let segmenter = trained();
        segmenter.worker().cut("去图书馆").iter().map(Token::text).collect()
    };
    assert_eq!(words, ["去", "图书馆"]);
}

#[test]
fn a_model_of_any_script_gets_its_own_letters() {
    let model = Model::builder()
        .start([("B-x", 1.0)])
        .transition("B-x", [("E-x", 1.0)])
        .transition("E-x", [("B-x", 1.0)])
        .emission("B-x", [('a', 1.0)])
        .emission("E-x", [('b', 1.0)]);
    let segmenter = Segmenter::new(&model.build().unwrap()).unwrap();
    assert_eq!(joined(segmenter.worker().cut("abzba, 42")), "ab/x zb/x a/x ,/x 42/m");
}

/// A model in which most texts run into dead ends.
fn brittle() -> Segmenter {
    let model = Model::builder()
        .start([("B", 0.5), ("S", 0.5)])
        .transition("B", [("E", 1.0)])
        .emission("B", [('北', 0.0), ('京', 1.0)])
        .emission("S", [('北', 0.0)])
        .end([("S", 1.0)]);
    Segmenter::new(&model.build().unwrap()).unwrap()
}

fn visible(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{200d}')
}

#[track_caller]
fn assert_covers(text: &str, tokens: &[Token]) {
    let mut end = 0;
    for token in tokens {
        assert!(
            visible(&text[end..token.start()]).is_empty() && !token.text().trim().is_empty(),
            "{text:?}: {tokens:?}"
        );
        assert_eq!(&text[token.start()..token.end()], token.text());
        end = token.end();
    }
    assert!(visible(&text[end..]).is_empty(), "{text:?}: {tokens:?}");
}

#[test]
fn any_text_is_covered_and_every_mark_is_kept() {
    let pieces = [
        "北", "京", "大学", "的", "淫镕", "龘", "𠮷", "\u{fe00}", "\u{301}", "\u{200d}", " ",
        "\u{3000}", "，", "a", "3.", "👩", "ก", "ᄀ", "\u{600}", "\0",
    ];
    let segmenters = [
        builtin("jieba-seg"),
        builtin("jieba-pos"),
        builtin("jieba"),
        builtin("jieba-tagged"),
        std::sync::Arc::new(
            builtin::<Segmenter>("jieba")
                .with_words(&UserWords::new(["京 a", "的，", "👩"]).unwrap())
                .unwrap(),
        ),
        trained().into(),
        std::sync::Arc::new(brittle()),
    ];
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..4000 {
        let text: String = (0..rng.random_range(0..14))
            .map(|_| pieces[rng.random_range(0..pieces.len()).min(rng.random_range(0..30))])
            .collect();
        let (mut marked, mut spans, mut boundaries) = (Text::new(&text), Vec::new(), Vec::new());
        for _ in 0..round % 3 * 12 {
            let start = rng.random_range(0..=text.len());
            let (span, tag) = (
                start..start + 3 * rng.random_range(0..4),
                [None, Some("nz"), Some("own")][rng.random_range(0..3)],
            );
            let attempt = match tag {
                _ if span.is_empty() => {
                    marked.clone().split_at(start).inspect(|_| boundaries.push(start))
                }
                None => marked.clone().keep(span.clone()).inspect(|_| spans.push((span, tag))),
                Some(name) => marked
                    .clone()
                    .keep_tagged(span.clone(), name)
                    .inspect(|_| spans.push((span, tag))),
            };
            marked = attempt.unwrap_or(marked);
        }
        let mut worker = segmenters[round % segmenters.len()].worker().top_k(if round % 5 == 0 {
            1
        } else {
            999
        });
        let tokens = worker.cut(marked.clone());
        assert_covers(&text, &tokens);
        for (span, tag) in spans {
            let is_kept = |token: &Token| {
                span.contains(&token.start())
                    && visible(token.text()) == visible(&text[span.clone()])
                    && tag.is_none_or(|_| token.tag() == tag)
            };
            assert!(
                tokens.iter().any(is_kept) || visible(&text[span.clone()]).is_empty(),
                "{marked:?}: {tokens:?}"
            );
        }
        assert!(
            !tokens.iter().any(|token| boundaries
                .iter()
                .any(|at| (token.start() + 1..token.end()).contains(at))),
            "{marked:?}"
        );
        assert_eq!(worker.n_best(marked.clone()).unwrap().next().unwrap().0, tokens);
        let confident = worker.cut_with_confidence(marked).unwrap();
        assert!(
            confident.iter().map(|pair| pair.0).eq(tokens)
                && confident.iter().all(|pair| pair.1 > 0.0 && pair.1 <= 1.0)
        );
    }
}

#[test]
fn long_runs_are_cut_whatever_stops_them() {
    let text = "京大北".repeat(40_000);
    assert_covers(&text, &brittle().worker().cut(&text));
    assert_covers(
        &text,
        &builtin::<Segmenter>("jieba-seg").worker().max_trellis_bytes(1000).top_k(0).cut(&text),
    );
}

#[test]
fn bad_marks_are_errors() {
    let text = || Text::new("北京 e\u{301}");
    assert_error(text().keep(0..2), ErrorKind::InvalidInput, "byte 2");
    assert_error(text().split_at(8), ErrorKind::InvalidInput, "byte 8");
    assert_error(text().split_at(99), ErrorKind::InvalidInput, "byte 99");
    assert_error(text().keep(3..7), ErrorKind::InvalidInput, "white space");
    assert_error(
        text().keep(0..6).unwrap().split_at(3),
        ErrorKind::InvalidInput,
        "inside the span",
    );
    assert_error(text().keep(0..3).unwrap().keep(0..6), ErrorKind::InvalidInput, "overlaps");
}

#[test]
fn user_words_are_leftmost_longest() {
    let list = "\u{feff}北京 3 ns\r\n北京大 nz\n京大学生\n\nT恤 5\nNew York\ncat\n来到 9 v\n来到 0\n云计算\tNN \n大数据 5 名词";
    let words = UserWords::read(reader(list)).unwrap();
    let segmenter = builtin::<Segmenter>("jieba-pos");
    let cut = |text| joined(segmenter.worker().cut(words.mark(text)));
    assert!(cut("北京大学生").starts_with("北京大/nz "));
    assert_eq!(cut("买T恤去New York"), "买/v T恤/eng 去/v New York/eng");
    assert_eq!(cut("concatenate cat云计算"), "concatenate/eng cat/eng 云计算/NN");
    assert_eq!(cut("大数据"), "大数据/名词");
    assert_eq!(cut("我来到北京"), "我/r 来/v 到/v 北京/ns");
}

#[test]
fn a_list_of_350_000_words_works() {
    let han = |at: u32| char::from_u32(0x4e00 + at % 20_000).unwrap();
    let list: Vec<String> =
        (0..350_000).map(|at| [han(at), han(at / 20_000), han(at * 7)].iter().collect()).collect();
    let words = UserWords::new(list.iter().map(|word| (word.as_str(), None))).unwrap();
    let sample: Vec<&String> = list.iter().step_by(35_001).collect();
    let text: String = sample.iter().map(|word| word.as_str()).collect();
    assert_eq!(
        joined(builtin::<Segmenter>("jieba-seg").worker().cut(words.mark(&text))),
        joined(sample)
    );
}

#[test]
fn n_best_cuts_are_distinct_ordered_and_complete() {
    let segmenter = builtin::<Segmenter>("jieba-seg");
    let cuts: Vec<_> = segmenter.worker().n_best("北京大学，今天去").unwrap().collect();
    assert!(cuts.is_sorted_by(|a, b| a.1 >= b.1));
    assert_eq!(
        (cuts.len(), cuts.iter().map(|cut| joined(&cut.0)).collect::<HashSet<_>>().len()),
        (8 * 4, 8 * 4)
    );
}

#[test]
fn the_second_best_cut_of_a_long_text_changes_one_clause() {
    let (segmenter, text) =
        (builtin::<Segmenter>("jieba-seg"), "北京大学，今天去。".repeat(30_000));
    let cuts: Vec<_> = segmenter.worker().n_best(&text).unwrap().take(2).collect();
    let best: HashSet<_> = cuts[0].0.iter().collect();
    assert!((1..=4).contains(&cuts[1].0.iter().filter(|token| !best.contains(token)).count()));
}

#[test]
fn a_words_confidence_is_its_share_of_all_cuts() {
    for (name, text) in [("jieba-seg", "结合成分子的时候"), ("jieba-pos", "据了解")] {
        let segmenter = builtin::<Segmenter>(name);
        let (mut shares, mut total) = (HashMap::new(), 0.0);
        for (tokens, score) in segmenter.worker().n_best(text).unwrap() {
            tokens
                .into_iter()
                .for_each(|token| *shares.entry(token).or_insert(0.0) += score.prob());
            total += score.prob();
        }
        for (token, confidence) in segmenter.worker().cut_with_confidence(text).unwrap() {
            assert_near(confidence, shares[&token] / total, 1e-9);
        }
    }
}

#[test]
fn a_trained_segmenter_learns_its_corpus_and_survives_saving() {
    let segmenter = trained();
    assert_eq!(segmenter.evaluate(&corpus("chinese.seg")).unwrap().f1(), 1.0);
    let file = segmenter.to_ron().unwrap();
    assert_eq!(file, trained().to_ron().unwrap());
    let (loaded, text) = (Segmenter::from_ron(&file).unwrap(), "学生明天去图书馆。");
    assert_eq!(joined(loaded.worker().cut(text)), "学生 明天 去 图书馆 。");
    assert_eq!(
        loaded.worker().cut_with_confidence(text).unwrap(),
        segmenter.worker().cut_with_confidence(text).unwrap()
    );
    #[cfg(feature = "parallel")]
    assert_eq!(loaded.worker().cut_batch([text, ""]), [loaded.worker().cut(text), vec![]]);
}

#[test]
fn a_corpus_that_cuts_inside_an_alphabet_is_followed() {
    let sentence = |line: &str| {
        let row = |(id, word)| format!("{id}\t{word}\t_\tX\t_\t_\t_\t_\t_\tSpaceAfter=No\n");
        String::from_iter((1..).zip(line.split(' ')).map(row)) + "\n"
    };
    let file = ["the cat sat", "the dog sat", "a cat ran", "a dog ran"].map(sentence).concat();
    let corpus = CorpusReader::words().read(reader(&file)).unwrap();
    assert_eq!(joined(Segmenter::train(&corpus).unwrap().worker().cut("thedogran")), "the dog ran");
}

#[test]
fn evaluation_counts_words_by_their_spans() {
    let gold = [Sentence::untagged(["王龘", "今天", "去", "北京", "大学"])];
    let report = builtin::<Segmenter>("jieba-seg").evaluate(&gold).unwrap();
    assert_figures([report.precision(), report.recall(), report.f1()], &[0.75, 0.6, 2.0 / 3.0]);
}
