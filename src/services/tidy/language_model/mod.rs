//! The optional help of a language model, with a plan's drafts and with new proposals.
//!
//! Invariant: what the model writes only ever becomes a candidate, and if the model fails, the plan
//! or the proposal stays as it was.

mod drafts;
mod grounding;
mod proposals;

pub use self::{
    drafts::{find_notes_without_cues, reword_steps},
    proposals::refine,
};
use crate::{
    base::error::{Error, Result},
    config::settings::Endpoint,
    domain::scope::Rights,
    semantic::providers,
    storage::store::Store,
};

/// Returns the configured model, or an error if there is none or the caller may not use it.
pub fn require_model(store: &Store) -> Result<Endpoint> {
    // The model costs its owner money.
    store.caller.require(Rights::All)?;
    store.settings.providers.language_model().ok_or_else(|| {
        Error::invalid("no language model is set").with_hint(
            "run `mam config set llm_preset deepseek` (or openai, or local), or set `llm_url`",
        )
    })
}

/// Asks the model, if one is set, a question that holds no note. Returns its name.
pub fn check_language_model(store: &Store) -> Result<Option<String>> {
    store.caller.require(Rights::All)?;
    let Some(model) = store.settings.providers.language_model() else { return Ok(None) };
    let task = "The list is empty, as this is a test. The object is {\"ok\": true}.";
    providers::ask::<serde_json::Value>(&model, task, &[])?;
    Ok(Some(model.model.unwrap_or_else(|| "default".to_owned())))
}
