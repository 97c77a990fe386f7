//! The settings as they may be shown.

use serde_json::Value;

use super::values::Settings;
use crate::base::{
    error::{Error, Result},
    secrets,
};

impl Settings {
    /// Returns each key with its value, with any secret in either masked.
    pub(crate) fn shown(&self) -> Result<Value> {
        Ok(masked(serde_json::to_value(self).map_err(Error::invalid)?))
    }
}

fn masked(value: Value) -> Value {
    match value {
        Value::String(text) => secrets::redact(&text).into(),
        Value::Array(items) => items.into_iter().map(masked).collect(),
        Value::Object(entries) => entries
            .into_iter()
            .map(|(key, value)| (secrets::redact(&key).into_owned(), masked(value)))
            .collect(),
        other => other,
    }
}
