//! One settings file: reading it, and setting a key without disturbing the rest.

use std::path::{Path, PathBuf};

use super::{
    keys,
    locations::{PROGRAM_FOLDER, base_folder, home},
    sync,
    values::Settings,
};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        fs::{read_if_reachable, replace_private_file, resolve},
        limits,
        text::{Source, line_number},
        yaml::{self, Entry, NewValue, ParseError, Region},
    },
    config::environment::Environment,
    domain::note::Problem,
};

/// A settings file's place, and its bytes when it was opened.
pub struct SettingsFile {
    pub path: PathBuf,
    /// `None` if there is no such file.
    bytes: Option<Vec<u8>>,
}

impl SettingsFile {
    /// Returns the path of the file that `--config` names, or else of the default one.
    pub fn locate(environment: &Environment, given: Option<&Path>) -> Result<PathBuf> {
        if let Some(path) = given {
            return Ok(match path.to_str() {
                Some(text) => environment.absolute(text),
                None => environment.directory.join(path),
            });
        }
        let base = match base_folder(environment, "XDG_CONFIG_HOME", "APPDATA") {
            Some(base) => base,
            None => home(environment)?.join(".config"),
        };
        Ok(base.join(PROGRAM_FOLDER).join("settings.yaml"))
    }

    /// Reads the file that [`Self::locate`] finds. A missing file is no error.
    pub fn open(environment: &Environment, given: Option<&Path>) -> Result<Self> {
        let path = Self::locate(environment, given)?;
        let bytes = read_if_reachable(&path)?;
        Ok(Self { path, bytes })
    }

    /// Makes a file that is not on the disk yet.
    pub fn holding(name: &str, bytes: Vec<u8>) -> Self {
        Self { path: name.into(), bytes: Some(bytes) }
    }

    /// Fails unless the file exists.
    pub fn require(self) -> Result<Self> {
        if self.bytes.is_none() {
            return Err(Error::new(
                ErrorKind::NotFound,
                format!("the settings file {} does not exist", self.path.display()),
            )
            .with_hint("check the path, or create the file")
            .with_command_line_hint(
                "check the path, or create it with `mam --config FILE config set KEY VALUE`",
            ));
        }
        Ok(self)
    }

    /// Puts each key of the file into `settings`. An unknown key becomes a warning there.
    pub fn apply(&self, settings: &mut Settings, environment: &Environment) -> Result<()> {
        let Some(bytes) = &self.bytes else { return Ok(()) };
        let source = self.decode(bytes)?;
        for entry in self.entries(&source.text)? {
            let line = line_number(&source.text, entry.key_span.start);
            match keys::named(&entry.key) {
                Ok(key) => keys::set(settings, key, &entry.node, environment)
                    .map_err(|error| keys::with_place(&self.place(line), &error))?,
                Err(unknown) => {
                    let problem = Problem::warning(
                        format!("{unknown}, so it is ignored"),
                        unknown.hint().unwrap_or_default(),
                    );
                    settings.warnings.push(problem.in_file(self.path.display()).at_line(line));
                }
            }
        }
        Ok(())
    }

    /// Tells whether changing this setting changes who may confirm.
    pub fn guards_confirming(name: &str) -> bool {
        keys::named(name).is_ok_and(|key| {
            matches!(key, "confirm_by" | "sync_remote") || key.starts_with("telegram_")
        })
    }

    /// Sets one key to what was typed on the command line. Nothing typed removes it.
    pub fn set(&self, name: &str, typed: &str, environment: &Environment) -> Result<()> {
        let key = keys::named(name)?;
        let typed = typed.trim();
        let node = keys::from_argument(key, typed);
        if typed.contains(crate::base::secrets::MASK) {
            return Err(Error::invalid("not saved: the value has a mask in place of its secret")
                .with_hint("give the whole value"));
        }
        if !typed.is_empty() {
            keys::set(&mut Settings::new("", ""), key, &node, environment)
                .map_err(|error| keys::with_place("not saved", &error))?;
        }
        let value = match key {
            _ if typed.is_empty() => None,
            "folders" => {
                return Err(Error::invalid("`folders` has several levels")
                    .with_hint(format!("edit {}", self.path.display())));
            }
            "include" => {
                Some(NewValue::List(node.texts().into_iter().map(str::to_owned).collect()))
            }
            _ if keys::LITERAL.contains(&key) => Some(NewValue::Literal(typed.to_owned())),
            // A relative path would name another folder from every other directory.
            "vault" | "state_dir" | "index_path" if !typed.starts_with('~') => {
                Some(NewValue::Text(environment.absolute(typed).display().to_string()))
            }
            "sync_remote" => Some(NewValue::Text(sync::address(typed, environment)?)),
            _ => Some(NewValue::Text(typed.to_owned())),
        };
        let bytes = self.bytes.as_deref().unwrap_or_default();
        self.entries(&self.decode(bytes)?.text)?;
        let locate =
            |text: &str| Some(Region { entries: self.entries(text).ok()?, end: text.len() });
        let revised = yaml::assign(bytes, &(key, value), &locate).ok_or_else(|| {
            Error::invalid(format!("`{key}` cannot be set without disturbing the rest of the file"))
                .with_hint(format!("edit {}", self.path.display()))
        })?;
        // The file may be a link into the user's dotfiles.
        replace_private_file(&resolve(&self.path), &revised)
    }

    /// Decodes the file's bytes. Read in part, they could name another vault or drop a safeguard.
    fn decode<'a>(&self, bytes: &'a [u8]) -> Result<Source<'a>> {
        let source = Source::decode(bytes);
        if !source.is_valid() {
            return Err(Error::invalid(format!("{} is not UTF-8 text", self.path.display()))
                .with_hint("open it in an editor and save it as UTF-8"));
        }
        Ok(source)
    }

    /// Parses the file's text. An error names the file, and the line if there is one.
    fn entries(&self, text: &str) -> Result<Vec<Entry>> {
        let parsed = if text.len() > limits::HEADER_BYTES {
            Err(ParseError::TooComplex)
        } else {
            yaml::parse(text, 0..text.len())
        };
        parsed.map_err(|error| match error {
            ParseError::Syntax { offset, message } => Error::invalid(format!(
                "{}: not valid YAML: {message}",
                self.place(line_number(text, offset))
            ))
            .with_hint(
                "write each setting as `key: value`; put a path with backslashes in single quotes",
            ),
            ParseError::TooComplex => {
                Error::invalid(format!("{} is too large or too deeply nested", self.path.display()))
                    .with_hint("keep only settings in it")
            }
        })
    }

    fn place(&self, line: usize) -> String {
        format!("{}, line {line}", self.path.display())
    }
}
