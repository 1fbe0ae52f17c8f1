//! Text as people have it: in other spellings, and with numbers, links and Latin words.

use std::collections::HashSet;
use std::sync::Arc;

use hmmkit::Load;
use hmmkit::text::{CorpusFormat, Segmenter, TagColumn, Text, Token, UserWord, UserWords};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

fn with(model: &str, list: &str) -> Segmenter {
    builtin::<Segmenter>(model).with_words(&UserWords::read(reader(list)).unwrap()).unwrap()
}

/// `expected` has spaces between its words.
#[track_caller]
fn assert_cuts(segmenter: &Segmenter, expected: &str) {
    let tokens = segmenter
        .cut(&expected.replace(' ', ""))
        .iter()
        .map(|token| token.text().to_owned())
        .collect::<Vec<_>>();
    assert_eq!(tokens.join(" "), expected);
}

#[test]
fn what_looks_the_same_is_cut_the_same() {
    let jieba = Segmenter::jieba();
    assert_eq!(joined(jieba.cut("订单A1024\u{200e}已发货")), "订单 A1024 已 发货");
    assert_eq!(joined(jieba.cut("你好\u{200c}世界")), "你好 世界");
    assert_eq!(
        joined(jieba.cut("We\u{200b}went\u{200b} ho\u{ad}me\u{feff}")),
        "We went ho\u{ad}me"
    );
    for expected in [
        "他 在 \u{2f24}学 读 \u{2f42}学",
        "辦理 手機 業務",
        "买 t恤 和 Ｕ盘",
        "می\u{200c}خواهم ， 👨\u{200d}👩\u{200d}👧 ， क्\u{200d}ष",
    ] {
        assert_cuts(&jieba, expected);
    }
    for model in ["jieba", "jieba-seg"] {
        let listed = with(model, "5G手机\n蘋果派\ncafé厅\nl'an号");
        for word in ["5g手机", "５Ｇ手机", "5G手機", "苹果派", "cafe\u{301}厅", "l’an号"]
        {
            assert_cuts(&listed, &format!("买 {word} 。"));
        }
    }
}

#[test]
fn the_exact_spelling_of_a_listed_word_wins() {
    for model in ["jieba", "jieba-seg"] {
        let listed = with(model, "Apple店 9 nt\napple店 9 n");
        assert_eq!(joined(listed.cut("Apple店 apple店 APPLE店")), "Apple店/nt apple店/n APPLE店/n");
    }
    assert_eq!(joined(with("jieba-tagged", "t恤 9 nz").cut("T恤t恤")), "T恤/n t恤/nz");
}

#[test]
fn respelling_moves_no_boundary_and_changes_no_tag() {
    let spellings: [&[&str]; 12] = [
        &["大学", "\u{2f24}学", "大學", "大\u{ad}学", "大\u{200b}学"],
        &["手机", "手機", "\u{200e}手机\u{200f}"],
        &["车站", "車站", "\u{f902}站", "\u{2f9e}站"],
        &["的", "的\u{2060}"],
        &["杭研", "杭\u{200d}研"],
        &["café", "cafe\u{301}", "caf\u{ad}e\u{200e}\u{301}"],
        &["Việt", "Vie\u{323}\u{302}t", "Vie\u{302}\u{323}t"],
        &["don't", "don’t", "donʼt"],
        &["한", "\u{1112}\u{1161}\u{11ab}"],
        &["，", "，\u{feff}"],
        &["14"],
        &[" ", " \u{202a}"],
    ];
    let listed = Arc::new(with("jieba", "的café 50 x\n車站的 900"));
    for segmenter in [builtin("jieba"), builtin("jieba-tagged"), builtin("jieba-pos"), listed] {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
        let forms = |tokens: Vec<Token>| {
            Vec::from_iter(
                tokens
                    .iter()
                    .map(|token| (token.folded().into_owned(), token.tag().map(String::from))),
            )
        };
        for _ in 0..200 {
            let words: Vec<_> =
                (0..rng.random_range(1..8)).map(|_| spellings.choose(rng).unwrap()).collect();
            let plain: String = words.iter().map(|word| word[0]).collect();
            let other: String = words.iter().map(|word| *word.choose(rng).unwrap()).collect();
            let tokens = segmenter.cut(&other);
            assert!(tokens.iter().all(|token| &other[token.range()] == token.text()));
            assert_eq!(forms(tokens), forms(segmenter.cut(&plain)), "{other:?}");
            assert_eq!(
                forms(segmenter.cut_for_search(&other)),
                forms(segmenter.cut_for_search(&plain)),
                "{other:?}"
            );
        }
    }
}

