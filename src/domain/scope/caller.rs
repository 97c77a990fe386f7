//! Who is asking, and what they may see and change.

use serde::Serialize;

use super::{
    audience::{Audience, Scope, same_name},
    rights::Rights,
};

/// Who a [`Memory`](crate::Memory) answers. The default is a person outside any project.
#[derive(Clone, Debug, Default, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Caller {
    /// The project that the caller works in.
    #[serde(flatten)]
    pub project: Project,
    /// The caller's workspace.
    pub workspace: Option<String>,
    /// The caller's user name.
    pub user: Option<String>,
    /// The caller's tenant.
    pub tenant: Option<String>,
    /// The agent's name. Any but `orchestrator` owns what it proposes and changes nothing else.
    pub agent: Option<String>,
    /// The program that runs the agent. A caller with a host sees only its own scopes.
    pub host: Option<String>,
    /// The host's id for the conversation.
    pub session: Option<String>,
    /// Whether hooks are switched off for this folder.
    pub off: bool,
    /// Whether a scope was asked for by name, which keeps a person's search to it too.
    #[serde(skip)]
    pub(crate) named_a_scope: bool,
    /// Whether that scope is not the one that the caller works in.
    #[serde(skip)]
    pub(crate) is_visiting: bool,
    /// How much the caller may change.
    #[serde(skip)]
    pub(crate) rights: Rights,
    /// Whether it may name no scope but its own.
    #[serde(skip)]
    pub(crate) is_tied: bool,
    /// Whether what it writes must stay in those scopes too, and can never be global.
    #[serde(skip)]
    pub(crate) is_confined: bool,
    /// The scope in which a tied caller has named another, for which every call is refused.
    #[serde(skip)]
    pub(crate) refused_scope: Option<Scope>,
    /// Whether every note in its checkout's `.mam` folder counts as trusted.
    #[serde(skip)]
    pub(crate) trusts_checkout: bool,
    /// Whether it is not to learn where files lie on this machine.
    #[serde(skip)]
    pub(crate) hides_paths: bool,
}

/// The project that a caller works in. The default is none.
#[derive(Clone, Debug, Default, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Project {
    /// The name of the checkout's folder, or the name that was given.
    #[serde(rename = "project")]
    pub name: Option<String>,
    /// The checkout's origin, as `host/owner/repo`.
    pub repo: Option<String>,
    /// The branch that is checked out.
    pub branch: Option<String>,
    /// The worktree's folder.
    #[serde(skip)]
    pub(crate) root: Option<std::path::PathBuf>,
    /// The folder inside it that the caller is in.
    #[serde(skip)]
    pub(crate) subfolder: String,
    /// The checkout's other remotes.
    #[serde(skip)]
    pub(crate) remotes: Vec<String>,
    /// Whether the name was given, and so stands for that project under any origin.
    #[serde(skip)]
    pub(crate) is_given: bool,
}

/// Which scopes a request covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Global notes and the caller's own scopes: what an agent is given.
    Own,
    /// Every scope for a person who named none; the same as `Own` for anyone else.
    Widest,
}

impl Project {
    /// The project of this name, whatever its origin.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), is_given: true, ..Self::default() }
    }

    /// Returns the project called `name`. It keeps this one's origin only if its folder or its
    /// origin has that name.
    pub(crate) fn or_named(mut self, name: &str) -> Self {
        let origin_name = self.repo.as_deref().and_then(|origin| origin.rsplit('/').next());
        // An origin that was given with no name is that of whichever project is named.
        if self.name.is_some()
            && ![self.name.as_deref(), origin_name]
                .into_iter()
                .any(|ours| same_name(ours, Some(name)))
        {
            self.remotes.extend(self.repo.take());
        }
        Self { name: Some(name.to_owned()), is_given: true, ..self }
    }

    /// Tells whether a project's note is for this project: by its origin if it has one, or else by
    /// name.
    fn includes(&self, audience: &Audience) -> bool {
        let is_same_name = same_name(self.name.as_deref(), audience.name.as_deref());
        if audience.repos.is_empty() {
            return is_same_name;
        }
        match &self.repo {
            Some(repo) => audience.repos.contains(repo),
            None => is_same_name && self.is_given,
        }
    }
}

