//! Word lists with a search by prefix.

mod dictionary;
mod list_file;
pub(super) mod packer;
mod prefix_filter;
mod row;
mod user_words;
mod word_list;

pub use self::dictionary::Dictionary;
pub(crate) use self::dictionary::check_bytes_of_words;
pub(crate) use self::list_file::for_each_row;
pub use self::row::UserWord;
pub(crate) use self::user_words::UserLists;
pub use self::user_words::UserWords;
pub(crate) use self::word_list::WordList;
