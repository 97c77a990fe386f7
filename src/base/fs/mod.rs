//! Reading files within the limits, and writing them whole.

pub mod atomic;
mod spelling;

use std::{
    fs::{self, File},
    io::{
        self,
        ErrorKind::{NotADirectory, NotFound},
        Read,
    },
    path::{Path, PathBuf},
};

pub use self::{
    atomic::{create_private_dir, flush, open_private, replace_file, replace_private_file},
    spelling::{native_path, with_slashes},
};
use crate::base::{
    error::{IoContext, Result},
    limits,
};

/// Reads a file, or returns `None` if there is no such file.
pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match read_file(path) {
        Err(cause) if cause.kind() == NotFound => Ok(None),
        other => other.map(Some).or_cannot("read", path),
    }
}

/// Does the same, but also returns `None` if a file stands in the place of a folder on the way.
pub fn read_if_reachable(path: &Path) -> Result<Option<Vec<u8>>> {
    match read_file(path) {
        Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => Ok(None),
        other => other.map(Some).or_cannot("read", path),
    }
}

/// Reads a regular file of a note's size at most. Anything else could block or fill the memory.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    #[cfg(target_os = "macos")]
    {
        const DATALESS: u32 = 0x4000_0000;
        if std::os::macos::fs::MetadataExt::st_flags(&metadata) & DATALESS != 0 {
            return Err(io::Error::other("iCloud has not downloaded it"));
        }
    }
    read_limited(File::open(path)?, metadata.len())
}

/// Reads to the end of `input`, which is said to hold `length` bytes, up to a note's size.
pub fn read_limited(input: impl Read, length: u64) -> io::Result<Vec<u8>> {
    let limit = limits::NOTE_BYTES as u64;
    let mut bytes = Vec::new();
    if length <= limit {
        bytes.reserve(length as usize + 1);
        input.take(limit + 1).read_to_end(&mut bytes)?;
    }
    if length.max(bytes.len() as u64) > limit {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is over the limit of {} MiB", limit >> 20),
        ));
    }
    Ok(bytes)
}

/// Resolves the symbolic links in `path`, as far as it exists.
pub fn resolve(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|ancestor| {
        let mut real = dunce::canonicalize(ancestor).ok()?;
        real.extend(path.strip_prefix(ancestor).ok()?);
        Some(real)
    });
    resolved.unwrap_or_else(|| path.to_owned())
}
