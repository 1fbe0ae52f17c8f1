//! Common abbreviations and initials, whose dot is seldom the end of a sentence.

/// Abbreviations that something always follows, such as titles. They match in this case, or in capitals
/// before a word in capitals.
const LEADING: &[&str] = &[
    "Mr", "Mrs", "Ms", "Dr", "Drs", "Prof", "Rev", "Sen", "Gov", "Capt", "Col", "Lt", "Sgt", "Mt",
    "Messrs", "Fig", "Figs", "Vol", "vs", "cf", "viz", "e.g", "i.e", "E.g", "Mme", "Mlle", "Sra",
    "Srta", "Dra", "Profa", "Dott", "Hr", "bzw", "vgl", "z.B", "d.h", "dr", "prof", "проф", "ул",
    "डॉ", "د",
];
/// Abbreviations that a number follows. They match in any case.
const BEFORE_NUMBERS: &[&str] = &[
    "no", "nos", "nr", "fig", "figs", "vol", "p", "pp", "pg", "ch", "chap", "sec", "sect", "art",
    "eq", "ref", "tab", "tel", "ext", "approx", "appr", "ca", "est", "jan", "feb", "apr", "aug",
    "sep", "sept", "oct", "nov", "dec", "pág", "págs", "núm", "cap", "abb", "abs", "стр", "рис",
];
/// Abbreviations that are titles before a name, and may end a sentence after one.
pub(super) const TITLES_OR_SUFFIXES: &[&str] = &["St", "Jr", "Sr", "Gen", "Rep", "Av"];

/// Whether `word` with a dot is an abbreviation that cannot end a sentence before `next`.
pub(super) fn is_leading_abbreviation(word: &str, next: &str) -> bool {
    let is_number = next.starts_with(|c: char| c.is_numeric() || "$€£¥#§".contains(c));
    let is_upper = |word: &str| word.len() > 1 && !word.contains(char::is_lowercase);
    let matches = |&known: &&str| {
        known == word
            || is_upper(word) && is_upper(next) && known.eq_ignore_ascii_case(word)
            // German also writes `z. B.`
            || known.split_once('.') == Some((word, next.trim_end_matches('.')))
    };
    LEADING.iter().any(matches) || is_number && BEFORE_NUMBERS.contains(&&*word.to_lowercase())
}

/// Whether `word` with a dot is more often an abbreviation than the end of a sentence.
pub(super) fn is_likely_abbreviation(word: &str) -> bool {
    is_initial(word) || TITLES_OR_SUFFIXES.contains(&word) || word == "approx"
}

pub(super) fn is_initial(word: &str) -> bool {
    word.parse().is_ok_and(char::is_uppercase)
}
