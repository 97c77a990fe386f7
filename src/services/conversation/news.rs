//! What has changed since a conversation's last prompt: corrections, new preferences and pins, and
//! the need for a summary.

use super::{
    protocol,
    record::{Conversation, Given, audience_hash, content_hashes},
};
use crate::{
    base::text::counted,
    domain::{
        note::{NoteId, NoteType, Status, short_id},
        scope::Reach,
    },
    services::recall::{self, Found},
    storage::{
        index::{Record, Selection},
        store::{QueryResult, View},
    },
};

/// The most new preferences and pins that a prompt is given.
const MOST_NEW: usize = 5;
/// How many versions of a note are followed to find the one in force, which also ends a circle.
const MOST_VERSIONS: usize = 20;
/// After this many prompts with no summary, the agent is asked for one.
const SUMMARY_INTERVAL: usize = 20;

/// Something to tell at a prompt: a line, a note, or a line about a note.
#[derive(Default)]
pub struct PromptItem {
    pub line: Option<String>,
    pub found: Option<Found>,
    /// The note that the conversation no longer has, once it is told.
    pub withdraws: Option<NoteId>,
    /// The note that the line only names.
    pub names: Option<NoteId>,
}

impl PromptItem {
    pub fn note(found: Found) -> Self {
        Self { found: Some(found), ..Self::default() }
    }

    pub fn line(line: String) -> Self {
        Self { line: Some(line), ..Self::default() }
    }

    /// Takes back the note with this id, and gives what replaces it, if anything does.
    fn correction(id: &NoteId, what_happened: &str, replacement: Option<Found>) -> Self {
        let line = format!("- Correction: note {}, given earlier, {what_happened}.", short_id(id));
        Self { found: replacement, withdraws: Some(id.clone()), ..Self::line(line) }
    }
}

/// Tells of each note that the conversation has had and that has since changed or stopped holding.
pub fn corrections(view: &View, conversation: &mut Conversation) -> QueryResult<Vec<PromptItem>> {
    let mut items = Vec::new();
    for (id, given) in &mut conversation.given {
        let records = in_force(view, id)?;
        let withheld = &view.source_changes()?.withheld;
        if records.iter().any(|record| withheld.contains(&record.key)) {
            let what_happened =
                "no longer holds; its rule has changed in its file, so disregard it";
            items.push(PromptItem::correction(id, what_happened, None));
            continue;
        }
        if records.iter().any(|record| record.note.revision == given.revision) {
            continue;
        }
        let Some(record) = records.into_iter().next() else {
            if !is_only_out_of_sight(view, id, given)? {
                items.extend(withdrawal(view, id)?);
            }
            continue;
        };
        let content = content_hashes(view, &record)?;
        if content == given.content {
            // Only its header has changed, in a way that the agent never saw.
            given.revision = record.note.revision;
            continue;
        }
        let section = changed_section(&content[1..], given);
        let edited = Found { section, ..Found::unranked(record) };
        items.push(PromptItem::correction(id, "was edited; use the version below", Some(edited)));
    }
    Ok(items)
}

/// Whether a note still holds where it did, and it is the agent that has gone elsewhere.
fn is_only_out_of_sight(view: &View, id: &NoteId, given: &Given) -> QueryResult<bool> {
    let here = view.store.caller.project.root.as_deref();
    if given.checkout.as_ref().is_some_and(|root| here != Some(root.as_ref())) {
        return Ok(true);
    }
    let still_holds = |Record { note, .. }: &Record| {
        recall::current_status(view, note) == Status::Active
            && note.retires.is_empty()
            && (note.revision == given.revision || audience_hash(note) == given.audience)
    };
    Ok(view.snapshot.with_id(id)?.iter().any(still_holds))
}

/// The correction for a note that is no longer in force, if the conversation needs one.
fn withdrawal(view: &View, id: &NoteId) -> QueryResult<Option<PromptItem>> {
    let Some(newer) = successor(view, id)? else {
        let what_happened =
            "no longer holds; it was forgotten, has expired or was moved away, so disregard it";
        return Ok(Some(PromptItem::correction(id, what_happened, None)));
    };
    // A conversation's own later summary is no news to it.
    if newer.note.note_type == NoteType::Session {
        return Ok(None);
    }
    let what_happened = format!("no longer holds; it is superseded by {}", newer.note.short_id());
    Ok(Some(PromptItem::correction(id, &what_happened, Some(Found::unranked(newer)))))
}

