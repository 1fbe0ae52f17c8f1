//! Reading text as lines, and writing files atomically.

#[cfg(all(feature = "files", not(all(target_family = "wasm", target_os = "unknown"))))]
mod output;
mod text;
#[cfg(feature = "encodings")]
mod text_reader;

use std::io::Read;

#[cfg(all(feature = "files", not(all(target_family = "wasm", target_os = "unknown"))))]
pub use self::output::{check_writable, write_file};
#[cfg(feature = "interchange")]
pub(crate) use self::text::with_line_feeds;
pub(crate) use self::text::{check_file_size, count_bytes};
#[cfg(feature = "encodings")]
pub use self::text_reader::{Encoding, Lines, TextReader};
use crate::error::{Error, Result, error};

/// Reads a RON file and converts its line endings to LF, since only LF ends a comment in ron.
pub(crate) fn read_text(reader: impl Read) -> Result<String> {
    text::with_line_feeds(decode(reader)?)
}

#[cfg(feature = "encodings")]
fn decode(reader: impl Read) -> Result<String> {
    // Only invalid bytes give an error with a line.
    let text = TextReader::new(reader).read_to_string();
    text.map_err(|error| error.line().map_or(error, invalid_at))
}

#[cfg(not(feature = "encodings"))]
fn decode(reader: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    let len = reader.take(crate::limits::MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_file_size(len as u64)?;
    String::from_utf8(bytes).map_err(|invalid| {
        let valid = &invalid.as_bytes()[..invalid.utf8_error().valid_up_to()];
        invalid_at(valid.split(|&byte| byte == b'\n').count())
    })
}

fn invalid_at(line: usize) -> Error {
    error!(
        Encoding,
        "not valid UTF-8; save the model as UTF-8, whatever the encoding of other text"
    )
    .at_line(line)
}
