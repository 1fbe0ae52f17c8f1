//! A linear classifier of the gaps between tokens, which learns from a treebank to correct the rule
//! where that is not certain.
//!
//! A saved segmenter depends on the names of its features.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::rule::{Gap, SpacedToken, first_end, judge};
use crate::error::Result;
use crate::text::corpus::{Sentence, paragraphs, running_text};
use crate::text::linear::{
    Chain, Class, Examples, Features, Fingerprint, OnProgress, Schedule, UNIT, Weights,
    last_characters, numeral,
};
use crate::text::tagger::{Tagger, TaggerFile};

const GOES_ON: Class = 0;
const ENDS: Class = 1;

/// The prior in favour of the rule's answer, in log odds.
const RULE_PRIOR: f32 = 2.0;

/// Training takes rarer words for unknown ones, which it would otherwise never meet.
const MIN_COUNT: u64 = 3;

const SCHEDULE: Schedule = Schedule {
    epochs: 8,
    rate: 0.1,
    damping: 0.5,
    margin: 4.0,
    dropout: 0.0,
    min_count: 2,
    min_new_gradient: 0.2,
    min_weight: 0.03,
};

/// The share of training time that feature extraction takes.
const EXTRACTION_SHARE: f64 = 0.6;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SentenceModel {
    /// The prior in favour of the rule's answer, as a weight.
    rule: i16,
    /// Class 0 is for going on, and 1 for ending.
    weights: Weights,
}

impl SentenceModel {
    /// `None` for a corpus that is not running text. `tagger` was trained on it too.
    pub fn learn(
        corpus: &[&Sentence],
        tagger: &TaggerFile,
        progress: &mut OnProgress,
    ) -> Result<Option<Self>> {
        let usual_tags: HashMap<&str, Class> = tagger.usual_tags(MIN_COUNT).collect();
        let mut examples = Examples::default();
        let mut done = 0;
        let mut has_ends = false;
        let mut seen = HashSet::default();
        for paragraph in paragraphs(corpus).filter(|&paragraph| seen.insert(paragraph)) {
            let (text, starts) = running_text(paragraph);
            let mut tokens = Vec::new();
            let mut ends = Vec::new();
            for (sentence, start) in paragraph.iter().zip(starts) {
                let pieces = sentence
                    .tokens()
                    .flat_map(|token| text[start..][token.span].split_whitespace());
                tokens.extend(pieces.map(|piece| {
                    let before = &text[..piece.as_ptr().addr() - text.as_ptr().addr()];
                    SpacedToken {
                        text: piece,
                        is_abbreviation: false,
                        follows_space: before.ends_with(char::is_whitespace),
                    }
                }));
                ends.push(tokens.len());
            }
            let usual_tag = |word: &str| usual_tags.get(word).copied();
            let features = GapFeatures::<String, _>::new(&tokens, usual_tag);
            for (start, &end) in [0].into_iter().chain(ends.iter().copied()).zip(&ends) {
                progress(EXTRACTION_SHARE * done as f64 / corpus.len() as f64)?;
                done += 1;
                let mut outcome = Ok(());
                first_end(&tokens[start..], |gap| {
                    let is_end = gap.before.len() >= end - start;
                    has_ends |= is_end;
                    // The gaps that the rule is certain of teach the model about the others.
                    let by_rule = judge(gap).is_end();
                    features.for_each(gap, by_rule, |space, name, [a, b, c]| {
                        examples.add(&[space, name, " ", a, " ", b, " ", c]);
                    });
                    let log_odds = if by_rule { RULE_PRIOR } else { -RULE_PRIOR };
                    outcome = examples.end_position(
                        if is_end { ENDS } else { GOES_ON },
                        [(GOES_ON, 0.0), (ENDS, log_odds)],
                    );
                    examples.end_sequence();
                    is_end || outcome.is_err()
                });
                outcome?;
            }
        }
        if !has_ends {
            return Ok(None);
        }
        let fitting = &mut |done| progress(EXTRACTION_SHARE + (1.0 - EXTRACTION_SHARE) * done);
        let weights = examples.fit(Chain::independent(2), SCHEDULE, fitting)?.weights;
        Ok(Some(Self { rule: (RULE_PRIOR * UNIT) as i16, weights }))
    }