#[test]
fn marks_are_in_the_offsets_of_the_original() {
    let text = "e\u{301}\u{200e}清华\u{ad}大学生";
    let marked = Text::new(text).keep_tagged(6..17, "x").unwrap().split_at(20).unwrap();
    assert_eq!(joined(Segmenter::jieba().cut(marked)), "e\u{301} 清华\u{ad}大/x 学 生");
    let words = UserWords::new([("华大", Some("y"))]).unwrap();
    assert_eq!(Segmenter::jieba().cut(words.mark(text))[2].to_string(), "华\u{ad}大/y");
}

#[test]
fn lists_come_apart_and_addresses_stay_whole() {
    let trained = Arc::new(Segmenter::train(&corpus("chinese.seg")).unwrap());
    for segmenter in [builtin("jieba"), builtin("jieba-seg")] {
        for expected in
            ["年份 2019 , 2020 , 2021", "8 , 16 , 32GB", "90 ; 85", "Color : Red", "共 12,345.5 元"]
        {
            assert_cuts(&segmenter, expected);
        }
        assert_eq!(segmenter.cut(&"1,".repeat(20_000)).len(), 40_000);
    }
    for segmenter in [builtin("jieba"), builtin("jieba-pos"), trained] {
        for (before, address, after) in [
            ("见", "https://example.com/a?b=1", "。"),
            ("(", "http://x.org/wiki/São_(rio)", ")."),
            ("写给", "rui.s+x@exemplo.pt", ", 好"),
            ("'", "http://x.org/Moore's_law/Hertz–Planck", "' is"),
            ("", "www.example.com", "'s page"),
            ("上", "www.163.com", "看"),
            ("", "Www.example.com/a/b", " is down"),
        ] {
            let text = [before, address, after].concat();
            assert!(segmenter.cut(&text).iter().any(|token| token.text() == address), "{text}");
        }
    }
}

#[test]
fn a_listed_word_may_end_between_a_letter_and_a_digit() {
    for model in ["jieba", "jieba-seg"] {
        let listed = with(model, "小米14\nWi-Fi\n5G\nA\nMP\n\"1080\"\n维生素B");
        for expected in
            ["小米14 Pro", "Wi-Fi 6", "2.5G", "5GB", "A4 纸", "MP3", "1080px", "维生素 B12"]
        {
            assert_cuts(&listed, expected);
        }
    }
}

#[test]
fn default_ignorables_and_tatweel_do_not_part_a_word() {
    let jieba = Segmenter::jieba();
    for c in ['\u{fe0f}', '\u{e0100}', '\u{34f}', '\u{180e}', '\u{3164}', '\u{1d173}'] {
        assert_cuts(&jieba, &format!("去 北京{c}大学"));
    }
    // A selector stays with its character, and an emoji keeps its own.
    assert_cuts(&jieba, "去 北京\u{e0100} ， ❤\u{fe0f} 1\u{fe0f}\u{20e3}");
    let rows = "1\tال\t_\tX\t_\t_\t_\t_\t_\tSpaceAfter=No\n2\tكتاب\t_\tX\t_\t_\t_\t_\t_\t_\n";
    let arabic = CorpusFormat::Conllu(TagColumn::Upos).read(reader(rows)).unwrap();
    let trained = Segmenter::train(&arabic).unwrap();
    assert_eq!(joined(trained.cut("الكتـــاب ١٢٣٫٥")), "ال كتـــاب ١٢٣٫٥");
}

