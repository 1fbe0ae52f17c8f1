//! Atomic file output: a file is replaced only by a complete new one with the same permissions.

use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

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
    /// A device, a pipe or an open descriptor. It is opened only to write, since opening a pipe
    /// blocks until it has a reader.
    Stream(PathBuf),
    Replacement(Replacement),
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        // This also rejects a cycle of symbolic links, so the loop below ends.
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
            // A rename checks only the folder's permissions, so check the file's here.
            File::options().write(true).open(&path)?;
        }
        Replacement::new(path, existing.as_ref()).map(Self::Replacement)
    }

    fn write(self, contents: &[u8]) -> io::Result<()> {
        match self {
            Self::Stdout => io::stdout().write_all(contents).and_then(|()| io::stdout().flush()),
            Self::Stderr => io::stderr().write_all(contents),
            Self::Stream(path) => File::options().append(true).open(path)?.write_all(contents),
            Self::Replacement(draft) => draft.commit(contents),
        }
    }
}

/// Rejects a read-only file even for root, since it was made read-only to protect it.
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

struct Replacement {
    /// On Linux this file has no name until it is complete, so an interrupted write leaves nothing.
    file: AtomicWriteFile,
    /// The temporary name of the complete file. It is random, since a name derived from the
    /// target's could be too long.
    staged: PathBuf,
    target: PathBuf,
}

impl Replacement {
    /// Starts a file that will replace `target`, whose metadata is `old` if it exists.
    fn new(target: PathBuf, old: Option<&Metadata>) -> io::Result<Self> {
        let random = RandomState::new().hash_one(&target);
        let staged = target.with_file_name(format!(".hmmkit-{random:016x}"));
        let Some(old) = old else {
            return Ok(Self { file: AtomicWriteFile::open(&staged)?, staged, target });
        };
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut options = AtomicWriteFile::options();
        // Keep the file private until it has the old file's permissions.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.open(&staged).map_err(refusal("its folder takes no new file"))?;
        copy_access(&target, old, file.as_file())?;
        Ok(Self { file, staged, target })
    }

    fn commit(mut self, contents: &[u8]) -> io::Result<()> {
        self.file.write_all(contents)?;
        let moved = self.file.commit().and_then(|()| {
            fs::rename(&self.staged, &self.target).map_err(refusal("no file can take its place"))
        });
        moved.inspect_err(|_| _ = fs::remove_file(&self.staged))?;
        // The rename survives a power cut only once the folder is synced.
        #[cfg(unix)]
        File::open(self.target.with_file_name(""))?.sync_all()?;
        Ok(())
    }
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn copy_access(path: &Path, old: &Metadata, draft: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(draft, Some(old.uid()), Some(old.gid()))
            .map_err(refusal("its owner and group cannot be kept"))?;
    }
    #[cfg(target_os = "linux")]
    copy_acl(path, draft).map_err(refusal("its ACL cannot be kept"))?;
    draft.set_permissions(old.permissions())
}

/// Copies the POSIX ACL. With an ACL, the mode's group bits are a mask over all its entries, so
/// copying the mode alone would grant the whole mask to the group.
#[cfg(target_os = "linux")]
fn copy_acl(path: &Path, draft: &File) -> io::Result<()> {
    use xattr::FileExt;

    const ACL: &str = "system.posix_acl_access";
    match xattr::get(path, ACL) {
        Ok(Some(acl)) => draft.set_xattr(ACL, &acl),
        // The draft has inherited its folder's default ACL, which the old file lacks.
        Ok(None) if draft.get_xattr(ACL)?.is_some() => draft.remove_xattr(ACL),
        Err(cause) if cause.kind() != io::ErrorKind::Unsupported => Err(cause),
        _ => Ok(()),
    }
}

fn refusal(reason: &str) -> impl Fn(io::Error) -> io::Error {
    move |cause| {
        io::Error::new(cause.kind(), format!("it cannot be replaced whole, as {reason}: {cause}"))
    }
}
