//! From a file's bytes to a [`StoredNote`]: the defaults, and the rules for status and scope.

use super::{
    Citation, ContentHash, Folder, Kind, NoteId, NotePath, NoteType, Problem, Provenance, SHARED,
    Status, StoredNote, TITLE_HASH, USUAL_IMPORTANCE,
    conflict::{conflict_markers, has_conflict_name},
    default_title,
    fields::{Fields, Unreadable, clean},
    header::Header,
    invalid_text::{hides_status_or_scope, invalid_text_problem},
    markdown::{Outline, open_comment, visible},
    name::is_generated,
    sections::sections,
    steps::has_steps,
    title::title_hash,
    triggers::read_triggers,
};
use crate::{
    base::{
        clock::Moment,
        secrets,
        text::{Source, line_number, name_key},
    },
    domain::{
        scope::{Scope, normalize_origin},
        trigger::{Guard, Triggers},
    },
};

/// The message of the problem that a secret in a note is.
const LOOKS_LIKE_A_SECRET: &str = "this looks like a secret; agents see it masked";

/// Everything that one file says. Its status does not yet reflect other notes or the date.
pub struct Parsed {
    pub note: StoredNote,
    /// The text that a reader can see, with secrets masked. Joined, the sections are the body.
    pub sections: Vec<String>,
    /// What is searched besides the text: title, file name, aliases, tags, cues, commands, errors
    /// and citations.
    pub labels: Vec<String>,
    /// Whether someone decided on the note in Obsidian, and `mam` has yet to file it.
    pub is_unfiled: bool,
    pub problems: Vec<Problem>,
}

impl Parsed {
    /// Returns the problem that points at the file's first secret, if it has one.
    pub fn secret(&self) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.message == LOOKS_LIKE_A_SECRET)
    }

    /// Tells whether the note is a procedure: by its `kind`, or by having numbered steps.
    pub fn is_procedure(&self) -> bool {
        self.note.kind == Kind::Procedural
            || (self.note.kind == Kind::Semantic
                && self.sections.iter().any(|text| has_steps(text)))
    }
}

/// Reads a note. Only a file that cannot be loaded at all is an error.
///
/// A repository's note has no project yet, and so reaches no agent: `Repository::parse` gives it one.
pub fn parse(path: &NotePath, bytes: &[u8], modified: Moment) -> Result<Parsed, Problem> {
    parse_as(path.is_memory(), path, bytes, modified)
}

/// Reads a file of an `include` folder, whatever its path looks like.
pub fn parse_reference(path: &NotePath, bytes: &[u8], modified: Moment) -> Result<Parsed, Problem> {
    parse_as(false, path, bytes, modified)
}

fn parse_as(
    is_memory: bool,
    path: &NotePath,
    bytes: &[u8],
    modified: Moment,
) -> Result<Parsed, Problem> {
    let source = Source::decode(bytes);
    let header = Header::read(&source.text)?;
    let mut fields = Fields { text: &source.text, header: &header, problems: Vec::new() };
    let written = &source.text[header.body_start..];
    let shown = visible(written);
    let body = secrets::redact_shown(&shown, written).into_owned();
    // A body that is shown whole and unchanged has just been searched for secrets.
    let is_body_clean = body == written.trim() && !written.contains(secrets::ALLOW);
    let unsearched = if is_body_clean { &source.text[..header.body_start] } else { &source.text };
    let outline = Outline::of(&body);
    let mut note = read_as_reference(path, &mut fields, &outline, modified);
    note.revision = ContentHash::of(bytes);
    let mut is_unfiled = false;
    if let Some(folder) = path.folder().filter(|_| is_memory) {
        read_memory_keys(&mut note, folder.note_type(), &mut fields);
        is_unfiled = read_vault_keys(&mut note, folder, &mut fields);
        note.provenance = Provenance::read(&fields, &body, &note.triggers).map(Box::new);
        check_file(&mut note, &source, &mut fields);
        check_secrets(unsearched, &mut fields);
        check_emptied(&mut note, &body, &mut fields);
        is_unfiled &= note.status.is_writable();
    } else if is_memory {
        read_memory_keys(&mut note, NoteType::Learning, &mut fields);
        note.scope = Scope::Project;
        note.status = read_status(path, &mut fields).unwrap_or(Status::Unknown);
        // A summary is one person's record, and is treated in ways of its own.
        if note.note_type == NoteType::Session {
            note.note_type = NoteType::Learning;
        }
        check_file(&mut note, &source, &mut fields);
        check_secrets(unsearched, &mut fields);
    } else if has_conflict_name(path.stem()) || conflict_markers(&source.text).is_some() {
        note.status = Status::Conflict;
    }
    if !source.is_valid() {
        mark_invalid_text(&mut note, &source, &mut fields);
        // Filing a note rewrites it.
        is_unfiled = false;
    }
    derive_title(&mut note, &fields, &body);
    let labels = labels(&note, path);
    Ok(Parsed {
        note,
        sections: sections(&body, &outline),
        labels,
        is_unfiled,
        problems: fields.problems,
    })
}

