//! Each tool's arguments. The comment on a field is what a model reads about it.
//!
//! Tools repeat the fields that they share, as `serde` cannot flatten a struct into one that
//! refuses unknown fields.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    base::error::{Error, Result},
    domain::{
        note::{NoteType, Status},
        scope::Scope,
        trigger::Guard,
    },
    memory::{Activity, Draft, Revision, Search, Summary},
};

/// The types that a proposal may have.
const TYPES: [NoteType; 4] =
    [NoteType::Preferences, NoteType::Project, NoteType::Decision, NoteType::Learning];
/// The types that a search may ask for.
const STORED_TYPES: [NoteType; 6] = [
    NoteType::Preferences,
    NoteType::Project,
    NoteType::Decision,
    NoteType::Learning,
    NoteType::Session,
    NoteType::Reference,
];
const SCOPES: [Scope; 5] =
    [Scope::Global, Scope::Project, Scope::Workspace, Scope::User, Scope::Tenant];
const GUARDS: [Guard; 3] = [Guard::Off, Guard::Once, Guard::Always];
/// The statuses that a client may list. A note whose status is in doubt is given to no agent.
const STATUSES: [Status; 6] = [
    Status::Active,
    Status::Candidate,
    Status::Deprecated,
    Status::Superseded,
    Status::Rejected,
    Status::Expired,
];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoArguments {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Named {
    pub id: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Brief {
    /// Give the notes for this task instead
    pub query: Option<String>,
    /// The most bytes
    pub budget: Option<usize>,
    /// Give the notes for a file that you will edit
    path: Option<String>,
    /// For a shell line that you will run
    command: Option<String>,
    /// For a failed command's output
    error: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Find {
    /// Plain words in any language; "a phrase"; a prefix*
    query: String,
    pub limit: Option<usize>,
    #[serde(rename = "type")]
    #[schemars(extend("enum" = STORED_TYPES))]
    note_type: Option<String>,
    #[schemars(extend("enum" = SCOPES))]
    scope: Option<String>,
    tags: Option<Vec<String>>,
    /// A date, or a span such as 7d
    since: Option<String>,
    /// What held on this date instead
    as_of: Option<String>,
    /// Unconfirmed notes too
    include_candidates: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct List {
    #[schemars(extend("enum" = STATUSES))]
    status: Option<String>,
    #[serde(rename = "type")]
    #[schemars(extend("enum" = STORED_TYPES))]
    note_type: Option<String>,
    #[schemars(extend("enum" = SCOPES))]
    scope: Option<String>,
    tags: Option<Vec<String>>,
    /// A date, or a span such as 7d
    since: Option<String>,
    pub limit: Option<usize>,
    /// The last result's next_offset
    pub offset: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// An id, its last 8 characters, a path or an alias
    pub id: String,
    /// Only the text under this heading
    pub section: Option<String>,
    /// The last result's next_offset
    pub offset: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Propose {
    /// One fact with its reason, in the user's words
    text: String,
    /// Default: learning
    #[serde(rename = "type")]
    #[schemars(extend("enum" = TYPES))]
    note_type: Option<String>,
    /// Default: this project, but global for preferences
    #[schemars(extend("enum" = SCOPES))]
    scope: Option<String>,
    title: Option<String>,
    /// 5 to 10 words that a later task would use: the task or symptom, not the fix
    cues: Option<Vec<String>>,
    tags: Option<Vec<String>>,
    aliases: Option<Vec<String>>,
    /// The code that it is about, as PATH or PATH:FIRST-LAST
    cites: Option<Vec<String>>,
    /// Globs, from the repository's root, of the files that it is a rule for
    paths: Option<Vec<String>>,
    /// The first words of the commands that it is a rule for
    commands: Option<Vec<String>>,
    /// Literal text of the errors that it explains
    errors: Option<Vec<String>>,
    /// Stop a matching command or edit; only if the user said never or must
    #[schemars(extend("enum" = GUARDS))]
    guard: Option<String>,
    /// The id of the note that it replaces
    supersedes: Option<String>,
    /// The id of a note that no longer holds; the text then says why
    retires: Option<String>,
    /// From 0 to 1
    importance: Option<f64>,
    /// The date on which it stops holding
    expires: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateArguments {
    pub id: String,
    /// As memory_read gave it
    revision: String,
    /// A passage that occurs once; left out, new_text replaces the whole text
    old_text: Option<String>,
    new_text: Option<String>,
    /// A paragraph to add at the end
    append: Option<String>,
    /// Triggers to add, as in memory_propose
    paths: Option<Vec<String>>,
    commands: Option<Vec<String>>,
    errors: Option<Vec<String>>,
    #[schemars(extend("enum" = GUARDS))]
    guard: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Confirm {
    pub id: String,
    /// The id of a further note that it replaces
    pub supersedes: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Alias {
    pub id: String,
    pub alias: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PinArguments {
    pub id: String,
    /// false unpins
    pub pinned: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Summarise {
    /// The outcome, decisions, learnings, open questions and next action
    text: String,
    title: Option<String>,
}

impl Brief {
    pub fn search(self) -> Search {
        let activity = Activity {
            paths: Vec::from_iter(given(self.path)),
            commands: Vec::from_iter(given(self.command)),
            errors: Vec::from_iter(given(self.error)),
            folder: None,
        };
        Search { budget: self.budget, activity, ..Search::new(self.query.unwrap_or_default()) }
    }
}

impl Find {
    pub fn search(self) -> Result<Search> {
        Ok(Search {
            query: self.query,
            as_of: given(self.as_of),
            include_candidates: self.include_candidates.unwrap_or(false),
            ..filters(self.note_type, self.scope, self.tags, self.since)?
        })
    }
}

impl List {
    pub fn search(self) -> Result<Search> {
        let statuses = match given(self.status) {
            Some(all) if all == "all" => STATUSES.to_vec(),
            status => word(status)?.into_iter().collect(),
        };
        if let Some(status) = statuses.iter().find(|status| !STATUSES.contains(status)) {
            return Err(Error::invalid(format!("agents are not given `{status}` notes"))
                .with_hint("`mam doctor` lists them for the person"));
        }
        Ok(Search { statuses, ..filters(self.note_type, self.scope, self.tags, self.since)? })
    }
}

impl Propose {
    pub fn draft(self) -> Result<Draft> {
        let mut draft = Draft::new(self.text);
        draft.note_type = word(self.note_type)?;
        draft.scope = word(self.scope)?;
        draft.title = given(self.title);
        draft.cues = self.cues.unwrap_or_default();
        draft.tags = self.tags.unwrap_or_default();
        draft.aliases = self.aliases.unwrap_or_default();
        draft.cites = self.cites.unwrap_or_default();
        draft.paths = given_items(self.paths);
        draft.commands = given_items(self.commands);
        draft.errors = given_items(self.errors);
        draft.guard = word(self.guard)?;
        draft.supersedes.extend(given(self.supersedes));
        draft.retires.extend(given(self.retires));
        draft.importance = self.importance;
        draft.expires = given(self.expires);
        Ok(draft)
    }
}

impl UpdateArguments {
    /// Turns the arguments into the change that they propose.
    pub fn change(self) -> Result<Revision> {
        let (text, replace) = match (given(self.old_text), self.new_text) {
            (Some(old), Some(new)) => (None, Some((old, new))),
            (None, new) => (given(new), None),
            (Some(_), None) => {
                return Err(Error::invalid("`old_text` has no `new_text`")
                    .with_hint("give what takes its place; an empty text deletes it"));
            }
        };
        Ok(Revision {
            text,
            replace,
            append: given(self.append),
            revision: Some(self.revision),
            paths: given_items(self.paths),
            commands: given_items(self.commands),
            errors: given_items(self.errors),
            guard: word(self.guard)?,
            ..Revision::default()
        })
    }
}

impl Summarise {
    pub fn summary(self) -> Summary {
        Summary { title: given(self.title), ..Summary::new(self.text) }
    }
}

/// Makes a search of the filters that `memory_search` and `memory_list` share.
fn filters(
    note_type: Option<String>,
    scope: Option<String>,
    tags: Option<Vec<String>>,
    since: Option<String>,
) -> Result<Search> {
    Ok(Search {
        note_type: word(note_type)?,
        scope: word(scope)?,
        tags: tags.unwrap_or_default(),
        since: given(since),
        ..Search::default()
    })
}

/// Treats a blank argument as absent. Models often fill in every argument, with an empty string for
/// those that they do not want.
pub fn given(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.trim().is_empty())
}

/// Returns the items of a list that are not blank.
fn given_items(items: Option<Vec<String>>) -> Vec<String> {
    items.into_iter().flatten().filter(|item| !item.trim().is_empty()).collect()
}

/// Parses an argument that is one word of a fixed set, unless it is absent or blank.
fn word<T: FromStr<Err = Error>>(text: Option<String>) -> Result<Option<T>> {
    given(text).map(|text| text.parse()).transpose()
}
