//! A new file that takes an old one's place only when it is whole, and with the same access.

use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

pub(super) struct Draft {
    /// On Linux it has no name until it is whole, so a signal during the write leaves nothing.
    file: AtomicWriteFile,
    /// The draft's name once it is whole. One made from the target's name could be too long.
    staged: PathBuf,
    target: PathBuf,
}

impl Draft {
    /// Starts a file that will replace `target`, whose metadata is `old` if it exists.
    pub fn new(target: PathBuf, old: Option<&Metadata>) -> io::Result<Self> {
        let random = RandomState::new().hash_one(&target);
        let staged = target.with_file_name(format!(".hmmkit-{random:016x}"));
        let Some(old) = old else {
            return Ok(Self { file: AtomicWriteFile::open(&staged)?, staged, target });
        };
        let mut options = AtomicWriteFile::options();
        // Nobody else may open the draft before it has the old file's access.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.open(&staged).map_err(refusal("its folder takes no new file"))?;
        copy_access(&target, old, file.as_file())?;
        Ok(Self { file, staged, target })
    }

    pub fn commit(mut self, contents: &[u8]) -> io::Result<()> {
        self.file.write_all(contents)?;
        let moved = self.file.commit().and_then(|()| {
            fs::rename(&self.staged, &self.target).map_err(refusal("no file can take its place"))
        });
        moved.inspect_err(|_| _ = fs::remove_file(&self.staged))?;
        // The new name outlasts a power cut only once its folder is on the disk.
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

/// Under an ACL, the mode's group bits are the most that any entry grants. The mode alone would
/// give all of that to the group.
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
