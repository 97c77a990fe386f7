//! Where terms occur: the raw material for ranking.
//!
//! FTS5's own `bm25()` has fixed constants and all but ignores a term that half of a small vault
//! holds, so the counts are read from its index and scored in `recall`.

use std::ops::Range;

use rusqlite::{OptionalExtension, Row, params_from_iter, types::Value};
use rustc_hash::FxHashMap;

use super::{
    Outcome, frequencies,
    selection::Selection,
    snapshot::{Snapshot, count, unreadable},
    terms::SectionTerms,
};
use crate::{
    base::{clock::Moment, text::Match},
    domain::note::NoteType,
};

/// A row's id holds the section's length in its low bits, in steps of about 6%, so that scoring a
/// match needs no lookup.
pub(super) const LENGTH_BITS: u32 = 7;
const STEPS_PER_DOUBLING: f64 = 11.0;

/// Packs a section's key and its rough length into the id of its row in the full-text table.
pub(super) fn row_id(section: i64, length: i64) -> i64 {
    let step = ((length as f64 + 1.0).log2() * STEPS_PER_DOUBLING).round() as i64;
    section << LENGTH_BITS | step.min((1 << LENGTH_BITS) - 1)
}

/// Writes a term in FTS5's query syntax. Nothing needs escaping, as the tokenizer lets no quote
/// into a term.
pub fn expression(target: &Match) -> String {
    match target {
        Match::Exact(term) => format!("\"{term}\""),
        Match::Prefix(start) => format!("\"{start}\"*"),
        Match::Phrase { words, is_open } => {
            format!("\"{}\"{}", words.join(" "), if *is_open { "*" } else { "" })
        }
    }
}

/// How often one term occurs in one section.
#[derive(Clone, Copy)]
pub struct Posting {
    pub section: i64,
    /// The section's length in words, roughly.
    pub length: f32,
    /// The count in the note's title, tags and other labels, which go with its first section.
    pub in_label: f32,
    pub in_text: f32,
}

impl Posting {
    /// Makes a posting with no occurrences for the section that has this row id.
    fn empty(row: i64) -> Self {
        let step = (row & ((1 << LENGTH_BITS) - 1)) as f32;
        Self {
            section: row >> LENGTH_BITS,
            length: (step / STEPS_PER_DOUBLING as f32).exp2() - 1.0,
            in_label: 0.0,
            in_text: 0.0,
        }
    }
}

/// The size of the index.
pub struct Totals {
    pub notes: usize,
    pub sections: usize,
    pub length: usize,
    /// The files that could not be loaded.
    pub skipped: usize,
}

/// What ranking needs to know of a note.
pub struct Candidate {
    /// The keys of its sections. The first is the note's own key.
    pub sections: Range<i64>,
    pub length: f64,
    pub updated: Moment,
    pub session: Option<String>,
    pub path: String,
    /// When it came into force.
    pub began: Moment,
    pub note_type: NoteType,
    pub is_procedure: bool,
    pub pinned: bool,
    pub importance: f64,
    /// The folded names of the notes that it links to, and the folded paths that it cites, a line
    /// each.
    pub links: String,
    pub cites: String,
}

impl Candidate {
    /// Reads a row of the query in [`Snapshot::candidates`].
    fn from_row(row: &Row) -> Outcome<Self> {
        let key: i64 = row.get(0)?;
        let sections: i64 = row.get(1)?;
        let list = |column| row.get::<_, Option<String>>(column).map(Option::unwrap_or_default);
        Ok(Self {
            sections: key..key + sections,
            length: row.get(2)?,
            updated: Moment(row.get(3)?),
            session: row.get(4)?,
            path: row.get(5)?,
            began: Moment(row.get(6)?),
            note_type: row.get_ref(7)?.as_str()?.parse().map_err(unreadable)?,
            is_procedure: row.get(8)?,
            pinned: row.get(9)?,
            importance: row.get(10)?,
            links: list(11)?,
            cites: list(12)?,
        })
    }
}

impl Snapshot {
    /// Returns the size of the whole index, whoever asks.
    pub fn totals(&self) -> Outcome<Totals> {
        self.connection.query_row(
            "SELECT notes, sections, length, skipped FROM totals",
            [],
            |row| {
                let total = |column| count(row.get(column)?);
                Ok(Totals {
                    notes: total(0)?,
                    sections: total(1)?,
                    length: total(2)?,
                    skipped: total(3)?,
                })
            },
        )
    }

