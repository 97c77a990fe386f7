//! Who is asking: the main token, the extra tokens and the browsers that have signed in.

mod limiter;
mod sign_in;
mod token_store;
mod tokens;

use axum::http::{HeaderMap, StatusCode, header};

pub use self::{
    limiter::Limiter,
    sign_in::{SIGN_IN, sign_in, sign_in_link, sign_out},
    tokens::{Token, Tokens},
};
use super::{
    app::App,
    failure::{Failure, Outcome},
};
use crate::{
    config::settings::Settings,
    domain::scope::{Caller, Grant},
};

/// A credential that has been checked.
#[derive(Clone, Debug)]
pub enum Access {
    /// The main token. Programs hold it too, so it is never a person's consent.
    Owner,
    /// The cookie of a browser that a person signed in, with that sign-in's number.
    Browser(String),
    Extra(Token),
}

impl Access {
    /// A request with an `Authorization` header is judged by that alone.
    pub fn of(app: &App, headers: &HeaderMap) -> Outcome<Self> {
        let tokens = Tokens::new(&app.first_settings);
        let (found, message) = match headers.get(header::AUTHORIZATION) {
            Some(value) => {
                let secret = value.to_str().ok().and_then(|value| value.split_once(' '));
                let secret = secret.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
                let found = secret.map(|(_, secret)| secret.trim()).and_then(|secret| {
                    let owner = tokens.is_main(secret).then_some(Self::Owner);
                    owner.or_else(|| tokens.find(secret).map(Self::Extra))
                });
                (found, "this token is not known here, or was revoked")
            }
            None => (sign_in::session(app, headers).map(Self::Browser), "a token is needed"),
        };
        let hint = "send `Authorization: Bearer` with the content of `token` in `state_dir`, or \
                    sign a browser in with `mam ui`";
        found.ok_or_else(|| Failure::new(StatusCode::UNAUTHORIZED, "unauthorized", message, hint))
    }

    pub fn grant(&self, settings: &Settings) -> Grant {
        match self {
            Self::Extra(token) => token.grant(),
            // The server's own folder and variables say nothing about its clients.
            Self::Owner | Self::Browser(_) => Grant {
                caller: Caller { user: settings.user.clone(), ..Caller::default() },
                rights: crate::domain::scope::Rights::All,
            },
        }
    }

    /// The key under which its requests are counted, and how many it may make in a second.
    pub fn allowance(&self, app: &App) -> (String, u32) {
        match self {
            Self::Owner => ("owner".to_owned(), app.options.rate_limit),
            Self::Browser(number) => (format!("browser {number}"), app.options.rate_limit),
            Self::Extra(token) => (format!("token {}", token.name), token.rate_limit),
        }
    }
}
