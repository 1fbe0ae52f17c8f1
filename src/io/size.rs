//! Measuring a file that is held whole.

use crate::error::{Result, error};
use crate::limits::MAX_FILE_BYTES;

pub(crate) fn check_file_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        return Err(error!(
            LimitExceeded,
            "the file is too large: the limit is {MAX_FILE_BYTES} bytes"
        ));
    }
    Ok(())
}

/// How often `byte` is in `text`.
pub(crate) fn count_bytes(text: &str, byte: u8) -> usize {
    // Sums of bytes vectorise well, and 255 of them cannot overflow.
    let count = |chunk: &[u8]| chunk.iter().map(|&other| u8::from(other == byte)).sum::<u8>();
    text.as_bytes().chunks(255).map(|chunk| usize::from(count(chunk))).sum()
}
