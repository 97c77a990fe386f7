//! `conflicts` and `resolve`.

use console::style;
use serde_json::json;

use super::{CommandContext, table::coloured_diff, with_consent};
use crate::{
    base::error::{Result, printable},
    domain::note::short_id,
    memory::{Conflict, ConflictKind, NoteName},
};

impl CommandContext {
    /// Prints the open conflicts.
    pub(super) fn conflicts(&self) -> Result<()> {
        let conflicts = self.memory_to_list()?.conflicts()?;
        self.output.either(&json!({ "conflicts": conflicts }), || {
            if conflicts.is_empty() {
                return "no open conflicts\n".to_owned();
            }
            conflicts.iter().map(describe).collect::<Vec<_>>().join("\n")
        })
    }

    /// Settles a conflict in favour of the note `keep`.
    pub(super) fn resolve(&self, keep: &str, other: Option<&str>, both: bool) -> Result<()> {
        let memory = with_consent(self.memory()?, |_| Ok(format!("Keep {keep}?")))?;
        self.print_statuses(&memory.resolve(keep, other, both)?)
    }
}

/// Draws a conflict: its kind, its notes, their diff, and the command that settles it.
fn describe(conflict: &Conflict) -> String {
    let (what, fix) = match conflict.kind {
        ConflictKind::Copy => {
            ("a sync tool's copy", "`mam resolve PATH` keeps that version; --both keeps them all")
        }
        ConflictKind::Markers => {
            ("two versions in one file", "`mam edit PATH`, keep one version and delete the markers")
        }
        ConflictKind::SameId => (
            "one id for several notes",
            "`mam resolve PATH` keeps that note; --both gives the others new ids",
        ),
        ConflictKind::Contradiction => {
            ("a contradiction", "`mam resolve ID` keeps that note; --both says that both hold")
        }
    };
    let line = |note: &NoteName| {
        format!(
            "  {}  {}  {}\n",
            style(short_id(&note.id)).cyan(),
            note.status,
            printable(&note.path).replace('\n', " ")
        )
    };
    let notes: String = conflict.notes.iter().map(line).collect();
    format!(
        "{}\n{notes}{}  {} {fix}\n",
        style(what).bold(),
        coloured_diff(&conflict.diff),
        style("fix:").cyan()
    )
}
