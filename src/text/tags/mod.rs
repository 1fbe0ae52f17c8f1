//! What the scorers of taggers of every version share: counts of tags, and columns of candidates.

pub(super) mod columns;
pub(super) mod counts;
pub(super) mod punctuation;
