//! Who is asking: the main token, the extra tokens and the browsers that have signed in.

mod limiter;
mod sign_in;
mod token_store;
mod tokens;

use axum::http::{HeaderMap, HeaderValue, StatusCode, header};

pub use self::{
    limiter::Limiter,
    sign_in::{SIGN_IN, sign_in, sign_in_link, sign_out},
    tokens::{AccessToken, Tokens},
};
use super::{
    app::App,
    failure::{HttpError, HttpResult},
};
use crate::{
    config::settings::Settings,
    domain::scope::{Caller, Grant, Rights},
};

/// A credential that has been checked.
#[derive(Clone, Debug)]
pub enum Credential {
    /// The main token. Programs hold it too, so it is never a person's consent.
    Owner,
    /// The cookie of a browser that a person signed in, with that sign-in's number.
    Browser(String),
    /// A token from `mam token create`, with limited rights.
    Extra(AccessToken),
}

impl Credential {
    /// Finds and checks a request's credential. If it has an `Authorization` header, its cookie is
    /// ignored.
    pub fn of(app: &App, headers: &HeaderMap) -> HttpResult<Self> {
        let Some(authorization) = headers.get(header::AUTHORIZATION) else {
            let session = sign_in::session(app, headers);
            return session.map(Self::Browser).ok_or_else(|| unauthorized("a token is needed"));
        };
        if let Some(secret) = bearer_secret(authorization) {
            let tokens = Tokens::new(&app.first_settings);
            if tokens.is_main(secret) {
                return Ok(Self::Owner);
            }
            if let Some(token) = tokens.find(secret) {
                return Ok(Self::Extra(token));
            }
        }
        Err(unauthorized("this token is not known here, or was revoked"))
    }

    /// Returns the caller that this credential stands for, and their rights.
    pub fn grant(&self, settings: &Settings) -> Grant {
        match self {
            Self::Extra(token) => token.grant(),
            // The server's own folder and variables say nothing about its clients.
            Self::Owner | Self::Browser(_) => Grant {
                caller: Caller { user: settings.user.clone(), ..Caller::default() },
                rights: Rights::All,
            },
        }
    }

    /// Returns the key under which its requests are counted, and how many it may make in a second.
    pub fn allowance(&self, app: &App) -> (String, u32) {
        match self {
            Self::Owner => ("owner".to_owned(), app.options.rate_limit),
            Self::Browser(number) => (format!("browser {number}"), app.options.rate_limit),
            Self::Extra(token) => (format!("token {}", token.name), token.rate_limit),
        }
    }
}

/// Returns the secret in an `Authorization` header, if its scheme is `Bearer`.
fn bearer_secret(authorization: &HeaderValue) -> Option<&str> {
    let (scheme, secret) = authorization.to_str().ok()?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("bearer") { Some(secret.trim()) } else { None }
}

fn unauthorized(message: &str) -> HttpError {
    let hint = "send `Authorization: Bearer` with the content of `token` in `state_dir`, or sign a \
                browser in with `mam ui`";
    HttpError::new(StatusCode::UNAUTHORIZED, "unauthorized", message, hint)
}
