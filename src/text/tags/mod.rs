//! What the scorers of taggers of every version share: counts of tags, columns of candidates, and spans.

pub(super) mod columns;
pub(super) mod counts;
pub(super) mod punctuation;
pub(super) mod spans;
