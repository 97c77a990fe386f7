//! Opens a note in the user's editor or in Obsidian.

use std::{fs, io::IsTerminal, path::Path};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{
    base::{
        error::{Error, IoContext, Result},
        fs::{create_private_dir, read_file},
    },
    config::{environment::Environment, state_folders},
    memory::{Memory, Saved},
};

/// Opens a copy of a note in the editor, and saves the result in one recorded step. If it cannot be
/// saved, the copy is kept.
pub fn edit(memory: &Memory, environment: &Environment, name: &str) -> Result<Saved> {
    let command = editor_command(environment)?;
    let drafts = memory.settings().state_dir.join(state_folders::DRAFTS);
    let copy = create_private_dir(&drafts)
        .and_then(|()| tempfile::Builder::new().prefix("note-").suffix(".md").tempfile_in(&drafts));
    let mut copy = copy.or_cannot("write in", &drafts)?.into_temp_path();
    let mut was_changed = false;
    let saved = memory.edit_file(name, |original| {
        fs::write(&copy, original).or_cannot("write", &copy)?;
        let status =
            environment.command(command[0].as_ref()).args(&command[1..]).arg(&copy).status();
        let edited = read_file(&copy).or_cannot("read", &copy);
        was_changed = edited.as_ref().map_or(true, |edited| edited != original);
        match status {
            Ok(status) if status.success() => edited,
            Ok(status) => Err(Error::invalid(format!(
                "the editor ended with {status}; the note was not changed"
            ))),
            Err(cause) => {
                Err(Error::invalid(format!("cannot start the editor {}: {cause}", command[0]))
                    .with_hint("set EDITOR to a program on your PATH"))
            }
        }
    });
    match saved {
        Err(error) if was_changed => {
            copy.disable_cleanup(true);
            let hint = error.hint().map(|hint| format!("; {hint}")).unwrap_or_default();
            let hint = format!("your version is kept in {}{hint}", copy.display());
            Err(error.with_command_line_hint(hint))
        }
        saved => saved,
    }
}

/// Returns the editor's program and arguments, from `VISUAL` or `EDITOR`. With neither set, a
/// terminal gets the system's usual editor.
fn editor_command(environment: &Environment) -> Result<Vec<String>> {
    let usual = if !std::io::stdin().is_terminal() {
        None
    } else if cfg!(windows) {
        Some("notepad")
    } else {
        Some("vi")
    };
    let unset = || {
        Error::invalid("there is nothing to change, and no editor to open")
            .with_hint("give a flag such as --text, or set EDITOR")
    };
    let editor =
        environment.get("VISUAL").or(environment.get("EDITOR")).or(usual).ok_or_else(unset)?;
    let words = if Path::new(editor).is_file() {
        Some(vec![editor.to_owned()])
    } else {
        // On Windows a backslash is part of a path, and escapes nothing.
        shlex::split(&editor.replace('\\', if cfg!(windows) { "/" } else { "\\" }))
    };
    words.filter(|words| !words.is_empty()).ok_or_else(|| {
        Error::invalid(format!("cannot read the editor command {editor}"))
            .with_hint("close its quotes")
    })
}

/// Opens a file in Obsidian, and returns the address that was used. That has the absolute path,
/// which works wherever the root of the Obsidian vault is.
pub fn open_in_obsidian(file: &Path) -> Result<String> {
    const ESCAPED: &percent_encoding::AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    let address =
        format!("obsidian://open?path={}", utf8_percent_encode(&file.to_string_lossy(), ESCAPED));
    match open::that(&address) {
        Ok(()) => Ok(address),
        Err(cause) => Err(Error::invalid(format!("cannot start Obsidian: {cause}"))
            .with_hint(format!("open {address} yourself"))),
    }
}
