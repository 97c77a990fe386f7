//! The notes in a repository's `.mam` folder: whom they are for, and which versions are trusted.
//!
//! Invariant: whatever its header says, such a note is in its checkout's project, and a version that
//! is not trusted is never active.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{
    Kind, NotePath, Parsed, Problem, Status, StoredNote, USUAL_IMPORTANCE, list_value, literal,
    parse, text_value, title_keys,
};
use crate::{
    base::{clock::Moment, text::short_hash, yaml::Assignment},
    domain::scope::{Audience, Scope},
};

/// The checkbox that pairs a note of the vault with the repository's note of the same id.
pub const SHARED: &str = "shared";

/// Where a repository's note is, and how far it is trusted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InRepository {
    /// The checkout's root.
    pub root: String,
    /// For a version that is not trusted, the status that its header gives it.
    pub status_if_trusted: Option<Status>,
    /// Whether it is read from the copy that was kept of a trusted guard.
    pub is_kept_guard: bool,
}

/// Which versions of a repository's notes count, each by its [`version_hash`].
pub enum Trust {
    Everything,
    Versions { trusted: BTreeSet<String>, rejected: BTreeSet<String> },
}

/// What the person makes of one version of a note.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Trusted,
    Waiting,
    Rejected,
}

/// All that it takes to read one checkout's notes.
pub struct Repository {
    /// The checkout's root, as a [`NotePath`] spells it.
    pub root: String,
    /// The project that the checkout is.
    pub audience: Audience,
    pub trust: Trust,
}

impl Repository {
    /// Tells whether the version of a note that has these bytes is trusted, rejected or neither.
    pub fn standing(&self, path: &NotePath, bytes: &[u8]) -> Standing {
        let Trust::Versions { trusted, rejected } = &self.trust else { return Standing::Trusted };
        let hash = version_hash(path, bytes);
        if trusted.contains(&hash) {
            Standing::Trusted
        } else if rejected.contains(&hash) {
            Standing::Rejected
        } else {
            Standing::Waiting
        }
    }

    /// Reads one of its notes.
    pub fn parse(
        &self,
        path: &NotePath,
        bytes: &[u8],
        modified: Moment,
    ) -> Result<Parsed, Problem> {
        let mut parsed = parse(path, bytes, modified)?;
        let note = &mut parsed.note;
        note.scope = Scope::Project;
        note.project.clone_from(&self.audience.name);
        note.repo.clone_from(&self.audience.repos);
        let standing = self.standing(path, bytes);
        note.repository = Some(Box::new(InRepository {
            root: self.root.clone(),
            status_if_trusted: (standing != Standing::Trusted).then_some(note.status),
            is_kept_guard: path.in_team_folder().is_some_and(|(root, _)| root != self.root),
        }));
        if note.status.is_writable() {
            match standing {
                Standing::Trusted => {}
                Standing::Waiting => note.status = Status::Candidate,
                Standing::Rejected => note.status = Status::Rejected,
            }
        }
        Ok(parsed)
    }
}

/// Names one version of a note, the same in every clone. Git may change line ends at a checkout, so
/// they do not count. The path does, as a file's name can be its note's title.
pub fn version_hash(path: &NotePath, bytes: &[u8]) -> String {
    let inside = path.in_team_folder().map_or(path.as_str(), |(_, inside)| inside);
    let mut hashed = format!("{inside}\0").into_bytes();
    for line in bytes.split(|byte| *byte == b'\n') {
        hashed.extend(line.strip_suffix(b"\r").unwrap_or(line));
        hashed.push(b'\n');
    }
    short_hash(&hashed, 32)
}

/// Returns the keys of a note that its team gets: what it says and when it applies, and nothing of
/// who wrote it or where. `tags` are those of its header.
pub fn team_keys(note: &StoredNote, tags: &[String], body: &str) -> Vec<Assignment> {
    let mut keys = Vec::from(title_keys(&note.title, body));
    keys.extend([
        ("type", text_value(note.note_type.as_str())),
        ("kind", text_value(note.kind.as_str()).filter(|_| note.kind != Kind::Semantic)),
        ("pinned", literal(true).filter(|_| note.pinned)),
        ("importance", literal(note.importance).filter(|_| note.importance != USUAL_IMPORTANCE)),
        ("review_after", note.review_after.and_then(literal)),
        ("expires", note.expires.and_then(literal)),
        ("tags", list_value(tags)),
        ("aliases", list_value(&note.aliases)),
        ("cues", list_value(&note.cues)),
        ("cites", list_value(&note.cites)),
    ]);
    keys.extend(note.triggers.lists().map(|(key, items)| (key, list_value(items))));
    let guard = note.triggers.guard;
    keys.push(("guard", text_value(guard.as_str()).filter(|_| !guard.is_off())));
    keys
}
