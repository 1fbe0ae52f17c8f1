//! What the rows of a word list mean.

use hmmkit::text::{Segmenter, UserWord, UserWords};

use crate::support::*;

/// Each entry as `word|frequency|tag`.
fn read(list: &str) -> String {
    let words = UserWords::read(reader(list)).unwrap_or_else(|error| panic!("{list}: {error}"));
    let show = |entry: UserWord| {
        let frequency = entry.given_frequency().map(|count| count.to_string()).unwrap_or_default();
        format!("{}|{frequency}|{}", entry.word(), entry.given_tag().unwrap_or_default())
    };
    Vec::from_iter(words.entries().map(show)).join("\n")
}

fn import(list: &str) -> hmmkit::Result<Segmenter> {
    Segmenter::from_dictionary(reader(list), &builtin("jieba-seg"))
}

#[test]
fn notes_are_read_in_every_layout() {
    for (notes, lists) in [
        (
            "5|n",
            &["剧本杀 5 n", "剧本杀 n 5", "剧本杀 v 2 n 3", "剧本杀\tn\t5", "剧本杀，5，n"][..],
        ),
        ("5|n", &["剧本杀 5 n # 注释", "\"剧本杀\",\"5\",\"n\"", "word;freq;tag\n剧本杀;5;n\n;;"]),
        ("5|", &["\"剧本杀\"\t5", "剧本杀 \t 5", "5\t剧本杀", "剧本杀,5,", "剧本杀 ju'ben'sha 5"]),
        ("5|", &["# Rime\n---\nname: x\n...\n剧本杀\tkek6 bun2 saat3\t5", "剧本杀 jubensha 5"]),
        ("|", &["剧本杀 ju4 ben3 sha1", "剧本杀 jù běn shā", "'ju'ben'sha 剧本杀"]),
        ("|", &["剧本杀\tju ben sha\t0"]),
        ("|n", &["剧本杀,n", "剧本杀/n", "剧本杀 n"]),
        ("|名词", &["剧本杀 名词"]),
        ("|nr2", &["剧本杀 nr2"]),
        ("|PERSON", &["剧本杀 PERSON"]),
        ("|NOUN", &["剧本杀 NOUN"]),
        ("|game", &["剧本杀 game"]),
    ] {
        for list in lists {
            assert_eq!(read(list), format!("剧本杀|{notes}"), "{list}");
            let imported = import(list).unwrap().without_hmm().unwrap();
            assert_eq!(joined(imported.cut("玩剧本杀")), "玩 剧本杀", "{list}");
        }
    }
    assert_eq!(read("卡拉OK ka la ok 5\nT恤 t xu 3"), "卡拉OK|5|\nT恤|3|");
    assert_eq!(read("9\t剧本杀\n8\t2008\n7\tn"), "剧本杀|9|\n2008|8|\nn|7|");
}

#[test]
fn words_keep_their_spaces_and_punctuation() {
    let words = "react native|小米 SU7|哈利 波特|New York|维生素B,12|Windows NT|华为 5G|km/h|1,000|\
        C#|#话题#|Symphony #5|360 安全卫士|苹果 pro Max|一不做，二不休|log in";
    for word in words.split('|') {
        assert_eq!(read(&format!("甲\n{word}")), format!("甲||\n{word}||"));
        assert_eq!(read(&format!("{word} 3 nz")), format!("{word}|3|nz"));
        assert_eq!(read(&format!("{word}\t3")), format!("{word}|3|"));
    }
    assert_eq!(read("\"小米 14\" nz\n\"a # b\""), "小米 14||nz\na # b||");
}

