//! Telling a number with commas from a list of numbers.
//!
//! A saved segmenter depends on these rules: they are part of the file format.

use std::ops::Range;

/// Whether the byte at `at` is a comma between digits.
pub(super) fn is_comma_between_digits(text: &str, at: usize) -> bool {
    text.as_bytes().get(at) == Some(&b',')
        && text[..at].ends_with(char::is_numeric)
        && text[at + 1..].starts_with(char::is_numeric)
}

/// The end of the number that has its first comma at `comma`, in a unit that begins at `start`.
/// `None` if the comma parts the items of a list.
pub(super) fn end_of_number(
    text: &str,
    Range { start, end: comma }: Range<usize>,
) -> Option<usize> {
    let first = text[start..comma].trim_end_matches(|c: char| c.is_numeric() || c == '.').len();
    // A unit only begins after such a comma if the comma was found to be in a list.
    if first == 0 && start > 0 && is_comma_between_digits(text, start - 1) {
        return None;
    }
    let rest = text[comma..].trim_start_matches(|c: char| c.is_numeric() || c == '.' || c == ',');
    let head = text[start + first..comma].trim_start_matches('.');
    let tail = text[comma + 1..text.len() - rest.len()].trim_end_matches(['.', ',']);
    (is_decimal(head, tail) || is_grouped(head, tail)).then_some(comma + 1 + tail.len())
}

fn digits(text: &str) -> Option<usize> {
    text.chars().all(char::is_numeric).then(|| text.chars().count())
}

/// Such as `3,14` and `4.300,00`, but not `2019,2020`.
fn is_decimal(whole: &str, fraction: &str) -> bool {
    let has_thousands = whole.split('.').skip(1).all(|group| digits(group) == Some(3));
    digits(fraction).is_some_and(|len| has_thousands && (len < 4 || digits(whole) < Some(4)))
}

/// Such as `12,345.5`, and India's `12,34,567`.
fn is_grouped(head: &str, tail: &str) -> bool {
    let (whole, fraction) = tail.split_once('.').unwrap_or((tail, ""));
    let mut groups = whole.rsplit(',').map(digits);
    let has_groups = groups.next() == Some(Some(3))
        && [2, 3].iter().any(|&len| groups.clone().all(|group| group == Some(len)));
    has_groups && matches!(digits(head), Some(1..=3)) && digits(fraction).is_some()
}
