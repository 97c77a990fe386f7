//! One note: making it, reading it and editing it.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Api, Call, Nothing, Reply, call::Scopes, reply::only};
use crate::{
    base::error::{Error, Result},
    domain::{
        note::{Kind, NoteType},
        scope::Scope,
        trigger::Guard,
    },
    doors::web::access::Credential,
    memory::{Draft, Edit, Memory, Reading, Saved},
};

pub fn routes(api: &mut Api) {
    api.route("POST /notes", "Propose a note, which is not memory until it is confirmed", propose);
    api.route("POST /remember", "Propose and confirm in one step", remember);
    api.route("GET /notes/{id}", "Read a note; its `ETag` is its revision", read);
    api.route(
        "GET /notes/{id}/links",
        "A note's links, backlinks, versions and citations",
        |call, _: Nothing| Ok(Reply::new(call.memory().links(&call.id)?)),
    );
    api.route("GET /notes/{id}/use", "How often a note has helped", |call, _: Nothing| {
        Ok(Reply::new(call.memory().help_of(&call.id)?))
    });
    api.route("PATCH /notes/{id}", "Change a note's text or keys", edit);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NoteRequest {
    /// The body, in Markdown.
    #[schemars(length(min = 1), example = &"Queues run on Postgres.")]
    text: String,
    /// By default the first line.
    title: Option<String>,
    /// By default `learning`.
    #[serde(rename = "type")]
    note_type: Option<NoteType>,
    /// By default the narrowest scope that the request names, else global.
    scope: Option<Scope>,
    /// The same as `project` in the query.
    project: Option<String>,
    /// The conversation that this comes from.
    source_session: Option<String>,
    /// The notes that this one replaces once it is confirmed.
    supersedes: Option<Names>,
    /// The notes that confirming this one only retires; the text is the reason.
    retires: Option<Names>,
    /// `PATH`, `PATH:LINE` or `PATH:FIRST-LAST` in the repository.
    cites: Option<Vec<String>>,
    tags: Option<Vec<String>>,
    /// Other names for the note.
    aliases: Option<Vec<String>>,
    /// Words that a later task would use.
    cues: Option<Vec<String>>,
    /// Globs for the files whose reading or editing brings the note.
    paths: Option<Vec<String>>,
    /// The first words of the commands that bring it.
    commands: Option<Vec<String>>,
    /// Text in a command's output that brings it.
    errors: Option<Vec<String>>,
    /// Whether it stops matching commands and edits.
    guard: Option<Guard>,
    kind: Option<Kind>,
    #[schemars(range(min = 0, max = 1))]
    importance: Option<f64>,
    /// The date from which it is due for review.
    review_after: Option<String>,
    /// The date from which it is no longer recalled.
    expires: Option<String>,
}

/// One note, as MCP names it, or several.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an id or a list of ids")]
enum Names {
    One(String),
    Several(Vec<String>),
}

impl Names {
    fn into_list(self) -> Vec<String> {
        match self {
            Self::One(name) => vec![name],
            Self::Several(names) => names,
        }
    }
}

impl NoteRequest {
    /// Returns the draft, and the memory of the scopes in which it is to be saved.
    fn into_draft(self, call: &Call) -> (Rc<Memory>, Draft) {
        let project = self.project.or(call.scopes.project.clone());
        let scopes = Scopes { project, ..call.scopes.clone() };
        let mut draft = Draft::new(self.text);
        // A scope that is named implies itself. A client has no other way to say where it works,
        // though, so a preference is left to its usual default.
        let implied = scopes.named().next().map(|(scope, _)| scope);
        let is_preference = self.note_type == Some(NoteType::Preferences);
        draft.scope = self.scope.or(implied.filter(|_| !is_preference));
        draft.title = self.title;
        draft.note_type = self.note_type;
        draft.source_session = self.source_session;
        draft.supersedes = self.supersedes.map(Names::into_list).unwrap_or_default();
        draft.retires = self.retires.map(Names::into_list).unwrap_or_default();
        draft.cites = self.cites.unwrap_or_default();
        draft.tags = self.tags.unwrap_or_default();
        draft.aliases = self.aliases.unwrap_or_default();
        draft.cues = self.cues.unwrap_or_default();
        draft.paths = self.paths.unwrap_or_default();
        draft.commands = self.commands.unwrap_or_default();
        draft.errors = self.errors.unwrap_or_default();
        draft.guard = self.guard;
        draft.kind = self.kind;
        draft.importance = self.importance;
        draft.review_after = self.review_after;
        draft.expires = self.expires;
        (call.memory_in(&scopes), draft)
    }
}

/// What to change. What is left out stays as it is.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Changes {
    /// A new body. To keep the comments of the old one, edit the note's source instead.
    text: Option<String>,
    title: Option<String>,
    #[serde(rename = "type")]
    note_type: Option<NoteType>,
    /// Move the note to this scope.
    scope: Option<Scope>,
    /// The name of that scope.
    scope_name: Option<String>,
    /// Tags to add.
    tags: Vec<String>,
    /// Tags to take off.
    remove_tags: Vec<String>,
    /// Aliases to add.
    aliases: Vec<String>,
    /// Cues to add.
    cues: Vec<String>,
    /// Cues to take off.
    remove_cues: Vec<String>,
    /// Globs to add.
    paths: Vec<String>,
    /// Commands to add.
    commands: Vec<String>,
    /// Errors to add.
    errors: Vec<String>,
    /// A new guard; `none` takes it away.
    guard: Option<Guard>,
    /// Globs to take off.
    remove_paths: Vec<String>,
    /// Commands to take off.
    remove_commands: Vec<String>,
    /// Errors to take off.
    remove_errors: Vec<String>,
    #[schemars(range(min = 0, max = 1))]
    importance: Option<f64>,
    /// A date, or `never`.
    expires: Option<String>,
    /// The same.
    review_after: Option<String>,
    /// Citations in place of those that it has.
    cites: Option<Vec<String>>,
    /// Answer 409 unless the note still has this revision.
    revision: Option<String>,
}