#[test]
fn a_doubtful_row_is_refused_with_its_line() {
    for (list, cause) in [
        ("甲\n剧本杀 1O", "plain digits"),
        ("甲\n剧本杀 1.500", "plain digits"),
        ("甲\n剧本杀\t#N/A\tn", "#N/A"),
        ("甲\n剧本杀,1O", "plain digits"),
        ("甲\n剧本杀 not_a_number", "plain digits"),
        ("甲\n剧本杀 20次 n", "plain digits"),
        ("甲\n剧本杀 5\tn", "double quotes"),
        ("甲\n剧本杀 5 n extra", "out of place"),
        ("甲\n剧本杀 n 20 v", "out of place"),
        ("甲\n剧本杀/n 5", "out of place"),
        ("甲\n5\t剧本杀", "word first"),
        ("5\t甲\n剧本杀\t5", "as the first row"),
        ("\n9 甲\n5 剧本杀", "frequency <tab> word"),
        ("\n---\n剧本杀", "header"),
        ("My words\nword,freq\n剧本杀,5", "heading row"),
        ("甲\n\"剧本\n杀\",5", "line break"),
        ("\nword,freq,source\n剧本杀,5,weibo", "no column \"source\""),
        ("\nid\t词语\t词频\n1\t剧本杀\t5", "no column \"id\""),
        ("甲\n剧本杀:5", "out of place"),
        ("甲\n机器学习,\"1,500\",n", "plain digits"),
        ("甲\nTokyo,city,5", "out of place"),
        ("word,count\n剧本杀,5,n", "as the first row"),
        ("word,count\n剧本杀 5", "as the first row"),
    ] {
        for error in [UserWords::read(reader(list)).unwrap_err(), import(list).unwrap_err()] {
            assert!(error.line() == Some(2) && error.message().contains(cause), "{list}: {error}");
        }
    }
}

#[test]
fn a_list_gives_back_all_it_was_given() {
    let list = "乙 0.5 n\n甲 0\n丙 v\n乙 nz";
    assert_eq!(read(list), "乙|0.5|nz\n甲|0|\n丙||v");
    let words = UserWords::read(reader(list)).unwrap();
    assert!(UserWords::new(words.entries()).unwrap().entries().eq(words.entries()));
}

#[test]
fn a_word_that_is_listed_twice_keeps_its_last_frequency_and_its_last_tag() {
    for rows in ["北京大学 5000\n北京大学 nt", "北京大学 1 nt\n北京大学 5000"] {
        let list = format!("北京 100 ns\n大学 100 n\n{rows}");
        let segmenter = Segmenter::from_dictionary(reader(&list), &builtin("jieba-pos")).unwrap();
        let token = segmenter.cut("北京大学")[0];
        assert_eq!((token.text(), token.tag()), ("北京大学", Some("nt")), "{rows}");
    }
}

#[test]
fn a_later_row_brings_back_a_deleted_word() {
    let list = "甲 1\n剧本杀 0\n剧本杀";
    assert_eq!(read(list), "甲|1|\n剧本杀||");
    assert_eq!(joined(import(list).unwrap().without_hmm().unwrap().cut("剧本杀")), "剧本杀");
}

#[test]
fn a_morphemes_tag_may_have_a_capital() {
    assert_eq!(read("剧本杀 Ng\n刷 Vg 5\nAndrew Ng"), "剧本杀||Ng\n刷|5|Vg\nAndrew Ng||");
}

#[test]
fn a_heading_gives_the_order_of_the_columns() {
    for list in [
        "pos,count,word\nn,20,剧本杀",
        "词性\t词语\t词频\nn\t剧本杀\t20",
        ",word,freq,tag\n0,剧本杀,20,n",
        "sep=;\nword;freq;tag\n剧本杀;20;n\nword;freq;tag",
        "count word pos\n20  剧本杀 n",
    ] {
        assert_eq!(read(list), "剧本杀|20|n", "{list}");
    }
    assert_eq!(read("word,tag\n\"Paris, Texas\",city"), "Paris, Texas||city");
    assert_eq!(read("\"27\"\" screen\",5"), "27\" screen|5|");
    assert_eq!(read("---\n...\n剧本杀\tndsq\t5\n甲\tl"), "剧本杀|5|\n甲||");
}

