//! The services outside this machine that the user has chosen. None is used unless it is set.

use std::{fmt, time::Duration};

use serde::Serialize;

use crate::{
    base::{
        error::{Error, Result},
        secrets,
    },
    config::environment::Environment,
};

/// The settings of the providers, each under its own name.
#[derive(Clone, Debug, Serialize)]
pub struct Providers {
    pub embedding_url: Option<String>,
    pub embedding_model: Option<String>,
    pub embedding_key: Option<ApiKey>,
    pub embedding_dimensions: Option<usize>,
    pub rerank_url: Option<String>,
    pub rerank_model: Option<String>,
    pub rerank_key: Option<ApiKey>,
    pub llm_preset: Option<String>,
    pub llm_url: Option<String>,
    pub llm_model: Option<String>,
    pub llm_key: Option<ApiKey>,
    /// How many seconds the language model has to answer.
    pub llm_timeout: usize,
    /// How many seconds any other provider has to answer.
    pub provider_timeout: usize,
    pub providers_in_hooks: bool,
}

impl Default for Providers {
    fn default() -> Self {
        Self {
            embedding_url: None,
            embedding_model: None,
            embedding_key: None,
            embedding_dimensions: None,
            rerank_url: None,
            rerank_model: None,
            rerank_key: None,
            llm_preset: None,
            llm_url: None,
            llm_model: None,
            llm_key: None,
            llm_timeout: 30,
            provider_timeout: 10,
            providers_in_hooks: false,
        }
    }
}

/// One service: where it is, and what to tell it.
#[derive(Clone, Debug)]
pub struct Endpoint {
    /// The start of the names of its settings.
    pub setting: &'static str,
    pub url: String,
    pub model: Option<String>,
    pub key: Option<ApiKey>,
    pub timeout: Duration,
}

impl Endpoint {
    /// Returns the same endpoint, with no longer than `timeout` for a request.
    pub fn within(self, timeout: Duration) -> Self {
        Self { timeout: self.timeout.min(timeout), ..self }
    }
}

impl Providers {
    /// Returns the service that makes vectors, if one is set.
    pub fn embeddings(&self) -> Option<Endpoint> {
        let url = self.embedding_url.as_ref()?;
        Some(self.endpoint(
            "embedding",
            url,
            "embeddings",
            &self.embedding_model,
            &self.embedding_key,
        ))
    }

    /// Returns the service that reorders results, if one is set.
    pub fn reranker(&self) -> Option<Endpoint> {
        let url = self.rerank_url.as_ref()?;
        Some(self.endpoint("rerank", url, "rerank", &self.rerank_model, &self.rerank_key))
    }

    /// Returns the language model, if one is set. Its own settings override its preset's.
    pub fn language_model(&self) -> Option<Endpoint> {
        let preset = self.llm_preset.as_deref().and_then(|name| preset(name).ok());
        let url = self.llm_url.as_deref().or(preset.map(|preset| preset.url))?;
        let model = self.llm_model.clone().or(preset.map(|preset| preset.model.to_owned()));
        let timeout = Duration::from_secs(self.llm_timeout as u64);
        Some(Endpoint {
            timeout,
            ..self.endpoint("llm", url, "chat/completions", &model, &self.llm_key)
        })
    }

    /// Lists the variables from which keys are read.
    pub fn key_variables(&self) -> Vec<String> {
        let keys = [&self.embedding_key, &self.rerank_key, &self.llm_key].into_iter().flatten();
        let mut names: Vec<String> = keys.filter_map(|key| key.variable.clone()).collect();
        names.sort();
        names.dedup();
        names
    }

    /// Puts an endpoint together. `url` may be the API's base or the whole route.
    fn endpoint(
        &self,
        setting: &'static str,
        url: &str,
        route: &str,
        model: &Option<String>,
        key: &Option<ApiKey>,
    ) -> Endpoint {
        let base = url.trim_end_matches('/');
        let is_whole = base.ends_with(route) || base.contains('?');
        Endpoint {
            setting,
            url: if is_whole { base.to_owned() } else { format!("{base}/{route}") },
            model: model.clone(),
            key: key.clone(),
            timeout: Duration::from_secs(self.provider_timeout as u64),
        }
    }
}

/// The address and the usual model of a well-known service.
pub struct Preset {
    pub name: &'static str,
    pub url: &'static str,
    pub model: &'static str,
}

const PRESETS: &[Preset] = &[
    Preset { name: "deepseek", url: "https://api.deepseek.com/v1", model: "deepseek-flash" },
    Preset { name: "openai", url: "https://api.openai.com/v1", model: "gpt-4o-mini" },
    Preset { name: "local", url: "http://127.0.0.1:11434/v1", model: "qwen2.5" },
];

/// Finds the preset of this name.
pub fn preset(name: &str) -> Result<&'static Preset> {
    let known = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name));
    known.ok_or_else(|| {
        Error::invalid(format!("`{name}` is not a preset"))
            .with_hint("use deepseek, openai or local, or set `llm_url`")
    })
}

/// Checks that the value of the setting `key` is an HTTP or HTTPS address.
pub fn address(key: &str, text: &str) -> Result<String> {
    match text.split_once("://") {
        Some(("http" | "https", rest))
            if !rest.is_empty() && !rest.contains(char::is_whitespace) =>
        {
            Ok(text.to_owned())
        }
        _ => Err(Error::invalid(format!(
            "`{key}` must be an address that starts with https:// or http://"
        ))),
    }
}

/// An API key, or the variable that holds one. It is never shown.
#[derive(Clone)]
pub struct ApiKey {
    variable: Option<String>,
    value: Option<String>,
}

impl ApiKey {
    /// Reads a key, or a variable's name written as `$NAME`, `${NAME}` or `env:NAME`.
    pub fn read(text: &str, environment: &Environment) -> Self {
        let variable = text
            .strip_prefix('$')
            .map(|name| name.trim_matches(['{', '}']))
            .or(text.strip_prefix("env:"));
        let value = variable.map_or(Some(text), |name| environment.get(name));
        Self { variable: variable.map(str::to_owned), value: value.map(str::to_owned) }
    }

    /// Returns the key itself, for a request. It fails if its variable is not set.
    pub fn reveal(&self) -> Result<&str> {
        self.value.as_deref().ok_or_else(|| {
            Error::invalid(format!("the variable {self}, which should hold the key, is not set"))
                .with_hint("export it, or put the key itself in the settings")
        })
    }
}

impl fmt::Display for ApiKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.variable {
            Some(name) => write!(formatter, "${name}"),
            None => formatter.write_str(secrets::MASK),
        }
    }
}

impl fmt::Debug for ApiKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Serialize for ApiKey {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
