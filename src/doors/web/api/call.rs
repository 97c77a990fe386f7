//! One request as a handler sees it.

use std::{
    cell::RefCell,
    rc::Rc,
    sync::{Arc, mpsc},
};

use axum::http::{HeaderMap, StatusCode, header, request::Parts};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{input::scopes_from_query, reply::Remarks};
use crate::{
    base::{
        clock::Clock,
        error::{Error, ErrorKind},
        text::without_folders,
    },
    config::settings::Settings,
    domain::scope::{Caller, Scope},
    doors::{
        named_scopes,
        web::{
            access::Credential,
            app::App,
            failure::{HttpError, HttpResult},
        },
    },
    memory::Memory,
};

/// The scopes in which a request acts, as with the CLI's flags.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Scopes {
    /// Act in this project.
    pub project: Option<String>,
    /// The origin of that project, which tells two of one name apart.
    pub repo: Option<String>,
    /// Act in this workspace.
    pub workspace: Option<String>,
    /// Act as this user.
    pub user: Option<String>,
    /// Act for this tenant.
    pub tenant: Option<String>,
}

impl Scopes {
    /// Returns the scopes that were named, narrowest first.
    pub fn named(&self) -> impl Iterator<Item = (Scope, &str)> {
        named_scopes([&self.project, &self.workspace, &self.user, &self.tenant])
    }
}

/// A request's credential, scopes and note, from which its handler gets a [`Memory`].
pub struct Call {
    pub app: Arc<App>,
    pub access: Credential,
    pub scopes: Scopes,
    /// The `{id}` in the path, if the route has one.
    pub id: String,
    /// The entity tags of `If-Match`.
    expected: Option<Vec<String>>,
    settings: Settings,
    /// Collects the warnings of every `Memory` that is handed out.
    notices: (mpsc::Sender<String>, mpsc::Receiver<String>),
    /// Each `Memory` that was handed out, to be asked what it changed.
    memories: RefCell<Vec<Rc<Memory>>>,
}

impl Call {
    /// Reads a request that the guard has admitted, with the settings as they are now.
    pub fn new(app: Arc<App>, parts: &Parts, id: String) -> HttpResult<Self> {
        let Some(access) = parts.extensions.get::<Credential>() else {
            return Err(HttpError::internal("the guard did not run"));
        };
        let scopes = scopes_from_query(&parts.uri)?;
        Ok(Self {
            settings: app.settings()?,
            app,
            access: access.clone(),
            scopes,
            id,
            expected: expected_revisions(&parts.headers),
            memories: RefCell::default(),
            notices: mpsc::channel(),
        })
    }

    /// Returns this credential's memory, in the scopes that the request names.
    pub fn memory(&self) -> Rc<Memory> {
        self.memory_in(&self.scopes)
    }

    /// Returns this credential's memory, in `scopes`.
    pub fn memory_in(&self, scopes: &Scopes) -> Rc<Memory> {
        let mut caller = self.access.grant(&self.settings).into_caller();
        for (scope, name) in scopes.named() {
            caller = caller.within(scope, name);
        }
        if let Some(origin) = &scopes.repo {
            caller = caller.with_origin(origin);
        }
        let memory = Rc::new(self.memory_of(caller));
        self.memories.borrow_mut().push(Rc::clone(&memory));
        memory
    }

    /// Returns the memory in which to explain what agents get. For the page that is a hook's own.
    pub fn memory_of_agent(&self) -> Rc<Memory> {
        match self.access {
            Credential::Browser(_) => Rc::new(self.memory().as_hook_in_project()),
            _ => self.memory(),
        }
    }

    /// Makes a memory whose notices go to this call. Only a browser's has a person's consent.
    fn memory_of(&self, caller: Caller) -> Memory {
        let notices = self.notices.0.clone();
        let memory =
            Memory::new(self.settings.clone(), caller, Clock::System).with_notices(move |notice| {
                let _ = notices.send(notice.to_owned());
            });
        match self.access {
            Credential::Browser(_) => memory.with_all_repositories().with_human_consent(),
            Credential::Owner => memory.with_all_repositories(),
            Credential::Extra(_) => memory,
        }
    }

    /// Refuses an extra token, for a route that is about the machine and not about notes.
    pub fn require_owner(&self) -> HttpResult<()> {
        if matches!(self.access, Credential::Extra(_)) {
            let refusal = Error::new(ErrorKind::Forbidden, "an extra token cannot use this route");
            return Err(refusal.with_hint("use the main token").into());
        }
        Ok(())
    }

    /// Checks `If-Match` against the note in the path, and returns the revision that matched.
    /// Returns `None` if the request sets no such condition.
    pub fn revision(&self) -> HttpResult<Option<String>> {
        let Some(expected) = &self.expected else { return Ok(None) };
        Ok(Some(self.memory().matching_revision(&self.id, expected)?))
    }

    /// Turns the 409 of a changed note into 412, if `If-Match` was the condition.
    pub fn with_status(&self, failure: HttpError) -> HttpError {
        if failure.error.code == "changed" && self.expected.is_some() {
            return HttpError { status: StatusCode::PRECONDITION_FAILED, ..failure };
        }
        failure
    }

    /// Takes the notices of this call, and the operation that it made.
    pub fn remarks(&self) -> Remarks {
        let operation =
            self.memories.borrow().iter().find_map(|memory| memory.take_latest_operation());
        let mut notices: Vec<String> = self.notices.1.try_iter().collect();
        if matches!(self.access, Credential::Extra(_)) {
            notices = notices.iter().map(|notice| without_folders(notice)).collect();
        }
        Remarks { notices, operation }
    }
}

/// Returns the revisions that `If-Match` names, or `None` if any revision will do.
fn expected_revisions(headers: &HeaderMap) -> Option<Vec<String>> {
    let mut tags = Vec::new();
    for line in headers.get_all(header::IF_MATCH) {
        for tag in line.to_str().unwrap_or_default().split(',') {
            // A proxy that compresses makes the tag a weak one.
            let tag = tag.trim().trim_start_matches("W/").trim_matches('"');
            if tag == "*" {
                return None;
            }
            tags.push(tag.to_owned());
        }
    }
    if tags.is_empty() { None } else { Some(tags) }
}
