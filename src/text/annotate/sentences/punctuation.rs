//! The punctuation that ends, continues or encloses a sentence.

use unicode_segmentation::UnicodeSegmentation;

/// Whether `c` has Unicode's property Sentence_Terminal.
pub(super) fn is_terminal(c: char) -> bool {
    match c {
        // Unicode leaves out the Tibetan shad, and includes the Myanmar comma.
        '.' | '!' | '?' | '。' | '།' => true,
        '，' | '၊' => false,
        _ if c.is_ascii() || c.is_alphanumeric() || c.is_whitespace() => false,
        _ if continues(c) || closes(c) || opens(c).is_some() => false,
        // The crate does not export the property, but breaks before a capital only after it.
        _ => format!("{c}A").split_sentence_bounds().nth(1).is_some(),
    }
}

/// Whether `token` is made of terminals. `‼` may have the selector that makes it an emoji.
pub(super) fn is_stop(token: &str) -> bool {
    token.starts_with(is_terminal) && token.chars().all(|c| is_terminal(c) || c == '\u{fe0f}')
}

/// The terminals that also serve in abbreviations, numbers and names: `ATerm` in UAX #29.
pub(super) fn is_dot(token: &str) -> bool {
    matches!(token, "." | "．" | "﹒" | "․")
}

/// What a pair of marks encloses.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Enclosure {
    Brackets,
    Quotation,
    Title,
}

/// If `c` can open a pair: its kind, and the marks that close it.
pub(super) fn opens(c: char) -> Option<(Enclosure, &'static [char])> {
    use Enclosure::*;
    Some(match c {
        '(' | '（' | '﹙' => (Brackets, &[')', '）', '﹚']),
        '[' | '［' => (Brackets, &[']', '］']),
        '【' => (Brackets, &['】']),
        '〔' => (Brackets, &['〕']),
        '《' => (Title, &['》']),
        '〈' => (Title, &['〉']),
        '"' => (Quotation, &['"', '”']),
        '“' => (Quotation, &['”', '"']),
        '„' => (Quotation, &['“', '”', '"']),
        '«' => (Quotation, &['»']),
        '「' => (Quotation, &['」']),
        '『' => (Quotation, &['』']),
        _ => return None,
    })
}

pub(super) fn closes(c: char) -> bool {
    ")]}”’»›）］｝﹚】〕〗》〉」』".contains(c)
}

/// These open a quotation in English or French, and close one in German.
pub(super) fn may_close(c: char) -> bool {
    matches!(c, '“' | '‘' | '«')
}

/// Commas and their kin, which start no sentence.
pub(super) fn continues(c: char) -> bool {
    ",;:，、；：﹐﹑﹔﹕،؛".contains(c)
}
