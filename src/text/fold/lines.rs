//! Line breaks in running text, which wrap lines without ending sentences.

use std::borrow::Cow;

use unicode_script::{Script, UnicodeScript};

use super::characters::is_invisible;
use super::folded::Folded;

/// Whether `c` is of a script that is written without spaces, or is a full-width form.
pub(crate) fn is_unspaced(c: char) -> bool {
    use Script::*;
    matches!(c, '\u{3000}'..='\u{30ff}' | '\u{ff00}'..='\u{ff9f}')
        || !c.is_ascii() && matches!(c.script(), Han | Thai | Lao | Khmer | Myanmar | Tibetan | Yi)
}

/// No model looks past a line break, so a text is cut as its lines would be.
pub(crate) fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r')
}

/// `text` on one line, or `None` if it is so already. A line break, with the white space round it, is
/// one space, or nothing between characters of a script that has none, unless the line is indented.
pub(crate) fn unwrap_lines(text: &str) -> Option<Box<Folded>> {
    let mut next_break = text.find(is_line_break)?;
    let mut folded = Box::<Folded>::default();
    let mut done = 0;
    loop {
        let before = text[done..next_break].trim_end();
        let after = text[next_break..].trim_start();
        folded.text.push_str(before);
        let start = folded.text.len();
        if !is_seamless(before, &text[next_break..text.len() - after.len()], after) {
            folded.text.push(' ');
        }
        folded.note_edit(done + before.len()..text.len() - after.len(), start);
        done = text.len() - after.len();
        let Some(distance) = after.find(is_line_break) else {
            folded.text.push_str(after);
            return Some(folded);
        };
        next_break = done + distance;
    }
}

/// A word on one line.
#[inline]
pub(crate) fn unwrapped(word: &str) -> Cow<'_, str> {
    let may_wrap = word.bytes().any(|byte| byte <= b'\r') && !word.starts_with(char::is_whitespace);
    may_wrap.then(|| unwrap_lines(word)).flatten().map_or(word.into(), |folded| folded.text.into())
}

/// Whether the `gap` between these texts, which holds a line break, is dropped in unwrapping.
pub(crate) fn is_seamless(before: &str, gap: &str, after: &str) -> bool {
    let is_indented =
        gap.rsplit(is_line_break).next().is_some_and(|line| line.contains(char::is_whitespace));
    // Chinese shares its quotes, dashes and dots with scripts that have spaces.
    let fits = |c| is_unspaced(c) || matches!(c, '“' | '”' | '‘' | '’' | '…' | '—' | '·');
    let sides = before.chars().next_back().zip(after.chars().next());
    !is_indented
        && sides.is_some_and(|(left, right)| {
            fits(left) && fits(right) && (is_unspaced(left) || is_unspaced(right))
        })
}

/// The end of the first paragraph of `text`. A blank line or a paragraph separator ends it, and so
/// does a line that is indented with ideographic spaces, as Chinese and Japanese paragraphs are.
pub(crate) fn paragraph_end(text: &str) -> Option<usize> {
    let is_end = |&(at, mark): &(usize, &str)| {
        let rest = &text[at..];
        let ending = ["\r\r\n", "\r\n"].into_iter().find(|ending| rest.starts_with(ending));
        let line = &rest[ending.unwrap_or(mark).len()..];
        let content = line.trim_start_matches(|c| is_blank(c) && !is_line_break(c));
        let indent = &line[..line.len() - content.len()];
        mark == "\u{2029}" || content.starts_with(is_line_break) || indent.contains('\u{3000}')
    };
    text.match_indices(['\n', '\r', '\u{2029}']).find(is_end).map(|(at, _)| at)
}

/// Whether `c` may lie between tokens.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}
