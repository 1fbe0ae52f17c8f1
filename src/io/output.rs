//! Writing a file whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Writes `contents` beside `path` and then moves it into place, so that a failed or killed run
/// leaves the old file as it was. It follows a symbolic link, and keeps the old permissions.
pub fn write_file(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
    let path = path.as_ref();
    replace(path, contents.as_ref()).map_err(|cause| Error::from(cause).in_file(path))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe is there to be written to, not replaced.
        return fs::write(path, contents);
    }
    let target =
        if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(&target);
    // Made like any new file, so that it gets the usual permissions and not a temporary one's.
    let mut draft = tempfile::Builder::new()
        .prefix(".hmmkit-")
        .make_in(folder, |draft| fs::File::create_new(draft))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file_mut().write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}