    /// Returns the sections that hold a term, in the order of their keys.
    pub fn postings(&self, target: &Match) -> Outcome<Vec<Posting>> {
        let (sql, value) = match target {
            Match::Exact(term) => {
                ("SELECT doc, col = 'label' FROM occurrences WHERE term = ?", term.clone())
            }
            Match::Prefix(start) => (
                "SELECT doc, col = 'label' FROM occurrences WHERE term >= ?1 AND term <= ?1 || \
                 char(1114111)",
                start.clone(),
            ),
            Match::Phrase { .. } => return self.matching(&expression(target)),
        };
        self.count_occurrences(sql, &value)
    }

    /// Returns the sections that an FTS5 expression matches, as if it occurred once in each.
    pub fn matching(&self, expression: &str) -> Outcome<Vec<Posting>> {
        self.count_occurrences("SELECT rowid, false FROM words WHERE words MATCH ?", expression)
    }

    /// Runs a query that gives a row for each occurrence, and adds the rows up by section.
    fn count_occurrences(&self, sql: &str, value: &str) -> Outcome<Vec<Posting>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let mut occurrences: Vec<(i64, bool)> =
            statement.query_map([value], |row| row.try_into())?.collect::<Outcome<_>>()?;
        occurrences.sort();
        let mut postings = Vec::new();
        for in_section in occurrences.chunk_by(|a, b| a.0 == b.0) {
            let in_label = in_section.iter().filter(|(_, is_label)| *is_label).count();
            postings.push(Posting {
                in_label: in_label as f32,
                in_text: (in_section.len() - in_label) as f32,
                ..Posting::empty(in_section[0].0)
            });
        }
        Ok(postings)
    }

    /// Estimates how many sections hold a term. The estimate is never too low.
    pub fn frequency(&self, term: &str) -> Outcome<usize> {
        frequencies::estimate(&self.connection, term)
    }

    /// Counts terms in the text of one section, and adds the section to the postings of each that
    /// it holds. `places` gives each term's position in `postings`.
    pub fn count_in(
        &self,
        section: i64,
        places: &FxHashMap<&str, usize>,
        postings: &mut [Vec<Posting>],
    ) -> Outcome<()> {
        let mut statement = self
            .connection
            .prepare_cached("SELECT row, text, label FROM sections WHERE key = ?")?;
        let (row, text, label): (i64, String, Option<String>) =
            statement.query_row([section], |row| row.try_into())?;
        for (text, is_label) in [(text, false), (label.unwrap_or_default(), true)] {
            for place in SectionTerms::of(&text).iter().filter_map(|term| places.get(term)) {
                let list = &mut postings[*place];
                let mut posting = list
                    .pop_if(|last| last.section == section)
                    .unwrap_or_else(|| Posting::empty(row));
                if is_label {
                    posting.in_label += 1.0;
                } else {
                    posting.in_text += 1.0;
                }
                list.push(posting);
            }
        }
        Ok(())
    }

    /// Returns a function that looks up the note of a section, and gives `None` unless that note is
    /// selected.
    pub fn candidates(
        &self,
        selection: &Selection,
    ) -> Outcome<impl FnMut(i64) -> Outcome<Option<Candidate>>> {
        let (condition, mut values) = selection.condition_for_few_rows();
        let mut statement = self.connection.prepare(&format!(
            "SELECT key, sections, length, updated, session, path, began, type, procedure, \
             pinned, importance, links, cites FROM notes
             WHERE {condition} AND key = (SELECT max(key) FROM notes WHERE key <= ?)"
        ))?;
        Ok(move |section: i64| {
            values.push(Value::Integer(section));
            let candidate = statement.query_row(params_from_iter(&values), Candidate::from_row);
            values.pop();
            candidate.optional()
        })
    }

    /// Returns the number of words in all the notes that one conversation wrote.
    pub fn session_length(&self, session: &str) -> Outcome<f64> {
        self.connection
            .prepare_cached("SELECT total(length) FROM notes WHERE session = ?")?
            .query_row([session], |row| row.get(0))
    }
}
