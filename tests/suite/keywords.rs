//! Keywords. The expected weights are those of jieba 0.42.1.

use hmmkit::ErrorKind;
use hmmkit::text::{Idf, Keywords, Segmenter, Sentence, Trainer};

use crate::support::*;

const TEXT: &str =
    "公司拟对全资子公司增资，增资后，子公司的注册资本增加，主要经营房地产开发业务。The 公司";

#[track_caller]
fn assert_weights(keywords: &Keywords, text: &str, expected: &[(&str, f64)]) {
    let found = keywords.extract(text, expected.len());
    assert_eq!(
        joined(found.iter().map(|keyword| keyword.text())),
        joined(expected.iter().map(|pair| pair.0))
    );
    found
        .iter()
        .zip(expected)
        .for_each(|(keyword, pair)| assert_near(keyword.weight(), pair.1, 1e-9));
}

#[test]
fn the_weights_are_jiebas() {
    let [plain, tagged] =
        ["jieba", "jieba-tagged"].map(|name| builtin::<Segmenter>(name).like_jieba().unwrap());
    assert_weights(
        &Keywords::tf_idf(&plain, Idf::jieba()),
        TEXT,
        &[
            ("增资", 1.127409209504),
            ("子公司", 0.980020180251),
            ("全资", 0.576762681757),
            ("注册资本", 0.574891083729),
        ],
    );
    assert_weights(
        &Keywords::text_rank(&tagged).unwrap(),
        TEXT,
        &[
            ("子公司", 1.000000000000),
            ("增资", 0.922242190159),
            ("经营", 0.726640738422),
            ("全资", 0.562820554998),
        ],
    );
    assert_eq!(Keywords::text_rank(&tagged).unwrap().extract("", 5), []);
    assert_error(Keywords::text_rank(&plain), ErrorKind::WrongKind, "with tags");
}

#[test]
fn a_users_table_stop_words_and_tags_count() {
    let tagged = builtin::<Segmenter>("jieba-tagged");
    let idf = Idf::read(reader("\u{feff}手机 4\r\n\r\n喜欢\t2\r\n北京 1")).unwrap();
    let keywords = Keywords::tf_idf(&tagged, idf).with_stop_words(["NEWS"]);
    let text = "上海喜欢手機，北京喜欢手机 news";
    assert_weights(
        &keywords,
        text,
        &[("手機", 8.0 / 6.0), ("喜欢", 4.0 / 6.0), ("上海", 2.0 / 6.0)],
    );
    assert_weights(&keywords.with_tags(["ns"]).unwrap(), text, &[("上海", 1.0), ("北京", 0.5)]);

    let counted = Keywords::tf_idf(&tagged, Idf::count(&tagged, ["北京大", "北京 上海"]).unwrap());
    assert_weights(&counted, "北京上海", &[("上海", (1.0 + 2.0_f64.ln()) / 2.0), ("北京", 0.5)]);
    for (table, cause) in
        [("北京", "not a word and its IDF"), ("北京 NaN", "finite"), ("", "no word")]
    {
        assert!(Idf::read(reader(table)).unwrap_err().message().contains(cause), "{table}");
    }
}

#[test]
fn a_word_can_count_under_each_tag_and_the_window_can_narrow() {
    let corpus =
        [Sentence::tagged([("we", "PRON"), ("fish", "VERB"), ("big", "ADJ"), ("fish", "NOUN")])];
    let segmenter = Trainer::new().segmenter_with_tags(&corpus).unwrap();
    let starts = |keywords: Keywords| {
        let mut starts = Vec::from_iter(
            keywords.extract("we fish big fish", 9).iter().map(|keyword| keyword.start()),
        );
        starts.sort();
        starts
    };
    let keywords = Keywords::text_rank(&segmenter).unwrap();
    assert_eq!(starts(keywords.clone()), [3]);
    assert_eq!(starts(keywords.clone().per_tag()), [3, 12]);
    assert!(starts(keywords.with_window(2)).is_empty());
}

#[test]
fn a_row_of_the_table_counts_for_every_spelling() {
    let idf = Idf::read(reader("Python 1\n手機 2\n甲 10\n乙 10\n丙 10")).unwrap();
    let keywords = Keywords::tf_idf(&Segmenter::jieba(), idf);
    assert_weights(&keywords, "Python python", &[("Python", 1.0)]);
    assert_weights(&keywords, "python Python", &[("python", 1.0)]);
    assert_weights(&keywords, "手机", &[("手机", 2.0)]);
    assert_error(Idf::read(reader("北京\t5\t1.2")), ErrorKind::Syntax, "line 1");
}

#[test]
fn rows_stop_words_and_the_least_length_can_be_changed() {
    let tagged = builtin::<Segmenter>("jieba-tagged");
    let idf = Idf::new([("北京", 1.0), ("python", 2.0), ("猫", 3.0), ("the", 4.0)]).unwrap();
    let idf = idf.with_entries([("Python", 9.0), ("天安门", 5.0)]).unwrap();
    let ranked = |keywords: Keywords| {
        let found = keywords.extract("the python，北京 天安门 猫", 9);
        joined(found.iter().map(|word| format!("{}/{}", word.text(), word.tag().unwrap())))
    };
    let keywords = Keywords::tf_idf(&tagged, idf);
    assert_eq!(ranked(keywords.clone()), "python/eng 天安门/ns 北京/ns");
    assert_eq!(ranked(keywords.clone().with_min_length(3)), "python/eng 天安门/ns");
    let replaced = keywords.without_stop_words().with_stop_words(["python"]).with_min_length(1);
    assert_eq!(ranked(replaced), "天安门/ns the/eng 猫/n 北京/ns");
}