/// Reads what every note has, and all that a reference does: its title, tags, aliases and links.
fn read_as_reference(
    path: &NotePath,
    fields: &mut Fields,
    outline: &Outline,
    modified: Moment,
) -> StoredNote {
    let heading =
        outline.headings.iter().map(|heading| clean(&heading.text)).find(|text| !text.is_empty());
    let listed = fields.loose_list("tags", "tag");
    let listed = listed.iter().map(|tag| tag.trim_start_matches('#').replace(' ', "-"));
    let mut tags: Vec<String> = listed.chain(outline.tags.iter().cloned()).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    tags.retain(|tag| !tag.is_empty() && seen.insert(name_key(tag)));
    StoredNote {
        id: NoteId::new(path.derived_id()),
        title: fields.title().or(heading).unwrap_or_else(|| clean(path.stem())),
        note_type: NoteType::Reference,
        status: Status::Reference,
        scope: Scope::Global,
        project: None,
        path: path.to_string(),
        revision: ContentHash::default(),
        updated: modified,
        is_title_derived: false,
        has_invalid_text: false,
        repository: None,
        is_shared: false,
        provenance: None,
        kind: Kind::Semantic,
        pinned: false,
        importance: USUAL_IMPORTANCE,
        workspace: None,
        user: None,
        tenant: None,
        repo: Vec::new(),
        agent: None,
        confidence: None,
        source: None,
        source_session: None,
        proposed_by: None,
        branch: None,
        created: None,
        confirmed: None,
        retired: None,
        review_after: None,
        expires: None,
        tags,
        aliases: fields.loose_list("aliases", "alias"),
        cues: Vec::new(),
        supersedes: Vec::new(),
        superseded_by: Vec::new(),
        derived_from: Vec::new(),
        retires: Vec::new(),
        distinct_from: Vec::new(),
        cites: Vec::new(),
        triggers: Triggers::default(),
        unconfirmed_guard: Guard::Off,
        links: outline.links.clone(),
    }
}

/// Fills in what only a memory has.
fn read_memory_keys(note: &mut StoredNote, usual_type: NoteType, fields: &mut Fields) {
    note.id = fields.text("id").map_or_else(|| note.id.clone(), NoteId::new);
    note.note_type = fields
        .word("type", "preferences, project, decision, learning or session", |word| {
            *word != NoteType::Reference
        })
        .unwrap_or(usual_type);
    let usual_kind =
        if note.note_type == NoteType::Session { Kind::Episodic } else { Kind::Semantic };
    note.kind =
        fields.word("kind", "semantic, episodic or procedural", |_| true).unwrap_or(usual_kind);
    note.pinned = fields.checkbox("pinned");
    note.importance = fields.fraction("importance").unwrap_or(note.importance);
    note.confidence = fields.text("confidence").map(|text| text.to_ascii_lowercase());
    note.created = Some(fields.time("created").unwrap_or(note.updated));
    note.updated = fields.time("updated").unwrap_or(note.updated);
    note.confirmed = fields.time("confirmed");
    note.retired = fields.time("retired");
    note.review_after = fields.day("review_after");
    note.expires = fields.day("expires");
    note.cues = fields.loose_list("cues", "cue");
    note.cites = fields.list("cites");
    read_triggers(note, fields);
    note.supersedes = fields.links("supersedes");
    note.superseded_by = fields.links("superseded_by");
    note.derived_from = fields.links("derived_from");
    note.retires = fields.links("retires");
    note.distinct_from = fields.links("distinct_from");
}