    pub fn check(&self) -> Result<()> {
        self.weights.check_classes(2)
    }

    /// A test of whether a sentence ends at a gap between `tokens`.
    pub fn ends(&self, tokens: &[SpacedToken], tagger: &Tagger) -> impl Fn(Gap) -> bool {
        let features = GapFeatures::<Fingerprint, _>::new(tokens, |word| tagger.usual_tag(word));
        move |gap| {
            let verdict = judge(gap);
            let by_rule = verdict.is_end();
            if verdict.is_certain() {
                return by_rule;
            }
            let mut log_odds = i32::from(self.rule) * if by_rule { 1 } else { -1 };
            features.for_each(
                gap,
                by_rule,
                #[inline(always)]
                |space, name, parts| {
                    let name = parts.iter().fold(space.followed_by(name.into()), |name, &&part| {
                        name.followed_by(" ".into()).followed_by(part)
                    });
                    for &(class, weight) in self.weights.of_feature(name) {
                        log_odds += i32::from(weight) * if class == ENDS { 1 } else { -1 };
                    }
                },
            );
            log_odds > 0
        }
    }
}

/// The attributes of one token that features are made from, as text or as fingerprints.
struct Attributes<T> {
    lower: T,
    ending: T,
    shape: T,
    /// Its usual tag, and that of its lower case, which tells a name from the first word of a sentence.
    tags: T,
    space: T,
}

impl<T: for<'a> From<&'a str>> Attributes<T> {
    fn of(token: &SpacedToken, usual_tag: &impl Fn(&str) -> Option<Class>) -> Self {
        let text = token.folded();
        let lower = text.to_lowercase();
        let own = usual_tag(&text);
        let in_lower_case = if lower == text { own } else { usual_tag(&lower) };
        let tags = [own, in_lower_case].map(|tag| tag.map(numeral).unwrap_or_default()).join("/");
        let space = if token.follows_space { "_" } else { "" };
        Self::new([&lower, last_characters(&lower, 3), shape(&text), &tags, space])
    }

    fn new(texts: [&str; 5]) -> Self {
        let [lower, ending, shape, tags, space] = texts.map(T::from);
        Self { lower, ending, shape, tags, space }
    }
}

fn shape(token: &str) -> &'static str {
    let has_dot = token.ends_with('.');
    match token.chars().next() {
        _ if token.contains('@') || token.contains("://") => "@",
        Some(c) if c.is_alphabetic() && has_dot => "abbreviated",
        Some(c) if c.is_uppercase() && token.len() == c.len_utf8() => "initial",
        Some(c) if c.is_uppercase() && !token.contains(char::is_lowercase) => "upper",
        Some(c) if c.is_uppercase() => "capital",
        Some(c) if c.is_alphabetic() => "lower",
        Some(c) if c.is_numeric() && token.contains(':') => "time",
        Some(c) if c.is_numeric() => "number",
        _ if token.ends_with(['.', '!', '?']) => "stop",
        _ => "mark",
    }
}

/// Makes the features of the gaps in one paragraph. A token's attributes are found once, when a gap near
/// it first needs them.
struct GapFeatures<'a, T, F> {
    tokens: &'a [SpacedToken<'a>],
    attributes: Vec<OnceCell<Attributes<T>>>,
    /// The attributes beyond either end of the sentence's context.
    padding: Attributes<T>,
    usual_tag: F,
}

