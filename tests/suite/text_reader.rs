//! Bytes to lines.

use std::io::{self, Read};

use hmmkit::ErrorKind;
use hmmkit::format::TextReader;
use hmmkit::limits::MAX_LINE_BYTES;

/// Each line, or the kind of its error.
fn lines(source: impl Read) -> Vec<String> {
    let (mut reader, mut all) = (TextReader::new(source), Vec::new());
    while let Some(lines) = reader.read_lines().unwrap() {
        for (number, line) in lines.iter() {
            all.push(line.map_or_else(|error| format!("{:?}", error.kind()), String::from));
            assert_eq!(number, all.len());
        }
    }
    all
}

#[test]
fn every_line_end_counts_once_wherever_a_read_stops() {
    let text = b"a\rb\r\nc\r\r\nd\r\re\r\r\r\xff\rf\n\r\xe5\x8c\x97\xff\xff\ng\r\r";
    let expected = ["a", "b", "c", "d", "", "e", "", "", "Encoding", "f", "", "Encoding", "g", ""];
    for at in 0..=text.len() {
        assert_eq!(lines(text[..at].chain(&text[at..])), expected, "{at}");
    }
    let error = TextReader::new(&text[..]).read_all_lines().unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::Encoding, Some(9)));
    assert_eq!(TextReader::new(&text[..]).read_to_string().unwrap_err().line(), Some(9));
}

#[test]
fn a_carriage_return_is_answered_without_another_read() {
    struct Unread;

    impl Read for Unread {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("a pipe would wait here");
        }
    }

    let lines = TextReader::new(b"one\r".chain(Unread)).read_lines().unwrap().unwrap();
    assert_eq!(lines.iter().next().unwrap().1.unwrap(), "one");
}

#[test]
fn a_line_past_the_limit_fails_alone() {
    let long = io::repeat(b'x').take(MAX_LINE_BYTES as u64 + 1);
    assert_eq!(
        lines(b"one\n".chain(long).chain(&b"\nthree"[..])),
        ["one", "LimitExceeded", "three"]
    );
}
