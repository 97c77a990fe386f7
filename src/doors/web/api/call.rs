//! One request as a handler sees it.

use std::{
    cell::RefCell,
    rc::Rc,
    sync::{Arc, mpsc},
};

use axum::http::{HeaderMap, StatusCode, header};
use schemars::JsonSchema;
use serde::Deserialize;

use super::reply::Remarks;
use crate::{
    base::{
        clock::Clock,
        error::{Error, ErrorKind},
    },
    config::settings::Settings,
    domain::scope::{Caller, Scope},
    doors::web::{
        access::Access,
        app::App,
        failure::{Failure, Outcome},
    },
    memory::{Event, Memory, changed},
};

/// The scopes in which a request acts, as with the CLI's flags.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Scopes {
    /// Act in this project.
    pub project: Option<String>,
    /// Act in this workspace.
    pub workspace: Option<String>,
    /// Act as this user.
    pub user: Option<String>,
    /// Act for this tenant.
    pub tenant: Option<String>,
}

impl Scopes {
    /// Those that were named, narrowest first.
    pub fn named(&self) -> impl Iterator<Item = (Scope, &str)> {
        let names = [&self.project, &self.workspace, &self.user, &self.tenant];
        let named = Scope::NAMED.into_iter().zip(names);
        named
            .filter_map(|(scope, name)| Some((scope, name.as_deref()?.trim())))
            .filter(|(_, name)| !name.is_empty())
    }
}

pub struct Call {
    pub app: Arc<App>,
    pub access: Access,
    pub scopes: Scopes,
    /// The `{id}` in the path, if the route has one.
    pub id: String,
    /// The entity tags of `If-Match`.
    expected: Option<Vec<String>>,
    settings: Settings,
    notices: (mpsc::Sender<String>, mpsc::Receiver<String>),
    /// Each one that was handed out, to be asked what it changed.
    memories: RefCell<Vec<Rc<Memory>>>,
}

impl Call {
    pub fn new(
        app: Arc<App>,
        access: Access,
        scopes: Scopes,
        id: String,
        headers: &HeaderMap,
    ) -> Outcome<Self> {
        let lines = headers.get_all(header::IF_MATCH).iter();
        let tags: Vec<String> = lines
            .flat_map(|line| line.to_str().unwrap_or_default().split(','))
            // A proxy that compresses makes the tag a weak one.
            .map(|tag| tag.trim().trim_start_matches("W/").trim_matches('"').to_owned())
            .collect();
        let expected = (!tags.is_empty() && !tags.iter().any(|tag| tag == "*")).then_some(tags);
        Ok(Self {
            settings: app.settings()?,
            app,
            access,
            scopes,
            id,
            expected,
            memories: RefCell::default(),
            notices: mpsc::channel(),
        })
    }

    /// The memory of this credential, in the scopes that the request names.
    pub fn memory(&self) -> Rc<Memory> {
        self.memory_in(&self.scopes)
    }

    pub fn memory_in(&self, scopes: &Scopes) -> Rc<Memory> {
        let caller = self.access.grant(&self.settings).into_caller();
        let caller =
            scopes.named().fold(caller, |caller, (scope, name)| caller.within(scope, name));
        let memory = Rc::new(self.memory_of(caller));
        self.memories.borrow_mut().push(Rc::clone(&memory));
        memory
    }

    fn memory_of(&self, caller: Caller) -> Memory {
        let notices = self.notices.0.clone();
        let memory =
            Memory::new(self.settings.clone(), caller, Clock::System).with_observer(move |event| {
                if let Event::Notice(notice) = event {
                    let _ = notices.send(notice.to_owned());
                }
            });
        match self.access {
            Access::Browser(_) => memory.with_human_consent(),
            Access::Owner | Access::Extra(_) => memory,
        }
    }

    /// Keeps an extra token from what is about the machine and not about notes.
    pub fn require_owner(&self) -> Outcome<()> {
        if matches!(self.access, Access::Extra(_)) {
            let refusal = Error::new(ErrorKind::Forbidden, "an extra token cannot use this route");
            return Err(refusal.with_hint("use the main token").into());
        }
        Ok(())
    }

    /// The revision of the note in the path, if `If-Match` names it; a refusal if it names another.
    pub fn revision(&self) -> Outcome<Option<String>> {
        let Some(expected) = &self.expected else { return Ok(None) };
        let note = self.memory().show_untracked(&self.id)?.note;
        if !expected.contains(&note.revision) {
            return Err(changed(&note.note_path()).into());
        }
        Ok(Some(note.revision))
    }

    /// A stale write is 412 where `If-Match` was the condition, and otherwise 409.
    pub fn with_status(&self, failure: Failure) -> Failure {
        match failure.error.code {
            "changed" if self.expected.is_some() => {
                Failure { status: StatusCode::PRECONDITION_FAILED, ..failure }
            }
            _ => failure,
        }
    }

    pub fn remarks(&self) -> Remarks {
        let operation =
            self.memories.borrow().iter().find_map(|memory| memory.take_latest_operation());
        Remarks { notices: self.notices.1.try_iter().collect(), operation }
    }
}
