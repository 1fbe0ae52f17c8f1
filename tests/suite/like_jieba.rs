//! jieba's own tokens, and its calls beside `cut`. The expected values are those of jieba 0.42.1.

use hmmkit::text::{Segmenter, Token, UserWord, UserWords};
use hmmkit::{ErrorKind, Load, Save};

use crate::support::*;

fn barred(tokens: Vec<Token>) -> String {
    Vec::from_iter(tokens.iter().map(Token::to_string)).join("|")
}

fn words<const N: usize>(words: [UserWord; N]) -> UserWords {
    UserWords::new(words).unwrap()
}

#[test]
fn whole_lines_are_cut_as_jieba_cuts_them() {
    let jieba = Segmenter::jieba().like_jieba().unwrap();
    let tagged = builtin::<Segmenter>("jieba-tagged").like_jieba().unwrap();
    let text = "并于2010年上市, café 涨3.5%\r\n買C++";
    assert_eq!(barred(jieba.cut(text)), "并于|2010|年|上市|,| |caf|é| |涨|3.5%|\r\n|買|C++");
    assert_eq!(
        barred(jieba.without_hmm().unwrap().cut(text)),
        "并|于|2010|年|上市|,| |caf|é| |涨|3|.|5|%|\r\n|買|C++"
    );
    assert_eq!(barred(jieba.cut_all(text)), "并于|2010|年|上市|,| |caf|é| |涨|3|.|5|%|\r\n|買|C++");
    assert_eq!(
        barred(tagged.cut(text)),
        "并于/c|2010/m|年/m|上市/ns|,/x| /x|caf/eng|é/x| /x|涨/n|3.5/m|%/x|\r\n/x|買/x|C++/nz"
    );
    assert_eq!(
        barred(jieba.cut_for_search("中华人民共和国")),
        "中华|华人|人民|共和|共和国|中华人民共和国"
    );
    for segmenter in [jieba, tagged] {
        let weighed = segmenter.worker().cut_with_confidence(text).unwrap();
        assert!(weighed.iter().map(|pair| pair.0).eq(segmenter.cut(text)));
        assert_eq!(segmenter.worker().n_best(text).unwrap().next().unwrap().0, segmenter.cut(text));
    }
    assert_error(
        builtin::<Segmenter>("jieba-seg").like_jieba(),
        ErrorKind::WrongKind,
        "no dictionary",
    );
}

#[test]
fn user_words_follow_jiebas_rules_whenever_they_were_added() {
    let list = words(["5G手机", "哈利 波特"].map(UserWord::new));
    let jieba = Segmenter::jieba();
    let before = jieba.with_words(&list).unwrap().like_jieba().unwrap();
    for segmenter in [before, jieba.like_jieba().unwrap().with_words(&list).unwrap()] {
        assert_eq!(barred(segmenter.cut("5G手机5g手机哈利 波特")), "5G手机|5g|手机|哈利| |波特");
    }
}

#[test]
fn full_mode_gives_every_listed_word() {
    assert_eq!(
        barred(Segmenter::jieba().cut_all("我来到北京清华大学, t恤 café")),
        "我|来到|北京|清华|清华大学|华大|大学|,|t恤|café"
    );
}

#[test]
fn words_are_looked_up_listed_and_weighed() {
    let jieba = Segmenter::jieba()
        .with_words(&words([UserWord::new("云原生").tag("nz"), UserWord::new("北京").frequency(0)]))
        .unwrap();
    let notes = |word| jieba.look_up(word).map(|word| (word.frequency(), word.tag()));
    assert_eq!(
        ["云原生", "t恤", "北京", "杭研"].map(notes),
        [Some((1.0, Some("nz"))), Some((4.0, Some("n"))), None, None]
    );
    assert_eq!(jieba.frequency_to_join("台中").unwrap(), 69);
    assert_eq!(jieba.frequency_to_part(["中", "将"]).unwrap(), 494);
}

#[test]
fn an_empty_dictionary_is_filled_by_frequency() {
    let empty = Segmenter::jieba().with_empty_dictionary().unwrap().without_hmm().unwrap();
    assert_eq!((barred(empty.cut("大学生活")), empty.words().count()), ("大|学|生|活".into(), 0));
    let rows = [("大学", 9), ("生活", 9), ("大学生", 1), ("活", 1)];
    let filled = empty
        .with_words(&words(rows.map(|(word, count)| UserWord::new(word).frequency(count))))
        .unwrap();
    let saved = Segmenter::from_ron(&filled.like_jieba().unwrap().to_ron().unwrap()).unwrap();
    assert_eq!(
        [&filled, &saved].map(|model| barred(model.cut("大学生活 "))),
        ["大学|生活", "大学|生活| "]
    );
    assert_eq!(joined(filled.words().map(|word| word.text().to_owned())), "大学 大学生 活 生活");
}

#[test]
fn a_word_that_is_taken_back_leaves_no_trace() {
    let text = "他来到了网易杭研大厦和北京";
    for base in ["jieba", "jieba-seg"].map(builtin::<Segmenter>) {
        let kept = base.with_words(&words([UserWord::new("易杭")])).unwrap();
        let changed = kept
            .with_words(&words([
                UserWord::new("杭研大").frequency(9000),
                UserWord::new("北京").frequency(0),
            ]))
            .unwrap();
        assert_ne!(changed.cut(text), kept.cut(text));
        let restored = changed.without_words(["杭研大", "北京"]).unwrap();
        assert_eq!(
            restored.worker().cut_with_confidence(text).unwrap(),
            kept.worker().cut_with_confidence(text).unwrap()
        );
    }
}
