//! File operations that either happen whole or do not happen.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use tempfile::{NamedTempFile, TempPath};

use crate::base::error::{IoContext, Result};

/// Marks a point at which a kill or a full disk can stop a write. Tests stop there on purpose.
pub fn checkpoint() -> io::Result<()> {
    #[cfg(test)]
    crate::base::testing::checkpoint()?;
    Ok(())
}

/// Returns where `path`'s next version is written: beside it, and hidden from Obsidian and from the
/// walk. The name is fixed, so finishing an interrupted write also clears up after it.
pub fn staging_path(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    path.with_file_name(format!(".mam-{}.tmp", crate::base::text::short_hash(name, 12)))
}

/// Writes `bytes` to the disk beside `path`, with its permissions, then calls `publish`.
pub fn stage(
    path: &Path,
    bytes: &[u8],
    publish: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    stage_with(path, |mut file| file.write_all(bytes), publish)
}

/// Does the same with whatever `fill` writes.
pub fn stage_with(
    path: &Path,
    fill: impl FnOnce(&File) -> io::Result<()>,
    publish: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let staged = staging_path(path);
    let write = || {
        let _ = fs::remove_file(&staged);
        let file = File::create_new(&staged)?;
        if let Ok(metadata) = fs::metadata(path) {
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(metadata.permissions());
        }
        checkpoint()?;
        fill(&file)?;
        flush(&file)?;
        drop(file);
        checkpoint()?;
        publish(&staged)?;
        sync_parent(path);
        checkpoint()
    };
    let outcome = write();
    if outcome.is_err() {
        let _ = fs::remove_file(&staged);
    }
    outcome
}

/// Puts a temporary file in the place of `path`, for state that need not outlast a power cut.
pub fn replace_without_flush(staged: NamedTempFile, path: &Path) -> io::Result<()> {
    // A rename over a file makes ext4 write the new one to the disk, and an exchange does not. The
    // old file is then deleted under the temporary name.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if path.is_file()
            && renameat_with(CWD, staged.path(), CWD, path, RenameFlags::EXCHANGE).is_ok()
        {
            return Ok(());
        }
    }
    staged.persist(path)?;
    Ok(())
}

/// Waits until a file's bytes are on the disk.
pub fn flush(file: &File) -> io::Result<()> {
    let outcome = file.sync_all();
    // macOS asks for a fuller flush than a network share can give.
    #[cfg(unix)]
    if outcome.as_ref().is_err_and(is_unsupported) {
        return Ok(rustix::fs::fsync(file)?);
    }
    outcome
}

#[cfg(unix)]
fn is_unsupported(cause: &io::Error) -> bool {
    use rustix::io::Errno;
    let unsupported = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY];
    Errno::from_io_error(cause).is_some_and(|number| unsupported.contains(&number))
}

/// Replaces or creates a file that is not a note.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    create_parent(path).or_cannot("write", path)?;
    stage(path, bytes, |staged| rename(staged, path)).or_cannot("write", path)
}

/// Does the same, but a new file is one that only the user can read.
pub fn replace_private_file(path: &Path, bytes: &[u8]) -> Result<()> {
    // The new version takes its permissions from the file that it replaces.
    open_private(path).or_cannot("write", path)?;
    replace_file(path, bytes)
}

fn create_parent(path: &Path) -> io::Result<()> {
    match path.parent() {
        Some(folder) => fs::create_dir_all(folder),
        None => Ok(()),
    }
}

/// Renames a file over another. On Windows a scanner or a sync client that has either open makes
/// that fail for a moment.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |cause: &io::Error| {
        cause.kind() == io::ErrorKind::PermissionDenied
            || cause.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for milliseconds in [1, 4, 16, 64, 128] {
        match fs::rename(from, to) {
            Err(cause) if cfg!(windows) && is_held(&cause) => {
                thread::sleep(Duration::from_millis(milliseconds))
            }
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

/// Creates a file unless something has its name. Any number of processes may try at once.
pub fn create_if_absent(path: &Path, bytes: &[u8]) -> Result<()> {
    let create = || {
        create_parent(path)?;
        let mut file = File::create_new(path)?;
        let outcome = file.write_all(bytes);
        if outcome.is_err() {
            let _ = fs::remove_file(path);
        }
        outcome
    };
    match create() {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        other => other.or_cannot("write", path),
    }
}

/// Renames a file, and fails if `to` exists.
pub fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    let mut file = TempPath::try_from_path(from)?;
    file.disable_cleanup(true);
    match file.persist_noclobber(to) {
        Ok(()) => Ok(()),
        // FAT and some network disks have neither an exclusive rename nor hard links.
        Err(_) if fs::symlink_metadata(to).is_err() => rename(from, to),
        Err(failure) => Err(failure.error),
    }
}

/// Makes a rename last through a power cut, where the system can.
pub fn sync_parent(path: &Path) {
    if let Some(folder) = path.parent().and_then(|parent| File::open(parent).ok()) {
        let _ = folder.sync_all();
    }
}

/// Creates a folder, and its missing parents, that only the user can enter.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Opens a private file for writing, creating it and its folder if need be, and keeping its bytes.
pub fn open_private(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        create_private_dir(folder)?;
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).truncate(false).open(path)
}
