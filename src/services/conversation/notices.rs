//! What the start of a conversation tells the person, and the records that keep it from nagging.
//!
//! Invariant: a notice whose record cannot be written is not given, as it would come at every start.

use std::{collections::BTreeSet, fs};

use crate::{
    base::{
        fs::{create_private_dir, read_file},
        text::{counted, first_chars, one_line},
    },
    domain::{note::NoteId, scope::Scope, trigger::Action},
    services::recall,
    storage::{
        index::Selection,
        store::{QueryResult, Store, View},
    },
};

/// The files in the state folder: the days of the last reminders, and the ids of the notes named.
const REMINDED: &str = "reminded";
const WARNED_OF_GUARDS: &str = "warned-of-guards";
const NAMED_AS_INVALID: &str = "named-as-invalid.json";
const MOST_PATH_CHARACTERS: usize = 40;

pub fn waiting_message(count: usize) -> String {
    format!(
        "mam has {} for you to review: say \"review my memories\", or run `mam review`.",
        counted(count, "proposal")
    )
}

/// Records that the person hears of the waiting candidates today. It returns false if they have
/// heard already.
pub fn claim_todays_reminder(store: &Store) -> bool {
    claim_today(store, REMINDED)
}

/// Says that no guard works in this host, as after an upgrade whose hooks were not installed.
pub const IDLE_GUARDS: &str = "mam's guards stop nothing in this agent, as its hooks for tool calls \
                               are missing or not trusted: run `mam doctor`.";

/// Whether the caller has any note with a guard.
pub fn has_guards(view: &View) -> QueryResult<bool> {
    let audiences = recall::confirmed(view)?.audiences;
    Ok(!view.snapshot.triggers(&audiences, &Action::default(), true)?.is_empty())
}

/// Does what [`claim_todays_reminder`] does, for [`IDLE_GUARDS`] in the caller's host.
pub fn claim_todays_guard_warning(store: &Store) -> bool {
    let host = store.caller.host.as_deref().unwrap_or_default();
    claim_today(store, &format!("{WARNED_OF_GUARDS}-{host}"))
}

fn claim_today(store: &Store, record: &str) -> bool {
    let today = store.clock.today().date();
    let last = read_file(&store.vault.state.join(record)).unwrap_or_default();
    last != today.as_bytes() && write_record(store, record, today.as_bytes())
}

/// Says that the checkout has notes which are not trusted, with none of their words.
pub fn untrusted_message(count: usize) -> String {
    format!(
        "This repository has {} for agents in .mam, which mam does not use until you trust them: run \
         `mam project trust`.",
        counted(count, "note")
    )
}

/// The notice about notes whose files are not valid text.
pub struct InvalidText {
    pub message: String,
    /// The notes that have been named, once this notice is given.
    named: BTreeSet<NoteId>,
}

impl InvalidText {
    /// The notice for the notes that no start has named, if there are any: the caller's own, and
    /// those whose scope cannot be read. The latter may be another project's, so they are only
    /// counted.
    pub fn not_yet_named(view: &View) -> QueryResult<Option<Self>> {
        let mut records = view.snapshot.with_invalid_text(&recall::confirmed(view)?)?;
        let unclear = Selection {
            audiences: view.snapshot.audiences(|audience| audience.scope == Scope::Unknown)?,
            ..Selection::default()
        };
        let mut left_out = view.snapshot.with_invalid_text(&unclear)?;
        if records.is_empty() && left_out.is_empty() {
            return Ok(None);
        }
        let stored = read_file(&view.store.vault.state.join(NAMED_AS_INVALID)).unwrap_or_default();
        let mut named: BTreeSet<NoteId> = serde_json::from_slice(&stored).unwrap_or_default();
        records.retain(|record| !named.contains(&record.note.id));
        left_out.retain(|record| !named.contains(&record.note.id));

        let mut sentences = Vec::new();
        if let Some(first) = records.first() {
            let stem = one_line(first.note.note_path().stem()).replace(['<', '"'], " ");
            sentences.push(format!(
                "mam can read only part of the note \"{}\", which is not UTF-8. If it is GBK, `mam \
                 edit {} --from-encoding gbk` converts it.",
                first_chars(&stem, MOST_PATH_CHARACTERS),
                first.note.short_id()
            ));
        }
        if records.len() > 1 {
            let others = counted(records.len() - 1, "more such note");
            sentences.push(format!("`mam doctor` names {others}."));
        }
        if !left_out.is_empty() {
            sentences.push(format!(
                "mam leaves out {} whose front matter is not UTF-8. `mam doctor` names each with \
                 its fix, `mam edit ID --from-encoding gbk`.",
                counted(left_out.len(), "note")
            ));
        }
        if sentences.is_empty() {
            return Ok(None);
        }
        named.extend(records.into_iter().chain(left_out).map(|record| record.note.id));
        Ok(Some(Self { message: sentences.join(" "), named }))
    }

    /// Writes down that its notes have been named, and returns whether it could.
    pub fn record_as_named(&self, store: &Store) -> bool {
        serde_json::to_vec(&self.named).is_ok_and(|ids| write_record(store, NAMED_AS_INVALID, &ids))
    }
}

fn write_record(store: &Store, name: &str, bytes: &[u8]) -> bool {
    let folder = &store.vault.state;
    create_private_dir(folder).is_ok() && fs::write(folder.join(name), bytes).is_ok()
}
