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
    doors::web::failure::{HttpError, HttpResult},
    memory::{Saved, Verdict},
};

/// The characters of an id that are escaped in an address.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// What a handler returns.
pub type Answer<T> = HttpResult<Reply<T>>;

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

/// A reply's body and its remarks, as one JSON object.
#[derive(Serialize)]
struct WithRemarks<T> {
    #[serde(flatten)]
    body: T,
    #[serde(flatten)]
    remarks: Remarks,
}

impl Reply<SavedNotes> {
    /// Answers with the notes that a change touched.
    pub fn saved(results: Vec<Saved>) -> Self {
        Self::new(SavedNotes { results: results.into_iter().map(in_plain_words).collect() })
    }
}

impl Reply<Saved> {
    /// Answers with the one note that was saved.
    pub fn one(saved: Saved) -> Self {
        Self::new(in_plain_words(saved))
    }

    /// Answers 201 with the address of the new note, or 200 if it was there already and nothing was
    /// written.
    pub fn created(saved: Saved) -> Self {
        if matches!(saved.verdict, Some(Verdict::Duplicate | Verdict::Rejected)) {
            return Self::one(saved);
        }
        let location = format!("{ROOT}/notes/{}", utf8_percent_encode(&saved.id, ESCAPED));
        Self {
            status: StatusCode::CREATED,
            headers: vec![(header::LOCATION, location)],
            ..Self::one(saved)
        }
    }
}

impl<T: Serialize> Reply<T> {
    /// Answers 200 with `body`. A `Saved` goes through [`Reply::one`] or [`in_plain_words`] first.
    pub fn new(body: T) -> Self {
        Self { body, status: StatusCode::OK, headers: Vec::new(), next_offset: None }
    }

    /// Gives a note's revision as the `ETag`.
    pub fn with_revision(mut self, revision: &str) -> Self {
        self.headers.push((header::ETAG, format!("\"{revision}\"")));
        self
    }

    /// Links to the next page, if there is one.
    pub fn with_next(self, next_offset: Option<usize>) -> Self {
        Self { next_offset, ..self }
    }

    /// Makes the response to the request at `uri`.
    pub(super) fn into_response(mut self, uri: &Uri, remarks: Remarks) -> Response {
        if let Some(offset) = self.next_offset {
            self.headers.push((header::LINK, next_page_link(uri, offset)));
        }
        let mut response = Json(WithRemarks { body: self.body, remarks }).into_response();
        if response.status().is_success() {
            *response.status_mut() = self.status;
        }
        for (name, value) in self.headers {
            if let Ok(value) = HeaderValue::try_from(value) {
                response.headers_mut().insert(name, value);
            }
        }
        response
    }
}

/// Words a saved note's next step with no command or flag, as a client of the API has no command
/// line. Every `Saved` in a reply passes through here.
pub fn in_plain_words(mut saved: Saved) -> Saved {
    saved.next = saved.next_step.as_ref().map(|step| step.plain_words());
    saved
}

/// Returns the `Link` header that repeats the request at `offset`.
fn next_page_link(uri: &Uri, offset: usize) -> String {
    let query: String = pairs(uri, |key| key != "offset").flat_map(|pair| [pair, "&"]).collect();
    format!("<{}?{query}offset={offset}>; rel=\"next\"", uri.path())
}

/// Answers a change of one note, for which the library returns a list.
pub fn only(saved: Vec<Saved>) -> Answer<Saved> {
    saved
        .into_iter()
        .next()
        .map(Reply::one)
        .ok_or_else(|| HttpError::internal("no note was changed"))
}