/// Fills in what only a note of the vault has, and returns whether it waits to be filed.
fn read_vault_keys(note: &mut StoredNote, folder: Folder, fields: &mut Fields) -> bool {
    note.source = fields.text("source");
    note.source_session = fields.text("source_session");
    note.proposed_by = fields.text("proposed_by");
    note.branch = fields.text("branch");
    note.is_shared = fields.checkbox(SHARED);
    note.scope = read_scope(note, fields).unwrap_or(Scope::Unknown);

    let path = note.note_path();
    let written = read_status(&path, fields).unwrap_or(Status::Unknown);
    note.status = match written {
        Status::Candidate if fields.checkbox("reject") => Status::Rejected,
        Status::Candidate if fields.checkbox("approve") => Status::Active,
        _ => written,
    };
    let is_decided =
        note.status == Status::Active || (note.status == Status::Rejected && !path.is_rejected());
    written != note.status || (folder == Folder::Inbox && is_decided)
}

/// Calls the note by its first line if its title was derived from that, and nobody has changed it.
fn derive_title(note: &mut StoredNote, fields: &Fields, body: &str) {
    let first_line = default_title(body);
    let was_derived = fields.text(TITLE_HASH) == Some(title_hash(&note.title));
    if was_derived && !first_line.is_empty() {
        note.title.clone_from(&first_line);
    }
    note.is_title_derived = note.title == first_line;
}

/// Reads the status that the header states, or else the one that the note's folder implies.
fn read_status(path: &NotePath, fields: &mut Fields) -> Result<Status, Unreadable> {
    let Some(word) = fields.deciding("status")? else {
        return Ok(match path.folder() {
            _ if path.is_rejected() => Status::Rejected,
            Some(Folder::Inbox) => Status::Candidate,
            _ => Status::Active,
        });
    };
    if let Ok(status) = word.parse::<Status>()
        && status.is_writable()
    {
        return Ok(status);
    }
    let message = format!("`{word}` is an unknown status, so the note is not recalled");
    let fix = "use candidate, active, deprecated, superseded or rejected";
    fields.report("status", Problem::error(message, fix));
    Err(Unreadable)
}

/// Fills in the note's owner and the names of its scopes, and returns its scope. If the header
/// states none, that is the narrowest one that has a name.
fn read_scope(note: &mut StoredNote, fields: &mut Fields) -> Result<Scope, Unreadable> {
    let path = note.note_path();
    let by_folder = if path.folder() == Some(Folder::Projects) { path.subfolder() } else { None };
    note.agent = fields.deciding("agent")?;
    note.project = fields.deciding("project")?.or(by_folder.map(clean));
    // A name may be a link, as Obsidian users like to make it.
    if let Some(name) = &note.project
        && name.starts_with("[[")
    {
        note.project = Some(super::link_target(name));
    }
    note.workspace = fields.deciding("workspace")?;
    note.user = fields.deciding("user")?;
    note.tenant = fields.deciding("tenant")?;
    note.repo = fields.list("repo").iter().map(|address| normalize_origin(address)).collect();
    if note.repo.is_empty() {
        fields.deciding("repo")?;
    }

    let names = [&note.project, &note.workspace, &note.user, &note.tenant];
    let narrowest = Scope::NAMED.into_iter().zip(names).find(|(_, name)| name.is_some());
    let scope = match fields.deciding("scope")? {
        None => narrowest.map_or(Scope::Global, |(scope, _)| scope),
        Some(word) => match word.parse() {
            Ok(Scope::Unknown) | Err(_) => {
                let message =
                    format!("`{word}` is an unknown scope, so agents are not given the note");
                let fix = "use global, project, workspace, user or tenant";
                fields.report("scope", Problem::error(message, fix));
                return Err(Unreadable);
            }
            Ok(scope) => scope,
        },
    };
    note.scope = if scope == Scope::Global && note.note_type == NoteType::Project {
        Scope::Project
    } else {
        scope
    };
    if !note.audience().is_clear() {
        let message = format!(
            "the note is scoped to a {0} but names no {0}, so agents are not given it",
            note.scope
        );
        let fix = format!(
            "add `{}: NAME`, or make it a global note of a type other than `project`",
            note.scope
        );
        let key = if fields.header.get("scope").is_some() { "scope" } else { "type" };
        fields.report(key, Problem::error(message, fix));
    }
    Ok(note.scope)
}

