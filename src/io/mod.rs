//! Bytes to lines, and output that is whole or absent.

#[cfg(feature = "files")]
mod decoder;
#[cfg(all(feature = "files", not(all(target_family = "wasm", target_os = "unknown"))))]
mod draft;
mod line_ends;
#[cfg(all(feature = "files", not(all(target_family = "wasm", target_os = "unknown"))))]
mod output;
mod ron_text;
mod size;
#[cfg(feature = "files")]
mod text_reader;

#[cfg(feature = "files")]
pub use self::decoder::Encoding;
#[cfg(feature = "interchange")]
pub(crate) use self::line_ends::with_line_feeds;
#[cfg(all(feature = "files", not(all(target_family = "wasm", target_os = "unknown"))))]
pub use self::output::{check_writable, write_file};
pub(crate) use self::ron_text::read_text;
pub(crate) use self::size::{check_file_size, count_bytes};
#[cfg(feature = "files")]
pub use self::text_reader::{Lines, TextReader};
