//! The gaps between tokens, and the rule that ends a sentence at some of them.
//!
//! The rule decides the clear cases for every segmenter. A learned model may overrule the others.

use std::borrow::Cow;
use std::ops::Range;

use unicode_script::{Script, UnicodeScript};

use super::abbreviations::{
    TITLES_OR_SUFFIXES, is_initial, is_leading_abbreviation, is_likely_abbreviation,
};
use super::punctuation::{
    Enclosure, closes, continues, is_dot, is_stop, is_terminal, may_close, opens,
};
use crate::text::fold::{fold_quote, fold_word, is_unspaced};

/// No sentence has more tokens, so that memory has a bound on text without punctuation.
const MAX_TOKENS: usize = 1 << 10;
/// How many tokens the rule looks ahead. A quote or bracket that is not closed by then is ignored.
pub(crate) const LOOK_AHEAD: usize = 100;
/// How many marks the rule looks back over, so that a long row of asterisks takes linear time.
const MAX_MARKUP: usize = 8;

pub(crate) struct SpacedToken<'a> {
    pub text: &'a str,
    pub follows_space: bool,
    /// Whether it is a user's word that ends in a stop, such as `Fig.`.
    pub is_abbreviation: bool,
}

impl<'a> SpacedToken<'a> {
    /// The token at `bytes` of `text`.
    pub fn new(text: &'a str, bytes: Range<usize>, is_user_word: impl FnOnce() -> bool) -> Self {
        let (before, word) = text[..bytes.end].split_at(bytes.start);
        let is_abbreviation = word.ends_with(['.', '．', '!', '！', '?', '？'])
            && word.contains(char::is_alphanumeric)
            && is_user_word();
        Self { text: word, follows_space: before.ends_with(char::is_whitespace), is_abbreviation }
    }

    /// The text as a model was trained on it, with straight quotes.
    pub(super) fn folded(&self) -> Cow<'a, str> {
        fold_word(self.text)
    }

    fn as_char(&self) -> Option<char> {
        self.text.parse().ok()
    }
}

/// A place between two tokens, at which a sentence may end.
#[derive(Clone, Copy)]
pub(crate) struct Gap<'a> {
    /// The sentence so far, and the rest of the paragraph. Neither is empty.
    pub before: &'a [SpacedToken<'a>],
    pub after: &'a [SpacedToken<'a>],
    /// For a learned model: whether the sentence so far has an odd number of double quotes, or an
    /// open bracket.
    pub is_in_quotes: bool,
    pub is_in_brackets: bool,
    /// The pairs of marks that are open, innermost last.
    open: &'a [Pair],
    /// The pair that the last token closed.
    closed: Option<Pair>,
}

/// Quotes or brackets that were opened in the sentence.
#[derive(Clone, Copy)]
struct Pair {
    /// The index of the opening token.
    start: usize,
    kind: Enclosure,
    closers: &'static [char],
}

/// What the rule says of a gap.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    GoesOn,
    LikelyGoesOn,
    LikelyEnds,
    Ends,
}

impl Verdict {
    pub fn is_end(self) -> bool {
        matches!(self, Self::LikelyEnds | Self::Ends)
    }

    pub fn is_certain(self) -> bool {
        matches!(self, Self::GoesOn | Self::Ends)
    }
}

/// A quick test that is false only if the rule finds one sentence in `tokens`, as in most lines.
pub(crate) fn may_have_end<'a>(
    tokens: impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator,
) -> bool {
    tokens.len() > MAX_TOKENS || tokens.rev().skip(1).any(|token| token == ";" || is_stop(token))
}

