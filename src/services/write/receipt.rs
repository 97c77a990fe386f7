//! Receipts: summaries left at the end of a turn, which the next session turns into notes.
//!
//! Invariant: a receipt's note has an id, a path and bytes that follow from the receipt alone, so
//! two machines, or two tries, make one note.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{
    Summary,
    new_note::{NewNote, new_id},
    summary, validate,
};
use crate::{
    base::{
        clock::Moment,
        error::{Error, Result},
        secrets,
        text::{Source, short_hash},
    },
    domain::{
        note::{NotePath, NoteType, Status, slug, visible},
        scope::{Caller, Project, Reach, is_conversation_id},
    },
    storage::{
        store::{Plan, QueryError, QueryResult, Store},
        vault::{Change, RECEIPTS, Vault},
    },
};

/// The newest format of a receipt that this version can read, and the one that it writes.
const SCHEMA: u64 = 1;
/// The `status` of every receipt.
const WAITING: &str = "summary_pending";

/// A summary that waits in a JSON file to become a note.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    #[serde(default)]
    schema: serde_json::Value,
    created: Option<String>,
    session_id: Option<String>,
    summary: String,
    title: Option<String>,
    #[serde(default)]
    status: String,
    #[serde(flatten)]
    author: Author,
}

/// Who left a receipt. The Python `mam` records none of this.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Author {
    project: Option<String>,
    repo: Option<String>,
    branch: Option<String>,
    workspace: Option<String>,
    tenant: Option<String>,
    agent: Option<String>,
    host: Option<String>,
    /// The conversation, where `session_id` may be only a host's name.
    conversation: Option<String>,
}

impl Receipt {
    /// Makes the receipt that the store's caller leaves for a summary.
    fn of(store: &Store, summary: &Summary, now: Moment) -> Result<Self> {
        let caller = &store.caller;
        let own_session = redacted(caller.session.as_deref());
        let session_id = redacted(summary.session.as_deref()).or_else(|| own_session.clone());
        let conversation =
            session_id.clone().filter(|session| is_conversation_id(session)).or(own_session);
        Ok(Self {
            schema: SCHEMA.into(),
            created: Some(now.date_time()),
            session_id,
            summary: validate::body(store, &summary.text)?,
            title: redacted(summary.title.as_deref()),
            status: WAITING.to_owned(),
            author: Author {
                project: redacted(caller.project.name.as_deref()),
                repo: redacted(caller.project.repo.as_deref()),
                branch: redacted(caller.project.branch.as_deref()),
                workspace: redacted(caller.workspace.as_deref()),
                tenant: redacted(caller.tenant.as_deref()),
                agent: redacted(caller.owner()),
                host: redacted(caller.host.as_deref()),
                conversation,
            },
        })
    }

    /// Reads the receipt at `path` with its bytes, or returns `None` if it is gone.
    pub fn read(vault: &Vault, path: &NotePath) -> Result<Option<(Self, Vec<u8>)>> {
        let Some(bytes) = vault.read(path)? else { return Ok(None) };
        let unusable = |why: String| {
            Error::invalid(format!("the receipt {path} cannot be recovered: {why}"))
                .with_hint("correct it, or delete it")
        };
        let receipt: Self = serde_json::from_str(&Source::decode(&bytes).text)
            .map_err(|cause| unusable(cause.to_string()))?;
        if receipt.schema.as_u64().is_some_and(|schema| schema > SCHEMA) {
            return Err(unusable("it is from a newer mam".to_owned()).with_hint("upgrade mam"));
        }
        if visible(&receipt.summary).is_empty() {
            return Err(unusable("its summary is empty".to_owned()));
        }
        Ok(Some((receipt, bytes)))
    }

    /// Returns when it was left, if its note will be one that `caller` is given.
    pub fn time_if_for(&self, caller: &Caller) -> Option<Moment> {
        let time = self.created.as_deref().and_then(Moment::parse).unwrap_or_default();
        caller.sees(&self.caller().usual_audience(), Reach::Own).then_some(time)
    }

    /// Returns the summary in a file, if the file is a receipt.
    pub fn summary_in(bytes: &[u8]) -> Option<String> {
        serde_json::from_str::<Self>(&Source::decode(bytes).text)
            .ok()
            .map(|receipt| visible(&secrets::redact(&receipt.summary)))
    }

    /// Returns a hash that two versions of one receipt share: of the conversation and its place or,
    /// where no conversation is known, the same words.
    fn identity(&self) -> String {
        let author = &self.author;
        let conversation = author
            .conversation
            .as_ref()
            .or(self.session_id.as_ref())
            .filter(|session| is_conversation_id(session));
        let words = if conversation.is_none() { Some(&self.summary) } else { None };
        let parts = (
            conversation,
            words,
            &author.project,
            &author.repo,
            &author.workspace,
            &author.tenant,
            &author.agent,
        );
        short_hash(&serde_json::to_vec(&parts).unwrap_or_default(), 8)
    }

