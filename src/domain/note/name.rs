//! Where notes live and what they are called.

use std::fmt;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::NoteType;
use crate::base::text::{first_chars, name_key, short_hash};

/// The folder at a checkout's root that holds the repository's notes.
pub const TEAM_FOLDER: &str = ".mam";

/// The folder inside the inbox that holds rejected candidates.
pub const REJECTED_FOLDER: &str = "rejected";

/// One of the six folders that hold memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folder {
    Inbox,
    Profile,
    Projects,
    Decisions,
    Learnings,
    Sessions,
}

impl Folder {
    /// All six folders. The inbox is first, so that a walk cannot miss a note that is being moved
    /// out of it.
    pub const ALL: [Self; 6] = [
        Self::Inbox,
        Self::Profile,
        Self::Projects,
        Self::Decisions,
        Self::Learnings,
        Self::Sessions,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Inbox => "inbox",
            Self::Profile => "00-profile",
            Self::Projects => "10-projects",
            Self::Decisions => "20-decisions",
            Self::Learnings => "30-learnings",
            Self::Sessions => "90-sessions",
        }
    }

    /// Finds the folder of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|folder| name.eq_ignore_ascii_case(folder.name()))
    }

    /// Returns the folder in which a confirmed note of this type is filed.
    pub fn of(note_type: NoteType) -> Self {
        let is_home = |folder: &Self| *folder != Self::Inbox && folder.note_type() == note_type;
        Self::ALL.into_iter().find(is_home).unwrap_or(Self::Learnings)
    }

    /// Returns the type of a note here that names none.
    pub fn note_type(self) -> NoteType {
        match self {
            Self::Profile => NoteType::Preferences,
            Self::Projects => NoteType::Project,
            Self::Decisions => NoteType::Decision,
            Self::Inbox | Self::Learnings => NoteType::Learning,
            Self::Sessions => NoteType::Session,
        }
    }
}

/// A file's path from the vault's root, with `/`, in the spelling that it has on disk. A file
/// outside the vault has its absolute path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct NotePath(String);

impl NotePath {
    pub fn new(path: &str) -> Self {
        Self(path.to_owned())
    }

    pub fn join(directory: &str, name: &str) -> Self {
        Self(if directory.is_empty() { name.to_owned() } else { format!("{directory}/{name}") })
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns the memory folder that holds the file. A reference is in none.
    pub fn folder(&self) -> Option<Folder> {
        Folder::named(self.0.split('/').next()?)
    }

    /// Splits the path of a repository's note into the checkout's root and the path inside `.mam`.
    pub fn in_team_folder(&self) -> Option<(&str, &str)> {
        self.0.rsplit_once("/.mam/").filter(|_| std::path::Path::new(&self.0).is_absolute())
    }

    /// Tells whether the file is memory: the vault's, or a repository's.
    pub fn is_memory(&self) -> bool {
        self.folder().is_some() || self.in_team_folder().is_some()
    }

    /// Returns the folder directly inside the memory folder, if the file lies that deep.
    pub fn subfolder(&self) -> Option<&str> {
        self.directory().split('/').nth(1)
    }

    pub fn directory(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(directory, _)| directory)
    }

    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// Returns the name without `.md`.
    pub fn stem(&self) -> &str {
        without_extension(self.name())
    }

    /// Tells whether the file lies in `inbox/rejected`.
    pub fn is_rejected(&self) -> bool {
        self.folder() == Some(Folder::Inbox)
            && self.subfolder().is_some_and(|name| name.eq_ignore_ascii_case(REJECTED_FOLDER))
    }

    /// Derives the id of a note here that has none. It is the same under any letter case or Unicode
    /// form that a file system may give the path, and in every clone of a repository.
    pub fn derived_id(&self) -> String {
        let path = self.in_team_folder().map_or(self.as_str(), |(_, inside)| inside);
        format!("note-{}", short_hash(name_key(path).as_bytes(), 12))
    }
}

impl fmt::Display for NotePath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Drops `.md`, in any letter case, from the end of a name.
pub fn without_extension(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("md") => stem,
        _ => name,
    }
}

/// Returns the last eight characters of an id.
pub fn id_ending(id: &str) -> &str {
    id.char_indices().rev().nth(7).map_or(id, |(start, _)| &id[start..])
}

/// Returns the ending of an id that `mam` made, or the whole of one that a person chose.
pub fn short_id(id: &str) -> &str {
    let ending = id_ending(id);
    if ending.bytes().all(|byte| byte.is_ascii_hexdigit()) { ending } else { id }
}

/// Names a note's file `{date}-{slug}-{end of id}`. Starting with a date keeps clear of dot files
/// and of Windows' device names.
pub fn file_stem(date: &str, title: &str, id: &str) -> String {
    format!("{date}-{}-{}", slug(title), id_ending(id))
}

/// Tells whether `mam` chose this name, in which case it says nothing that the title does not.
pub fn is_generated(stem: &str, id: &str) -> bool {
    stem.ends_with(id_ending(id))
        && stem.get(..10).and_then(crate::base::clock::Moment::parse_day).is_some()
}

/// Joins a title's letters and digits, of any script, by `-`. The result has at most 64 characters
/// and 96 bytes, which leaves room for a sync tool's suffix.
pub fn slug(title: &str) -> String {
    let lower: String = title.to_lowercase().nfc().collect();
    let words = lower.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    let joined =
        words.filter(|word| word.contains(char::is_alphanumeric)).collect::<Vec<_>>().join("-");
    let short = first_chars(&joined, 64);
    match short[..short.floor_char_boundary(96)].trim_end_matches('-') {
        "" => "memory".to_owned(),
        slug => slug.to_owned(),
    }
}
