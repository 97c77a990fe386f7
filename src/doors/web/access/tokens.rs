//! The main token, and the extra ones that can only read, or read and propose.

use std::{
    fs,
    io::{Read, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::token_store::{TokenStore, new_secret};
use crate::{
    base::{
        error::{Error, ErrorKind, IoContext, Result},
        fs::{open_private, read_file},
        text::Source,
    },
    config::settings::Settings,
    domain::scope::{Caller, Grant, Rights, Scope, normalize_origin},
};

/// The fewest characters in a main token that the user chose, so that it cannot be guessed.
const SHORTEST_SECRET: usize = 16;
/// The most characters in an extra token's name.
const LONGEST_NAME: usize = 64;

/// What an extra token stands for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AccessToken {
    /// Its proposals have this as `proposed_by`.
    pub name: String,
    pub rights: Rights,
    pub agent: Option<String>,
    pub project: Option<String>,
    /// The project's origin, if the token was made in its checkout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
    pub workspace: Option<String>,
    pub user: Option<String>,
    pub tenant: Option<String>,
    /// Requests a second.
    pub rate_limit: u32,
    pub created: String,
}

impl AccessToken {
    /// Returns the scopes to which the token is confined, each with its name.
    pub fn scopes(&self) -> impl Iterator<Item = (Scope, &str)> {
        let names = [&self.project, &self.workspace, &self.user, &self.tenant];
        Scope::NAMED
            .into_iter()
            .zip(names)
            .filter_map(|(scope, name)| Some((scope, name.as_deref()?)))
    }

    /// Returns the caller that the token stands for, and their rights, which go no further than
    /// proposing.
    pub fn grant(&self) -> Grant {
        let mut caller = Caller {
            agent: self.agent.clone(),
            host: Some(self.name.clone()),
            ..Caller::default()
        };
        for (scope, name) in self.scopes() {
            caller = caller.within(scope, name);
        }
        caller.project.repo = self.repo.as_deref().map(normalize_origin);
        caller.hides_paths = true;
        caller.is_confined = self.scopes().next().is_some();
        Grant {
            caller: if caller.is_confined { caller.tied() } else { caller },
            rights: self.rights.min(Rights::Propose),
        }
    }
}

/// The tokens in `state_dir`. Each call reads them from their files.
pub struct Tokens {
    main: PathBuf,
    extra: TokenStore,
}

impl Tokens {
    pub fn new(settings: &Settings) -> Self {
        let folder = &settings.state_dir;
        Self { main: folder.join("token"), extra: TokenStore(folder.join("access").join("tokens")) }
    }

    pub fn main_path(&self) -> &Path {
        &self.main
    }

    /// Makes the main token unless there is one, and sees that only the user can read it.
    pub fn ensure_main(&self) -> Result<()> {
        let path = &self.main;
        // The servers of several vaults share it, and may start together.
        let mut file = open_private(path).or_cannot("open", path)?;
        file.lock().or_cannot("lock", path)?;
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))
            .or_cannot("protect", path)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).or_cannot("read", path)?;
        if bytes.is_empty() {
            return file.write_all(new_secret()?.as_bytes()).or_cannot("write", path);
        }
        if !is_usable(Source::decode(&bytes).text.trim()) {
            let message = format!(
                "{} does not hold a token: one word of at least {SHORTEST_SECRET} ASCII characters",
                path.display()
            );
            return Err(
                Error::invalid(message).with_hint("delete the file, and a new token is made")
            );
        }
        Ok(())
    }

    /// Returns the hash of the main token as it is now. Hashes compare in constant time.
    pub fn main_hash(&self) -> Option<blake3::Hash> {
        let bytes = read_file(&self.main).ok()?;
        let text = Source::decode(&bytes).text;
        let secret = text.trim();
        if is_usable(secret) { Some(blake3::hash(secret.as_bytes())) } else { None }
    }

    pub fn is_main(&self, secret: &str) -> bool {
        self.main_hash() == Some(blake3::hash(secret.as_bytes()))
    }

    /// Returns the extra token that has this secret.
    pub fn find(&self, secret: &str) -> Option<AccessToken> {
        self.extra.find(secret)
    }

    /// Stores an extra token and returns its secret, which is not kept and so cannot be shown
    /// again.
    pub fn create(&self, token: &AccessToken) -> Result<String> {
        let name = &token.name;
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        if name.is_empty() || !is_plain || name.chars().count() > LONGEST_NAME {
            return Err(Error::invalid(format!("`{name}` cannot be a token's name"))
                .with_hint(format!("use up to {LONGEST_NAME} letters, digits, `-`, `_` and `.`")));
        }
        if token.rights == Rights::All {
            return Err(Error::invalid("an extra token cannot have all rights")
                .with_hint(format!("use `read` or `propose`; {} has all", self.main.display())));
        }
        if self.list().iter().any(|other| other.name == *name) {
            return Err(Error::invalid(format!("there is a token called {name} already"))
                .with_hint(format!("choose another name, or run `mam token revoke {name}`")));
        }
        self.extra.issue(token)
    }

    /// Returns the extra tokens in the order of their names.
    pub fn list(&self) -> Vec<AccessToken> {
        let mut tokens: Vec<AccessToken> =
            self.extra.all().into_iter().map(|(_, token)| token).collect();
        tokens.sort_by(|first, second| first.name.cmp(&second.name));
        tokens
    }

    /// Deletes the extra token with this name.
    pub fn revoke(&self, name: &str) -> Result<()> {
        let mut named = self.extra.all::<AccessToken>();
        named.retain(|(_, token)| token.name == name);
        if named.is_empty() {
            return Err(Error::new(ErrorKind::NotFound, format!("no token is called {name}"))
                .with_hint("`mam token list` shows their names"));
        }
        for (path, _) in &named {
            fs::remove_file(path).or_cannot("remove", path)?;
        }
        Ok(())
    }
}

/// Returns whether `secret` is long enough for a main token, and can be sent in a header.
fn is_usable(secret: &str) -> bool {
    secret.len() >= SHORTEST_SECRET && secret.bytes().all(|byte| byte.is_ascii_graphic())
}
