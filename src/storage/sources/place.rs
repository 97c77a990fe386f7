//! What a file's path says: whether it holds rules, whose they are and which folder they are for.

use std::path::{Path, PathBuf};

use crate::{
    base::{
        fs::{resolve, with_slashes},
        text::short_hash,
    },
    config::settings::Settings,
};

/// The instruction files that a host looks for in a folder of a checkout.
pub const SINGLE_FILES: [&str; 11] = [
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
    ".claude/AGENTS.md",
];
/// The folders in which every file holds rules.
pub const RULE_FOLDERS: [&str; 7] = [
    ".claude/rules",
    ".github/instructions",
    ".cursor/rules",
    ".windsurf/rules",
    ".devin/rules",
    ".clinerules",
    ".cline/rules",
];

/// How a file is divided.
#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    /// Into its rules.
    Instructions,
    /// Not at all, unless it is long: it is one rule of Cursor's.
    CursorRule,
    /// Into its rules, without the lines that only link to other memory files.
    MemoryIndex,
    /// At each line that holds only `§`.
    HermesMemory,
}

/// A file that is read for its rules.
#[derive(Clone)]
pub struct RuleFile {
    pub path: PathBuf,
    /// The root of the checkout that it is in. A personal file is in none.
    pub checkout: Option<PathBuf>,
    /// The folder of the checkout that its rules are for, with `/`. It is empty for the root.
    pub folder: String,
    /// Whether it holds the person's rules for all projects.
    pub is_personal: bool,
    /// Whether a host looks for rules at this path.
    pub is_usual: bool,
}

impl RuleFile {
    /// Judges the file at this absolute path, which need not exist.
    pub fn at(path: &Path, settings: &Settings) -> Self {
        let hosts = settings.host_folders.as_ref();
        // A home folder can be a checkout of dotfiles, and one's own rules are not about that.
        let is_personal = hosts.is_some_and(|hosts| hosts.has_personal_rules_in(path));
        let owner = owning_folder(path);
        let checkout = if is_personal { None } else { checkout_around(path) };
        let mut folder = String::new();
        if let (Some(owner), Some(root)) = (&owner, &checkout)
            && let Ok(inside) = resolve(owner).strip_prefix(root)
        {
            folder = with_slashes(inside);
        }
        let is_usual = is_personal || has_usual_name(path);
        Self { path: path.to_owned(), checkout, folder, is_personal, is_usual }
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Tells how the file, which has this `text`, is divided.
    pub fn kind(&self, text: &str) -> FileKind {
        let name = self.name();
        let is_in_memories = self.path.parent().is_some_and(|folder| folder.ends_with("memories"));
        let has_dividers = text.lines().any(|line| line.trim() == "§");
        if ["MEMORY.md", "USER.md"].contains(&name.as_str()) && (is_in_memories || has_dividers) {
            FileKind::HermesMemory
        } else if name == "MEMORY.md" {
            FileKind::MemoryIndex
        } else if has_ending(&self.path, ".mdc") {
            FileKind::CursorRule
        } else {
            FileKind::Instructions
        }
    }

    /// Whether notes can follow this file. A header could name any file, so only one that can hold
    /// rules is ever read, and not through a link that leaves its checkout.
    pub fn can_be_followed(&self) -> bool {
        (self.is_usual || is_prose(&self.path))
            && (self.checkout.is_none() || self.may_reach(&self.path))
    }

    /// Returns a hash that tells this copy of the file from those in other checkouts.
    pub fn place_hash(&self) -> String {
        let folder = resolve(self.path.parent().unwrap_or(&self.path));
        short_hash(folder.as_os_str().as_encoded_bytes(), 8)
    }

    /// Whether the file may pull in the one at `target`. Links are resolved first.
    pub fn may_reach(&self, target: &Path) -> bool {
        let target = resolve(target);
        match (&self.checkout, self.path.parent()) {
            _ if self.is_personal => true,
            (Some(root), _) => target.starts_with(root),
            (None, Some(folder)) => target.starts_with(resolve(folder)),
            (None, None) => false,
        }
    }
}

/// Whether a host looks for rules at this path in a checkout.
pub fn has_usual_name(path: &Path) -> bool {
    owning_folder(path).is_some()
        || has_ending(path, ".instructions.md")
        || has_ending(path, "copilot-instructions.md")
}

/// Returns the folder for which a host reads the file at `path`, if it reads it anywhere.
fn owning_folder(path: &Path) -> Option<PathBuf> {
    let lower_case = PathBuf::from(path.to_string_lossy().to_lowercase());
    let steps_up = |ending: &str| ending.split('/').count();
    let single = SINGLE_FILES.iter().filter(|name| lower_case.ends_with(name.to_lowercase()));
    let mut steps = single.map(|name| steps_up(name)).max();
    for (depth, above) in lower_case.ancestors().enumerate().skip(1) {
        if let Some(name) = RULE_FOLDERS.iter().find(|name| above.ends_with(name)) {
            steps = Some(depth + steps_up(name));
            break;
        }
    }
    path.ancestors().nth(steps?).map(Path::to_owned)
}

/// Returns the root of the checkout that holds the file at `path`, with its links resolved.
pub fn checkout_around(path: &Path) -> Option<PathBuf> {
    path.ancestors().skip(1).find(|folder| folder.join(".git").exists()).map(resolve)
}

/// Writes a file's path for a note's header: from `checkout` if it is in that, or else from `~` if
/// it is in the home folder. So it holds in other checkouts and on other machines.
pub fn spelling(path: &Path, checkout: Option<&Path>, settings: &Settings) -> String {
    // The file itself may be a link, and keeps its own name.
    let real = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => resolve(folder).join(name),
        _ => resolve(path),
    };
    let inside = |root: &Path| real.strip_prefix(resolve(root)).ok().map(with_slashes);
    if let Some(relative) = checkout.and_then(inside) {
        return relative;
    }
    let home = settings.host_folders.as_ref().map(|hosts| hosts.home.as_path());
    // A host's folder may be a link into a checkout of dotfiles, and is known only by its own name.
    let as_typed = home.and_then(|home| path.strip_prefix(home).ok()).map(with_slashes);
    match as_typed.filter(|relative| !relative.contains("..")).or(home.and_then(inside)) {
        Some(relative) => format!("~/{relative}"),
        None => real.to_string_lossy().into_owned(),
    }
}

/// Returns the path that a [`spelling`] stands for, if it can be told here.
pub fn locate(spelling: &str, checkout: Option<&Path>, settings: &Settings) -> Option<PathBuf> {
    if spelling.split(['/', '\\']).any(|part| part == "..") {
        return None;
    }
    if let Some(relative) = spelling.strip_prefix("~/") {
        return Some(settings.host_folders.as_ref()?.home.join(relative));
    }
    let path = Path::new(spelling);
    if path.has_root() { Some(path.to_owned()) } else { Some(checkout?.join(path)) }
}

/// Whether a file has the name of Markdown or plain text.
pub fn is_prose(path: &Path) -> bool {
    [".md", ".mdc", ".markdown", ".txt"].iter().any(|ending| has_ending(path, ending))
}

pub(super) fn has_ending(path: &Path, ending: &str) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(ending)
}