/// Keeps a conflicted or doubtful note out of recall, and collects what `doctor` should say.
fn check_file(note: &mut StoredNote, source: &Source, fields: &mut Fields) {
    let header = fields.header;
    if let Some(doubt) = &header.doubt {
        if header.is_merged {
            note.status = Status::Conflict;
        } else {
            note.status = Status::Unknown;
            note.scope = Scope::Unknown;
        }
        fields.problems = vec![doubt.clone()];
    }
    fields.problems.extend(header.warnings.iter().cloned());
    if let Some(line) = conflict_markers(&source.text) {
        note.status = Status::Conflict;
        let problem = Problem::error(
            "the note has Git conflict markers, so it is not recalled",
            "keep one version and delete the markers",
        );
        fields.problems = vec![problem.at_line(line)];
    }
    if has_conflict_name(note.note_path().stem()) {
        note.status = Status::Conflict;
        fields.problems.push(Problem::error(
            "this is a sync tool's conflict copy, so it is not recalled",
            "move what you need into the original, then delete the copy",
        ));
    }
    if let Some(start) = open_comment(&source.text[header.body_start..]) {
        let problem = Problem::warning(
            "this comment is never closed, so the rest of the note is hidden",
            "close it, or put the `%%` or `<!--` in backticks",
        );
        fields.problems.push(problem.at_line(line_number(&source.text, header.body_start + start)));
    }
}

/// Warns of the first secret in `text`, which is the file or its start.
fn check_secrets(text: &str, fields: &mut Fields) {
    if let Some(secret) = secrets::find(text).first() {
        let problem = Problem::warning(
            LOOKS_LIKE_A_SECRET,
            "take it out of the note, and change it if the vault is shared; if it is none, put \
             `mam:allow` on that line",
        );
        fields.problems.push(problem.at_line(line_number(text, secret.start)));
    }
}

/// Keeps a file with nothing in it from agents, unless its folder names its scope. It may be all that
/// is left of a project's note, and its name would reach every project.
fn check_emptied(note: &mut StoredNote, body: &str, fields: &mut Fields) {
    let has_key = ["title", "scope", "id"].iter().any(|key| fields.header.get(key).is_some());
    let is_blank = body.chars().all(|c| c.is_whitespace() || c.is_control() || c == '#');
    if note.scope == Scope::Global && !has_key && is_blank {
        note.scope = Scope::Unknown;
        fields.problems.push(Problem::warning(
            "the file is empty, so agents are not given it",
            "write the note, or delete the file; `mam history` may have what it said",
        ));
    }
}

/// Reports a file that is not valid text, and keeps it from agents if its header is in doubt.
fn mark_invalid_text(note: &mut StoredNote, source: &Source, fields: &mut Fields) {
    let path = note.note_path();
    note.has_invalid_text = true;
    // The header of a reference says nothing about its status or scope.
    let has_deciding_keys = note.note_type != NoteType::Reference;
    if source.is_binary() || (has_deciding_keys && hides_status_or_scope(source, fields.header)) {
        note.status = Status::Unknown;
        note.scope = Scope::Unknown;
        fields.problems.clear();
    }
    fields.problems.insert(0, invalid_text_problem(&path, source, fields.header));
}

/// Collects what is searched besides the note's text.
fn labels(note: &StoredNote, path: &NotePath) -> Vec<String> {
    let mut labels = Vec::new();
    // A title that only repeats the first line would count those words twice.
    if !note.is_title_derived {
        labels.push(note.title.clone());
    }
    let file_name = clean(path.stem());
    if file_name != note.title && !is_generated(&file_name, &note.id) {
        labels.push(file_name);
    }
    let triggers = &note.triggers;
    for list in [&note.aliases, &note.tags, &note.cues, &triggers.commands, &triggers.errors] {
        labels.extend_from_slice(list);
    }
    labels.extend(note.cites.iter().map(|cite| Citation::read(cite).path));
    labels
}
