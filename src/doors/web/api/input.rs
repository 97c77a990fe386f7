//! From a query or a body to a handler's input, with the name of the field that is at fault.

use percent_encoding::percent_decode_str;
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    base::text::Source,
    doors::web::failure::{Failure, Outcome},
};

/// The input of a route that takes none.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

/// The `key=value` pairs of a query, still encoded, whose key is or is not one of `keys`.
pub fn pairs<'a>(query: &'a str, keys: &'a [&str], wanted: bool) -> impl Iterator<Item = &'a str> {
    query.split('&').filter(move |pair| {
        let key =
            percent_decode_str(pair.split('=').next().unwrap_or_default()).decode_utf8_lossy();
        !pair.is_empty() && keys.contains(&&*key) == wanted
    })
}

pub fn from_query<'a, T: DeserializeOwned>(pairs: impl Iterator<Item = &'a str>) -> Outcome<T> {
    let query = pairs.collect::<Vec<_>>().join("&");
    serde_path_to_error::deserialize(serde_html_form::Deserializer::from_bytes(query.as_bytes()))
        .map_err(|cause| Failure::malformed(format!("the query cannot be used: {cause}")))
}

/// No body is an empty object. A file that is sent as it was saved may have a mark, or be UTF-16.
pub fn from_body<T: DeserializeOwned>(bytes: &[u8]) -> Outcome<T> {
    let source = Source::decode(bytes);
    let unusable = |cause: &dyn std::fmt::Display| {
        Failure::malformed(format!("the body cannot be used: {cause}"))
    };
    let text = match source.text.trim() {
        _ if source.guessed_encoding().is_some() => return Err(unusable(&"it is not UTF-8")),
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