#[test]
fn compatible_spellings_have_one_index_term() {
    let jieba = Segmenter::jieba();
    for (spellings, term) in [
        (["３．１４", "3.14"], "3.14"),
        (["５０％", "50%"], "50%"),
        (["ｶﾞｲﾄﾞ", "ガイド"], "ガイド"),
        (["STRASSE", "straße"], "strasse"),
        (["ﬁnal", "Final"], "final"),
        (["ΟΔΟΣ", "οδος"], "οδοσ"),
        (["ılık", "ılıK"], "ılık"),
        (["الـــمدرسة", "المدرسة"], "المدرسة"),
    ] {
        for spelling in spellings {
            assert_eq!(joined(jieba.cut(spelling).iter().map(Token::folded)), term);
        }
    }
}

#[test]
fn a_users_word_may_be_an_address_or_hold_one() {
    for model in ["jieba", "jieba-tagged", "jieba-pos"] {
        let listed = with(model, "help@a.com 5 nz\n官网www.a.com 5 nt");
        let tokens = joined(listed.cut("help@a.com 官网www.a.com"));
        assert_eq!(tokens, "help@a.com/nz 官网www.a.com/nt", "{model}");
    }
    assert_eq!(joined(Segmenter::jieba().cut("www:abc .")), "www : abc .");
}

#[test]
fn sub_words_are_the_same_whether_a_text_is_folded_or_not() {
    for model in ["jieba", "jieba-seg"] {
        let segmenter = builtin::<Segmenter>(model);
        let terms = |text: &str| joined(segmenter.cut_for_search(text).iter().map(Token::folded));
        for word in ["〇", "二〇", "Ａ１", "ｱ1", "①②", "ก1", "Ⅲ期"] {
            assert_eq!(terms(&format!("{word}們北京")), terms(&format!("{word}们北京")));
        }
    }
}

#[test]
fn no_word_list_mark_or_model_makes_a_cut_lose_text() {
    let visible = [
        "北京", "大學", "的", "\u{2f24}", "K8s", "a", "Wi-Fi", "6", "3.5", "é", "\u{301}", "ｶﾞ",
        "，", ".", "'", "ʼ", "a@b.cc", "www.", "❤", "\u{fe0f}", "ب", "ـ", "क्", "\u{1112}",
        "\u{1161}", "\0",
    ];
    let blank = [
        " ", "\u{a0}", "\u{3000}", "\t", "\r\n", "\u{200b}", "\u{200d}", "\u{200e}", "\u{ad}",
        "\u{2000}",
    ];
    let pieces = [&visible[..], &blank, &blank].concat();
    let without_blanks = |text: &str| text.replace(|c| blank.concat().contains(c), "");
    let jieba = Segmenter::jieba();
    let mut segmenters = vec![jieba.like_jieba().unwrap(), jieba.without_hmm().unwrap(), jieba];
    for name in ["jieba-tagged", "jieba-seg", "jieba-pos"] {
        segmenters.push(Segmenter::clone(&builtin(name)));
    }
    for file in ["v1/segmenter.ron", "v2/tagged.ron", "v3/analysed.ron", "v3/custom.ron"] {
        segmenters.push(Segmenter::load(data(file)).unwrap());
    }
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    for round in 0..3000 {
        let parts =
            Vec::from_iter((0..rng.random_range(1..10)).map(|_| *pieces.choose(rng).unwrap()));
        let text = parts.concat();
        let mut some_bytes = || {
            let start = rng.random_range(0..parts.len());
            let end = rng.random_range(start..=parts.len().min(start + 4));
            parts[..start].concat().len()..parts[..end].concat().len()
        };
        let [kept, split, a, b, c] = [(); 5].map(|()| some_bytes());
        let rows = [a, b, c].map(|bytes| {
            let word = format!("{}{}", ["", "\u{200b}"].choose(rng).unwrap(), &text[bytes]);
            (word, *[0, 5, 10_000_000].choose(rng).unwrap())
        });
        let rows = rows.iter().map(|(word, frequency)| UserWord::new(word).frequency(*frequency));
        let words = UserWords::new(rows.clone()).unwrap();
        let segmenter = segmenters[round % segmenters.len()].with_words(&words).unwrap();
        let plain = Text::new(&text);
        let marked = plain.clone().keep(kept).and_then(|text| text.split_at(split.start));
        let running = Text::running(&text, 0..text.len()).unwrap();
        for given in [plain, words.mark(&text), running].into_iter().chain(marked) {
            let tokens = segmenter.cut(given.clone());
            let context = || format!("{round}: {given:?} with {:?}", Vec::from_iter(rows.clone()));
            assert!(tokens.is_sorted_by(|a, b| a.end() <= b.start()), "{}", context());
            let found = String::from_iter(tokens.iter().map(|token| &text[token.range()]));
            assert_eq!(without_blanks(&found), without_blanks(&text), "{}", context());
        }
    }
}

