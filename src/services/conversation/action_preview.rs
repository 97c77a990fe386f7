//! What a new conversation would be told at a tool call. It asks the hooks' own code.

use serde::Serialize;

use super::{Decision, Fate, Turn, action, guards};
use crate::{
    base::error::Result,
    domain::trigger::SimpleCommand,
    services::recall::{self, Activity},
    storage::store::Store,
};

/// What an agent would be told at a file, a command or an error.
#[derive(Clone, Debug, Default, Serialize, schemars::JsonSchema)]
pub struct ActionPreview {
    /// The reason for stopping the call, or else what follows its result.
    pub text: String,
    /// Whether a guard stops the call.
    pub is_stopped: bool,
    /// The notes that match, in or out.
    pub notes: Vec<Decision>,
    /// The paths that a note could take in order to come at this action.
    pub paths: Vec<String>,
    /// The commands that it could take.
    pub commands: Vec<String>,
}

/// Shows what an agent here that does `activity` would be told, and records nothing.
pub fn preview_action(store: &Store, activity: &Activity) -> Result<ActionPreview> {
    if store.caller.off {
        return Ok(ActionPreview::default());
    }
    let action = activity.action(store);
    let (refusal, matched) = store.read(|view| {
        let mut records = Vec::new();
        for matched in recall::matched_notes(view, &action, recall::confirmed)? {
            records.push(view.snapshot.record(matched.key)?);
        }
        Ok((guards::first_refusal(view, &action)?, records))
    })?;
    let reply = match refusal {
        Some(refusal) => refusal,
        None => action::answer(store, &Turn::prompt(""), &action, "")?,
    };
    let mut notes = Vec::new();
    for record in matched {
        let id = record.note.id.to_string();
        let fate = if reply.used.stopped.contains(&id) {
            Fate::Stopped
        } else if reply.used.at_action.contains(&id) {
            Fate::Given
        } else {
            Fate::AtAction
        };
        notes.push(Decision::of(&record.note, fate));
    }
    let edits = Activity { paths: activity.paths.clone(), ..Activity::default() }.action(store);
    let commands = action.commands.iter().filter(|command| !matches!(command.program(), "" | "cd"));
    Ok(ActionPreview {
        text: reply.context,
        is_stopped: reply.is_refusal,
        notes,
        paths: edits.files.into_iter().map(|file| file.path).collect(),
        commands: commands.map(SimpleCommand::as_trigger).collect(),
    })
}
