//! Tokens that hold several words, as Portuguese `do` holds `de` and `o`.

mod file;
mod splitter;
mod train;

pub(crate) use self::file::MultiwordsFile;
pub(crate) use self::splitter::Splitter;
pub(crate) use self::train::written_tokens;
