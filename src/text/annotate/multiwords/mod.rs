//! Tokens that hold several words, as Portuguese `do` holds `de` and `o`.

mod splitter;
mod train;

pub(crate) use self::splitter::{MultiwordsFile, Splitter};
pub(crate) use self::train::written_tokens;
