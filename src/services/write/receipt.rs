//! Receipts: summaries left at the end of a turn, which the next session turns into notes.
//!
//! Invariant: a receipt's note has an id, a path and bytes that follow from the receipt alone, so
//! two machines, or two tries, make one note.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{
    Summary,
    propose::{NewNote, new_id},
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
        scope::{Caller, Project, is_conversation_id},
    },
    storage::{
        store::{Plan, QueryError, QueryResult, Store},
        vault::{Change, RECEIPTS, Vault},
    },
};

const WAITING: &str = "summary_pending";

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
    /// The receipt at `path` and its bytes, or `None` if it is gone.
    pub fn read(vault: &Vault, path: &NotePath) -> Result<Option<(Self, Vec<u8>)>> {
        let Some(bytes) = vault.read(path)? else { return Ok(None) };
        let unusable = |why: String| {
            Error::invalid(format!("the receipt {path} cannot be recovered: {why}"))
                .with_hint("correct it, or delete it")
        };
        let receipt: Self = serde_json::from_str(&Source::decode(&bytes).text)
            .map_err(|cause| unusable(cause.to_string()))?;
        match receipt.schema.as_u64() {
            Some(2..) => {
                Err(unusable("it is from a newer mam".to_owned()).with_hint("upgrade mam"))
            }
            _ if visible(&receipt.summary).is_empty() => {
                Err(unusable("its summary is empty".to_owned()))
            }
            _ => Ok(Some((receipt, bytes))),
        }
    }

    /// The summary in a file that is a receipt.
    pub fn summary_in(bytes: &[u8]) -> Option<String> {
        serde_json::from_str::<Self>(&Source::decode(bytes).text)
            .ok()
            .map(|receipt| visible(&secrets::redact(&receipt.summary)))
    }

    /// What makes two receipts versions of one: the same conversation in the same place or, where
    /// no conversation is known, the same words.
    fn identity(&self) -> String {
        let author = &self.author;
        let conversation = author
            .conversation
            .as_ref()
            .or(self.session_id.as_ref())
            .filter(|session| is_conversation_id(session));
        let parts = (
            conversation,
            conversation.is_none().then_some(&self.summary),
            &author.project,
            &author.repo,
            &author.workspace,
            &author.tenant,
            &author.agent,
        );
        short_hash(&serde_json::to_vec(&parts).unwrap_or_default(), 8)
    }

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

pub fn save_receipt(store: &Store, summary: &Summary) -> Result<Option<PathBuf>> {
    if visible(&summary.text).is_empty() {
        return Ok(None);
    }
    validate::summary_author(&store.caller)?;
    let (caller, now) = (&store.caller, store.clock.now());
    let clean = |text: &Option<String>| {
        text.as_deref()
            .map(|text| secrets::redact(text).into_owned())
            .filter(|text| !text.trim().is_empty())
    };
    let session_id = clean(&summary.session).or_else(|| clean(&caller.session));
    let receipt = Receipt {
        schema: 1.into(),
        created: Some(now.date_time()),
        summary: validate::body(store, &summary.text)?,
        title: clean(&summary.title),
        status: WAITING.to_owned(),
        author: Author {
            project: clean(&caller.project.name),
            repo: clean(&caller.project.repo),
            branch: clean(&caller.project.branch),
            workspace: clean(&caller.workspace),
            tenant: clean(&caller.tenant),
            agent: clean(&caller.owner().map(str::to_owned)),
            host: clean(&caller.host),
            conversation: session_id
                .clone()
                .filter(|session| is_conversation_id(session))
                .or_else(|| clean(&caller.session)),
        },
        session_id,
    };
    let mut bytes = serde_json::to_vec_pretty(&receipt).map_err(Error::invalid)?;
    bytes.push(b'\n');
    let identity = receipt.identity();
    let names = match receipt.session_id.as_deref().map(file_stem) {
        Some(stem) => vec![format!("{stem}-{identity}"), stem],
        None => vec![format!("pending-{}-{identity}", now.date())],
    };
    store.write("pending", |plan| {
        let paths: Vec<NotePath> =
            names.iter().map(|name| NotePath::join(RECEIPTS, &format!("{name}.json"))).collect();
        let earlier = paths.iter().find_map(|path| {
            let (old, bytes) = Receipt::read(&store.vault, path).ok()??;
            let is_same = old.summary == receipt.summary && old.title == receipt.title;
            (old.identity() == identity).then(|| (path.clone(), bytes, is_same))
        });
        let (path, change) = match earlier {
            // A hook offers the same file at the end of every turn, and each write wakes sync
            // tools.
            Some((path, _, true)) => return Ok(Some(store.vault.absolute(&path))),
            Some((path, old, false)) => (path.clone(), Change::replace(path, old, bytes.clone())),
            None => {
                let path = plan.free_path(RECEIPTS, &names[names.len() - 1], &identity, ".json")?;
                (path.clone(), Change::create(path, bytes.clone()))
            }
        };
        plan.add(change);
        Ok(Some(store.vault.absolute(&path)))
    })
}

/// A session's id as a file's name. Windows keeps a few short names for its devices.
fn file_stem(session: &str) -> String {
    let stem = slug(session);
    let is_device = matches!(
        stem.trim_end_matches(|c: char| c.is_ascii_digit()),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt"
    );
    if is_device { format!("session-{stem}") } else { stem }
}

pub fn recover_receipts(store: &Store) -> Result<usize> {
    if store.vault.receipts().is_empty() && !store.vault.has_pending_change() {
        return Ok(0);
    }
    store.write("recover", |plan| {
        let (mut recovered, mut planned) = (0, Vec::new());
        for path in store.vault.receipts() {
            match recover(plan, &path, &mut planned) {
                Ok(was_there) => recovered += usize::from(was_there),
                Err(QueryError::Refused(refusal)) => plan.notice(refusal),
                Err(failure) => return Err(failure),
            }
        }
        Ok(recovered)
    })
}

/// Plans a receipt's note, unless it exists or is among the `planned` ids, and then its removal.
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
