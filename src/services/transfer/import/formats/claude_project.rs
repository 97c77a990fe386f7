//! Works out which project one of Claude Code's memory folders is about.
//!
//! Claude Code names the folder after the project's path, with a `-` for all but ASCII letters and
//! digits. So `code/订单` and `code/博客` share one, and only its conversations tell them apart. Of
//! those, nothing but the `cwd` in the first lines is read.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use crate::services::transfer::import::{
    OpenProject,
    record::{Belongs, RecordBatch, SourcePlace},
    source::{children, has_extension},
};

/// A longer name is cut off here, and gets a hash of the path.
const LONGEST_SLUG: usize = 200;

/// What is known of the project of one memory folder.
pub struct ProjectFinder {
    /// The folder above it, which has the conversations.
    slug: Option<PathBuf>,
    of_whole_folder: Belongs,
}

impl ProjectFinder {
    /// Looks at the conversations beside `memory` and at the disk, and warns if it has to guess.
    pub fn new(memory: &Path, batch: &mut RecordBatch) -> Self {
        let slug =
            memory.ancestors().find(|above| above.ends_with("memory")).and_then(Path::parent);
        let is_in_projects =
            |slug: &&Path| slug.parent().is_some_and(|it| it.ends_with("projects"));
        let Some(slug) = slug.filter(is_in_projects) else {
            return Self { slug: None, of_whole_folder: Belongs::Near(memory.to_owned()) };
        };
        let mut folders = recorded_folders(slug);
        let is_recorded = !folders.is_empty();
        if !is_recorded {
            let root = slug.ancestors().last().unwrap_or(slug);
            add_folders_with_slug(root, &name_of(slug), &mut folders);
        }
        let mut guess = |folder: &Path, message: &str| {
            batch.warn(
                &SourcePlace::file(slug),
                message,
                "`mam project rename OLD NEW` corrects it",
            );
            Belongs::Guessed(folder.to_owned())
        };
        let open = |folders: &[PathBuf]| {
            Belongs::OneOf(OpenProject { memory: memory.to_owned(), folders: folders.to_vec() })
        };
        let of_whole_folder = match &folders[..] {
            [] => guess(
                slug,
                "the project's folder was not found, so the project is named after this one",
            ),
            [folder] if is_recorded || name_of(folder).is_ascii() => {
                Belongs::ToFolder(folder.clone())
            }
            [folder] => guess(
                folder,
                &format!(
                    "no conversation records the project's folder, and {} is only the one that fits",
                    folder.display()
                ),
            ),
            several => open(several),
        };
        Self { slug: Some(slug.to_owned()), of_whole_folder }
    }

    /// Returns the project of an entry that this conversation wrote.
    pub fn belongs(&self, session: Option<&str>) -> Belongs {
        if let (Belongs::OneOf(open), Some(slug), Some(id)) =
            (&self.of_whole_folder, &self.slug, session)
            && !id.contains(['/', '\\'])
            && let Some(cwd) = session_folder(&slug.join(format!("{id}.jsonl")))
            && let Some(folder) = open.folders.iter().find(|folder| cwd.starts_with(folder))
        {
            return Belongs::ToFolder(folder.clone());
        }
        self.of_whole_folder.clone()
    }
}

/// Returns the project folders that the conversations in `slug` record.
fn recorded_folders(slug: &Path) -> Vec<PathBuf> {
    let name = name_of(slug);
    let mut fitting = Vec::new();
    let mut others = Vec::new();
    for session in children(slug).iter().filter(|file| has_extension(file, &["jsonl"])) {
        let Some(cwd) = session_folder(session) else { continue };
        match cwd.ancestors().find(|folder| slug_of(folder) == name) {
            Some(folder) => fitting.push(folder.to_owned()),
            None => others.push(cwd),
        }
    }
    // A worktree's conversation may be filed under its main checkout.
    if fitting.is_empty() {
        add_folders_with_slug(slug.ancestors().last().unwrap_or(slug), &name, &mut fitting);
        return if fitting.is_empty() { others.into_iter().take(1).collect() } else { Vec::new() };
    }
    fitting.sort();
    fitting.dedup();
    fitting
}

/// Returns the `cwd` that the first lines of a conversation's file state.
fn session_folder(session: &Path) -> Option<PathBuf> {
    if !session.is_file() {
        return None;
    }
    let reader = BufReader::new(File::open(session).ok()?.take(1 << 20));
    for line in reader.lines().map_while(Result::ok).take(20) {
        if let Ok(event) = serde_json::from_str::<serde_json::Value>(&line)
            && let Some(cwd) = event["cwd"].as_str()
        {
            return Some(cwd.into());
        }
    }
    None
}

/// Adds each folder under `folder` that has this slug. A slug cannot be turned back into a path, so
/// this works forward through the folders that exist.
fn add_folders_with_slug(folder: &Path, slug: &str, found: &mut Vec<PathBuf>) {
    for child in children(folder) {
        let own = slug_of(&child);
        let known_part = &slug[..slug.floor_char_boundary(LONGEST_SLUG)];
        if own == slug && child.is_dir() {
            found.push(child);
        } else if known_part.strip_prefix(&own).is_some_and(|rest| rest.starts_with('-')) {
            add_folders_with_slug(&child, slug, found);
        }
    }
}

/// Returns the name under which Claude Code keeps a folder's data. It counts in UTF-16.
fn slug_of(path: &Path) -> String {
    let units: Vec<u16> = path.to_string_lossy().encode_utf16().collect();
    let letter = |unit: &u16| {
        char::from_u32(u32::from(*unit)).filter(char::is_ascii_alphanumeric).unwrap_or('-')
    };
    let start: String = units.iter().take(LONGEST_SLUG).map(letter).collect();
    if units.len() <= LONGEST_SLUG {
        return start;
    }
    let mix = |hash: i32, unit: &u16| hash.wrapping_mul(31).wrapping_add(i32::from(*unit));
    let mut hash = units.iter().fold(0, mix).unsigned_abs();
    let mut digits = Vec::new();
    while hash > 0 || digits.is_empty() {
        digits.extend(char::from_digit(hash % 36, 36));
        hash /= 36;
    }
    format!("{start}-{}", digits.iter().rev().collect::<String>())
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
