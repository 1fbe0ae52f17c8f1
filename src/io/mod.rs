//! Reading text as lines, and writing files atomically.

#[cfg(all(feature = "files", not(all(target_family = "wasm", target_os = "unknown"))))]
mod output;
mod text;
#[cfg(feature = "files")]
mod text_reader;

#[cfg(all(feature = "files", not(all(target_family = "wasm", target_os = "unknown"))))]
pub use self::output::{check_writable, write_file};
#[cfg(feature = "interchange")]
pub(crate) use self::text::with_line_feeds;
pub(crate) use self::text::{check_file_size, count_bytes, read_text};
#[cfg(feature = "files")]
pub use self::text_reader::{Encoding, Lines, TextReader};
