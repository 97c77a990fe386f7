//! From a query or a body to a handler's input, with the name of the field that is at fault.

use axum::http::Uri;
use percent_encoding::percent_decode_str;
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};

use super::call::Scopes;
use crate::{
    base::text::Source,
    doors::web::failure::{HttpError, HttpResult},
};

/// The input of a route that takes none.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

/// The keys with which any query may name its scopes.
const SCOPE_KEYS: [&str; 5] = ["project", "repo", "workspace", "user", "tenant"];

/// Reads the scopes that a request's query names.
pub fn scopes_from_query(uri: &Uri) -> HttpResult<Scopes> {
    from_pairs(pairs(uri, |key| SCOPE_KEYS.contains(&key)))
}

/// Reads the rest of the query as a handler's input.
pub fn from_query<T: DeserializeOwned>(uri: &Uri) -> HttpResult<T> {
    from_pairs(pairs(uri, |key| !SCOPE_KEYS.contains(&key)))
}

/// Returns the `key=value` pairs of a query, still encoded, whose key `is_wanted`.
pub fn pairs(uri: &Uri, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = &str> {
    uri.query().unwrap_or_default().split('&').filter(move |pair| {
        let key = pair.split('=').next().unwrap_or_default();
        !pair.is_empty() && is_wanted(&percent_decode_str(key).decode_utf8_lossy())
    })
}

fn from_pairs<'a, T: DeserializeOwned>(pairs: impl Iterator<Item = &'a str>) -> HttpResult<T> {
    let query = pairs.collect::<Vec<_>>().join("&");
    serde_path_to_error::deserialize(serde_html_form::Deserializer::from_bytes(query.as_bytes()))
        .map_err(|cause| HttpError::malformed(format!("the query cannot be used: {cause}")))
}

/// Reads a JSON body as a handler's input; an empty body counts as `{}`. A file that is sent as it
/// was saved may start with a byte-order mark, of UTF-8 or UTF-16.
pub fn from_body<T: DeserializeOwned>(bytes: &[u8]) -> HttpResult<T> {
    let source = Source::decode(bytes);
    let unusable = |cause: &dyn std::fmt::Display| {
        HttpError::malformed(format!("the body cannot be used: {cause}"))
    };
    if !source.is_valid() {
        return Err(unusable(&"it is not UTF-8"));
    }
    let text = match source.text.trim() {
        "" => "{}",
        // Serde would read a list as the fields in their order.
        text if !text.starts_with('{') => return Err(unusable(&"it is not a JSON object")),
        text => text,
    };
    let mut json = serde_json::Deserializer::from_str(text);
    let input = serde_path_to_error::deserialize(&mut json).map_err(|cause| unusable(&cause))?;
    json.end().map_err(|cause| unusable(&cause))?;
    Ok(input)
}
