//! A backup's manifest, and the checks that all of a backup passes before any of it is used.

use std::{
    collections::BTreeMap,
    fmt::Display,
    io::{Read, Seek, SeekFrom},
};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use super::stand_in::stand_in;
use crate::{
    base::{
        clock::Moment,
        error::{Error, Result},
        limits,
        text::{first_chars, one_line, sha256},
    },
    services::transfer::{
        files::{Bytes, Files, check_total, size_limit},
        paths::{canonical, is_plain_name},
    },
    storage::vault::RECEIPTS,
};

/// The `format` of every manifest that `mam` writes.
pub const FORMAT: &str = "mam-backup";
/// The version of the manifest's shape.
pub const VERSION: u64 = 1;
pub const MANIFEST: &str = "manifest.json";
pub const SETTINGS: &str = "settings.yaml";
/// The folder of the zip under which the vault's files are.
pub const VAULT: &str = "vault/";

/// The list of a backup's files, as `manifest.json` holds it.
#[derive(Serialize, Deserialize)]
pub struct BackupManifest {
    pub format: String,
    pub version: u64,
    pub created: String,
    /// The version of the program that wrote it.
    pub mam: String,
    pub files: Vec<ManifestEntry>,
    /// The keys of the items of `tidy` that were declined.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub declined: Vec<String>,
}

/// One file of a backup, by its path in the zip.
#[derive(Serialize, Deserialize)]
pub struct ManifestEntry {
    pub path: String,
    pub size: u64,
    pub sha256: String,
    pub modified: String,
}

/// A backup that has passed every check.
#[derive(Default)]
pub struct BackupContents {
    pub created: String,
    /// A [`stand_in`] for each file.
    pub files: Files,
    /// The name and the size in the zip of the file that each stand-in is for.
    pub entries: FxHashMap<Bytes, (String, u64)>,
    /// The receipts that `mam pending` left, by their paths in the vault.
    pub receipts: Files,
    /// When each of `files` last changed.
    pub modified: BTreeMap<String, Moment>,
    pub settings: Option<Vec<u8>>,
    pub declined: Vec<String>,
}

/// Reads a backup one file at a time, and refuses it unless every file matches the manifest. It also
/// returns the zip, from which the files are read again as they are restored.
pub fn verify<R: Read + Seek>(mut input: R) -> Result<(BackupContents, ZipArchive<R>)> {
    let packed = input.seek(SeekFrom::End(0)).map_err(damaged)?;
    let mut zip = ZipArchive::new(input).map_err(|cause| {
        refused(
            format!("it is not a whole zip file ({cause})"),
            "name a file that `mam backup` wrote; `mam import` reads exports",
        )
    })?;
    let sizes = checked_sizes(&mut zip, packed)?;
    let manifest = read_manifest(&mut zip, &sizes)?;
    let mut unlisted: BTreeMap<&str, u64> =
        sizes.iter().map(|(name, size)| (name.as_str(), *size)).collect();
    unlisted.remove(MANIFEST);
    let mut contents = BackupContents {
        created: one_line(first_chars(&manifest.created, 40)),
        declined: manifest.declined.clone(),
        ..BackupContents::default()
    };
    for entry in &manifest.files {
        let name = &entry.path;
        let size =
            unlisted.remove(name.as_str()).ok_or_else(|| damaged(format!("{name} is missing")))?;
        let bytes = read_entry(&mut zip, name, size)?;
        if size != entry.size || !sha256(&bytes).eq_ignore_ascii_case(&entry.sha256) {
            return Err(damaged(format!("{name} does not match its checksum")));
        }
        match destination(name) {
            Some(Destination::Memory(path)) => {
                if let Some(time) = Moment::parse(&entry.modified) {
                    contents.modified.insert(path.clone(), time);
                }
                let stand_in = stand_in(&path, &bytes.into());
                contents.entries.insert(stand_in.clone(), (name.clone(), size));
                if contents.files.insert(path, stand_in).is_some() {
                    return Err(damaged(format!("{name} is there twice")));
                }
            }
            Some(Destination::Receipt(path)) => {
                contents.receipts.insert(path, bytes.into());
            }
            Some(Destination::Settings) => contents.settings = Some(bytes),
            None => return Err(outside_memory(name)),
        }
    }
    match unlisted.into_keys().next() {
        Some(name) => Err(damaged(format!("{name} is not in the manifest"))),
        None => Ok((contents, zip)),
    }
}

/// Where a file of a backup is restored to.
enum Destination {
    Memory(String),
    Receipt(String),
    Settings,
}

