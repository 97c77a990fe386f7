//! Which scope an imported record goes to.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{Import, record::Belongs};
use crate::{
    base::error::{Error, Result},
    config::environment::Environment,
    domain::scope::{Audience, Caller, Scope},
    services::write::validate,
    storage::store::Store,
};

pub struct Audiences<'a> {
    store: &'a Store,
    forced: Option<Audience>,
    default: Option<Audience>,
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

    /// The scope that the source gives a record. Where the command is run makes no difference.
    pub fn at_source(&mut self, belongs: &Belongs) -> Audience {
        match belongs {
            Belongs::Unsaid => Audience::of(Scope::Global),
            Belongs::To(audience) => audience.clone(),
            Belongs::Near(folder) => self.around(folder),
            Belongs::ToFolder(folder) => match self.around(folder) {
                checkout if checkout.scope == Scope::Project => checkout,
                // The path may be another system's, and so have the other separator.
                _ => Audience {
                    name: folder
                        .to_string_lossy()
                        .rsplit(['/', '\\'])
                        .find(|name| !name.is_empty())
                        .map(str::to_owned),
                    ..Audience::of(Scope::Project)
                },
            },
        }
    }

    /// The scope that the note gets.
    pub fn of(&mut self, belongs: &Belongs) -> Result<Audience> {
        let stated = self.at_source(belongs);
        let default = self.default.as_ref().filter(|_| !matches!(belongs, Belongs::To(_)));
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
            .with_hint("name it in the record, or choose one scope for all with --scope"));
        }
        Ok(audience)
    }

    fn around(&mut self, folder: &Path) -> Audience {
        let identify = || {
            let there = Environment::bare(folder);
            Caller::identify(&there, &self.store.settings).usual_audience()
        };
        match folder.is_absolute() {
            true => self.by_folder.entry(folder.to_owned()).or_insert_with(identify).clone(),
            false => Audience::of(Scope::Global),
        }
    }
}
