//! Finding where sentences end among the tokens of a paragraph.

mod learned;
mod rule;

pub(crate) use self::learned::SentenceModel;
pub(crate) use self::rule::{SpacedToken, ends_by_rule, first_end};