impl Changes {
    /// Turns the request into an edit, or refuses one that changes nothing.
    pub fn into_edit(self) -> Result<Edit> {
        let edit = Edit {
            text: self.text,
            title: self.title,
            note_type: self.note_type,
            scope: self.scope,
            scope_name: self.scope_name,
            tags: self.tags,
            remove_tags: self.remove_tags,
            aliases: self.aliases,
            cues: self.cues,
            remove_cues: self.remove_cues,
            paths: self.paths,
            commands: self.commands,
            errors: self.errors,
            guard: self.guard,
            remove_paths: self.remove_paths,
            remove_commands: self.remove_commands,
            remove_errors: self.remove_errors,
            importance: self.importance,
            expires: self.expires,
            review_after: self.review_after,
            cites: self.cites,
            ..Edit::default()
        };
        if edit == Edit::default() || (edit.scope.is_none() && edit.scope_name.is_some()) {
            return Err(Error::invalid("the request does not say what to change")
                .with_hint("give a field such as `text` or `tags`; `scope_name` needs `scope`"));
        }
        Ok(Edit { revision: self.revision, ..edit })
    }
}

fn propose(call: &Call, note: NoteRequest) -> Answer<Saved> {
    let (memory, draft) = note.into_draft(call);
    Ok(Reply::created(memory.propose(&draft)?))
}

fn remember(call: &Call, note: NoteRequest) -> Answer<Saved> {
    let (memory, draft) = note.into_draft(call);
    Ok(Reply::created(memory.remember(&draft)?))
}

fn read(call: &Call, _: Nothing) -> Answer<Reading> {
    // The page reads a note whenever it draws or edits one, which does not count as use.
    let is_page = matches!(call.access, Credential::Browser(_));
    let memory = call.memory();
    let reading = if is_page { memory.show_untracked(&call.id)? } else { memory.show(&call.id)? };
    let revision = reading.note.revision.clone();
    Ok(Reply::new(reading).with_revision(&revision))
}

fn edit(call: &Call, changes: Changes) -> Answer<Saved> {
    let mut edit = changes.into_edit()?;
    // The library checks it again under the vault's lock.
    edit.revision = edit.revision.or(call.revision()?);
    only(call.memory().edit(&[&call.id], &edit)?)
}
