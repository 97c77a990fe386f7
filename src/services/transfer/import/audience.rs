//! Which scope an imported record goes to.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{Import, record::Belongs};
use crate::{
    base::error::{Error, Result},
    config::environment::Environment,
    domain::scope::{Audience, Caller, Scope},
    services::write::validate,
    storage::{
        sources::{checkout_around, spelling},
        store::Store,
    },
};

/// Decides the audience of each record of one import.
pub struct Audiences<'a> {
    store: &'a Store,
    /// The audience of every note, if the request names one.
    forced: Option<Audience>,
    /// The audience of the records that state none, if the request names one.
    default: Option<Audience>,
    /// The folders that were identified already, as that reads their checkout.
    by_folder: FxHashMap<PathBuf, Audience>,
}

impl<'a> Audiences<'a> {
    pub fn new(store: &'a Store, request: &Import) -> Result<Self> {
        let named = |scope: Option<Scope>| {
            scope.map(|scope| validate::audience(&store.caller, scope, None)).transpose()
        };
        Ok(Self {
            store,
            forced: named(request.scope)?,
            default: named(request.default_scope)?,
            by_folder: FxHashMap::default(),
        })
    }

    /// Whether the request says where records go that state no scope.
    pub fn has_fallback(&self) -> bool {
        self.forced.is_some() || self.default.is_some()
    }

    /// Writes the path of a record's file for the header of its note, which has this `audience`.
    /// Only a note of the checkout's own project has it from the checkout's root.
    pub fn spelling_of(&mut self, file: &Path, audience: &Audience) -> String {
        let mut checkout = checkout_around(file);
        if let Some(root) = &checkout {
            let project = Audience { agent: audience.agent.clone(), ..self.around(root) };
            if project.scope != Scope::Project || !project.is_same(audience) {
                checkout = None;
            }
        }
        spelling(file, checkout.as_deref(), &self.store.settings)
    }

    /// Returns the audience that the source gives a record. Where the command is run makes no
    /// difference.
    pub fn at_source(&mut self, belongs: &Belongs) -> Audience {
        match belongs {
            Belongs::Unsaid => Audience::of(Scope::Global),
            Belongs::To(audience) => audience.clone(),
            Belongs::Near(folder) => self.around(folder),
            Belongs::ToFolder(folder) | Belongs::Guessed(folder) => self.project_in(folder),
            Belongs::OneOf(_) => Audience::of(Scope::Project),
        }
    }

    /// Returns the project of the checkout around `folder`, or else one named after `folder`.
    fn project_in(&mut self, folder: &Path) -> Audience {
        let checkout = self.around(folder);
        if checkout.scope == Scope::Project {
            return checkout;
        }
        // The path may be another system's, and so have the other separator.
        let path = folder.to_string_lossy();
        let name = path.rsplit(['/', '\\']).find(|name| !name.is_empty());
        Audience { name: name.map(str::to_owned), ..Audience::of(Scope::Project) }
    }

    /// Returns the audience that the note gets, once the request and the caller are applied.
    pub fn of(&mut self, belongs: &Belongs) -> Result<Audience> {
        let stated = self.at_source(belongs);
        let default = if matches!(belongs, Belongs::To(_)) { None } else { self.default.as_ref() };
        let owner = self.store.caller.owner().map(str::to_owned).or(stated.agent.clone());
        let audience = Audience {
            agent: owner,
            ..self.forced.as_ref().or(default).cloned().unwrap_or(stated)
        };
        if !audience.is_clear() {
            return Err(Error::invalid(format!(
                "the scope is `{}`, and has no name",
                audience.scope
            ))
            .with_hint("name it in the record, or choose one scope for all")
            .with_command_line_hint(
                "name it in the record, or choose one scope for all with --scope",
            ));
        }
        Ok(audience)
    }

    /// Returns the audience that a note written from `folder` would usually get.
    fn around(&mut self, folder: &Path) -> Audience {
        if !folder.is_absolute() {
            return Audience::of(Scope::Global);
        }
        let identify = || {
            let there = Environment::bare(folder);
            Caller::identify(&there, &self.store.settings).usual_audience()
        };
        self.by_folder.entry(folder.to_owned()).or_insert_with(identify).clone()
    }
}
