//! The settings. They say who may confirm and where notes are sent, so only a person changes them.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Answer, Api, Call, Nothing, Reply};
use crate::{
    base::error::{Error, ErrorKind},
    config::settings::{SettingsFile, setting_variable},
    doors::web::access::Credential,
};

pub fn routes(api: &mut Api) {
    api.route("GET /settings", "The settings in force, with keys masked", read);
    api.route("PATCH /settings", "Change one setting, from a browser that is signed in", change);
}

#[derive(Serialize, JsonSchema)]
struct Shown {
    /// The file in which a change is saved.
    path: PathBuf,
    /// As `mam config show` gives them.
    settings: Value,
    /// The settings that come from the server's variables.
    from_variables: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Setting {
    key: String,
    /// As `mam config set` takes it. An empty one brings back the default.
    value: String,
}

/// Gives the settings in force, and says which of them come from variables.
fn read(call: &Call, _: Nothing) -> Answer<Shown> {
    call.require_owner()?;
    let environment = &call.app.environment;
    let config = call.app.options.config.as_deref();
    let settings = call.app.settings()?.shown()?;
    let keys = settings.as_object().into_iter().flat_map(|settings| settings.keys());
    let is_variable = |key: &&String| environment.get(&setting_variable(key)).is_some();
    let from_variables = keys.filter(is_variable).cloned().collect();
    let path = SettingsFile::locate(environment, config)?;
    Ok(Reply::new(Shown { path, settings, from_variables }))
}

/// Saves one setting, if a signed-in browser asks.
fn change(call: &Call, Setting { key, value }: Setting) -> Answer<Shown> {
    if !matches!(call.access, Credential::Browser(_)) {
        let refusal = Error::new(ErrorKind::NeedsHuman, "a token cannot change the settings");
        return Err(refusal.with_hint("use `mam ui` or `mam config set`").into());
    }
    let environment = &call.app.environment;
    let config = call.app.options.config.as_deref();
    SettingsFile::open(environment, config)?.set(&key, &value, environment)?;
    read(call, Nothing {})
}
