//! Writing a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::draft::Draft;
use crate::error::{Error, Result};

/// Writes `contents` beside `path` and then moves it into place, so that a failed or killed run
/// leaves the old file as it was.
///
/// Symbolic links are followed. The owner, the mode and, on Linux, the POSIX ACL are kept. Other
/// hard links keep the old contents. A file is refused if it is read-only, or if its owner or its
/// folder keeps it from being replaced. Devices, pipes and open descriptors such as `/dev/stdout`
/// are appended to.
pub fn write_file(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
    let path = path.as_ref();
    let written = Destination::of(path).and_then(|target| target.write(contents.as_ref()));
    written.map_err(|cause| Error::from(cause).in_file(path))
}

/// Gives the error that [`write_file`] would give for `path`, and changes nothing. Call it before
/// long work.
pub fn check_writable(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    Destination::of(path).map(drop).map_err(|cause| Error::from(cause).in_file(path))
}

enum Destination {
    Stdout,
    Stderr,
    /// A device, a pipe or an open descriptor. Opening a pipe waits for its reader, so it is put off.
    Stream(PathBuf),
    Draft(Draft),
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        // This also refuses a circle of links, so the loop below ends.
        let existing = match fs::metadata(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        let mut path = std::path::absolute(path)?;
        while !is_descriptor(&path) {
            match fs::read_link(&path) {
                Ok(target) => path = path.with_file_name("").join(target),
                Err(_) => return Self::of_file(path, existing),
            }
        }
        // Linux shows whether a descriptor is open for writing in the mode of its link.
        refuse_read_only(&fs::symlink_metadata(&path)?)?;
        // Opening these again would lose the position that they share with the shell.
        Ok(match path.file_name().and_then(|number| number.to_str()) {
            Some("1") => Self::Stdout,
            Some("2") => Self::Stderr,
            _ => Self::Stream(path),
        })
    }

    fn of_file(path: PathBuf, existing: Option<Metadata>) -> io::Result<Self> {
        let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        if ends_as_folder || existing.as_ref().is_some_and(Metadata::is_dir) {
            return Err(ErrorKind::IsADirectory.into());
        }
        if let Some(existing) = &existing {
            refuse_read_only(existing)?;
            if !existing.is_file() {
                return Ok(Self::Stream(path));
            }
            // Replacing a file asks only the folder's permission, so the file's is asked here.
            File::options().write(true).open(&path)?;
        }
        Draft::new(path, existing.as_ref()).map(Self::Draft)
    }

    fn write(self, contents: &[u8]) -> io::Result<()> {
        match self {
            Self::Stdout => io::stdout().write_all(contents).and_then(|()| io::stdout().flush()),
            Self::Stderr => io::stderr().write_all(contents),
            Self::Stream(path) => File::options().append(true).open(path)?.write_all(contents),
            Self::Draft(draft) => draft.commit(contents),
        }
    }
}

/// The system would let root write, but whoever took the permission away meant to keep the file.
fn refuse_read_only(file: &Metadata) -> io::Result<()> {
    if file.permissions().readonly() {
        return Err(io::Error::new(
            ErrorKind::PermissionDenied,
            "permission denied: it is read-only",
        ));
    }
    Ok(())
}

/// Whether `path` is `/dev/fd/N`, under any name for that folder.
fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.is_some() && folder == fs::canonicalize("/dev/fd").ok()
}
