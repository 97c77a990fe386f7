//! A hash of each section's text. Vectors are kept under it, so they outlast a rebuild of the index.

use rusqlite::params_from_iter;

use super::{Outcome, Selection, Share, Snapshot, postings::LENGTH_BITS};
use crate::base::clock::Moment;

/// A section's key in the index, with the hash of its text.
pub struct Content {
    pub section: i64,
    pub hash: i64,
    /// When its note last changed.
    pub updated: Moment,
}

/// Hashes each section of a note. The note's labels count as part of the first.
pub fn section_hashes(labels: &str, sections: &[String]) -> Vec<i64> {
    let mut hashes = Vec::with_capacity(sections.len());
    for (number, text) in sections.iter().enumerate() {
        let mut hasher = blake3::Hasher::new();
        if number == 0 {
            hasher.update(labels.as_bytes());
        }
        let mut bytes = [0; 8];
        hasher.update(&[0]).update(text.as_bytes()).finalize_xof().fill(&mut bytes);
        hashes.push(i64::from_le_bytes(bytes));
    }
    hashes
}

impl Snapshot {
    /// Returns every section of the selected notes, in the order of their keys.
    pub fn contents(&self, selection: &Selection) -> Outcome<Vec<Content>> {
        let (mut condition, mut values) = selection.condition();
        if let Some(Share(marks)) = self.small_share(selection)? {
            condition += &format!(
                " AND key IN (SELECT rowid >> {LENGTH_BITS} FROM words WHERE words MATCH ?)"
            );
            values.push(marks.into());
        }
        let mut statement = self.connection.prepare(&format!(
            "SELECT key, updated, contents FROM notes NOT INDEXED WHERE {condition} ORDER BY key"
        ))?;
        let mut rows = statement.query(params_from_iter(values))?;
        let mut contents = Vec::new();
        while let Some(row) = rows.next()? {
            let first_section: i64 = row.get(0)?;
            let updated = Moment(row.get(1)?);
            let (hashes, _) = row.get_ref(2)?.as_blob()?.as_chunks();
            for (section, hash) in (first_section..).zip(hashes) {
                contents.push(Content { section, hash: i64::from_le_bytes(*hash), updated });
            }
        }
        Ok(contents)
    }

    /// Returns a section's labels and its text. Only a note's first section has labels.
    pub fn section(&self, key: i64) -> Outcome<(String, String)> {
        self.connection
            .prepare_cached("SELECT coalesce(label, ''), text FROM sections WHERE key = ?")?
            .query_row([key], |row| row.try_into())
    }
}
