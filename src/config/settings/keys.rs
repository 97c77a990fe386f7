//! Each setting's name and the values that it takes.

use std::ops::RangeInclusive;

use super::{
    folders,
    providers::{ApiKey, address, preset},
    values::{ConfirmBy, Settings},
};
use crate::{
    base::{
        error::{Error, Result},
        limits,
        yaml::{self, Node, Value},
    },
    config::environment::Environment,
};

/// The name of every setting.
pub const ALL: &[&str] = &[
    "vault",
    "state_dir",
    "index_path",
    "recall_limit",
    "context_budget",
    "include",
    "user",
    "confirm_by",
    "history_days",
    "history_megabytes",
    "track_usage",
    "half_life_days",
    "follow",
    "sync_remote",
    "sync_every",
    "telegram_token",
    "telegram_users",
    "telegram_api_url",
    "folders",
    "auto_sync_adapters",
    "port",
    "embedding_url",
    "embedding_model",
    "embedding_key",
    "embedding_dimensions",
    "rerank_url",
    "rerank_model",
    "rerank_key",
    "llm_preset",
    "llm_url",
    "llm_model",
    "llm_key",
    "llm_timeout",
    "provider_timeout",
    "providers_in_hooks",
];

/// The settings whose value is a number or a checkbox, and is written without quotes.
pub const LITERAL: &[&str] = &[
    "recall_limit",
    "context_budget",
    "history_days",
    "history_megabytes",
    "track_usage",
    "half_life_days",
    "follow",
    "port",
    "auto_sync_adapters",
    "embedding_dimensions",
    "llm_timeout",
    "provider_timeout",
    "providers_in_hooks",
];

/// Returns the name of the variable that sets the setting `key`.
pub fn variable(key: &str) -> String {
    format!("AGENT_MEMORY_{}", key.to_ascii_uppercase())
}

/// Finds the setting called `name`, in any letter case and with `-` or `_`.
pub fn named(name: &str) -> Result<&'static str> {
    let wanted = name.trim().replace('-', "_");
    ALL.iter().copied().find(|key| key.eq_ignore_ascii_case(&wanted)).ok_or_else(|| {
        Error::invalid(format!("`{name}` is not a setting"))
            .with_hint(format!("use one of: {}", ALL.join(", ")))
    })
}

/// Reads a value from a variable or the command line. It is plain text, but `include` may be `a,b`
/// or `[a, b]`, and `folders` is YAML.
pub fn from_argument(key: &str, text: &str) -> Node {
    let line = format!("{key}: {text}");
    let as_yaml = || yaml::parse(&line, 0..line.len()).ok()?.pop().map(|entry| entry.node);
    match key {
        "include" if !text.starts_with('[') => {
            Node { value: Value::List(text.split(',').map(text_node).collect()), span: 0..0 }
        }
        "include" | "folders" => as_yaml().unwrap_or_else(|| text_node(text)),
        _ => text_node(text),
    }
}

/// Checks a value and puts it into `settings`. An absent value changes nothing.
pub fn set(
    settings: &mut Settings,
    key: &str,
    node: &Node,
    environment: &Environment,
) -> Result<()> {
    if node.is_absent() {
        return Ok(());
    }
    let text =
        || node.text().ok_or_else(|| Error::invalid(format!("`{key}` must be a single value")));
    let number = |range: RangeInclusive<usize>| {
        let message =
            format!("`{key}` must be a whole number between {} and {}", range.start(), range.end());
        text()?
            .parse()
            .ok()
            .filter(|number| range.contains(number))
            .ok_or_else(|| Error::invalid(message))
    };
    let checkbox = || {
        yaml::checkbox(text()?)
            .ok_or_else(|| Error::invalid(format!("`{key}` must be true or false")))
    };
    let providers = &mut settings.providers;
    match key {
        "vault" => settings.vault = environment.absolute(text()?),
        "state_dir" => settings.state_dir = environment.absolute(text()?),
        "index_path" => settings.index_path = Some(environment.absolute(text()?)),
        "recall_limit" => settings.recall_limit = number(1..=100)?,
        "context_budget" => settings.context_budget = number(limits::BUDGET_BYTES)?,
        "port" => settings.port = u16::try_from(number(1..=65535)?).unwrap_or(settings.port),
        "user" => settings.user = Some(text()?.to_owned()),
        // An agent can set a variable or name a file of its own, so neither takes `human` back.
        "confirm_by" => {
            let wanted = text()?.parse()?;
            if settings.confirm_by != ConfirmBy::Human {
                settings.confirm_by = wanted;
            }
        }
        "history_days" => settings.history_days = number(0..=36_500)?,
        "history_megabytes" => settings.history_megabytes = number(1..=1_000_000)?,
        "sync_remote" => settings.sync_remote = Some(super::sync::address(text()?, environment)?),
        "sync_every" => {
            super::sync::interval(text()?)?;
            settings.sync_every = Some(text()?.to_owned());
        }
        "telegram_token" => {
            settings.telegram.telegram_token = Some(ApiKey::read(text()?, environment))
        }
        "telegram_users" => settings.telegram.telegram_users = super::telegram::users(node)?,
        "telegram_api_url" => settings.telegram.telegram_api_url = address(key, text()?)?,
        "folders" => settings.folders = folders::read(node, environment)?,
        "include" if node.texts().is_empty() => {
            return Err(Error::invalid("`include` must be a list of folders"));
        }
        "include" => {
            settings.include =
                node.texts().into_iter().map(|folder| environment.expand(folder)).collect()
        }
        "auto_sync_adapters" => settings.auto_sync_adapters = checkbox()?,
        "embedding_url" => providers.embedding_url = Some(address(key, text()?)?),
        "embedding_model" => providers.embedding_model = Some(text()?.to_owned()),
        "embedding_key" => providers.embedding_key = Some(ApiKey::read(text()?, environment)),
        "embedding_dimensions" => {
            providers.embedding_dimensions = Some(number(1..=limits::DIMENSIONS)?)
        }
        "rerank_url" => providers.rerank_url = Some(address(key, text()?)?),
        "rerank_model" => providers.rerank_model = Some(text()?.to_owned()),
        "rerank_key" => providers.rerank_key = Some(ApiKey::read(text()?, environment)),
        "track_usage" => settings.track_usage = checkbox()?,
        "half_life_days" => settings.half_life_days = number(1..=3650)?,
        "follow" => settings.follow = checkbox()?,
        "llm_preset" => providers.llm_preset = Some(preset(text()?)?.name.to_owned()),
        "llm_url" => providers.llm_url = Some(address(key, text()?)?),
        "llm_model" => providers.llm_model = Some(text()?.to_owned()),
        "llm_key" => providers.llm_key = Some(ApiKey::read(text()?, environment)),
        "llm_timeout" => providers.llm_timeout = number(1..=600)?,
        "provider_timeout" => providers.provider_timeout = number(1..=600)?,
        "providers_in_hooks" => providers.providers_in_hooks = checkbox()?,
        _ => {}
    }
    Ok(())
}

/// Adds to `error` where the bad value is.
pub fn with_place(place: &str, error: &Error) -> Error {
    Error::invalid(format!("{place}: {error}"))
        .with_hint(error.hint().unwrap_or("correct it, or remove it to get the default"))
}

fn text_node(text: &str) -> Node {
    Node { value: Value::Text(text.to_owned()), span: 0..0 }
}
