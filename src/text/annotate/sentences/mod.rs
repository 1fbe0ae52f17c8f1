//! Finding where sentences end among the tokens of a paragraph.

mod abbreviations;
mod learned;
mod punctuation;
mod rule;

pub(crate) use self::learned::SentenceModel;
pub(crate) use self::rule::{Gap, LOOK_AHEAD, SpacedToken, first_end, judge, may_have_end};
