//! Finding where sentences end among the tokens of a paragraph.

mod learned;
mod rule;

pub(crate) use self::learned::SentenceModel;
pub(crate) use self::rule::{Gap, LOOK_AHEAD, SpacedToken, first_end, judge, may_have_end};
