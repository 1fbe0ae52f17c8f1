//! Bytes to lines, and output that is whole or absent.

#[cfg(feature = "files")]
mod output;
mod ron_text;
mod size;
#[cfg(feature = "files")]
mod text_reader;

#[cfg(feature = "files")]
pub use self::output::{check_writable, write_file};
pub(crate) use self::ron_text::read_text;
pub(crate) use self::size::check_file_size;
#[cfg(feature = "files")]
pub use self::text_reader::{Encoding, Lines, TextReader};
