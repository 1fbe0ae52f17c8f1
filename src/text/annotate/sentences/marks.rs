//! The punctuation and the abbreviations that bear on where a sentence ends.

use unicode_segmentation::UnicodeSegmentation;

/// Abbreviations that something always follows, such as titles. They match in this case only.
const LEADING: &[&str] = &[
    "Mr", "Mrs", "Ms", "Dr", "Drs", "Prof", "Rev", "Sen", "Gov", "Capt", "Col", "Lt", "Sgt", "Mt",
    "Messrs", "Fig", "Figs", "Vol", "vs", "cf", "viz", "e.g", "i.e", "E.g", "Mme", "Mlle", "Sra",
    "Srta", "Dra", "Profa", "Dott", "Hr", "bzw", "vgl", "z.B", "d.h", "dr", "prof", "проф", "ул",
];
/// Abbreviations that a number follows. They match in any case.
const BEFORE_NUMBERS: &[&str] = &[
    "no", "nos", "nr", "fig", "figs", "vol", "p", "pp", "pg", "ch", "chap", "sec", "sect", "art",
    "eq", "ref", "tab", "tel", "ext", "approx", "appr", "ca", "est", "jan", "feb", "apr", "aug",
    "sep", "sept", "oct", "nov", "dec", "pág", "págs", "núm", "cap", "abb", "abs", "стр", "рис",
];
/// Abbreviations that usually have a name after them, but can end a sentence.
const USUALLY_LEADING: &[&str] = &["St", "Jr", "Sr", "Gen", "Rep", "Av", "approx"];

/// Whether `word` with a dot is an abbreviation that cannot end a sentence before `next`.
pub(super) fn is_leading_abbreviation(word: &str, next: &str) -> bool {
    let is_number = next.starts_with(|c: char| c.is_numeric() || "$€£¥#§".contains(c));
    LEADING.contains(&word) || is_number && BEFORE_NUMBERS.contains(&&*word.to_lowercase())
}

/// Whether `word` with a dot is more often an abbreviation than the end of a sentence.
pub(super) fn is_likely_abbreviation(word: &str) -> bool {
    is_initial(word) || USUALLY_LEADING.contains(&word)
}

pub(super) fn is_initial(word: &str) -> bool {
    word.parse().is_ok_and(char::is_uppercase)
}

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
