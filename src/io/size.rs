//! The limit on a file that is held whole.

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
