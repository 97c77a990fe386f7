//! The one shape of every refusal, and its status code.

use std::fmt::Display;

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{
    error::{Error, ErrorKind, printable},
    text::{first_chars, without_folders},
};

/// The most characters in a message. Messages quote their input, which may be megabytes long.
const LONGEST_MESSAGE: usize = 2000;

/// The result of a step that may refuse the request.
pub type HttpResult<T> = Result<T, HttpError>;

/// Why a request was refused.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Failure")]
pub struct HttpError {
    #[serde(skip)]
    pub status: StatusCode,
    pub error: ErrorDetail,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Cause")]
pub struct ErrorDetail {
    /// One word for programs, such as `not_found` or `changed`.
    pub code: &'static str,
    /// What went wrong.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
}

impl HttpError {
    /// Makes a refusal. An empty `hint` is left out, and no hint names a command-line flag.
    pub fn new(status: StatusCode, code: &'static str, message: impl Display, hint: &str) -> Self {
        let message = first_chars(&printable(message), LONGEST_MESSAGE).to_owned();
        let hint = if hint.is_empty() { None } else { Some(hint.to_owned()) };
        Self { status, error: ErrorDetail { code, message, hint } }
    }

    /// Refuses a request that does not have the form that its route takes.
    pub fn malformed(message: impl Display) -> Self {
        let hint = "/api/v1/openapi.json describes each request";
        Self::new(StatusCode::BAD_REQUEST, "invalid", message, hint)
    }

    /// Returns the same refusal without the folders of any file that its message names.
    pub fn without_folders(mut self) -> Self {
        self.error.message = without_folders(&self.error.message);
        self
    }

    /// Reports a fault of the server's own.
    pub fn internal(cause: impl Display) -> Self {
        let hint = "try again; if it lasts, report it with the server's log";
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", cause, hint)
    }
}

impl From<Error> for HttpError {
    fn from(error: Error) -> Self {
        let (status, code) = match error.kind() {
            ErrorKind::Invalid => (StatusCode::BAD_REQUEST, "invalid"),
            ErrorKind::NotFound => (StatusCode::NOT_FOUND, "not_found"),
            ErrorKind::Ambiguous => (StatusCode::CONFLICT, "ambiguous"),
            ErrorKind::Forbidden => (StatusCode::FORBIDDEN, "forbidden"),
            ErrorKind::NeedsHuman => (StatusCode::FORBIDDEN, "needs_human"),
            ErrorKind::Changed => (StatusCode::CONFLICT, "changed"),
            ErrorKind::Busy => (StatusCode::SERVICE_UNAVAILABLE, "busy"),
            ErrorKind::Io => (StatusCode::INTERNAL_SERVER_ERROR, "io"),
            ErrorKind::Index => (StatusCode::INTERNAL_SERVER_ERROR, "index"),
        };
        Self::new(status, code, &error, error.plain_hint().unwrap_or_default())
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(&self)).into_response();
        // Two kinds of status call for a header: how to sign in, and when to try again.
        let extra = match self.status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
            // The slowest rate that can be set is one request a second.
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                Some((header::RETRY_AFTER, "1"))
            }
            _ => None,
        };
        if let Some((name, value)) = extra {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        // The guard logs the error from here.
        response.extensions_mut().insert(self);
        response
    }
}
