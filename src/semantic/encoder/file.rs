//! The converted model on the disk.
//!
//! It is a [`Preamble`], a [`ModelHeader`] in JSON, and a body of [`Sections`]: the tokenizer's,
//! then the network's. Numbers are in the machine's byte order.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use memmap2::Mmap;
use serde::{Deserialize, Serialize};

use super::{
    Installed,
    bert::{Bert, Pooling, Shape},
    sections::{self, Sections},
    tokenizer::{Rules, Tokenizer},
};
use crate::base::error::{Error, Result};

const MAGIC: &[u8; 8] = b"mammodel";
/// The version of the file's format, which is part of every model's id. Raise it when the layout or
/// the arithmetic changes.
pub const FORMAT: u32 = 1;

/// The description of a model, with the sizes that are needed to read its body.
#[derive(Serialize, Deserialize)]
pub struct ModelHeader {
    pub name: String,
    pub id: String,
    pub shape: Shape,
    #[serde(default)]
    pub pooling: Pooling,
    pub rules: Rules,
    /// The BLAKE3 hash of the body.
    pub checksum: String,
}

/// The start of the file: [`MAGIC`], then these.
struct Preamble {
    format: u32,
    header_length: u32,
    header_hash: [u8; 32],
}

impl Preamble {
    const LENGTH: usize = 48;

    fn read(bytes: &[u8]) -> Option<Self> {
        let (format, rest) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
        let (header_length, rest) = rest.split_first_chunk()?;
        Some(Self {
            format: u32::from_ne_bytes(*format),
            header_length: u32::from_ne_bytes(*header_length),
            header_hash: *rest.first_chunk()?,
        })
    }
}

/// Puts the preamble and the header before `body`, and returns the whole file.
pub fn assemble(header: &ModelHeader, mut body: Vec<u8>) -> Result<Vec<u8>> {
    let json = serde_json::to_vec(header).map_err(Error::invalid)?;
    let length = u32::try_from(json.len()).map_err(Error::invalid)?;
    let hash = blake3::hash(&json);
    let parts: [&[u8]; 5] =
        [MAGIC, &FORMAT.to_ne_bytes(), &length.to_ne_bytes(), hash.as_bytes(), &json];
    let mut front = Vec::new();
    sections::put(&mut front, &parts.concat());
    body.splice(..0, front);
    Ok(body)
}

/// A mapped file whose header is sound and whose length is right.
pub struct ModelFile {
    pub header: ModelHeader,
    path: PathBuf,
    bytes: Mmap,
    body_start: usize,
}

impl ModelFile {
    /// Opens the file, if there is one.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let bytes = match map(path) {
            Ok(bytes) => bytes,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(Error::io("read", path, &cause)),
        };
        let preamble =
            Preamble::read(&bytes).ok_or_else(|| unusable(path, "is not a model file"))?;
        if preamble.format != FORMAT {
            return Err(unusable(path, "was made by another version of mam"));
        }
        let header_end = Preamble::LENGTH.saturating_add(preamble.header_length as usize);
        let header = bytes
            .get(Preamble::LENGTH..header_end)
            .filter(|json| blake3::hash(json) == preamble.header_hash)
            .and_then(|json| serde_json::from_slice::<ModelHeader>(json).ok())
            .filter(|header| header.shape.is_sound())
            .filter(|header| header.id.bytes().all(|digit| digit.is_ascii_hexdigit()))
            .ok_or_else(|| unusable(path, "is damaged: its header cannot be read"))?;
        let body_start = header_end.next_multiple_of(sections::ALIGNMENT);
        let file = Self { header, path: path.to_owned(), bytes, body_start };
        if file.parts().is_none() {
            return Err(unusable(path, "is damaged: it was cut short or added to"));
        }
        Ok(Some(file))
    }

    /// Returns the tokenizer and the network as views of the body, without reading any of it.
    /// Returns `None` if the body's length is wrong.
    pub fn parts(&self) -> Option<(Tokenizer<'_>, Bert<'_>)> {
        let mut sections = Sections(self.body());
        let tokenizer = Tokenizer::read(&self.header.rules, &mut sections)?;
        let bert = Bert::read(self.header.shape, &mut sections)?;
        if sections.0.is_empty() { Some((tokenizer, bert)) } else { None }
    }

    /// Checks the whole body against its checksum.
    pub fn verify(&self) -> Result<()> {
        if blake3::hash(self.body()).to_hex().as_str() == self.header.checksum {
            return Ok(());
        }
        Err(unusable(&self.path, "is damaged: it does not match its checksum"))
    }

    pub fn describe(&self) -> Installed {
        Installed {
            name: self.header.name.clone(),
            id: self.header.id.clone(),
            dimensions: self.header.shape.hidden_size,
            bytes: self.bytes.len() as u64,
            path: self.path.clone(),
        }
    }

    fn body(&self) -> &[u8] {
        self.bytes.get(self.body_start..).unwrap_or_default()
    }
}

fn unusable(path: &Path, problem: &str) -> Error {
    Error::invalid(format!("the model at {} {problem}", path.display()))
        .with_hint("run `mam model install` to replace it, or `mam model remove`")
}

/// Maps a file for reading.
#[allow(unsafe_code, reason = "mapping is what lets a new process use the model at once")]
pub fn map(path: &Path) -> io::Result<Mmap> {
    // Opening a named pipe would wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let file = File::open(path)?;
    // SAFETY: A mapped file must not change. This program replaces the model by renaming, which
    // leaves the mapped bytes alone, and writes to a download only under the lock, before mapping
    // it. As with a shared library, other programs are trusted not to overwrite a file in use.
    unsafe { Mmap::map(&file) }
}
