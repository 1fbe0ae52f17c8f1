//! Tokens that hold several words, as Portuguese `do` holds `de` and `o`.

mod file;
mod splitter;
mod train;

pub(super) use self::file::MultiwordsFile;
pub(super) use self::splitter::Splitter;
pub(super) use self::train::{Written, written_tokens};