#[test]
fn a_list_in_an_unknown_layout_is_refused() {
    let codes = String::from_iter(('a'..='j').map(|c| format!("词{c}\tcode{c}\n")));
    for list in [
        "青空文庫,カスタム名詞,アオゾラブンコ",
        "関西国際空港,関西 国際 空港,カンサイ コクサイ クウコウ,カスタム名詞",
        "東京,1293,1293,3003,名詞,固有名詞,地域,一般,*,*,東京,トウキョウ,トーキョー",
        "剧本杀,*,Ju4 ben3 sha1",
        "劇本殺 剧本杀 [ju4 ben3 sha1] /a game/",
        "とうきょう /東京/",
        "세종시 세종 시",
        "Python:5",
        "剧本杀_n",
        "剧本杀（5）",
        "Paris/PROPN",
        "劇本殺 剧本杀",
        "東京\tトウキョウ\n大阪\tオオサカ",
        "剧本杀: 5",
        "- 剧本杀",
        "剧本杀(ju|ben|sha) 5",
        "{\"word\": \"剧本杀\", \"count\": 5}",
        "<word>剧本杀</word>",
        "cat/SM\ndog/SM\nrun/G",
        "1 的 900\n2 是 800\n3 在 700",
        "猫 5 3\n狗 4 2\n鱼 3 1",
        "1.剧本杀\n2.云原生\n3.元宇宙",
        "•剧本杀\n•云原生\n•元宇宙",
        "'剧本杀',\n'云原生',\n'元宇宙',",
        "剧本杀 Na\n云原生 Nb\n元宇宙 B-ORG",
        "東京 とうきょう\n大阪 おおさか\n台北 ㄊㄞˊ ㄅㄟˇ",
        &codes,
    ] {
        let error = UserWords::read(reader(list)).expect_err(list);
        assert!(error.line() == Some(1) && error.message().contains("write"), "{list}: {error}");
    }
}

#[test]
fn honest_lists_pass_the_checks() {
    for list in [
        "一不做，二不休\n三天打鱼，两天晒网\n前怕狼，后怕虎",
        "小米 SU7\n华为 Mate Pro\n山田 太郎",
        "https://a.org/b\nhttps://a.org/c\nhttps://a.org/d",
        "16:9\n4:3\n21:9\n:-)",
        "\"输入/输出\"\n\"读/写\"\n\"开/关\"",
        "输入/输出 5\n读/写 5\n开/关 5",
        "TCP/IP\nkm/h",
        "1.5倍\n2.5G\n3.15晚会",
        "'s\n'll\n're",
        "a@b.org\nc@b.org\nd@b.org",
        "歼-20\n运-20\n直-10",
    ] {
        assert_eq!(read(list).lines().count(), list.lines().count(), "{list}");
    }
    let jieba = include_str!("../../src/registry/builtin/jieba-words.txt");
    assert!(UserWords::read(reader(jieba)).unwrap().entries().count() > 349_000);
}

#[test]
fn a_tag_given_in_another_spelling_survives_saving() {
    use hmmkit::{Load, Save};

    let fillers = ["甲词", "乙词", "丙词", "丁词"].map(UserWord::new);
    let first = UserWords::new(fillers.into_iter().chain([UserWord::new("雲原生").tag("nz")]));
    let second = UserWords::new([UserWord::new("云原生").frequency(50)]);
    let own = builtin::<Segmenter>("jieba-tagged").with_words(&first.unwrap()).unwrap();
    let own = own.with_words(&second.unwrap()).unwrap();
    for copy in [Segmenter::from_ron(&own.to_ron().unwrap()).unwrap(), own] {
        assert_eq!(copy.cut("云原生")[0].tag(), Some("nz"));
    }
}

#[test]
fn words_in_turn_are_as_if_added_one_by_one() {
    let base = Segmenter::from_words(["云", "原生", "应用"], &builtin("jieba-seg")).unwrap();
    let rows = Vec::from_iter((0..90).map(|at| match at % 3 {
        0 => UserWord::new("云原生").frequency(at * 7 % 50),
        1 => UserWord::new("云原生应用"),
        _ => UserWord::new("应用").frequency(at),
    }));
    let add = |own: Segmenter, &row| own.with_words(&UserWords::new([row]).unwrap()).unwrap();
    let one_by_one = rows.iter().fold(base.clone(), add);
    let in_turn = base.with_words_in_turn(rows.clone()).unwrap();
    assert!(in_turn.user_words().eq(rows));
    for own in [base.with_user_words_of(&in_turn).unwrap(), in_turn] {
        assert!(own.words().eq(one_by_one.words()));
        assert_eq!(own.total_frequency(), one_by_one.total_frequency());
    }
}