/// Says where the zip's file `name` goes, or returns `None` if a backup has no such file.
fn destination(name: &str) -> Option<Destination> {
    if name == SETTINGS {
        return Some(Destination::Settings);
    }
    let path = name.strip_prefix(VAULT)?;
    let is_receipt = path.rsplit_once('/').is_some_and(|(folder, name)| {
        folder == RECEIPTS && is_plain_name(name) && name.ends_with(".json")
    });
    if is_receipt {
        Some(Destination::Receipt(path.to_owned()))
    } else {
        canonical(path).map(Destination::Memory)
    }
}

/// Returns each file's stated size, after checking the zip's own list for links, foreign paths and
/// sizes over the limits. `packed` is the size of the zip.
fn checked_sizes(
    zip: &mut ZipArchive<impl Read + Seek>,
    packed: u64,
) -> Result<BTreeMap<String, u64>> {
    if zip.index_for_name(MANIFEST).is_none() {
        return Err(not_ours());
    }
    let mut sizes = BTreeMap::new();
    for number in 0..zip.len() {
        let entry = zip.by_index_data(number).map_err(damaged)?;
        let name = entry.name().map_err(damaged)?.into_owned();
        if entry.is_symlink() {
            return Err(refused(format!("{name} is a link"), NOT_AS_WRITTEN));
        }
        if entry.is_dir() && !name.contains("..") {
            continue;
        }
        let limit = match destination(&name) {
            None if name == MANIFEST => limits::IMPORT_BYTES,
            None => return Err(outside_memory(&name)),
            Some(Destination::Memory(path)) => size_limit(&path),
            Some(Destination::Receipt(_)) => limits::NOTE_BYTES as u64,
            Some(Destination::Settings) => limits::HEADER_BYTES as u64,
        };
        if entry.size() > limit {
            return Err(refused(
                format!("{name} would expand past the limit of {limit} bytes"),
                NOT_AS_WRITTEN,
            ));
        }
        sizes.insert(name, entry.size());
    }
    let expanded: u64 = sizes.values().sum();
    if expanded > limits::NOTE_BYTES as u64 + packed.saturating_mul(limits::EXPANSION) {
        return Err(refused(
            format!("it would expand to more than {} times its size", limits::EXPANSION),
            NOT_AS_WRITTEN,
        ));
    }
    let is_in_vault = |(name, _): &(&String, &u64)| name.starts_with(VAULT);
    check_total(
        sizes.iter().filter(is_in_vault).count(),
        sizes.iter().filter(is_in_vault).map(|(_, size)| size).sum(),
    )?;
    if zip.has_duplicate_names() || zip.has_overlapping_entries().map_err(damaged)? {
        return Err(damaged("two of its files share a name or their data"));
    }
    Ok(sizes)
}

/// Reads the manifest, and refuses one of another program or another version.
fn read_manifest(
    zip: &mut ZipArchive<impl Read + Seek>,
    sizes: &BTreeMap<String, u64>,
) -> Result<BackupManifest> {
    // A later version may have another shape, so these two keys are read by themselves.
    #[derive(Deserialize)]
    struct FormatAndVersion {
        format: String,
        version: serde_json::Value,
    }
    let bytes = read_entry(zip, MANIFEST, *sizes.get(MANIFEST).ok_or_else(not_ours)?)?;
    let stated = serde_json::from_slice::<FormatAndVersion>(&bytes)
        .ok()
        .filter(|stated| stated.format == FORMAT)
        .ok_or_else(not_ours)?;
    if stated.version != VERSION {
        return Err(refused(
            format!("it has version {}, and this mam reads version {VERSION}", stated.version),
            "upgrade mam",
        ));
    }
    serde_json::from_slice(&bytes).map_err(|cause| damaged(format!("{MANIFEST}: {cause}")))
}

/// Reads one file of the zip. It stops one byte past the stated size, whatever the data would
/// expand to.
pub fn read_entry(
    zip: &mut ZipArchive<impl Read + Seek>,
    name: &str,
    size: u64,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let entry = zip.by_name(name).map_err(|cause| damaged(format!("{name}: {cause}")))?;
    entry
        .take(size + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| damaged(format!("{name}: {cause}")))?;
    Ok(bytes)
}

/// The next step for a backup that holds something that `mam backup` never writes.
const NOT_AS_WRITTEN: &str =
    "`mam backup` never writes that; use a backup that has not been altered";

fn refused(why: impl Display, fix: &str) -> Error {
    Error::invalid(format!(
        "the backup was refused, and nothing was changed: {}",
        first_chars(&why.to_string(), 400)
    ))
    .with_hint(fix)
}

fn damaged(why: impl Display) -> Error {
    refused(why, "it is damaged or was altered; copy it again, or use another backup")
}

fn outside_memory(name: &str) -> Error {
    refused(format!("{name} is not a path inside the memory folders"), NOT_AS_WRITTEN)
}

fn not_ours() -> Error {
    refused(
        "it has no manifest of mam's",
        "name a file that `mam backup` wrote; `mam import auto FILE` reads other programs' exports",
    )
}
