//! Reading the text of a RON file, with the `files` feature or without it.

use std::io::Read;

use crate::error::Result;

#[cfg(feature = "files")]
pub(crate) fn read_text(reader: impl Read) -> Result<String> {
    super::text_reader::TextReader::new(reader).for_ron().read_to_string()
}

#[cfg(not(feature = "files"))]
pub(crate) fn read_text(reader: impl Read) -> Result<String> {
    use super::size::check_file_size;
    use crate::error::error;

    let mut bytes = Vec::new();
    check_file_size(reader.take(crate::limits::MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
    String::from_utf8(bytes).map_err(|invalid| {
        let valid = &invalid.as_bytes()[..invalid.utf8_error().valid_up_to()];
        error!(Encoding, "not valid UTF-8").at_line(valid.split(|&byte| byte == b'\n').count())
    })
}
