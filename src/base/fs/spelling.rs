//! Converts between the ways in which a path is written on Windows and elsewhere.

use std::path::{Path, PathBuf};

/// Returns a path as this system writes it.
pub fn native_path(typed: &str) -> PathBuf {
    match with_drive_first(typed) {
        Some(path) if cfg!(windows) => PathBuf::from(path),
        _ => PathBuf::from(typed),
    }
}

/// Writes a path with `/` in the place of each `\`.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// Turns an editor's `/c:/code`, Git Bash's `/c/code` or Cygwin's `/cygdrive/c/code` into `C:/code`.
fn with_drive_first(typed: &str) -> Option<String> {
    let path = typed.strip_prefix("/cygdrive").unwrap_or(typed).strip_prefix('/')?;
    let (drive, rest) = path.split_once(['/', '\\']).unwrap_or((path, ""));
    let letter = drive.strip_suffix(':').unwrap_or(drive);
    if letter.len() != 1 || !letter.chars().all(|letter| letter.is_ascii_alphabetic()) {
        return None;
    }
    Some(format!("{}:/{rest}", letter.to_ascii_uppercase()))
}

#[test]
fn a_drive_is_found_in_each_spelling() {
    for typed in ["/c:/代码/a", "/C/代码/a", "/cygdrive/c/代码/a"] {
        assert_eq!(with_drive_first(typed).unwrap(), "C:/代码/a");
    }
    for typed in ["c/a", "/code/a", "/1/a", "//c/a", "C:/a", "/"] {
        assert_eq!(with_drive_first(typed), None, "{typed}");
    }
}
