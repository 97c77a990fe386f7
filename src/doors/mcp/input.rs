//! Reads a tool's arguments as models really send them.

use rmcp::model::JsonObject;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::base::{
    error::{Error, Result},
    text::first_chars,
};

/// Reads the arguments of `tool`, whose `schema` says what each field is meant to be. An error
/// names the field.
pub fn read_arguments<A: DeserializeOwned>(
    tool: &str,
    schema: &JsonObject,
    mut arguments: Value,
) -> Result<A> {
    if let Some(fields) = arguments.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
        for (name, value) in fields {
            let kind = schema.get("properties").and_then(|all| all[name]["type"].as_str());
            if let Some(meant) = as_meant(value, kind.unwrap_or_default()) {
                *value = meant;
            }
        }
    }
    serde_path_to_error::deserialize(arguments).map_err(|fault| {
        let (field, cause) = (fault.path().to_string(), fault.inner().to_string());
        let cause = if field == "." { cause } else { format!("`{field}`: {cause}") };
        Error::invalid(format!("the arguments do not fit {tool}: {}", first_chars(&cause, 400)))
            .with_hint("correct that field, and call the tool again")
    })
}

/// Converts a value that was sent as text, or a text that was sent as a number, to its `kind`.
fn as_meant(value: &Value, kind: &str) -> Option<Value> {
    let text = match value {
        Value::Number(number) if kind == "string" => return Some(number.to_string().into()),
        Value::Number(number) if kind == "integer" => return whole(number.as_f64()?),
        Value::String(text) => text.trim(),
        _ => return None,
    };
    match kind {
        "array" if text.is_empty() => Some(Value::Array(Vec::new())),
        "array" if text.starts_with("[\"") => serde_json::from_str(text).ok(),
        "array" => {
            Some(serde_json::from_str(text).map_or_else(|_| vec![text].into(), Value::Array))
        }
        "integer" => whole(text.parse().ok()?),
        "boolean" | "number" => serde_json::from_str(&text.to_lowercase()).ok(),
        _ => None,
    }
}

/// Returns a number such as `5.0` as an integer.
fn whole(number: f64) -> Option<Value> {
    (number.fract() == 0.0).then(|| (number as i64).into())
}
