//! The home note, note templates and Bases views that `init` adds. They lie beside the memory
//! folders, never in them, so none of them is memory.

use super::{Vault, walk};
use crate::{
    base::{
        error::Result,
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

/// Lists the languages that were laid down, so that a file the user has deleted stays deleted.
const RECORD: &str = ".memory/template";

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

pub fn lay_down(vault: &Vault, language: Language) -> Result<()> {
    let record = vault.root.join(RECORD);
    let laid = String::from_utf8(read_file(&record).unwrap_or_default()).unwrap_or_default();
    if laid.split_whitespace().any(|word| word == language.as_str()) {
        return Ok(());
    }
    // A view names folders from the root of the Obsidian vault, which may be above ours.
    let outer = vault.real_root.ancestors().find(|folder| folder.join(".obsidian").is_dir());
    let inside = outer.and_then(|outer| vault.real_root.strip_prefix(outer).ok());
    for (path, text) in if language == Language::Chinese { CHINESE } else { ENGLISH } {
        let text = Folder::ALL.into_iter().fold((*text).to_owned(), |text, folder| {
            let actual = walk::label(&inside.unwrap_or("".as_ref()).join(vault.directory(folder)));
            // The name is a JavaScript-style string inside a single-quoted YAML one.
            let quoted = serde_json::Value::from(actual).to_string().replace('\'', "''");
            text.replace(
                &format!("inFolder(\"{}\")", folder.name()),
                &format!("inFolder({quoted})"),
            )
        });
        atomic::create_if_absent(&vault.root.join(path), text.as_bytes())?;
    }
    std::fs::write(&record, format!("{laid}{language}\n"))
        .map_err(|cause| crate::base::error::Error::io("write", &record, &cause))
}

/// Whether a file or folder at the vault's root is one of the template's.
pub fn owns(label: &str) -> bool {
    ENGLISH.iter().chain(CHINESE).any(|(path, _)| path.split('/').next() == Some(label))
}