    /// Returns the caller who left the receipt, so that its note goes to that project.
    fn caller(&self) -> Caller {
        let Author { project, repo, branch, workspace, tenant, agent, host, .. } = &self.author;
        let project = Project {
            name: project.clone(),
            repo: repo.clone(),
            branch: branch.clone(),
            ..Project::default()
        };
        Caller {
            project,
            workspace: workspace.clone(),
            tenant: tenant.clone(),
            agent: agent.clone(),
            host: host.clone(),
            ..Caller::default()
        }
    }
}

/// Leaves a summary as a receipt, in place of its conversation's earlier one, and returns the file.
/// A blank summary leaves none.
pub fn save_receipt(store: &Store, summary: &Summary) -> Result<Option<PathBuf>> {
    if visible(&summary.text).is_empty() {
        return Ok(None);
    }
    validate::summary_author(&store.caller)?;
    let now = store.clock.now();
    let receipt = Receipt::of(store, summary, now)?;
    let mut bytes = serde_json::to_vec_pretty(&receipt).map_err(Error::invalid)?;
    bytes.push(b'\n');

    let identity = receipt.identity();
    let session_stem = receipt.session_id.as_deref().map(file_stem);
    // If another receipt had the session's name, an earlier version has the identity after it.
    let stem_if_taken = session_stem.as_ref().map(|stem| format!("{stem}-{identity}"));
    let stem = session_stem.unwrap_or_else(|| format!("pending-{}-{identity}", now.date()));
    store.write("pending", |plan| {
        for name in stem_if_taken.iter().chain([&stem]) {
            let path = NotePath::join(RECEIPTS, &format!("{name}.json"));
            let Ok(Some((old, old_bytes))) = Receipt::read(&store.vault, &path) else { continue };
            if old.identity() != identity {
                continue;
            }
            // A hook offers the same file at the end of every turn, and each write wakes sync
            // tools.
            if old.summary != receipt.summary || old.title != receipt.title {
                plan.add(Change::replace(path.clone(), old_bytes, bytes.clone()));
            }
            return Ok(Some(store.vault.absolute(&path)));
        }
        let path = plan.free_path(RECEIPTS, &stem, &identity, ".json")?;
        plan.add(Change::create(path.clone(), bytes.clone()));
        Ok(Some(store.vault.absolute(&path)))
    })
}

/// Returns a value without secrets, or `None` if it is missing or blank.
fn redacted(text: Option<&str>) -> Option<String> {
    let text = secrets::redact(text?);
    if text.trim().is_empty() { None } else { Some(text.into_owned()) }
}

/// Turns a session's id into a file's name, avoiding those that Windows keeps for its devices.
fn file_stem(session: &str) -> String {
    let stem = slug(session);
    let is_device = matches!(
        stem.trim_end_matches(|c: char| c.is_ascii_digit()),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt"
    );
    if is_device { format!("session-{stem}") } else { stem }
}

/// Turns every receipt into a note, and returns how many there were. One that cannot be read gets a
/// notice, and stays.
pub fn recover_receipts(store: &Store) -> Result<usize> {
    recover_these(store, &store.vault.receipts())
}

/// Does the same for the receipts at these `paths`, after finishing any change that was interrupted.
pub fn recover_these(store: &Store, paths: &[NotePath]) -> Result<usize> {
    if paths.is_empty() && !store.vault.has_pending_change() {
        return Ok(0);
    }
    store.write("recover", |plan| {
        let mut recovered = 0;
        let mut planned = Vec::new();
        for path in paths {
            match recover(plan, path, &mut planned) {
                Ok(true) => recovered += 1,
                Ok(false) => {}
                Err(QueryError::Refused(refusal)) => plan.notice(refusal),
                Err(failure) => return Err(failure),
            }
        }
        Ok(recovered)
    })
}

/// Plans a receipt's note, unless it exists or is among the `planned` ids, and then its removal.
/// Returns false if the receipt is gone.
fn recover(plan: &mut Plan, path: &NotePath, planned: &mut Vec<String>) -> QueryResult<bool> {
    let store = plan.view.store;
    let Some((receipt, bytes)) = Receipt::read(&store.vault, path)? else { return Ok(false) };
    let body = validate::body(store, &receipt.summary)?;
    let time = receipt.created.as_deref().and_then(Moment::parse).unwrap_or_default();
    let words =
        format!("{}\n{:?}\n{:?}\n{body}", receipt.identity(), receipt.session_id, receipt.title);
    let id = new_id(NoteType::Session, time, &short_hash(words.as_bytes(), 8));
    let removal = Change::remove(path.clone(), bytes);
    if planned.contains(&id) || !plan.view.snapshot.linked(&id)?.is_empty() {
        plan.add(removal);
        return Ok(true);
    }
    let caller = receipt.caller();
    let session = receipt.author.conversation.as_deref().or(receipt.session_id.as_deref());
    let note = NewNote {
        id: id.clone(),
        title: receipt.title.as_deref(),
        note_type: NoteType::Session,
        audience: caller.usual_audience(),
        status: Status::Active,
        time,
        keys: summary::keys("recovered", session, &caller),
        body: &body,
    };
    summary::add_summary(plan, note, session)?;
    planned.push(id);
    plan.add(removal.following());
    Ok(true)
}
