//! Which paths from outside may be written in the vault, and how new files are named and linked.

use crate::domain::note::{NotePath, id_ending, link_to};

/// Whether a path names a visible file inside a memory folder, and can lead nowhere else.
pub fn is_memory_path(path: &str) -> bool {
    path.contains('/')
        && NotePath::new(path).folder().is_some()
        && path.split('/').all(is_plain_name)
}

/// Returns a memory path with its folder in lower case, or `None` for any other path.
pub fn canonical(path: &str) -> Option<String> {
    if !is_memory_path(path) {
        return None;
    }
    let (folder, rest) = path.split_once('/')?;
    Some(format!("{}/{rest}", folder.to_ascii_lowercase()))
}

/// Whether this system takes `name` as one visible file's name, and as nothing more.
pub fn is_plain_name(name: &str) -> bool {
    (1..=255).contains(&name.len())
        && !name.starts_with('.')
        && !name.contains(|c: char| c.is_control() || c == '\\' || c == '/')
        && (!cfg!(windows) || is_windows_name(name))
}

/// Whether a stem is valid on every system and in an Obsidian link.
pub fn is_portable_stem(stem: &str) -> bool {
    stem.len() <= 160
        && is_plain_name(stem)
        && is_windows_name(stem)
        && !stem.contains(['#', '^', '[', ']'])
}

/// Whether Windows allows a file of this name. It reserves some characters and the names of
/// devices.
fn is_windows_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    );
    !is_device && !name.contains(['<', '>', ':', '"', '|', '?', '*']) && !name.ends_with(['.', ' '])
}

/// Returns `path` with `suffix` before its extension, shortened to fit any file system.
pub fn with_suffix(path: &str, suffix: &str) -> String {
    let path = NotePath::new(path);
    let (stem, extension) =
        path.name().split_at(path.name().rfind('.').unwrap_or(path.name().len()));
    let room = 255_usize.saturating_sub(suffix.len() + extension.len());
    format!("{}/{}{suffix}{extension}", path.directory(), &stem[..stem.floor_char_boundary(room)])
}

/// Returns a link to the note with this `id` that stays unambiguous. A file name that holds the
/// id's ending is unique, and any other may not stay so.
pub fn lasting_link(path: &NotePath, id: &str) -> String {
    link_to(path, id, path.stem().ends_with(id_ending(id)))
}