/// Which section of an edited note to give: a changed one that the conversation had, or else the
/// first changed one. `hashes` are those of its sections now.
fn changed_section(hashes: &[u64], given: &Given) -> i64 {
    let mut first_changed = None;
    for (section, hash) in (0..).zip(hashes) {
        if given.content.contains(hash) {
            continue;
        }
        if given.sections.contains(&section) {
            return section;
        }
        first_changed = first_changed.or(Some(section));
    }
    first_changed.unwrap_or(0)
}

/// The notes with this id that are still memory for this caller.
fn in_force(view: &View, id: &NoteId) -> QueryResult<Vec<Record>> {
    let mut records = view.snapshot.with_id(id)?;
    records.retain(|record| recall::is_in_force(view, &record.note));
    Ok(records)
}

/// The note in force that has taken the place of the one with this id, through however many
/// versions.
fn successor(view: &View, id: &NoteId) -> QueryResult<Option<Record>> {
    let is_superseded = |record: &Record| record.note.status == Status::Superseded;
    let Some(mut current) = view.snapshot.with_id(id)?.into_iter().find(is_superseded) else {
        return Ok(None);
    };
    for _ in 0..MOST_VERSIONS {
        let Some(next) = view.next_version(&current)? else { return Ok(None) };
        current = next;
        if !is_superseded(&current) {
            break;
        }
    }
    let holds = recall::is_in_force(view, &current.note)
        && !view.is_withheld(current.key, &current.note)?;
    Ok(if holds { Some(current) } else { None })
}

/// Gives the preferences and pins that have come since the conversation last heard of them.
pub fn new_pins_and_preferences(
    view: &View,
    conversation: &mut Conversation,
) -> QueryResult<Vec<PromptItem>> {
    let ids = view.snapshot.standing_ids(&recall::memories_for_brief(view)?)?;
    let mut new = conversation.record_standing(&ids);
    new.retain(|id| !conversation.given.contains_key(id));
    let mut items = Vec::new();
    for id in new.iter().take(MOST_NEW) {
        for record in in_force(view, id)? {
            items.push(PromptItem::note(Found::unranked(record)));
        }
    }
    if new.len() > MOST_NEW {
        items.push(PromptItem::line(format!(
            "- There are {} among the preferences and pins; `mam context` gives them.",
            counted(new.len() - MOST_NEW, "more new note")
        )));
    }
    Ok(items)
}

/// Asks for a summary after a compaction, unless the conversation has saved one.
pub fn summary_after_compaction(view: &View) -> QueryResult<String> {
    let caller = &view.store.caller;
    let summaries = Selection {
        note_type: Some(NoteType::Session),
        session: caller.session.clone(),
        ..view.selection(Reach::Own)?
    };
    let has_summary = caller.session.is_some() && !view.snapshot.newest(&summaries, 1)?.is_empty();
    if caller.project.name.is_none() || has_summary {
        return Ok(String::new());
    }
    Ok(format!(
        "\nThis conversation was compacted and has saved no summary. Save one at the next natural \
         pause.\n{}\n",
        protocol::summary_line()
    ))
}

/// Asks for a summary if many prompts have passed since the last one, or since the last request.
pub fn summary_reminder(
    view: &View,
    conversation: &mut Conversation,
) -> QueryResult<Option<PromptItem>> {
    let caller = &view.store.caller;
    if caller.project.name.is_none() {
        return Ok(None);
    }
    let summaries = Selection {
        note_type: Some(NoteType::Session),
        proposed_by: caller.host.clone(),
        ..view.selection(Reach::Own)?
    };
    let latest = view.snapshot.newest(&summaries, 1)?.pop().map(|record| record.note.id);
    let (known_summary, at_prompt) = &mut conversation.summary;
    if latest != *known_summary {
        *known_summary = latest;
        *at_prompt = conversation.prompts - 1;
    }
    if conversation.prompts < *at_prompt + SUMMARY_INTERVAL {
        return Ok(None);
    }
    *at_prompt = conversation.prompts;
    Ok(Some(PromptItem::line(format!(
        "- No summary has been saved for {SUMMARY_INTERVAL} prompts. Save one at the next natural pause.\n{}",
        protocol::summary_line()
    ))))
}