/// The length of the first sentence of `tokens`, or `None` if it takes them all.
pub(crate) fn first_end(
    tokens: &[SpacedToken],
    mut is_end: impl FnMut(Gap) -> bool,
) -> Option<usize> {
    let mut is_in_quotes = false;
    let mut brackets = 0_usize;
    let mut open = Vec::new();
    (1..tokens.len()).find(|&len| {
        let (before, after) = tokens.split_at(len);
        match before[len - 1].as_char().map(fold_quote) {
            Some('"') => is_in_quotes = !is_in_quotes,
            Some('(' | '[' | '（') => brackets += 1,
            Some(')' | ']' | '）') => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        let closed = track_pairs(&mut open, before, after);
        let is_in_brackets = brackets > 0;
        is_end(Gap { before, after, is_in_quotes, is_in_brackets, open: &open, closed })
            || len == MAX_TOKENS
    })
}

/// Updates `open` for the last token of `before`, and returns the pair that it closes.
fn track_pairs(
    open: &mut Vec<Pair>,
    before: &[SpacedToken],
    after: &[SpacedToken],
) -> Option<Pair> {
    let [earlier @ .., token] = before else { return None };
    let c = token.as_char().filter(|c| !c.is_alphanumeric())?;
    if let Some(at) = open.iter().rposition(|pair| pair.closers.contains(&c)) {
        return open.drain(at..).next();
    }
    let (kind, closers) = opens(c)?;
    let is_inch_mark = c == '"'
        && !token.follows_space
        && earlier.last().is_some_and(|word| word.text.ends_with(char::is_numeric));
    let is_closed = after.iter().take(LOOK_AHEAD).any(|token| token.text.starts_with(closers));
    // A quote between a word and a space closes, as the last of German `»Ja.«` does.
    let ends_a_word = !earlier.is_empty() && !token.follows_space && after[0].follows_space;
    if is_closed && !is_inch_mark && !(kind == Enclosure::Quotation && ends_a_word) {
        open.push(Pair { start: earlier.len(), kind, closers });
    }
    None
}

/// A sentence ends after its final punctuation, and the quotes and brackets that close after that.
pub(crate) fn judge(gap: Gap) -> Verdict {
    if is_bound_to_next(gap) {
        return Verdict::GoesOn;
    }
    let before = without_markup(gap.before);
    let has_markup = before.len() < gap.before.len();
    if has_markup && judge_stop(Gap { before, closed: None, ..gap }).is_end() {
        return Verdict::Ends;
    }
    judge_stop(gap)
}

fn judge_stop(gap: Gap) -> Verdict {
    let Gap { before, after, .. } = gap;
    let next = &after[0];
    let is_closer = |c| closes(c) || matches!(c, '"' | '\'') || may_close(c) && next.follows_space;
    let closers =
        before.iter().rev().take(4).take_while(|token| token.text.chars().all(is_closer)).count();
    let [earlier @ .., stop] = &before[..before.len() - closers] else {
        return Verdict::LikelyGoesOn;
    };
    let word = earlier.last().map_or("", |token| token.text);
    let is_greek_question = stop.text == ";"
        && word.ends_with(|c: char| c.script() == Script::Greek)
        && word.chars().nth(1).is_some();
    if !is_stop(stop.text) && !is_greek_question || may_continue(gap) {
        return Verdict::LikelyGoesOn;
    }
    let is_unspaced_stop =
        !is_dot(stop.text) && (stop.text.ends_with(is_unspaced) || word.ends_with(is_unspaced));
    if let Some(verdict) = judge_pairs(gap, stop.text, is_unspaced_stop) {
        return verdict;
    }
    if is_dot(stop.text) && closers == 0 {
        let is_item = earlier.len() == 1 && word.chars().all(char::is_numeric);
        if stop.text != "." && !next.follows_space {
            // Japanese may use a wide dot as its full stop. Elsewhere it joins names and numbers.
            let is_japanese = word.ends_with(|c: char| c.script() == Script::Hiragana || closes(c));
            return if is_japanese { Verdict::LikelyEnds } else { Verdict::GoesOn };
        }
        if is_item || is_likely_abbreviation(word) {
            return Verdict::LikelyGoesOn;
        }
    }
    let starts_anew = (next.follows_space || next.text.starts_with(is_unspaced))
        && !next.text.starts_with(is_lower_case);
    if !is_unspaced_stop && !starts_anew {
        return Verdict::LikelyGoesOn;
    }
    // Only the ASCII stops have other uses. A full stop that closes a quotation has none either.
    let is_unambiguous = match gap.closed {
        Some(pair) if pair.kind == Enclosure::Quotation && stop.text == "." => {
            next.text.starts_with(char::is_uppercase) && word.starts_with(char::is_lowercase)
        }
        Some(pair) if pair.kind == Enclosure::Quotation => stop.text == "。",
        _ => closers == 0 && !stop.text.is_ascii(),
    };
    if is_unambiguous && gap.open.is_empty() { Verdict::Ends } else { Verdict::LikelyEnds }
}

/// Whether the tokens on either side of the gap are certainly in one sentence.
fn is_bound_to_next(Gap { before, after, open, .. }: Gap) -> bool {
    let next = &after[0];
    let closes_pair = |pair: &Pair| next.text.starts_with(pair.closers) && next.text != "\"";
    let is_attached_mark = !next.follows_space
        && next.as_char().is_some_and(|c| continues(c) || closes(c) || is_terminal(c));
    is_attached_mark
        || [1, 3].into_iter().any(|len| after.get(..len).is_some_and(is_footnote))
        || open.last().is_some_and(closes_pair)
        || open.iter().any(|pair| pair.kind == Enclosure::Title)
        || before[before.len() - 1].is_abbreviation
        || dotted_word(before).is_some_and(|(word, earlier)| {
            let is_among_initials = || {
                let previous = dotted_word(earlier).map_or("", |(word, _)| word);
                let following = [1, 2].map(|len| dotted_word(after.get(..len)?));
                is_leading_abbreviation(previous, word)
                    || is_initial(previous)
                    || following.into_iter().flatten().any(|(word, _)| is_initial(word))
            };
            // `St. John` is a title, but `Main St.` may end a sentence.
            let follows_name = matches!(earlier, [_, .., last] if !last.text.starts_with(is_lower_case)
                && last.text.starts_with(char::is_alphanumeric));
            is_leading_abbreviation(word, next.text)
                || TITLES_OR_SUFFIXES.contains(&word) && !follows_name
                || is_initial(word) && is_among_initials()
        })
}

/// Whether `tokens` are the mark of a footnote, such as `[1]` or `¹`, that touches the word before it.
fn is_footnote(tokens: &[SpacedToken]) -> bool {
    let is_marked = match tokens {
        [mark] => mark.text.chars().all(|c| matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹')),
        [open, number, close] => {
            open.text == "[" && close.text == "]" && number.text.chars().all(char::is_numeric)
        }
        _ => false,
    };
    is_marked && tokens.iter().all(|token| !token.follows_space)
}

/// `tokens` without the footnote marks, and Markdown's marks of emphasis, that they end with.
fn without_markup<'a>(mut tokens: &'a [SpacedToken<'a>]) -> &'a [SpacedToken<'a>] {
    let is_emphasis = |token: &SpacedToken| {
        !token.follows_space && token.text.chars().all(|c| matches!(c, '*' | '_'))
    };
    for _ in 0..MAX_MARKUP {
        tokens = match tokens {
            [rest @ .., _, _, _] if is_footnote(&tokens[rest.len()..]) => rest,
            [rest @ .., last] if is_emphasis(last) || is_footnote(&tokens[rest.len()..]) => rest,
            _ => break,
        }
    }
    tokens
}

/// If `tokens` end with a word and its dot, as one token or two: the word, and the tokens before it.
fn dotted_word<'a>(tokens: &'a [SpacedToken<'a>]) -> Option<(&'a str, &'a [SpacedToken<'a>])> {
    match tokens {
        [earlier @ .., word, dot] if dot.text == "." && !dot.follows_space => {
            Some((word.text, earlier))
        }
        [earlier @ .., word] => Some((word.text.strip_suffix('.')?, earlier)),
        [] => None,
    }
}

/// The verdict on a `stop` inside or at the end of quotes or brackets, if those decide it.
fn judge_pairs(gap: Gap, stop: &str, is_unspaced_stop: bool) -> Option<Verdict> {
    let Gap { before, after, open, closed, .. } = gap;
    // A pair is embedded if it is a part of a sentence, and not a sentence or a speech of its own.
    let is_embedded =
        |pair: &Pair| pair.start > 0 && !before[pair.start - 1].text.ends_with(continues);
    let is_exclaimed = !is_dot(stop) && !matches!(stop, "。" | "｡");
    if let Some(pair) = open.last() {
        let is_aside = pair.kind == Enclosure::Brackets && is_embedded(pair);
        let is_straight = before[pair.start].text == "\"";
        let has_just_opened = pair.start + 1 == before.len();
        if is_aside && is_exclaimed {
            return Some(Verdict::GoesOn);
        }
        if has_just_opened || is_unspaced_stop && (is_aside || is_straight) {
            return Some(Verdict::LikelyGoesOn);
        }
    }
    let pair = closed?;
    let goes_on = is_embedded(&pair) && is_exclaimed;
    match pair.kind {
        Enclosure::Title => Some(Verdict::GoesOn),
        Enclosure::Brackets if goes_on && !after[0].text.starts_with(char::is_uppercase) => {
            Some(Verdict::GoesOn)
        }
        // These particles attach a quotation to what follows it.
        _ if matches!(after[0].text, "と" | "って" | "的") => Some(Verdict::GoesOn),
        _ => (goes_on && is_unspaced_stop).then_some(Verdict::LikelyGoesOn),
    }
}

/// Whether the next token looks like more of the sentence's punctuation.
fn may_continue(Gap { after, open, .. }: Gap) -> bool {
    let next = &after[0];
    let ends_a_word = !next.follows_space && after.get(1).is_none_or(|token| token.follows_space);
    next.text.starts_with(|c| match c {
        '"' => ends_a_word || open.iter().any(|pair| pair.closers.contains(&c)),
        '\'' => !next.follows_space,
        '»' if next.follows_space => !after.get(1).is_some_and(|token| {
            !token.follows_space && token.text.starts_with(char::is_alphanumeric)
        }),
        _ => c == '…' || continues(c) || is_terminal(c) || closes(c) || may_close(c) && ends_a_word,
    })
}

/// Georgian starts its sentences with letters that Unicode calls lower case.
fn is_lower_case(c: char) -> bool {
    c.is_lowercase() && c.script() != Script::Georgian
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `case` has `+` between tokens that touch, and `|` for the space at which a sentence ends.
    fn assert_sentences(case: &str) {
        let mut tokens = Vec::new();
        let mut expected = Vec::new();
        for sentence in case.split('|') {
            for (at, text) in sentence.split(' ').flat_map(|word| word.split('+').enumerate()) {
                tokens.push(SpacedToken { text, follows_space: at == 0, is_abbreviation: false });
            }
            expected.push(tokens.len());
        }
        let mut ends = Vec::new();
        let mut start = 0;
        while let Some(len) = first_end(&tokens[start..], |gap| judge(gap).is_end()) {
            start += len;
            ends.push(start);
        }
        assert_eq!(ends, expected[..expected.len() - 1], "{case}");
        assert!(ends.is_empty() || may_have_end(tokens.iter().map(|token| token.text)), "{case}");
    }

    #[test]
    fn a_stop_of_any_script_ends_a_sentence_after_its_closing_marks() {
        assert_sentences("It rains+.|Does it+?|\"+Yes+!+\"|(+Good+.+)|Bye");
        assert_sentences("वह आया+।|هل جاء+؟|Նա եկավ+։|Πού είσαι+;|Εδώ");
    }

    #[test]
    fn abbreviations_initials_and_lower_case_continue_a_sentence() {
        assert_sentences("Ask Mrs+. Ng or J+. R+. Ito+.|See p+. 4+, etc+. and more");
        assert_sentences("\"+Why+?+\" she asked+; He left");
    }

    #[test]
    fn text_without_stops_is_divided_at_the_limit() {
        let longest = ["la"; MAX_TOKENS].join(" ");
        assert_sentences(&format!("{longest}|{longest}|la"));
    }
}
