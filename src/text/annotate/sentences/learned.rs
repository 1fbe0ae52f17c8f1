//! A linear classifier of the gaps between tokens, which learns from a treebank to correct the rule
//! where that is not certain.
//!
//! A saved segmenter depends on the names of its features.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::rule::{Gap, SpacedToken, first_end, judge};
use crate::error::Result;
use crate::text::corpus::{Sentence, paragraphs, running_text};
use crate::text::linear::{
    Chain, Class, Examples, Features, OnProgress, Schedule, UNIT, Weights, last_characters, numeral,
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
            for (start, &end) in [0].into_iter().chain(ends.iter().copied()).zip(&ends) {
                progress(EXTRACTION_SHARE * done as f64 / corpus.len() as f64)?;
                done += 1;
                let mut outcome = Ok(());
                first_end(&tokens[start..], |gap| {
                    let is_end = gap.before.len() >= end - start;
                    has_ends |= is_end;
                    // The gaps that the rule is certain of teach the model about the others.
                    let by_rule = judge(gap).is_end();
                    add_features(
                        gap,
                        by_rule,
                        &|word| usual_tags.get(word).copied(),
                        &mut examples,
                    );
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

    pub fn ends(&self, gap: Gap, tagger: &Tagger) -> bool {
        let verdict = judge(gap);
        let by_rule = verdict.is_end();
        if verdict.is_certain() {
            return by_rule;
        }
        let mut log_odds = i32::from(self.rule) * if by_rule { 1 } else { -1 };
        add_features(gap, by_rule, &|word| tagger.usual_tag(word), &mut |name: &[&str]| {
            for &(class, weight) in self.weights.of(name) {
                log_odds += i32::from(weight) * if class == ENDS { 1 } else { -1 };
            }
        });
        log_odds > 0
    }
}

/// The attributes of one token that features are made from.
#[derive(Default)]
struct Attributes {
    lower: String,
    shape: &'static str,
    /// Its usual tag, and that of its lower case, which tells a name from the first word of a sentence.
    tags: String,
    space: &'static str,
}

impl Attributes {
    fn of(token: &SpacedToken, usual_tag: &impl Fn(&str) -> Option<Class>) -> Self {
        let text = token.folded();
        let lower = text.to_lowercase();
        let own = usual_tag(&text);
        let in_lower_case = if lower == text { own } else { usual_tag(&lower) };
        let tags = [own, in_lower_case].map(|tag| tag.map(numeral).unwrap_or_default()).join("/");
        Self { shape: shape(&text), lower, tags, space: if token.follows_space { "_" } else { "" } }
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

/// Adds the features of a gap. Every name starts with whether the gap has a space, so that a corpus
/// which always has one leaves the other gaps to the rule.
fn add_features(
    gap: Gap,
    by_rule: bool,
    usual_tag: &impl Fn(&str) -> Option<Class>,
    features: &mut impl Features,
) {
    let attributes = |token: Option<&SpacedToken>| {
        token.map(|token| Attributes::of(token, usual_tag)).unwrap_or_default()
    };
    let [left, far_left] = [0, 1].map(|back| attributes(gap.before.iter().nth_back(back)));
    let [right, far_right] = [0, 1].map(|on| attributes(gap.after.get(on)));
    let rule = if by_rule { "rule" } else { "no rule" };
    let length = numeral((gap.before.len() * gap.before.len()).ilog2() as usize);
    let first = gap.before[0].folded().to_lowercase();
    let open = ["", "quotes", "brackets", "both"]
        [usize::from(gap.is_in_quotes) + 2 * usize::from(gap.is_in_brackets)];
    let shape_at = |token: Option<&SpacedToken>| token.map_or("", |token| shape(&token.folded()));
    let third_left = shape_at(gap.before.iter().nth_back(2));
    let third_right = shape_at(gap.after.get(2));
    let mut add = |name: &str, [a, b, c]: [&str; 3]| {
        features.add(&[right.space, name, " ", a, " ", b, " ", c])
    };
    add("rule", [rule, "", ""]);
    add("-1w", [&left.lower, "", ""]);
    add("+1w", [&right.lower, right.shape, ""]);
    add("-1w,+1s", [&left.lower, right.shape, ""]);
    add("-1s,+1w", [left.shape, &right.lower, right.shape]);
    add("-1w,+1w", [&left.lower, &right.lower, ""]);
    add("-2w,-1w", [&far_left.lower, &left.lower, ""]);
    add("+1w,+2w", [&right.lower, &far_right.lower, ""]);
    add("-2w,-1s", [&far_left.lower, left.shape, ""]);
    add("+1s,+2w", [right.shape, &far_right.lower, ""]);
    add("-1s,+1s", [left.shape, right.shape, ""]);
    add("-2s,-1w,+1s", [far_left.shape, &left.lower, right.shape]);
    add("-1s,+1s,+2s", [left.shape, right.shape, far_right.shape]);
    add("-3s,-2s,-1s", [third_left, far_left.shape, left.shape]);
    add("+1s,+2s,+3s", [right.shape, far_right.shape, third_right]);
    add("-1s,+1t", [left.shape, &right.tags, right.shape]);
    add("-1t,+1t", [&left.tags, &right.tags, right.shape]);
    add("-1t,+1s", [&left.tags, right.shape, ""]);
    add("-2t,-1t", [&far_left.tags, &left.tags, ""]);
    add("-2t,-1w", [&far_left.tags, &left.lower, right.shape]);
    add("+1t,+2t", [&right.tags, &far_right.tags, right.shape]);
    add("-1s,+1w,space", [left.shape, &right.lower, far_right.space]);
    add("-1w,open", [&left.lower, open, rule]);
    add("+1w,open", [left.shape, &right.lower, open]);
    add("-1ends", [last_characters(&left.lower, 3), right.shape, left.shape]);
    add("+1ends", [last_characters(&right.lower, 3), right.shape, left.shape]);
    add("-1w,+1t", [&left.lower, &right.tags, ""]);
    add("-1w,length", [&left.lower, &length, ""]);
    add("length,+1t", [&length, &right.tags, right.shape]);
    add("length,-1s,+1s", [&length, left.shape, right.shape]);
    add("first,-1s,+1s", [&first, left.shape, right.shape]);
    add("first s,+1s", [shape(&gap.before[0].folded()), left.shape, right.shape]);
}
