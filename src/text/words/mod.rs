//! Word lists with a search by prefix.

mod build;
mod codes;
mod list_file;
mod node;
mod openings;
pub(super) mod packer;
mod row;
mod trie;
mod user_lists;
mod user_words;
mod word_list;

pub(crate) use self::list_file::for_each_row;
pub use self::row::UserWord;
pub use self::trie::Dictionary;
pub(crate) use self::trie::check_bytes_of_words;
pub(crate) use self::user_lists::UserLists;
pub use self::user_words::UserWords;
pub(crate) use self::word_list::WordList;
