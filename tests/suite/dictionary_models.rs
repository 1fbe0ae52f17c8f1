//! Cutting by a dictionary, and users' words with every model.

use std::collections::HashSet;
use std::sync::Arc;

use allocation_counter::measure;
use hmmkit::text::{Segmenter, Text, UserWord, UserWords};
use hmmkit::{ErrorKind, Load, Model, ModelKind, Registry, Save};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

fn with(model: &str, list: &str) -> Segmenter {
    builtin::<Segmenter>(model).with_words(&UserWords::read(reader(list)).unwrap()).unwrap()
}

fn small(dictionary: &str, hmm: &str) -> Segmenter {
    Segmenter::from_dictionary(reader(dictionary), &builtin::<Model<String, char>>(hmm)).unwrap()
}

/// The expected words are jieba's own.
#[test]
fn the_route_the_hmm_and_search_mode() {
    let (jieba, tagged) = (builtin::<Segmenter>("jieba"), builtin::<Segmenter>("jieba-tagged"));
    assert_eq!(joined(jieba.cut("他来到了网易杭研大厦")), "他 来到 了 网易 杭研 大厦");
    assert_eq!(joined(jieba.without_hmm().unwrap().cut("网易杭研大厦")), "网易 杭 研 大厦");
    assert_eq!(joined(tagged.cut("我爱北京天安门")), "我/r 爱/v 北京/ns 天安门/ns");
    let found = jieba.cut_for_search("于中国科学院");
    assert_eq!(joined(&found), "于 中国 科学 学院 科学院 中国科学院");
    assert_eq!((found[4].range(), found[5].range()), (9..18, 3..18));
    assert_eq!(Registry::new().kind("jieba").unwrap(), ModelKind::Segmenter);
    assert_error(
        builtin::<Segmenter>("jieba-seg").without_hmm(),
        ErrorKind::WrongKind,
        "no dictionary",
    );
}

#[test]
fn words_cross_scripts_but_never_cut_into_one() {
    let jieba = builtin::<Segmenter>("jieba");
    for expected in [
        "买 T恤 做 B超 学 C++ 和 AT&T",
        "café 有 1,000 个 don't",
        "XT 恤 涨 了 37.5% ， 20 人",
        "江南style",
    ] {
        assert_eq!(joined(jieba.cut(&expected.replace(' ', ""))), expected);
    }
    assert_eq!(joined(jieba.cut(" A 股，北\u{e0100}京")), "A 股 ， 北\u{e0100}京");
}

#[test]
fn user_words_compete_by_frequency() {
    for (list, expected) in [
        ("和服", "提供 产品 和 服务"),
        ("和服", "她 穿着 和服"),
        ("台中 0", "台 中 正确"),
        ("产品和 100000000", "提供 产品和 服务"),
    ] {
        assert_eq!(joined(with("jieba", list).cut(&expected.replace(' ', ""))), expected);
    }
    let tagged = with("jieba-tagged", "卡尔·马克思\n95号汽油\n北京 9\n天安门 x1\t5\n云原生 nz");
    assert_eq!(
        joined(tagged.cut("卡尔·马克思，北京云原生")),
        "卡尔·马克思/nrt ，/x 北京/ns 云原生/nz"
    );
    let petrol = tagged.cut("95号汽油");
    assert!(
        petrol.len() == 1 && petrol[0].tag().is_some_and(|tag| tag.starts_with('n')),
        "{petrol:?}"
    );
    assert_eq!(joined(with("jieba-pos", "卡尔·马克思").cut("卡尔·马克思")), "卡尔·马克思/nrt");
}

#[test]
fn user_words_with_every_model() {
    let trained = Segmenter::train(&corpus("chinese.seg")).unwrap();
    for segmenter in
        [builtin("jieba"), builtin("jieba-seg"), builtin("jieba-pos"), Arc::new(trained)]
    {
        let cut = |list: &str, text: &str| {
            let segmenter = segmenter.with_words(&UserWords::read(reader(list)).unwrap()).unwrap();
            Vec::from_iter(segmenter.cut(text).iter().map(|token| token.text().to_owned()))
        };
        assert!(
            cut("很酷 0\n学生 0", "这个很酷，学生")
                .iter()
                .all(|word| word != "很酷" && word != "学生")
        );
        for (list, text, word) in [
            ("5G", "这个文件有2.5G", "2.5G"),
            ("14", "圆周率约是3.14", "3.14"),
            ("don", "I don't know", "don't"),
            ("小米 SU7\n哈利 波特", "小米 SU7 和哈利 波特", "小米 SU7"),
            ("小米 SU7\n哈利 波特", "小米 SU7 和哈利 波特", "哈利 波特"),
        ] {
            assert!(
                cut(list, text).iter().any(|token| token.contains(word)),
                "{list}: {:?}",
                cut(list, text)
            );
        }
        assert_eq!(cut("🇨🇳", &"🇨🇳".repeat(20_000)).len(), 20_000);
    }
    assert_eq!(joined(with("jieba-seg", "很酷 0").cut("这个很酷")), "这个 很 酷");
    assert_eq!(
        joined(with("jieba-seg", "北京大学生\n大学").cut_for_search("北京大学生")),
        "大学 北京大学生"
    );
}

