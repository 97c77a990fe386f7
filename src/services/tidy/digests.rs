//! Rolls old session summaries into one digest for each project and month.

use super::{
    ItemKind,
    item::DraftHeader,
    survey::{LoadedNote, Survey},
};
use crate::{
    base::text::first_chars,
    domain::note::{NoteType, fence_left_open},
};

/// A month is rolled up once its last summary is this old.
const OLD_DAYS: f64 = 45.0;
/// A month with fewer summaries than this is left as it is.
const LEAST_SUMMARIES: usize = 2;
/// How much of each summary the digest quotes. The whole stays in the vault.
const QUOTED_CHARACTERS: usize = 8000;

/// Offers a digest for each old month that has several summaries.
pub fn find(survey: &mut Survey) {
    for scope in survey.scopes.clone().iter() {
        let mut summaries: Vec<&LoadedNote> =
            scope.iter().filter(|loaded| loaded.is_summary()).collect();
        // The next session starts from the latest summary, however old it is.
        summaries.pop();
        for month in summaries.chunk_by(|a, b| month_of(a) == month_of(b)) {
            if month.len() >= LEAST_SUMMARIES {
                offer_digest(survey, month);
            }
        }
    }
}

/// Offers a digest of one month's summaries, if the last of them is old enough.
fn offer_digest(survey: &mut Survey, summaries: &[&LoadedNote]) {
    let Some(last) = summaries.last() else { return };
    let updated = last.note().updated;
    if survey.view.store.clock.now().days_since(updated) < OLD_DAYS {
        return;
    }
    let (year, month) = month_of(last);
    let name = format!("{year:04}-{month:02}");
    let time = updated.date_time();
    let header = DraftHeader {
        replaces: true,
        active_since: Some(time.clone()),
        ..DraftHeader::candidate(NoteType::Session, Some(format!("Digest of {name}")))
    };
    let reason =
        format!("{} summaries of {name} become one digest, and are superseded", summaries.len());
    let sections: Vec<String> = summaries.iter().map(|loaded| section_for(loaded)).collect();
    survey.offer_draft(ItemKind::Digest, &time, summaries, reason, sections.join("\n"), header);
}

/// Returns the year and the month in which a summary was last updated.
fn month_of(loaded: &LoadedNote) -> (i16, i8) {
    let (year, month, _) = loaded.note().updated.civil();
    (year, month)
}

/// Quotes a summary under its date. It gets a section of its own, so that a search gives one day
/// and not the month.
fn section_for(loaded: &LoadedNote) -> String {
    let whole = loaded.body.trim();
    let quoted = first_chars(whole, QUOTED_CHARACTERS);
    let cut = if quoted.len() < whole.len() { "…" } else { "" };
    let closing = fence_left_open(quoted).map(|fence| format!("\n{fence}")).unwrap_or_default();
    format!("## {}\n\n{quoted}{cut}{closing}\n", loaded.note().updated.date())
}
