//! Text and paths that a command is given: in an argument, in a file or on standard input.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use super::{CommandContext, flags::TextArguments};
use crate::base::{
    error::{Error, IoContext, Result},
    fs::read_limited,
    text::Source,
};

impl CommandContext {
    /// Makes a path from the command line absolute.
    pub(super) fn file(&self, path: &Path) -> PathBuf {
        match path.to_str() {
            Some(path) => self.environment.absolute(path),
            None => self.environment.directory.join(path),
        }
    }
}

/// Reads the text from `--file`, or else takes it from `--text` or the plain words.
pub fn submitted_text(arguments: &TextArguments) -> Result<String> {
    match &arguments.file {
        Some(file) if file.as_os_str() == "-" => standard_input(),
        Some(file) => file_text(file),
        None => {
            or_standard_input(arguments.text.clone().unwrap_or_else(|| arguments.words.join(" ")))
        }
    }
}

/// Returns `text`, or reads standard input if it is `-`.
pub fn or_standard_input(text: String) -> Result<String> {
    if text == "-" { standard_input() } else { Ok(text) }
}

fn standard_input() -> Result<String> {
    let name = Path::new("standard input");
    let bytes = read_limited(io::stdin().lock(), 0).or_cannot("read", name)?;
    valid_text(&bytes, name)
}

/// Reads the text of a file.
pub fn file_text(path: &Path) -> Result<String> {
    let bytes = File::open(path).and_then(|file| read_limited(&file, file.metadata()?.len()));
    valid_text(&bytes.or_cannot("read", path)?, path)
}

/// Decodes what was read from `origin`, and refuses it if any of it is not text. Otherwise the
/// note would be saved with replacement characters in place of words.
pub fn valid_text(bytes: &[u8], origin: &Path) -> Result<String> {
    let source = Source::decode(bytes);
    if !source.is_valid() {
        return Err(Error::invalid(format!("{} is not UTF-8 text", origin.display()))
            .with_hint("convert it to UTF-8 first, as `iconv -f gbk -t utf-8 FILE` does for GBK"));
    }
    Ok(source.text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_valid_text_is_taken() {
        let read = |bytes: &[u8]| valid_text(bytes, Path::new("note.md"));
        assert_eq!(read(b"\xef\xbb\xbfcaf\xc3\xa9").unwrap(), "café");
        assert_eq!(read(b"\xff\xfeo\0k\0").unwrap(), "ok");
        for bytes in [&b"caf\xe9"[..], b"o\0k\0"] {
            let refusal = read(bytes).unwrap_err();
            assert_eq!(refusal.to_string(), "note.md is not UTF-8 text");
            assert!(refusal.hint().is_some());
        }
    }
}