impl<'a, T: for<'t> From<&'t str>, F: Fn(&str) -> Option<Class>> GapFeatures<'a, T, F> {
    fn new(tokens: &'a [SpacedToken<'a>], usual_tag: F) -> Self {
        let attributes = tokens.iter().map(|_| OnceCell::new()).collect();
        Self { tokens, attributes, padding: Attributes::new([""; 5]), usual_tag }
    }

    fn attributes(&self, at: usize) -> &Attributes<T> {
        let Some(cell) = self.attributes.get(at) else { return &self.padding };
        cell.get_or_init(|| Attributes::of(&self.tokens[at], &self.usual_tag))
    }

    /// Calls `add` with each feature of a gap: whether the gap has a space, a template's name and its
    /// parts. The space comes first so that a corpus which always has one leaves other gaps to the rule.
    #[inline(always)]
    fn for_each(&self, gap: Gap, by_rule: bool, mut add: impl FnMut(&T, &str, [&T; 3])) {
        let (next, len) = (self.tokens.len() - gap.after.len(), gap.before.len());
        let [left, far_left, third_left] = [1, 2, 3]
            .map(|back| if back <= len { self.attributes(next - back) } else { &self.padding });
        let [right, far_right, third_right] = [0, 1, 2].map(|on| self.attributes(next + on));
        let (first, none) = (self.attributes(next - len), &self.padding.lower);
        let rule = T::from(if by_rule { "rule" } else { "no rule" });
        let length = T::from(&numeral((len * len).ilog2() as usize));
        let open = usize::from(gap.is_in_quotes) + 2 * usize::from(gap.is_in_brackets);
        let open = T::from(["", "quotes", "brackets", "both"][open]);
        add(&right.space, "rule", [&rule, none, none]);
        add(&right.space, "-1w", [&left.lower, none, none]);
        add(&right.space, "+1w", [&right.lower, &right.shape, none]);
        add(&right.space, "-1w,+1s", [&left.lower, &right.shape, none]);
        add(&right.space, "-1s,+1w", [&left.shape, &right.lower, &right.shape]);
        add(&right.space, "-1w,+1w", [&left.lower, &right.lower, none]);
        add(&right.space, "-2w,-1w", [&far_left.lower, &left.lower, none]);
        add(&right.space, "+1w,+2w", [&right.lower, &far_right.lower, none]);
        add(&right.space, "-2w,-1s", [&far_left.lower, &left.shape, none]);
        add(&right.space, "+1s,+2w", [&right.shape, &far_right.lower, none]);
        add(&right.space, "-1s,+1s", [&left.shape, &right.shape, none]);
        add(&right.space, "-2s,-1w,+1s", [&far_left.shape, &left.lower, &right.shape]);
        add(&right.space, "-1s,+1s,+2s", [&left.shape, &right.shape, &far_right.shape]);
        add(&right.space, "-3s,-2s,-1s", [&third_left.shape, &far_left.shape, &left.shape]);
        add(&right.space, "+1s,+2s,+3s", [&right.shape, &far_right.shape, &third_right.shape]);
        add(&right.space, "-1s,+1t", [&left.shape, &right.tags, &right.shape]);
        add(&right.space, "-1t,+1t", [&left.tags, &right.tags, &right.shape]);
        add(&right.space, "-1t,+1s", [&left.tags, &right.shape, none]);
        add(&right.space, "-2t,-1t", [&far_left.tags, &left.tags, none]);
        add(&right.space, "-2t,-1w", [&far_left.tags, &left.lower, &right.shape]);
        add(&right.space, "+1t,+2t", [&right.tags, &far_right.tags, &right.shape]);
        add(&right.space, "-1s,+1w,space", [&left.shape, &right.lower, &far_right.space]);
        add(&right.space, "-1w,open", [&left.lower, &open, &rule]);
        add(&right.space, "+1w,open", [&left.shape, &right.lower, &open]);
        add(&right.space, "-1ends", [&left.ending, &right.shape, &left.shape]);
        add(&right.space, "+1ends", [&right.ending, &right.shape, &left.shape]);
        add(&right.space, "-1w,+1t", [&left.lower, &right.tags, none]);
        add(&right.space, "-1w,length", [&left.lower, &length, none]);
        add(&right.space, "length,+1t", [&length, &right.tags, &right.shape]);
        add(&right.space, "length,-1s,+1s", [&length, &left.shape, &right.shape]);
        add(&right.space, "first,-1s,+1s", [&first.lower, &left.shape, &right.shape]);
        add(&right.space, "first s,+1s", [&first.shape, &left.shape, &right.shape]);
    }
}