#[test]
fn lists_read_as_people_write_them() {
    let list = "\u{feff}甲\t3\tn\r\n乙  4  v \n丙 丁\t 5 \niPhone 15\tnz\n甲 7\n戊\u{3000}1e3\n1,000\n\nNew York\n己 0";
    let words = UserWords::read(reader(list)).unwrap();
    let expected = [
        ("甲", Some(7)),
        ("乙", Some(4)),
        ("丙 丁", Some(5)),
        ("iPhone 15", None),
        ("戊", Some(1000)),
        ("1,000", None),
        ("New York", None),
    ];
    assert_eq!((Vec::from_iter(words.iter()), words.removals()), (expected.to_vec(), 1));
    for (row, cause) in [
        ("甲 -5", "from 0"),
        ("甲 1,000 n", "not a frequency"),
        ("甲 1e999", "from 0"),
        (&"哈".repeat(100_000), "too long"),
    ] {
        let error = UserWords::read(reader(&format!("乙\n{row}"))).unwrap_err();
        assert!(error.line() == Some(2) && error.message().contains(cause), "{error}");
    }
}

#[test]
fn tenants_share_the_dictionary_and_see_only_their_own_words() {
    let (jieba, word) = (builtin::<Segmenter>("jieba"), |at: u32| {
        String::from_iter([0, 7, 9].map(|step| char::from_u32(0x5000 + at * step).unwrap()))
    });
    let mut tenant = Segmenter::clone(&jieba);
    for at in 0..200 {
        tenant = tenant.with_words(&UserWords::new([&word(at), &word(at + 200)]).unwrap()).unwrap();
    }
    assert!((0..400).all(|at| tenant.without_hmm().unwrap().cut(&word(at)).len() == 1));
    let (first, mut kept) = (word(1), None);
    let taken = measure(|| {
        kept =
            tenant.with_words(&UserWords::new([UserWord::new(&first).frequency(0)]).unwrap()).ok()
    });
    assert!(taken.bytes_current < 10_000, "{} bytes", taken.bytes_current);
    let counts = [&kept.unwrap(), &tenant, &jieba]
        .map(|model| model.without_hmm().unwrap().cut(&first).len());
    assert_eq!(counts, [3, 1, 3]);
}

/// `cut` runs a kernel of its own, and `n_best` and the confidence run the lattice.
#[test]
fn the_best_route_is_the_lattices_and_confidence_is_a_words_share() {
    let letters = ["北", "京", "大", "学", "龘", "𠮷", "T", "\u{fe00}"];
    for seed in 0..300 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let letters = &letters[..3 + seed as usize % 6];
        let mut word = |longest| {
            String::from_iter(
                (0..rng.random_range(1..longest)).map(|_| *letters.choose(rng).unwrap()),
            )
        };
        let rows: String = (0..14).map(|at| format!("{} {}\n", word(6), 1 << (at % 3))).collect();
        let (added, text) = (word(4), word(11));
        let mut segmenter = small(&rows, "jieba-seg");
        if seed % 2 == 0 {
            segmenter = segmenter
                .with_words(&UserWords::new([UserWord::new(&added).frequency(seed % 3)]).unwrap())
                .unwrap();
        }
        assert_eq!(
            segmenter.worker().n_best(&text).unwrap().next().unwrap().0,
            segmenter.cut(&text),
            "seed {seed}"
        );

        let segmenter = segmenter.without_hmm().unwrap();
        let cuts: Vec<_> = segmenter.worker().n_best(&text).unwrap().collect();
        assert_eq!(cuts.iter().map(|cut| &cut.0).collect::<HashSet<_>>().len(), cuts.len());
        let total: f64 = cuts.iter().map(|cut| cut.1.prob()).sum();
        let tokens = segmenter.worker().cut_with_confidence(&text).unwrap();
        assert!(tokens.iter().map(|pair| &pair.0).eq(&cuts[0].0), "seed {seed}");
        for (token, confidence) in tokens {
            let holding = cuts.iter().filter(|cut| cut.0.contains(&token));
            assert_near(confidence, holding.map(|cut| cut.1.prob()).sum::<f64>() / total, 1e-9);
        }
    }
}

