//! The home note, note templates and Bases views that `init` adds. They lie beside the memory
//! folders, never in them, so none of them is memory.

use std::{fs, path::Path};

use super::{Vault, walk};
use crate::{
    base::{
        error::{IoContext, Result},
        fs::{atomic, read_file},
        words::word_enum,
    },
    domain::note::Folder,
};

word_enum! {
    /// The language of the files that [`Memory::init`](crate::Memory::init) adds.
    pub enum Language ("language") {
        /// English.
        English = "en",
        /// Simplified Chinese.
        Chinese = "zh",
    }
}

/// The file that lists the languages that were added, so that a file the user has deleted stays
/// deleted.
const RECORD: &str = ".memory/template";

/// Pairs each path with the text of that file under `vault-template/`.
macro_rules! files {
    ($language:literal: $($path:literal,)+) => {
        &[$(($path, include_str!(concat!("../../../vault-template/", $language, "/", $path))),)+]
    };
}

const ENGLISH: &[(&str, &str)] = files!("en":
    "Agent memory.md",
    "Memory templates/Decision.md",
    "Memory templates/Learning.md",
    "Memory templates/Preference.md",
    "Memory templates/Project fact.md",
    "Memory templates/Session summary.md",
    "Memory views/Due for a check.base",
    "Memory views/Memory by project.base",
    "Memory views/Review queue.base",
);

const CHINESE: &[(&str, &str)] = files!("zh":
    "智能体记忆.md",
    "记忆模板/决策.md",
    "记忆模板/经验.md",
    "记忆模板/偏好.md",
    "记忆模板/项目事实.md",
    "记忆模板/会话总结.md",
    "记忆视图/待复查.base",
    "记忆视图/按项目.base",
    "记忆视图/待确认.base",
);

/// Adds the files of one language to the vault, unless that was done before. It replaces no file.
pub fn add_files(vault: &Vault, language: Language) -> Result<()> {
    let record = vault.root.join(RECORD);
    let added = String::from_utf8(read_file(&record).unwrap_or_default()).unwrap_or_default();
    if added.split_whitespace().any(|word| word == language.as_str()) {
        return Ok(());
    }
    // A view names folders from the root of the Obsidian vault, which may be above ours.
    let outer = vault.real_root.ancestors().find(|folder| folder.join(".obsidian").is_dir());
    let inside = outer.and_then(|outer| vault.real_root.strip_prefix(outer).ok());
    let files = if language == Language::Chinese { CHINESE } else { ENGLISH };
    for (path, text) in files {
        let text = with_actual_folders(text, vault, inside.unwrap_or(Path::new("")));
        atomic::create_if_absent(&vault.root.join(path), text.as_bytes())?;
    }
    fs::write(&record, format!("{added}{language}\n")).or_cannot("write", &record)
}

/// Makes a view name the memory folders as Obsidian sees them: under `prefix`, and in the letter
/// case that they have on disk.
fn with_actual_folders(text: &str, vault: &Vault, prefix: &Path) -> String {
    let mut text = text.to_owned();
    for folder in Folder::ALL {
        let actual = walk::label(&prefix.join(vault.directory(folder)));
        // The name is a JavaScript-style string inside a single-quoted YAML one.
        let quoted = serde_json::Value::from(actual).to_string().replace('\'', "''");
        text = text
            .replace(&format!("inFolder(\"{}\")", folder.name()), &format!("inFolder({quoted})"));
    }
    text
}

/// Whether a file or folder at the vault's root is one of the template's.
pub fn owns(label: &str) -> bool {
    ENGLISH.iter().chain(CHINESE).any(|(path, _)| path.split('/').next() == Some(label))
}
