//! Corpora as people have them: each reads as its user means it, or is refused with the cause.

use hmmkit::ErrorKind::{
    AmbiguousTagColumn, AmbiguousWordColumn, InvalidInput, InvalidOption, Syntax,
};
use hmmkit::text::{CorpusFormat, CorpusReader, Sentence};

use crate::support::*;

const CONLLU: &str =
    "1\t北京\tjing\tPROPN\tNR\t_\t_\t_\t_\t_\n2\t人\tren\tNOUN\tNN\t_\t_\t_\t_\t_\n";

fn read(corpus: CorpusReader, name: &str, text: &str) -> hmmkit::Result<String> {
    let show = |sentence: &Sentence| match sentence.tags().len() {
        0 => joined(sentence.words()),
        _ => joined(sentence.words().zip(sentence.tags()).map(|(w, tag)| format!("{w}:{tag}"))),
    };
    Ok(corpus.read(reader(text).named(name))?.iter().map(show).collect::<Vec<_>>().join(" | "))
}

fn column(corpus: CorpusReader, column: &str) -> CorpusReader {
    corpus.column(column.parse().unwrap())
}

#[test]
fn a_taggers_corpus() {
    for (name, text, expected) in [
        (
            "daily.txt",
            "19980101-01-001-001/m [南京/ns 图书馆/n]nt 开放/v [/w 注/v ]/w",
            "南京:ns 图书馆:n 开放:v [:w 注:v ]:w",
        ),
        ("2014.txt", "[[南京/ns 市/n]/ns 图书馆/n]/nt", "南京:ns 市:n 图书馆:n"),
        ("a.pos", "[sic/FW [1/2]/CD runs/S[dcl]", "[sic:FW [1/2]:CD runs:S[dcl]"),
        ("a.pos", r"1\/2/CD \/SYM \*/SYM", r"1/2:CD \:SYM *:SYM"),
        ("a.txt", "我_PN and/or_CC a_b_NN", "我:PN and/or:CC a_b:NN"),
        ("a.tsv", "word\ttag\nword\tNN\n\nword\ttag\nb\tX", "word:NN | b:X"),
        ("a.tsv", "ID\tToken\tLemma\tPOS\n1\tCats\tcat\tN\n2\tgo\tgo\tV", "Cats:N go:V"),
        ("a.tsv", "\"\"\"\"\tQ\n\"a,b\"\tX\n\t\n\"\tQ\nc\tX\n\"\tQ", "\":Q a,b:X | \":Q c:X \":Q"),
        ("eng.train", "-DOCSTART- -X- -X- O\n\nEU NNP B-NP B-ORG\n# # O O", "EU:NNP #:#"),
        ("train.txt", "# sent_id = 1\nCats NNS B-NP\n1\\/2 CD I-NP", "Cats:NNS 1/2:CD"),
        ("a.conll", CONLLU, "北京:PROPN 人:NOUN"),
        ("a.txt", CONLLU, "北京:PROPN 人:NOUN"),
        ("a.conllu", "# global.columns = ID FORM UPOS LEMMA\n1\tCats\tNOUN\tcat", "Cats:NOUN"),
        ("a", "# global.columns = FORM UPOS\na\tDET\n#\tSYM\n\nb\tX", "a:DET #:SYM | b:X"),
        ("a.tsv", "北\tB\n京\tE", "北:B 京:E"),
        ("a.iob2", "# text = a\n1\tSID\tB-ORG\ts\n2\thar\tO\ts", "SID:B-ORG har:O"),
        (
            "a.tsv",
            "#\thttp://a.org/b\t[2020-01-01]\t\n1\tin\tO\tO\n2\tUlm\tB-LOC\tO",
            "in:O Ulm:B-LOC",
        ),
        ("a.tsv", "#\tWikipedia\t[2020-01-01]\n1\tin\tO\n2\tUlm\tB-LOC", "in:O Ulm:B-LOC"),
        ("a.tsv", "## 구분자 : 탭\n## id\tthe sentence\n서\tB-LC\n울\tI-LC", "서:B-LC 울:I-LC"),
        ("a.tsv", "# first file\n#Paris\tB-LOC\n#\tSYM\nis\tO\n\n# END", "#Paris:B-LOC #:SYM is:O"),
        ("a.conll", "# comment\nCats NNS\n# SYM", "Cats:NNS #:SYM"),
        ("a.tsv", "猫\t名詞,一般\nが\t助詞\nEOS\n犬\t名詞\nEOS", "猫:名詞,一般 が:助詞 | 犬:名詞"),
        ("a.tsv", "我\tO\n \tO\n爱\tO", "我:O  :O 爱:O"),
    ] {
        assert_eq!(read(CorpusReader::tagged(), name, text).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_segmenters_corpus() {
    for (name, text, expected) in [
        ("a.tsv", "北\tB\n京\tE\n人\tS\n\n图\tB\n书\tM\n馆\tE", "北京 人 | 图书馆"),
        ("a.txt", "北 B\n京 I\n人 B", "北京 人"),
        ("a.data", "北 CN B-NR\n京 CN E-NR\n20 NUM S-CD", "北京 20"),
        ("a.tsv", "tag\tchar\nB\t北\nE\t京", "北京"),
        ("a.tsv", "北\tNR-B\n京\tNR-E\n人\tNN-S", "北京 人"),
        ("a.seg", "나는 학교에 간다", "나는 학교에 간다"),
        ("a.pos", "北/B 京/E 人/S", "北京 人"),
        ("a.tsv", "一\tm\n人\tn", "一:m 人:n"),
        ("a.txt", CONLLU, "北京 人"),
        ("a.txt", "19980101-01-001-001 北京 人\n1/2 的 人", "北京 人 | 1/2 的 人"),
    ] {
        assert_eq!(read(CorpusReader::words(), name, text).unwrap(), expected, "{text}");
    }
    let words = CorpusReader::words().format(CorpusFormat::Words);
    assert_eq!(read(words, "a.txt", "a_B c_D").unwrap(), "a_B c_D");
}

#[test]
fn a_column_is_counted_from_one() {
    let tags =
        |number, name, text| read(column(CorpusReader::tagged(), number), name, text).unwrap();
    assert_eq!(tags("3", "a.conll", "Cats NNS B-NP"), "Cats:B-NP");
    assert_eq!(tags("3", "a.conllu", CONLLU), "北京:jing 人:ren");
    assert_eq!(tags("5", "a.conllu", CONLLU), tags("xpos", "a.conllu", CONLLU));
}

#[test]
fn what_is_unclear_or_means_nothing_is_refused() {
    let (tagged, words) = (CorpusReader::tagged, CorpusReader::words);
    for (corpus, name, text, kind, cause) in [
        (words(), "a.txt", "我_PN 爱_VV 北京_NR", InvalidOption, "`underscore`"),
        (words(), "a.tsv", "B\t北\nE\t京", AmbiguousWordColumn, "before the words"),
        (tagged(), "a.tsv", "By: me\nword\ttag\na\tB", Syntax, "line 2: this is a heading"),
        (words(), "a.seg", "我 r\n北京 ns", InvalidOption, "`columns`"),
        (words(), "a.tsv", "北\tB-LOC\n京\tI-LOC\n是\tO", Syntax, "no place in a word"),
        (tagged(), "a.tsv", "DET\tthe\nNOUN\tdog", AmbiguousWordColumn, "before the words"),
        (tagged(), "a.pos", "DT/the NN/dog", AmbiguousWordColumn, "before the words"),
        (tagged(), "a.tsv", "The\tthe\tDT\ndog\tdog\tNN", AmbiguousTagColumn, "lemmas"),
        (tagged(), "a.conllu", "1\t_\t_\tX\t_\t_\t_\t_\t_\t_", InvalidInput, "withheld"),
        (CorpusReader::tagged_words(), "a.tsv", "北\tB\n京\tE", InvalidInput, "has no tag"),
        (tagged(), "a.tsv", "a DT\nNew York NNP", Syntax, "line 2: the first row has 2"),
        (column(tagged(), "xpos"), "a.pos", "a/B", InvalidOption, "does not apply"),
        (column(tagged(), "xpos"), "a.tsv", "a\tB", InvalidOption, "a number"),
        (column(tagged(), "3"), "a.tsv", "a\tB", AmbiguousTagColumn, "2 columns"),
        (column(tagged(), "1"), "a.tsv", "a\tB", AmbiguousWordColumn, "holds no tags"),
        (column(tagged(), "11"), "a.conllu", CONLLU, InvalidOption, "no column 11"),
        (column(words(), "upos"), "a.conllu", CONLLU, InvalidOption, "does not apply"),
        (column(words(), "2"), "a.tsv", "北京\tns", InvalidOption, "does not apply"),
    ] {
        assert_error(read(corpus, name, text), kind, cause);
    }
}

#[test]
fn an_error_has_its_own_line_in_a_long_file() {
    for before in [3, 700] {
        let text = format!("{}oops\n{}", "a/B\n".repeat(before), "a/B\n".repeat(700));
        let place = format!("a.pos: line {}: \"oops\"", before + 1);
        assert_error(read(CorpusReader::tagged(), "a.pos", &text), Syntax, &place);
    }
}

#[test]
fn the_column_of_words_can_be_named() {
    let second = || CorpusReader::tagged().word_column(2.try_into().unwrap());
    assert_eq!(read(second(), "a.tsv", "DET\tthe\nNOUN\tdog").unwrap(), "the:DET dog:NOUN");
    assert_eq!(read(second(), "a.pos", "DT/the CD/1/2").unwrap(), "the:DT 1/2:CD");
}

#[test]
fn marked_characters_make_tagged_words() {
    let text = "北\tB-ns\n京\tE-ns\n \tO\n人\tS-n";
    assert_eq!(read(CorpusReader::tagged_words(), "a.tsv", text).unwrap(), "北京:ns 人:n");
}

#[test]
fn words_are_spaced_as_their_script_is() {
    for (words, text) in [
        ("He said , \" I do n't ( yet ) . \"", "He said, \"I don't (yet).\""),
        ("我 爱 New York ， 2010 年", "我爱New York，2010年"),
    ] {
        assert_eq!(Sentence::untagged(words.split(' ')).text(), text);
    }
}

#[test]
fn a_corpus_that_would_mean_something_else_is_refused_with_its_line() {
    let (tagged, words) = (CorpusReader::tagged, CorpusReader::words);
    let rows = |row: fn(usize) -> String| String::from_iter((0..400).map(row));
    for (corpus, name, text, cause) in [
        (tagged(), "a.txt", "猫/名詞/ネコ が/助詞/ガ", "hold \"/\""),
        (tagged(), "a.txt", "猫/ネコ が/ガ", "respell"),
        (tagged(), "a.txt", "나/NP+는/JX 학교/NNG+에/JKB", "hold \"/\""),
        (tagged(), "a.tsv", "en:Anna\tB-PER\nen:sings\tO", "hold \":\""),
        (tagged(), "a.tsv", "Anna lives in Oslo\tB-PER O O B-LOC", "like sentences"),
        (tagged(), "a.tsv", "北京\tB-LOC I-LOC", "white space"),
        (tagged(), "a.tsv", "Ford\tB-PER,B-ORG\nMotors\tI-ORG", "nested entities"),
        (tagged(), "a.tsv", "猫\t名詞,一般,猫,ネコ\nEOS", "respell"),
        (tagged(), "a.tsv", &rows(|n| format!("w{n}\tgloss{n}\n\n")), "400 different tags"),
        (tagged(), "a.tsv", &rows(|n| format!("w{n}\tX\n")), "one sentence"),
        (words(), "a.txt", "ฉัน|ชอบ|กิน|ข้าว|", "hold \"|\""),
        (words(), "a.txt", "{\"tokens\": [\"Anna\", \"sings\"]}", "many words hold"),
        (words(), "a.txt", "(S (NP (NNS Cats)) (VP (VBP sleep)))", "many words hold"),
        (words(), "a.txt", "Anna lives in Oslo\tB-PER O O B-LOC", "like tags"),
        (words(), "a.txt", "ฉัน | ชอบ | กิน | ข้าว", "between the words"),
        (words(), "a.txt", "猫 ねこ 名詞 6\nが が 助詞 9\nEOS", "`columns`"),
        (tagged(), "a.txt", "Anna_NNP_B-PER sings_VBZ_O", "many words hold"),
        (tagged(), "a.tsv", "北0\tB-LOC\n京1\tI-LOC", "a character and a number"),
        (tagged(), "a.tsv", "我\u{2}们\tO\u{2}O", "many words hold"),
        (words(), "a.txt", "我们喜欢北京。\n他们住在上海。", "like sentences"),
        (words(), "a.txt", &rows(|n| format!("词{n}\n")), "one word"),
        (words(), "a.txt", &rows(|n| format!("词{n} 名詞\n")), "two words"),
        (words(), "a.txt", "我们#PN 喜欢#VV 北京#NR", "hold \"#\""),
        (tagged(), "a.tsv", &rows(|n| format!("w{n}\t{}\tX\n", n % 20 * 4)), "as offsets do"),
        (words(), "a.tsv", &rows(|_| "北\t1\n京\t0\n\n".into()), "one character"),
        (words(), "a.txt", &rows(|_| "chủ_tịch nước đã đến\n".into()), "has a space"),
        (words(), "a.txt", "나 는 학교 에 가 ㄴ다", "SpaceAfter=No"),
        (words(), "a.txt", "ذهب ال ولد ل ال مدرسة", "SpaceAfter=No"),
    ] {
        let error = read(corpus, name, &format!("\n{text}")).expect_err(text);
        assert!(error.line() == Some(2) && error.message().contains(cause), "{text}: {error}");
    }
    let bilu = read(words(), "a.tsv", "在\tU\n北\tB\n京\tI\n市\tL").unwrap();
    assert_eq!(bilu, "在 北京市");
    let mecab = "猫\t名詞,一般\nが\t助詞,格助詞\nEOS";
    assert_error(read(words(), "a.txt", mecab), InvalidOption, "`columns`");
    let morphemes = Sentence::untagged(["나", "는", "학교", "에"]);
    assert_error(hmmkit::text::Segmenter::train([&morphemes]), InvalidInput, "SpaceAfter=No");
}