#[test]
fn a_long_run_takes_the_lattices_route_too() {
    let jieba = builtin::<Segmenter>("jieba");
    for shift in 0..11 {
        let text = "的".repeat(shift) + &"中华人民共和国科学院大".repeat(60);
        assert_eq!(jieba.cut(&text), jieba.worker().n_best(&text).unwrap().next().unwrap().0);
    }
}

#[test]
fn a_dictionary_model_is_one_file() {
    let segmenter = small("北京 30 ns\n大学 20 n\n\"引\"号 2\n北京 10 nz\n没有 0", "jieba-pos");
    let file = segmenter.to_ron().unwrap();
    let (loaded, text) = (Segmenter::from_ron(&file).unwrap(), "北京大学\"引\"号，杭研");
    assert_eq!((loaded.cut(text), loaded.to_ron().unwrap()), (segmenter.cut(text), file.clone()));
    assert_eq!(
        joined(loaded.cut(Text::new("北京大学").split_at(9).unwrap())).split(' ').next(),
        Some("北京/nz")
    );
    assert!(file.contains("total: 62.0") && loaded.dictionary_len() == Some(4));
    assert_error(
        Segmenter::from_ron(&file.replacen("大学", "北京", 1)),
        ErrorKind::InvalidModel,
        "twice",
    );
    assert_error(
        Segmenter::from_ron(&file.replacen("version: 1", "version: 2", 1)),
        ErrorKind::NewerVersion,
        "version 2",
    );
    assert_error(
        Segmenter::from_dictionary(reader("\n"), &builtin("jieba-seg")),
        ErrorKind::InvalidModel,
        "no word",
    );
}

#[test]
fn whatever_can_be_made_can_be_saved() {
    let list = |rows| UserWords::read(reader(rows)).unwrap();
    let text = "云原生应用在北京大学，杭研 machine learning";
    let plain = Model::builder().start([("S-x", 1.0)]).emission("S-x", [('北', 1.0)]).build();
    for base in [
        small("北京 30 ns\n大学 20 n\n应用 5", "jieba-seg"),
        small("北京 30 ns\n大学 20 n", "jieba-seg").without_hmm().unwrap(),
        Segmenter::new(&plain.unwrap()).unwrap(),
        Segmenter::train(&corpus("chinese.seg")).unwrap(),
    ] {
        let changed = base.with_words(&list("云原生 nz\n北京 0\nmachine learning 3")).unwrap();
        let changed = changed.with_words(&list("云原生\n京大 900")).unwrap();
        for segmenter in [base, changed] {
            let file = segmenter.to_ron().unwrap();
            let loaded = Segmenter::from_ron(&file).unwrap();
            assert_eq!(loaded.to_ron().unwrap(), file);
            assert_eq!(
                loaded.worker().cut_with_confidence(text).unwrap(),
                segmenter.worker().cut_with_confidence(text).unwrap()
            );
        }
    }
}

/// The build script has readers of its own.
#[test]
fn the_built_in_tables_hold_what_their_sources_do() {
    let source = |name: &str| data("../../src/registry/builtin").join(name);
    for name in ["jieba-seg", "jieba-pos"] {
        let parsed = Model::<String, char>::load(source(&format!("{name}.ron"))).unwrap();
        assert!(parsed == *builtin(name), "{name}");
    }
    let words = hmmkit::format::TextReader::open(source("jieba-words.txt")).unwrap();
    let loaded = Segmenter::from_dictionary(words, &builtin("jieba-seg")).unwrap();
    let without_licence = |segmenter: &Segmenter| {
        let file = segmenter.to_ron().unwrap();
        file[file.find("total:").unwrap()..].to_owned()
    };
    assert!(without_licence(&loaded) == without_licence(&Segmenter::jieba()));
    let text = "γ射线和江南style，卡拉OK龘杭研";
    assert_eq!(loaded.cut(text), Segmenter::jieba().cut(text));
}
