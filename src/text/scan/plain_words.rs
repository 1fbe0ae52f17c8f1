//! A fast path for words of common letters and digits, which finds what the full rules of
//! [`for_each_word`](super::rules::for_each_word) would, without Unicode's tables.

use std::str::Chars;

use super::alphabet::{Alphabet, Class, WordBreak};

/// The text after the first word of `text`, or `None` if only the full rules can tell where that word
/// ends. `last` is the property of its first character.
#[inline(always)]
pub(super) fn after_plain_word<'t>(
    alphabet: &Alphabet,
    mut last: WordBreak,
    text: &'t str,
) -> Option<&'t str> {
    use WordBreak::*;
    let mut rest = text.chars();
    rest.next();
    loop {
        let after = rest.as_str();
        match (last, next_rule(alphabet, &mut rest)) {
            (Letter | Digit | Underscore, rule @ (Letter | Digit | Underscore))
            | (Katakana | Underscore, rule @ (Katakana | Underscore)) => last = rule,
            (Rare, _) | (_, Rare) => return None,
            (Letter | Digit, middle @ (MidNumLet | Mid)) => match next_rule(alphabet, &mut rest) {
                rule if rule == last && middle == MidNumLet => {}
                rule => return (rule != last && rule != Rare).then_some(after),
            },
            _ => return Some(after),
        }
    }
}

#[inline(always)]
fn next_rule(alphabet: &Alphabet, rest: &mut Chars) -> WordBreak {
    match rest.next().map(|c| alphabet.class(c)) {
        Some(Class::Other(rule)) => rule,
        Some(Class::Joined) => WordBreak::Rare,
        _ => WordBreak::Lone,
    }
}

#[cfg(test)]
mod tests {
    use super::super::rules::for_each_word;
    use super::*;

    #[test]
    fn plain_words_are_those_of_the_rules() {
        let alphabet = Alphabet::new("中".chars());
        let is_plain =
            |&c: &char| matches!(alphabet.class(c), Class::Other(rule) if rule != WordBreak::Rare);
        for c in ('!'..='\u{ffff}').filter(is_plain) {
            for form in ["??", "?a", "a?a", "1?1", "ア?ア", "?.?", "?,?", "?:?", "_?_", "?%"] {
                let (text, mut words) = (form.replace('?', &c.to_string()), Vec::new());
                for_each_word(&text, |word| words.push(word.len()));
                let Some(Class::Other(rule)) = alphabet.class_at(&text, 0) else { unreachable!() };
                let after = after_plain_word(&alphabet, rule, &text);
                assert!(after.is_none_or(|after| after == &text[words[0]..]), "{text}");
            }
        }
    }
}
