//! What a handler answers, and how that becomes a response.

use axum::{
    Json,
    http::{HeaderName, HeaderValue, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::Serialize;

use super::{ROOT, input::pairs};
use crate::{
    doors::web::failure::{Failure, Outcome},
    memory::{Saved, Verdict},
};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

pub type Answer<T> = Outcome<Reply<T>>;

/// A JSON object, and what its headers say.
pub struct Reply<T> {
    body: T,
    status: StatusCode,
    headers: Vec<(HeaderName, String)>,
    next_offset: Option<usize>,
}

/// The notes that a change touched.
#[derive(Serialize, JsonSchema)]
pub struct SavedNotes {
    pub results: Vec<Saved>,
}

/// What any answer may have besides its own fields.
#[derive(Serialize, JsonSchema)]
pub struct Remarks {
    /// What the CLI would print as warnings, such as that a secret was masked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    /// The change that the request made, as history and undo name it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub operation: Option<String>,
}

#[derive(Serialize)]
struct Remarked<T> {
    #[serde(flatten)]
    body: T,
    #[serde(flatten)]
    remarks: Remarks,
}

impl Reply<SavedNotes> {
    pub fn saved(results: Vec<Saved>) -> Self {
        Self::new(SavedNotes { results })
    }
}

impl Reply<Saved> {
    /// 201, with the address of the new note; 200 if it was there already and nothing was written.
    pub fn created(saved: Saved) -> Self {
        if matches!(saved.verdict, Some(Verdict::Duplicate | Verdict::Rejected)) {
            return Self::new(saved);
        }
        let location = format!("{ROOT}/notes/{}", utf8_percent_encode(&saved.id, ESCAPED));
        Self {
            status: StatusCode::CREATED,
            headers: vec![(header::LOCATION, location)],
            ..Self::new(saved)
        }
    }
}

impl<T: Serialize> Reply<T> {
    pub fn new(body: T) -> Self {
        Self { body, status: StatusCode::OK, headers: Vec::new(), next_offset: None }
    }

    pub fn with_revision(mut self, revision: &str) -> Self {
        self.headers.push((header::ETAG, format!("\"{revision}\"")));
        self
    }

    /// Links to the next page, if there is one.
    pub fn with_next(self, next_offset: Option<usize>) -> Self {
        Self { next_offset, ..self }
    }

    pub(super) fn into_response(self, uri: &Uri, remarks: Remarks) -> Response {
        let next = self.next_offset.map(|offset| {
            let kept = pairs(uri.query().unwrap_or_default(), &["offset"], false);
            let query: String = kept.flat_map(|pair| [pair, "&"]).collect();
            (header::LINK, format!("<{}?{query}offset={offset}>; rel=\"next\"", uri.path()))
        });
        let body = Remarked { body: self.body, remarks };
        let mut response = Json(body).into_response();
        if response.status().is_success() {
            *response.status_mut() = self.status;
        }
        let headers = self.headers.into_iter().chain(next);
        response.headers_mut().extend(
            headers.filter_map(|(name, value)| Some((name, HeaderValue::try_from(value).ok()?))),
        );
        response
    }
}

/// The answer to a change of one note.
pub fn only(saved: Vec<Saved>) -> Answer<Saved> {
    saved.into_iter().next().map(Reply::new).ok_or_else(|| Failure::internal("no note was changed"))
}
