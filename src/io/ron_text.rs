//! Reading the text of a RON file, with the `files` feature or without it.

use std::io::Read;

use super::line_ends::with_line_feeds;
use crate::error::{Error, Result, error};

/// The text, with LF for every line end: ron knows no other end to a comment.
pub(crate) fn read_text(reader: impl Read) -> Result<String> {
    with_line_feeds(decode(reader)?)
}

#[cfg(feature = "files")]
fn decode(reader: impl Read) -> Result<String> {
    // Only invalid bytes give an error with a line.
    let text = super::text_reader::TextReader::new(reader).read_to_string();
    text.map_err(|error| error.line().map_or(error, invalid_at))
}

#[cfg(not(feature = "files"))]
fn decode(reader: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    let len = reader.take(crate::limits::MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    super::size::check_file_size(len as u64)?;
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
