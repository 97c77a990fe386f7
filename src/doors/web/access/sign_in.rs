//! How a person's browser gets its cookie.
//!
//! Invariant: a link is made by writing in `state_dir` and by no request, so that no token can be
//! traded for the cookie, which counts as a person's consent.

use std::{fs, sync::Arc};

use axum::{
    extract::{RawQuery, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Redirect, Response},
};
use serde::{Deserialize, Serialize};

use super::{Tokens, token_store::TokenStore};
use crate::{
    base::{
        clock::Clock,
        error::Result,
        text::{random_hex, short_hash},
    },
    config::settings::Settings,
    doors::web::{
        app::App,
        failure::{Failure, Outcome},
        page,
    },
    memory::Vault,
};

pub const SIGN_IN: &str = "/sign-in";
const LINK_SECONDS: i64 = 10 * 60;
const SESSION_SECONDS: i64 = 30 * 24 * 60 * 60;

/// A link that has not been used, or a browser that has signed in.
#[derive(Serialize, Deserialize)]
struct Pass {
    number: String,
    /// In milliseconds.
    expires: i64,
    /// Stands for the main token and the vault, so that a new token signs every browser out.
    issuer: String,
}

impl Pass {
    fn issue(settings: &Settings, kind: &str, seconds: i64) -> Result<String> {
        let (token_store, now) = (token_store(settings, kind), Clock::System.now().0);
        for (path, _) in token_store.all::<Self>().iter().filter(|(_, pass)| pass.expires <= now) {
            let _ = fs::remove_file(path);
        }
        let expires = now + seconds * 1000;
        token_store.issue(&Self { number: random_hex(), expires, issuer: issuer(settings) })
    }

    fn holds(&self, settings: &Settings) -> bool {
        self.expires > Clock::System.now().0 && self.issuer == issuer(settings)
    }
}

fn token_store(settings: &Settings, kind: &str) -> TokenStore {
    TokenStore(settings.state_dir.join("access").join(kind))
}

fn issuer(settings: &Settings) -> String {
    let parts = (Tokens::new(settings).main_hash(), Vault::new(settings).key);
    short_hash(format!("{parts:?}").as_bytes(), 16)
}

/// A link that signs one browser in to the server at `url`.
pub fn sign_in_link(settings: &Settings, url: &str) -> Result<String> {
    Ok(format!("{url}{SIGN_IN}?code={}", Pass::issue(settings, "links", LINK_SECONDS)?))
}

/// Trades a link for a cookie, and sends the browser on so that the code leaves its address bar.
pub async fn sign_in(
    State(app): State<Arc<App>>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Outcome<Response> {
    let settings = &app.first_settings;
    let code = query.as_deref().and_then(|query| query.strip_prefix("code=")).unwrap_or_default();
    if token_store(settings, "links").take::<Pass>(code).is_some_and(|pass| pass.holds(settings)) {
        let secret = Pass::issue(settings, "browsers", SESSION_SECONDS)?;
        let cookie = cookie(&app, &headers, &secret, SESSION_SECONDS);
        return Ok(([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response());
    }
    if session(&app, &headers).is_some() {
        return Ok(Redirect::to("/").into_response());
    }
    let message = "this link has been used, or has expired";
    let hint = "run `mam ui` again";
    Ok(page::refusal(
        Failure::new(StatusCode::UNAUTHORIZED, "unauthorized", message, hint),
        &headers,
    ))
}

pub async fn sign_out(State(app): State<Arc<App>>, headers: HeaderMap) -> Response {
    for secret in cookies(&app, &headers) {
        token_store(&app.first_settings, "browsers").take::<Pass>(secret);
    }
    (StatusCode::NO_CONTENT, [(header::SET_COOKIE, cookie(&app, &headers, "", 0))]).into_response()
}

/// The number of the sign-in whose cookie the request has.
pub fn session(app: &App, headers: &HeaderMap) -> Option<String> {
    let settings = &app.first_settings;
    cookies(app, headers)
        .filter_map(|secret| token_store(settings, "browsers").find::<Pass>(secret))
        .find_map(|pass| pass.holds(settings).then_some(pass.number))
}

/// Cookies know no ports, so the name keeps the servers of two vaults apart.
fn cookie_start(app: &App) -> String {
    format!("mam_{}=", app.options.address.port())
}

fn cookies<'a>(app: &App, headers: &'a HeaderMap) -> impl Iterator<Item = &'a str> {
    let start = cookie_start(app);
    // Another program's cookie on this host may be any bytes.
    let lines = headers.get_all(header::COOKIE).iter().map(|line| line.as_bytes());
    lines
        .flat_map(|line| line.split(|byte| *byte == b';'))
        .filter_map(move |pair| str::from_utf8(pair).ok()?.trim().strip_prefix(&start))
}

fn cookie(app: &App, headers: &HeaderMap, secret: &str, seconds: i64) -> String {
    let is_tls = headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
    let (start, secure) = (cookie_start(app), if is_tls { "; Secure" } else { "" });
    format!("{start}{secret}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}")
}