impl Caller {
    /// Tells whether the caller may know that a note exists. Every search, list, count, lookup and
    /// error message passes through here.
    pub(crate) fn sees(&self, audience: &Audience, reach: Reach) -> bool {
        if audience.agent.is_some() && !self.may_change(audience) {
            return false;
        }
        if reach == Reach::Widest && self.is_person() && !self.named_a_scope {
            return true;
        }
        audience.is_clear()
            && match audience.scope {
                Scope::Global => true,
                Scope::Project => self.project.includes(audience),
                scope => same_name(self.name_of(scope), audience.name.as_deref()),
            }
    }

    /// Says which scopes the caller's listings keep to, and why, unless they cover every scope.
    pub(crate) fn narrowing(&self) -> Option<String> {
        if self.is_person() && !self.named_a_scope {
            return None;
        }
        let mut scopes = "global notes".to_owned();
        for scope in Scope::NAMED {
            if let Some(name) = self.name_of(scope) {
                scopes += &format!(" and those of the {scope} {name}");
            }
        }
        Some(match &self.host {
            Some(host) => {
                format!("only {scopes} are covered, as this runs under an agent ({host})")
            }
            None => format!("only {scopes} are covered"),
        })
    }

    /// Tells whether the caller may change a note. A named agent may change only its own.
    pub(crate) fn may_change(&self, audience: &Audience) -> bool {
        self.owner().is_none() || same_name(self.owner(), audience.agent.as_deref())
    }

    /// Tells whether the citations of a note for this audience are about the checkout that the
    /// caller is in.
    pub(crate) fn has_code_of(&self, audience: &Audience) -> bool {
        !self.is_visiting && audience.scope == Scope::Project && self.sees(audience, Reach::Own)
    }

    /// Tells whether the caller is shown what no agent is given: cues and comments.
    pub(crate) fn reads_cues(&self) -> bool {
        self.is_no_agent()
    }

    /// Whether this is a person, who is not in a host and has not named an agent either.
    pub(crate) fn is_no_agent(&self) -> bool {
        self.is_person() && self.agent.is_none()
    }

    /// Tells whether the caller runs outside any agent host.
    pub(crate) fn is_person(&self) -> bool {
        self.host.is_none()
    }

    /// Returns the agent that owns what this caller writes, if any does.
    pub(crate) fn owner(&self) -> Option<&str> {
        self.agent.as_deref().filter(|name| !name.eq_ignore_ascii_case("orchestrator"))
    }

    /// Returns the caller's own name in a scope.
    pub(crate) fn name_of(&self, scope: Scope) -> Option<&str> {
        match scope {
            Scope::Project => self.project.name.as_deref(),
            Scope::Workspace => self.workspace.as_deref(),
            Scope::User => self.user.as_deref(),
            Scope::Tenant => self.tenant.as_deref(),
            Scope::Global | Scope::Unknown => None,
        }
    }

    /// Makes `name` the caller's own in a scope.
    pub(crate) fn enter(&mut self, scope: Scope, name: &str) {
        match scope {
            Scope::Project => self.project = std::mem::take(&mut self.project).or_named(name),
            Scope::Workspace => self.workspace = Some(name.to_owned()),
            Scope::User => self.user = Some(name.to_owned()),
            Scope::Tenant => self.tenant = Some(name.to_owned()),
            Scope::Global | Scope::Unknown => {}
        }
    }

    /// Returns where a note goes if nobody says, which is the project. Outside one, the note must
    /// still not leave the caller's workspace or tenant.
    pub(crate) fn usual_audience(&self) -> Audience {
        let narrowest = Scope::BY_FOLDER.into_iter().find(|scope| self.name_of(*scope).is_some());
        self.audience(narrowest.unwrap_or(Scope::Global))
    }

    /// Returns the audience of a note that this caller writes in `scope`.
    pub(crate) fn audience(&self, scope: Scope) -> Audience {
        Audience {
            scope,
            name: self.name_of(scope).map(str::to_owned),
            repos: match (scope, &self.project.repo) {
                (Scope::Project, Some(repo)) => vec![repo.clone()],
                _ => Vec::new(),
            },
            agent: self.owner().map(str::to_owned),
        }
    }
}

/// Tells whether a `source_session` names one conversation. The Python `mam` passes a host's name
/// or `unknown` there.
pub fn is_conversation_id(session: &str) -> bool {
    let not_ids =
        ["", "unknown", "claude", "claude-code", "codex", "gemini", "opencode", "pi", "zcode"];
    !not_ids.iter().any(|word| session.eq_ignore_ascii_case(word))
}
