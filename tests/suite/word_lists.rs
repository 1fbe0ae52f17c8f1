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
        ("|NOUN", &["剧本杀 NOUN"]),
        ("|game", &["剧本杀 game"]),
    ] {
        for list in lists {
            assert_eq!(read(list), format!("剧本杀|{notes}"), "{list}");
            let imported = import(list).unwrap().without_hmm().unwrap();
            assert_eq!(joined(imported.cut("玩剧本杀")), "玩 剧本杀", "{list}");
        }
    }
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
        ("\n9 甲\n5 剧本杀", "starts with a number"),
        ("\n---\n剧本杀", "header"),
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
fn a_morphemes_tag_may_have_a_capital() {
    assert_eq!(read("剧本杀 Ng\n刷 Vg 5\nAndrew Ng"), "剧本杀||Ng\n刷|5|Vg\nAndrew Ng||");
}
