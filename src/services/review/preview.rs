//! What confirming a note would do, worked out without writing anything.

use super::{Warning, warnings::warnings};
use crate::{
    base::{clock::Moment, error::Result},
    domain::note::{self, Note, Status, StoredNote},
    services::write::{
        Flag, can_be_shared, corrected_in_repository,
        inherit::{active_among, inherited_by_file},
        verdict::{self, Alike},
        version_to_decide,
    },
    storage::{
        index::Record,
        store::{QueryResult, Store, View},
    },
};

/// A note as approving it would leave it, and the notes that this bears on.
pub struct Prospect {
    /// The note with all that it inherits. Its revision is still that of its file.
    pub note: StoredNote,
    /// Its file with the inherited keys written in; empty if it can inherit nothing.
    pub bytes: Vec<u8>,
    pub body: String,
    pub flags: Vec<Flag>,
    pub stale_citations: Vec<String>,
    /// Whether the rule that it follows has left its file.
    pub is_source_gone: bool,
    /// Whether it was shared, and the repository's default branch has dropped it.
    pub is_dropped: bool,
    /// Whether it is a candidate that can go into its project's repository as a new note.
    pub can_be_shared: bool,
    /// For an untrusted version of a repository's note, the trusted guard that it would end.
    pub ended_guard: Option<Record>,
    /// The notes that it retires, each with the status that it gets.
    pub replaced: Vec<(Record, Status)>,
    /// For a candidate, the other notes that are like it, the closest first.
    pub alike: Vec<Alike>,
}

impl Prospect {
    /// Describes a note that stays as it is, and retires nothing.
    pub fn unchanged(view: &View, record: &Record) -> QueryResult<Self> {
        Self::of_note(view, record, record.note.clone())
    }

    fn of_note(view: &View, record: &Record, note: StoredNote) -> QueryResult<Self> {
        let body = view.snapshot.body(record)?;
        Ok(Self {
            flags: Flag::all_in(&format!("{}\n{body}", note.title)),
            stale_citations: view.stale_citations(&note),
            is_source_gone: view.is_source_gone(record)?,
            is_dropped: view.is_dropped_by_team(record)?,
            can_be_shared: false,
            ended_guard: view.guard_kept_for(record)?,
            note,
            bytes: Vec::new(),
            body,
            replaced: Vec::new(),
            alike: Vec::new(),
        })
    }
}

/// Returns a note as confirming it would leave it, if it also replaced the notes that
/// `also_replaced` names, and what a person should be warned of before they agree.
pub fn as_confirmed(
    store: &Store,
    name: &str,
    also_replaced: &[String],
) -> Result<(Note, Vec<Warning>)> {
    store.read(|view| {
        let others: Vec<Record> =
            also_replaced.iter().map(|name| view.find(name)).collect::<QueryResult<_>>()?;
        let prospect = prospect(view, &version_to_decide(view, &view.find(name)?)?, &others)?;
        let warnings = warnings(view, &prospect);
        Ok((store.present_for_review(prospect.note), warnings))
    })
}

/// Works out what confirming `record` would do, if it replaced the `also_replaced` notes as well as
/// those that it names.
pub fn prospect(view: &View, record: &Record, also_replaced: &[Record]) -> QueryResult<Prospect> {
    let mut replaced: Vec<(Record, Status)> =
        also_replaced.iter().map(|old| (old.clone(), Status::Superseded)).collect();
    replaced.extend(view.snapshot.replaced_by(&record.note)?);

    // A note that is confirmed already has had its chance to inherit from those that it names.
    let sources =
        if record.note.may_inherit() { &replaced[..] } else { &replaced[..also_replaced.len()] };
    let (note, bytes) = with_inherited(view, record, sources);
    let mut prospect = Prospect::of_note(view, record, note)?;
    if record.note.status == Status::Candidate {
        prospect.alike = verdict::alike(view, &prospect.note, &prospect.body)?;
        prospect.alike.retain(|other| replaced.iter().all(|(old, _)| old.key != other.record.key));
        let ended = prospect.ended_guard.as_ref().map(|guard| guard.key);
        prospect.alike.retain(|other| Some(other.record.key) != ended);
        prospect.can_be_shared = corrected_in_repository(&replaced).is_none()
            && can_be_shared(view, &prospect.note, &bytes);
    }
    Ok(Prospect { bytes, replaced, ..prospect })
}

/// Returns a note and its bytes as they will be once it has inherited from the active ones among
/// the `replaced` notes.
pub fn with_inherited(
    view: &View,
    record: &Record,
    replaced: &[(Record, Status)],
) -> (StoredNote, Vec<u8>) {
    let path = record.note.note_path();
    // A file that has changed this instant cannot be confirmed with this revision anyway.
    let bytes = view.store.file_of(record).unwrap_or_default();
    let keys = inherited_by_file(&record.note, &bytes, &active_among(replaced));
    if !keys.is_empty()
        && let Ok(inheriting) = note::set_keys(&path, &bytes, &keys)
        && let Ok(parsed) = note::parse(&path, &inheriting, Moment::default())
    {
        let heir = parsed.note;
        let note = StoredNote {
            pinned: heir.pinned,
            importance: heir.importance,
            tags: heir.tags,
            aliases: heir.aliases,
            cues: heir.cues,
            cites: heir.cites,
            triggers: heir.triggers,
            unconfirmed_guard: heir.unconfirmed_guard,
            ..record.note.clone()
        };
        return (note, inheriting);
    }
    (record.note.clone(), bytes)
}
