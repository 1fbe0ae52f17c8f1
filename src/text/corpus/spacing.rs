//! Where the spaces were, for a corpus that lists its words and does not say.

use crate::text::fold::is_unspaced;

/// Follows a sentence word by word. Punctuation and clitics touch their word as they do in print,
/// since a segmenter that only saw them between spaces would never learn to cut them off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::text) struct Spacing {
    /// Whether the last word leaves a space after it.
    is_due: bool,
    /// Whether a straight quotation mark would close a quotation.
    is_in_quotation: bool,
}

impl Spacing {
    /// Whether a space stands before `word`, the next of the sentence.
    pub fn is_before(&mut self, word: &str) -> bool {
        let is_quote = word == "\"";
        let is_tight = |c: char| c.is_whitespace() || is_unspaced(c);
        let touches_last = word.starts_with(is_tight)
            || is_quote && self.is_in_quotation
            || word.chars().all(|c| ".,;:!?…%)]}”’»،؛؟।॥".contains(c))
            || is_enclitic(word);
        let touches_next = word.ends_with(is_tight)
            || is_quote && !self.is_in_quotation
            || word.chars().all(|c| "([{“‘„«¿¡$£".contains(c))
            || is_elided(word);
        self.is_in_quotation ^= is_quote;
        std::mem::replace(&mut self.is_due, !touches_next) && !touches_last
    }
}

const APOSTROPHES: [char; 2] = ['\'', '’'];

/// Such as English `'s` and `n't`.
fn is_enclitic(word: &str) -> bool {
    let letters = word.strip_prefix(['n', 'N']).unwrap_or(word).strip_prefix(APOSTROPHES);
    letters.is_some_and(is_short_word)
}

/// Such as French `l'` and `qu'`.
fn is_elided(word: &str) -> bool {
    word.strip_suffix(APOSTROPHES).is_some_and(is_short_word)
}

fn is_short_word(text: &str) -> bool {
    (1..=2).contains(&text.len()) && text.chars().all(char::is_alphabetic)
}
