//! One zip with the memory folders and the settings, and the way back from it.
//!
//! It holds `manifest.json`, `settings.yaml`, and the vault's files under `vault/`.

mod archive;
mod restore;
mod settings;
mod stand_in;

use std::{
    io::{self, Seek, Write},
    path::Path,
};

use serde::Serialize;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use self::archive::{BackupManifest, FORMAT, MANIFEST, ManifestEntry, SETTINGS, VAULT, VERSION};
pub(crate) use self::restore::restore;
pub use self::restore::{Restore, Restored};
use super::files::Listing;
use crate::{
    base::{
        clock::Moment,
        error::{IoContext, Result},
        text::sha256,
    },
    storage::{store::Store, vault::is_markdown},
};

/// What a backup holds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BackedUp {
    /// The number of the vault's files.
    pub files: usize,
    /// How many of them are notes.
    pub notes: usize,
    /// Whether the settings are in it.
    pub settings: bool,
    /// The settings that were left out for holding a key.
    pub keys_left_out: Vec<String>,
    /// The files that could not be taken.
    pub left_out: Vec<String>,
}

/// Writes a backup of the memory folders and the settings to `output`. Settings that hold a key are
/// left out, unless `with_keys` is set.
pub fn backup(store: &Store, output: impl Write + Seek, with_keys: bool) -> Result<BackedUp> {
    super::require_whole_vault(store)?;
    // No change of ours may fall between two files, or a note that is being moved could be missed.
    let _lock = store.lock_for_write()?;
    let listing = Listing::of(&store.vault)?;
    listing.check_total()?;
    let now = store.clock.now();
    let mut packer = Packer { zip: ZipWriter::new(output), entries: Vec::new() };
    for (path, file) in &listing.files {
        packer.add(&format!("{VAULT}{path}"), &listing.read(path)?, file.modified)?;
    }
    for receipt in store.vault.receipts() {
        if let Some(bytes) = store.vault.read(&receipt)? {
            packer.add(&format!("{VAULT}{receipt}"), &bytes, now)?;
        }
    }
    let files = packer.entries.len();
    let settings = settings::to_back_up(&store.settings, with_keys)?;
    if let Some((bytes, _)) = &settings {
        packer.add(SETTINGS, bytes, now)?;
    }
    packer.finish(now, store.vault.declined()?).or_cannot("write", Path::new("the backup"))?;
    for warning in listing.warnings() {
        store.notice(&warning);
    }
    Ok(BackedUp {
        files,
        notes: listing.files.keys().filter(|path| is_markdown(path.as_ref())).count(),
        settings: settings.is_some(),
        keys_left_out: settings.map(|(_, keys)| keys).unwrap_or_default(),
        left_out: listing.left_out.into_keys().collect(),
    })
}

/// Writes a backup's zip, and keeps the list of its files for the manifest.
struct Packer<W: Write + Seek> {
    zip: ZipWriter<W>,
    entries: Vec<ManifestEntry>,
}

impl<W: Write + Seek> Packer<W> {
    /// Writes a file, and lists it in the manifest.
    fn add(&mut self, path: &str, bytes: &[u8], modified: Moment) -> Result<()> {
        self.entries.push(ManifestEntry {
            path: path.to_owned(),
            size: bytes.len() as u64,
            sha256: sha256(bytes),
            modified: modified.date_time(),
        });
        self.write(path, bytes).or_cannot("write", Path::new("the backup"))
    }

    /// Writes a file to the zip, compressed if that is worthwhile.
    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        // Pictures do not shrink, and a large file that shrank enormously would be taken for a zip
        // bomb.
        let shrinks = path == MANIFEST || (is_markdown(path.as_ref()) && bytes.len() < 1 << 20);
        let method = if shrinks { CompressionMethod::Deflated } else { CompressionMethod::Stored };
        self.zip.start_file(
            path,
            SimpleFileOptions::default().compression_method(method).unix_permissions(0o600),
        )?;
        self.zip.write_all(bytes)
    }

    /// Writes the manifest, and closes the zip.
    fn finish(mut self, now: Moment, declined: Vec<String>) -> io::Result<()> {
        let manifest = BackupManifest {
            format: FORMAT.to_owned(),
            version: VERSION,
            created: now.date_time(),
            mam: env!("CARGO_PKG_VERSION").to_owned(),
            files: std::mem::take(&mut self.entries),
            declined,
        };
        self.write(MANIFEST, &serde_json::to_vec_pretty(&manifest)?)?;
        self.zip.finish()?.flush()
    }
}
