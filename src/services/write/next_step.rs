//! What to do after a note is proposed or confirmed, as a value that each door words for itself.

use super::{Related, Verdict};
use crate::{
    domain::note::{Status, short_id},
    services::recall::NoteName,
};

/// What became of a note, and so what its author can do next. Every `id` is a whole id.
#[derive(Clone, Debug)]
pub(crate) enum NextStep {
    /// The new candidate `id` waits to be confirmed.
    Confirm { id: String },
    /// Nothing was written, because the candidate `id` says the same and is waiting.
    DuplicateOfCandidate { id: String },
    /// Nothing was written, because the active note `id` says the same.
    DuplicateOfActive { id: String },
    /// Nothing was written, because the same was rejected as `id`.
    RejectedBefore { id: String },
    /// The note `id` adds to or changes the `others`, and may replace the note `closest`.
    Updates { id: String, closest: String, others: Vec<NoteName> },
    /// The note `id` contradicts the `others`, and may replace the note `closest`.
    Conflicts { id: String, closest: String, others: Vec<NoteName> },
    /// The note `id` seems to say what the `others` say, the note `closest` among them.
    Paraphrases { id: String, closest: String, others: Vec<NoteName> },
    /// The language model split the proposal `id` into the candidates with the ids `parts`.
    Split { id: String, parts: Vec<String> },
}

impl NextStep {
    /// Returns the step that follows from a verdict on the note with this id and status. A new
    /// note that is no candidate needs none.
    pub(super) fn after(
        verdict: Verdict,
        id: &str,
        status: Status,
        related: &[Related],
    ) -> Option<Self> {
        let id = id.to_owned();
        let is_candidate = status == Status::Candidate;
        let closest = related.first().map(|other| other.note.id.clone()).unwrap_or_default();
        let with_this_verdict = related.iter().filter(|other| other.relation == verdict);
        let others = with_this_verdict.map(|other| other.note.clone()).collect();
        match verdict {
            Verdict::New if is_candidate => Some(Self::Confirm { id }),
            Verdict::New => None,
            Verdict::Duplicate if is_candidate => Some(Self::DuplicateOfCandidate { id }),
            Verdict::Duplicate => Some(Self::DuplicateOfActive { id }),
            Verdict::Rejected => Some(Self::RejectedBefore { id }),
            Verdict::Update => Some(Self::Updates { id, closest, others }),
            Verdict::Conflict => Some(Self::Conflicts { id, closest, others }),
            Verdict::Paraphrase => Some(Self::Paraphrases { id, closest, others }),
        }
    }

    /// Says what happened, with no advice on what to do about it.
    pub(crate) fn outcome(&self) -> String {
        match self {
            Self::Confirm { .. } => "new".to_owned(),
            Self::DuplicateOfCandidate { id } => {
                format!("duplicate of {id}, which is waiting for review, so nothing was written")
            }
            Self::DuplicateOfActive { id } => format!("duplicate of {id}, so nothing was written"),
            Self::RejectedBefore { id } => {
                format!("already rejected as {id}, so nothing was written")
            }
            Self::Updates { others, .. } => format!("update of {}", ids_and_titles(others)),
            Self::Conflicts { others, .. } => format!("conflict with {}", ids_and_titles(others)),
            Self::Paraphrases { others, .. } => format!("paraphrase of {}", ids_and_titles(others)),
            Self::Split { parts, .. } => format!("split into {} candidates", parts.len()),
        }
    }

    /// Says what happened, and which `mam` command comes next.
    pub(crate) fn command_line_words(&self) -> String {
        let outcome = self.outcome();
        match self {
            Self::Confirm { id } => {
                format!("{outcome}: once the user agrees, run `mam confirm {}`", short_id(id))
            }
            Self::DuplicateOfCandidate { id } => {
                format!("{outcome}; once the user agrees, run `mam confirm {}`", short_id(id))
            }
            Self::DuplicateOfActive { id } => format!(
                "{outcome}; to change that note, run `mam propose --supersedes {} --text …`",
                short_id(id)
            ),
            Self::RejectedBefore { id } => format!(
                "{outcome}; only if the user has changed their mind, run `mam confirm {}`",
                short_id(id)
            ),
            Self::Updates { id, closest, .. } | Self::Conflicts { id, closest, .. } => format!(
                "{outcome}; if it replaces that note, run `mam confirm {} --supersedes {}` once \
                 the user agrees",
                short_id(id),
                short_id(closest)
            ),
            Self::Paraphrases { id, closest, .. } => format!(
                "{outcome}; it is saved, so show the user both: `mam forget {id}` drops it, and `mam \
                 confirm {id} --supersedes {}` keeps it in that note's place",
                short_id(closest),
                id = short_id(id)
            ),
            Self::Split { id, parts } => format!(
                "{outcome}; once the user agrees, run `mam confirm {}`, or `mam confirm {}` for \
                 the whole",
                parts.join(" "),
                short_id(id)
            ),
        }
    }

    /// Says what happened and what comes next, without naming a command or a flag.
    pub(crate) fn plain_words(&self) -> String {
        let outcome = self.outcome();
        match self {
            Self::Confirm { .. } => format!("{outcome}: it waits for the user to confirm it"),
            Self::DuplicateOfCandidate { .. } => {
                format!("{outcome}; the user can confirm that candidate")
            }
            Self::DuplicateOfActive { .. } => {
                format!("{outcome}; to change that note, propose one that supersedes it")
            }
            Self::RejectedBefore { .. } => {
                format!("{outcome}; the user can confirm it if they have changed their mind")
            }
            Self::Updates { .. } | Self::Conflicts { .. } => format!(
                "{outcome}; if it replaces that note, the user can confirm it in that note's place"
            ),
            Self::Paraphrases { .. } => {
                format!(
                    "{outcome}; it is saved, and the user can drop it or keep it in that note's place"
                )
            }
            Self::Split { .. } => {
                format!("{outcome}; the user can confirm each of them, or the whole")
            }
        }
    }
}

/// Lists notes as `ID (TITLE), ID (TITLE)`.
fn ids_and_titles(notes: &[NoteName]) -> String {
    let names: Vec<String> =
        notes.iter().map(|note| format!("{} ({})", note.id, note.title)).collect();
    names.join(", ")
}
