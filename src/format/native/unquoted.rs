//! Replacing text in RON or JSON without touching its labels.

use std::borrow::Cow;

/// Ideographic spaces, which an input method types as readily as plain ones, become plain.
pub(crate) fn with_plain_spaces(text: &str) -> Cow<'_, str> {
    replace_unquoted(text, "\u{3000}", " ")
}

/// Replaces `old` wherever it is outside strings, characters and comments.
pub(crate) fn replace_unquoted<'a>(text: &'a str, old: &str, new: &str) -> Cow<'a, str> {
    // Looking for one byte is much quicker, and nearly always enough.
    if !text.as_bytes().contains(&old.as_bytes()[0]) || !text.contains(old) {
        return text.into();
    }
    let (mut replaced, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(first) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix(old) {
            replaced.push_str(new);
            rest = after;
            continue;
        }
        let (kept, after) = rest.split_at(quoted_len(rest).unwrap_or(first.len_utf8()));
        replaced.push_str(kept);
        rest = after;
    }
    replaced.into()
}

/// The length of the string, character or comment that `text` starts with, if it does.
fn quoted_len(text: &str) -> Option<usize> {
    let through = |from: usize, end: &str| {
        text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
    };
    match *text.as_bytes() {
        [b'/', b'/', ..] => Some(through(2, "\n")),
        [b'/', b'*', ..] => Some(through(2, "*/")),
        [b'r', b'"' | b'#', ..] => {
            let hashes = &text[1..text.len() - text[1..].trim_start_matches('#').len()];
            let opening = 1 + hashes.len();
            text[opening..].starts_with('"').then(|| through(opening + 1, &format!("\"{hashes}")))
        }
        [quote @ (b'"' | b'\''), ..] => {
            let mut is_escaped = false;
            let end = text.bytes().skip(1).position(|byte| {
                let closes = byte == quote && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                closes
            });
            Some(end.map_or(text.len(), |at| at + 2))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn quoted_text_is_left_alone() {
        let text = r###"_ "_\"_\\" _ '_' '"' _ r#"_"_\"# _ /* _" */ _ // _ it's"###;
        let expected = r###"+ "_\"_\\" + '_' '"' + r#"_"_\"# + /* _" */ + // _ it's"###;
        assert_eq!(super::replace_unquoted(text, "_", "+"), expected);
    }
}
