//! The characters that a reader does not see: Unicode's default-ignorable code points.

use unicode_script::{Script, UnicodeScript};

const ZERO_WIDTH_SPACE: char = '\u{200b}';
const NON_JOINER: char = '\u{200c}';
const JOINER: char = '\u{200d}';

/// A soft hyphen, a mark of direction, a byte-order mark, a filler, or a space or joiner without width.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}'
            | '\u{fff0}'..='\u{fffb}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e001f}'
    )
}

/// Whether `c` only changes how the character before it is drawn, as a variation selector or the
/// Arabic tatweel does. Unlike an invisible character, it stays in that character's token.
pub(super) fn is_glyph_modifier(c: char) -> bool {
    matches!(
        c,
        '\u{34f}' | '\u{640}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180d}' | '\u{180f}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{e0020}'..='\u{e0fff}'
    )
}

/// What is left of some invisible characters in a row, between two others or an end of the text.
pub(super) fn remains(invisible: &str, before: Option<char>, after: Option<char>) -> Option<char> {
    let around = [before, after];
    let both = |test: fn(char) -> bool| around.iter().all(|c| c.is_some_and(test));
    // Han has no spaces between its words, and pages put this one anywhere in it.
    if invisible.contains(ZERO_WIDTH_SPACE) && !both(|c| c.script() == Script::Han) {
        return Some(' ');
    }
    let joiner = invisible.chars().find(|&c| c == JOINER || c == NON_JOINER)?;
    let shapes_letters = before.is_some_and(|c| !c.is_whitespace())
        && around.into_iter().flatten().any(is_shaped_by_joiners);
    (shapes_letters || joiner == JOINER && both(is_part_of_emoji)).then_some(joiner)
}

/// Whether joiners can change how `c` is drawn, as in Persian and the scripts of India.
fn is_shaped_by_joiners(c: char) -> bool {
    use Script::*;
    !matches!(
        c.script(),
        Common
            | Inherited
            | Unknown
            | Latin
            | Greek
            | Cyrillic
            | Armenian
            | Georgian
            | Thai
            | Han
            | Hiragana
            | Katakana
            | Bopomofo
            | Hangul
    )
}

fn is_part_of_emoji(c: char) -> bool {
    matches!(c, '\u{2190}'..='\u{2bff}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}')
}
