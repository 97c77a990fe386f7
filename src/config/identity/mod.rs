//! Works out who is calling: from the Git checkout, then the `folders` setting, then variables.

mod git;
mod hosts;

use std::path::Path;

pub use self::{git::Checkout, hosts::conversation_in};
use crate::{
    base::{fs::resolve, text::name_key},
    config::{
        environment::Environment,
        settings::{FolderRule, Settings},
    },
    domain::scope::{Caller, Scope, normalize_origin},
};

/// Tells whether two folders are the roots of worktrees of one Git repository.
pub fn are_worktrees_of_one_repository(one: &Path, other: &Path) -> bool {
    let main = |root: &Path| git::Checkout::around(root).map(|checkout| checkout.main);
    main(one).is_some_and(|ours| main(other) == Some(ours))
}

impl Caller {
    /// The caller that the `mam` program would answer in this environment.
    pub fn identify(environment: &Environment, settings: &Settings) -> Self {
        let directory = resolve(&environment.directory);
        let checkout = git::Checkout::around(&directory);
        // A linked worktree is covered by the rules for the same place in its main repository.
        let in_main = checkout.as_ref().map(|checkout| {
            checkout.main.join(directory.strip_prefix(&checkout.root).unwrap_or("".as_ref()))
        });
        let (host, session) = hosts::detect(environment);
        let mut caller = Self {
            project: checkout.map(|checkout| checkout.project).unwrap_or_default(),
            user: settings.user.clone(),
            agent: environment.get("AGENT_NAME").map(str::to_owned),
            off: environment.is_switched_off(),
            trusts_checkout: environment.is_on("AGENT_MEMORY_TRUST"),
            host,
            session,
            ..Self::default()
        };

        let folders: Vec<&Path> = in_main.iter().map(Path::new).chain([&*directory]).collect();
        caller.follow_rules(settings, &folders, environment);
        caller
    }

    /// Enters the scopes that the `folders` setting gives these folders or the caller's origin, and
    /// those that variables name.
    pub(crate) fn follow_rules(
        &mut self,
        settings: &Settings,
        folders: &[&Path],
        environment: &Environment,
    ) {
        let applies = |rule: &&FolderRule| {
            folders.iter().any(|folder| rule.covers_folder(folder))
                || self.project.repo.as_deref().is_some_and(|origin| rule.covers_origin(origin))
        };
        let mut rules: Vec<&FolderRule> = settings.folders.iter().filter(applies).collect();
        rules.sort_by_key(|rule| rule.pattern.len());
        self.off |= rules.iter().any(|rule| rule.off);
        for scope in Scope::BY_FOLDER {
            let by_variable =
                environment.get(&format!("AGENT_MEMORY_{}", scope.as_str().to_ascii_uppercase()));
            let by_rule =
                rules.iter().flat_map(|rule| &rule.names).rfind(|(named, _)| *named == scope);
            if let Some(name) = by_variable.or(by_rule.map(|(_, name)| name.as_str())) {
                self.enter(scope, name);
            }
            self.named_a_scope |= by_variable.is_some();
        }
    }

    /// The same caller inside the project, workspace, user or tenant called `name`, as with
    /// `--project NAME`. From then on even a person's search keeps to the caller's own scopes.
    #[must_use]
    pub fn within(mut self, scope: Scope, name: &str) -> Self {
        if self.is_tied {
            if self.name_of(scope).map(name_key) != Some(name_key(name)) {
                self.refused_scope = Some(scope);
            }
            return self;
        }
        self.is_visiting |= self.name_of(scope).is_some_and(|own| name_key(own) != name_key(name));
        self.enter(scope, name);
        self.named_a_scope = true;
        self
    }

    /// The same caller in the project with this origin. One that is tied to its scopes stays as it is.
    #[must_use]
    pub(crate) fn with_origin(mut self, origin: &str) -> Self {
        if !self.is_tied && !origin.trim().is_empty() {
            self.project.repo = Some(normalize_origin(origin));
        }
        self
    }
}