#[test]
fn a_text_of_several_windows_is_cut_as_its_lines_are() {
    let line = format!("我来到北京\u{ad}大学{}www.a.com\r\n", " ".repeat(999));
    let lines = hmmkit::limits::MAX_WINDOW_BYTES / line.len() + 2;
    let (jieba, text) = (Segmenter::jieba(), line.repeat(lines));
    let of_line = jieba.cut(&line);
    let expected = (0..lines).flat_map(|number| {
        let start = number * line.len();
        of_line.iter().map(move |token| (start + token.start(), token.text()))
    });
    assert!(jieba.cut(&text).iter().map(|token| (token.start(), token.text())).eq(expected));
}

fn indexed(segmenter: &Segmenter, text: &str) -> HashSet<(usize, String)> {
    let tokens = segmenter.cut_for_search(text);
    let found: HashSet<_> =
        tokens.iter().map(|token| (token.start(), token.text().to_owned())).collect();
    assert_eq!(found.len(), tokens.len(), "a token comes twice in {text}");
    found
}

#[test]
fn search_mode_gives_every_listed_word_and_latin_part() {
    let listed = with("jieba", "Docker镜像\n人工智能芯片");
    for (text, parts) in [
        ("下载report.pdf", "report pdf report.pdf"),
        ("foo_bar2.rs", "foo bar 2 bar2 rs"),
        ("www.163.com", "www 163 com"),
        ("我在搭Docker镜像仓库", "Docker 镜像 Docker镜像"),
        ("人工智能芯片", "人工 智能 芯片 人工智能"),
    ] {
        let found = indexed(&listed, text);
        assert!(
            parts.split(' ').all(|part| found.iter().any(|token| token.1 == part)),
            "{found:?}"
        );
    }
}

#[test]
fn a_users_word_takes_nothing_out_of_the_index() {
    let jieba = Segmenter::jieba();
    let words = [
        "研究",
        "生命",
        "起源",
        "中国科学院",
        "结合",
        "成分",
        "Docker",
        "3.5",
        "v2",
        "镜像",
        "大学生",
        "，",
    ];
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    for _ in 0..300 {
        let chosen: Vec<&str> = (0..6).map(|_| *words.choose(rng).unwrap()).collect();
        let text = chosen.concat();
        let word: String =
            text.chars().skip(rng.random_range(0..5)).take(rng.random_range(2..7)).collect();
        let added = UserWords::new([UserWord::new(&word).frequency(10_000_000)]).unwrap();
        let after = indexed(&jieba.with_words(&added).unwrap(), &text);
        for token in indexed(&jieba, &text).into_iter().filter(|token| token.1.chars().count() > 1)
        {
            let alone = jieba.without_hmm().unwrap();
            let is_listed = || alone.worker().n_best(&token.1).unwrap().any(|cut| cut.0.len() == 1);
            assert!(after.contains(&token) || !is_listed(), "{word} takes {token:?} from {text}");
        }
    }
}
