//! Reading labelled text, and text in general.

use std::io::Read;

use hmmkit::ErrorKind;
use hmmkit::format::TextReader;
use hmmkit::text::{CorpusFormat, Segmenter, Sentence, TagColumn};

use crate::support::*;

#[test]
fn conllu_gives_the_syntactic_words() {
    let upos = corpus("english.conllu");
    assert_eq!(
        upos[0].words().collect::<Vec<_>>(),
        ["We", "do", "n't", "live", "in", "New York", "."]
    );
    assert_eq!(
        (joined(upos[1].words()), joined(upos[1].tags())),
        ("# wins".into(), "SYM VERB".into())
    );
    let xpos = CorpusFormat::Conllu(TagColumn::Xpos)
        .read(TextReader::open(data("corpus/english.conllu")).unwrap());
    assert_eq!(joined(xpos.unwrap()[1].tags()), "NN VBZ");
}

/// Rows of CoNLL-U from `ID FORM UPOS MISC`, separated by commas.
fn conllu(rows: &str) -> String {
    let row = |row: &str| match row.split_whitespace().collect::<Vec<_>>()[..] {
        [id, form, tag, misc] => format!("{id}\t{form}\t_\t{tag}\t_\t_\t_\t_\t_\t{misc}\n"),
        _ => panic!("{row}"),
    };
    rows.split(',').map(row).collect()
}

#[test]
fn a_segmenter_is_given_the_surface_text_and_scored_on_the_words() {
    let text = conllu(
        "1 Sim INTJ _, 1-2 Do _ _, 1 De ADP SpaceAfter=No, 2 o DET _, 3 mar NOUN _,
         4-5 dá-se _ SpaceAfter=No, 4 dá VERB _, 5 SE PRON _, 6 . PUNCT _",
    );
    let gold = CorpusFormat::Conllu(TagColumn::Upos).read(reader(&text)).unwrap();
    assert_eq!((gold[0].text(), gold[1].text()), ("Sim", "Do mar dá-se."));
    assert_eq!(joined(gold[1].words()), "De o mar dá SE .");
    assert_eq!(joined(gold[1].tags()), "ADP DET NOUN VERB PRON PUNCT");
    assert_eq!(corpus("english.conllu")[0].text(), "We don't live in New York.");

    let segmenter = Segmenter::train(&corpus("chinese.seg")).unwrap();
    assert_eq!(joined(segmenter.worker().cut(gold[1].text())), "Do mar dá - se .");
    let report = segmenter.evaluate(&gold[1..]).unwrap();
    assert_eq!((report.gold_words, report.predicted_words, report.correct), (6, 6, 4));
}

#[test]
fn a_segmenter_learns_to_split_only_what_the_words_spell() {
    let text = conllu("1-2 北京人 _ _, 1 北京 X _, 2 人 X _, 3-4 上海市 _ _, 3 上 X _, 4 市 X _");
    let gold = CorpusFormat::ConlluWords.read(reader(&text.repeat(20))).unwrap();
    let segmenter = Segmenter::train(&gold).unwrap();
    assert_eq!(joined(segmenter.worker().cut(gold[0].text())), "北京 人 上海市");
}

#[test]
fn conll_x_puts_no_spaces_into_chinese() {
    let text = conllu("1 我 X _, 2 爱 X _, 3 New X _, 4 York X _");
    let read = |text: &str| CorpusFormat::ConlluWords.read(reader(text)).unwrap().remove(0);
    assert_eq!(read(&text).text(), "我爱New York");
    assert_eq!(read(&format!("# text = 我 爱 New York\n{text}")).text(), "我 爱 New York");
}

#[test]
fn slashes_columns_and_words() {
    let expected =
        [Sentence::tagged([("1/2", "NUM"), ("/", "SYM")]), Sentence::tagged([("#", "SYM")])];
    assert_eq!(
        CorpusFormat::Slash.read(reader("1/2/NUM\u{3000}//SYM \r\n\r\n#/SYM")).unwrap(),
        expected
    );
    assert_eq!(
        CorpusFormat::Columns.read(reader("\u{feff}1/2\tNUM \n/ SYM\n \n\n#\tSYM")).unwrap(),
        expected
    );
    for text in ["1/2\tNUM\r/\tSYM\r\r#\tSYM\r", "1/2\tNUM\r\r\n/\tSYM\r\r\n\r\r\n#\tSYM"] {
        assert_eq!(CorpusFormat::Columns.read(reader(text)).unwrap(), expected);
    }
    assert_eq!(
        CorpusFormat::Words.read(reader("北京\u{3000}大学 \n\n")).unwrap(),
        [Sentence::untagged(["北京", "大学"])]
    );
}

#[test]
fn a_bad_row_is_an_error_with_its_file_and_line() {
    let conllu = CorpusFormat::Conllu(TagColumn::Upos);
    for (format, text, cause) in [
        (conllu, "# ok\n1\tword\tNOUN", "has 3"),
        (conllu, "\nx\tw\t_\tX\t_\t_\t_\t_\t_\t_", "\"x\" is not a CoNLL-U ID"),
        (conllu, "\n1\tw\t_\t_\t_\t_\t_\t_\t_\t_", "no UPOS tag"),
        (CorpusFormat::Slash, "a/B\nc/D e", "\"e\" is not `word/tag`"),
        (CorpusFormat::Columns, "a\tB\nc", "has 1"),
        (CorpusFormat::Columns, "a\tB\rc", "has 1"),
    ] {
        let error = assert_error(format.read(reader(text).named("gold")), ErrorKind::Syntax, cause);
        assert!(error.to_string().starts_with("gold: line 2: "), "{error}");
    }
}

/// Gives one byte at a time, so that every character is split across reads.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

fn lines(mut reader: TextReader<impl Read>) -> Vec<Result<String, usize>> {
    let batches = std::iter::from_fn(|| reader.read_lines().unwrap());
    let each = |(_, line): (_, hmmkit::Result<&str>)| {
        line.map(String::from).map_err(|error| error.line().unwrap())
    };
    batches.flat_map(|lines| lines.iter().map(each).collect::<Vec<_>>()).collect()
}

#[test]
fn invalid_bytes_fail_their_own_line_alone() {
    let bytes =
        ["北京\r\n".as_bytes(), b"a\xffb\xff\n\n", "\u{fffd}\n".as_bytes(), b"\xe5\x8c\n\xe5\x8c"]
            .concat();
    let expected =
        [Ok("北京".into()), Err(2), Ok("".into()), Ok("\u{fffd}".into()), Err(5), Err(6)];
    assert_eq!(lines(TextReader::new(&bytes[..])), expected);
    assert_eq!(lines(TextReader::new(Trickle(&bytes))), expected);
    assert_error(
        TextReader::new(&bytes[..]).read_to_string(),
        ErrorKind::Encoding,
        "line 2: not valid UTF-8",
    );
}

#[test]
fn a_byte_order_mark_outranks_the_named_encoding() {
    let utf16: Vec<u8> = "\u{feff}北京\r\n𠮷".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let reader = TextReader::new(Trickle(&utf16)).encoding("gbk".parse().unwrap());
    assert_eq!(lines(reader), [Ok("北京".into()), Ok("𠮷".into())]);
}
