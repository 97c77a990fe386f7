//! Rolls old session summaries into one digest for each project and month.

use super::{
    ItemKind,
    item::{Action, Heading},
    survey::{LoadedNote, Survey},
};
use crate::{
    base::{clock::Moment, text::first_chars},
    domain::note::{NoteType, fence_left_open},
};

/// A month is rolled up once its last summary is this old.
const OLD_DAYS: f64 = 45.0;
const LEAST_SUMMARIES: usize = 2;
/// How much of each summary the digest quotes. The whole stays in the vault.
const QUOTED_CHARACTERS: usize = 8000;

pub fn find(survey: &mut Survey) {
    let now = survey.view.store.clock.now();
    for scope in survey.scopes.clone().iter() {
        let mut summaries: Vec<&LoadedNote> =
            scope.iter().filter(|loaded| loaded.is_summary()).collect();
        // The latest is the project's hand-off, however old it is.
        summaries.pop();
        for month in summaries
            .chunk_by(|a, b| month_of(a) == month_of(b))
            .filter(|month| month.len() >= LEAST_SUMMARIES)
        {
            let (name, last) = (month_of(month[0]), &month[month.len() - 1].note().updated);
            if Moment::parse(last).is_none_or(|last| now.days_since(last) < OLD_DAYS) {
                continue;
            }
            let heading = Heading {
                replaces: true,
                active_since: Some(last.clone()),
                ..Heading::candidate(NoteType::Session, Some(format!("Digest of {name}")))
            };
            let reason = format!(
                "{} summaries of {name} become one digest, and are superseded",
                month.len()
            );
            let draft = month.iter().map(|loaded| entry(loaded)).collect::<Vec<_>>().join("\n");
            survey.add(ItemKind::Digest, last, month, reason, Some(draft), Action::Write(heading));
        }
    }
}

fn month_of(loaded: &LoadedNote) -> &str {
    first_chars(&loaded.note().updated, 7)
}

/// A section of its own, so that a search gives one day and not the month.
fn entry(loaded: &LoadedNote) -> String {
    let whole = loaded.body.trim();
    let quoted = first_chars(whole, QUOTED_CHARACTERS);
    let cut = if quoted.len() < whole.len() { "…" } else { "" };
    let closing = fence_left_open(quoted).map(|fence| format!("\n{fence}")).unwrap_or_default();
    format!("## {}\n\n{quoted}{cut}{closing}\n", first_chars(&loaded.note().updated, 10))
}
