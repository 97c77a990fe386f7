//! Sections by what they say, which outlasts their keys and the index itself.

use rusqlite::params_from_iter;

use super::{Outcome, Selection, Snapshot};
use crate::base::clock::Moment;

pub struct Content {
    pub section: i64,
    pub hash: i64,
    /// When its note last changed.
    pub updated: Moment,
}

/// A hash of each section. The labels go with the first.
pub fn section_hashes(labels: &str, sections: &[String]) -> Vec<i64> {
    let hash = |(number, text): (usize, &String)| {
        let (mut hasher, mut bytes) = (blake3::Hasher::new(), [0; 8]);
        hasher.update(if number == 0 { labels.as_bytes() } else { &[] });
        hasher.update(&[0]).update(text.as_bytes()).finalize_xof().fill(&mut bytes);
        i64::from_le_bytes(bytes)
    };
    sections.iter().enumerate().map(hash).collect()
}

impl Snapshot {
    /// Every section of the selected notes, in the order of their keys.
    pub fn contents(&self, selection: &Selection) -> Outcome<Vec<Content>> {
        let (condition, values) = selection.condition();
        let mut statement = self.connection.prepare(&format!(
            "SELECT key, updated, contents FROM notes NOT INDEXED WHERE {condition} ORDER BY key"
        ))?;
        let (mut rows, mut contents) = (statement.query(params_from_iter(values))?, Vec::new());
        while let Some(row) = rows.next()? {
            let (key, updated): (i64, _) = (row.get(0)?, Moment(row.get(1)?));
            let (hashes, _) = row.get_ref(2)?.as_blob()?.as_chunks();
            contents.extend((key..).zip(hashes).map(|(section, hash)| Content {
                section,
                hash: i64::from_le_bytes(*hash),
                updated,
            }));
        }
        Ok(contents)
    }

    /// A section's labels, which only a note's first has, and its text.
    pub fn section(&self, key: i64) -> Outcome<(String, String)> {
        self.connection
            .prepare_cached("SELECT coalesce(label, ''), text FROM sections WHERE key = ?")?
            .query_row([key], |row| row.try_into())
    }
}
