//! Short stand-ins for files, so that a restore is planned without holding any file's bytes.

use crate::{
    base::text::sha256,
    domain::note::{compose, text_value},
    services::transfer::{files::Bytes, pairs::VaultFile},
};

/// Returns a tiny note with the id that the file states, and its checksum. It is paired and
/// compared as the file itself would be.
pub fn stand_in(path: &str, bytes: &Bytes) -> Bytes {
    let id = VaultFile { path: path.to_owned(), bytes: bytes.clone() }.id_in_header();
    compose(&[("id", id.and_then(text_value))], &sha256(bytes)).into_bytes().into()
}
