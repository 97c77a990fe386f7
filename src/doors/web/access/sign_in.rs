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
        failure::{HttpError, HttpResult},
        page,
    },
    memory::Memory,
};

/// The path of a sign-in link.
pub const SIGN_IN: &str = "/sign-in";
/// The folder, under `access` in `state_dir`, of the links that have not been used.
const LINKS: &str = "links";
/// The folder there of the browsers that have signed in.
const BROWSERS: &str = "browsers";
/// How long a link can be used.
const LINK_SECONDS: i64 = 10 * 60;
/// How long a browser stays signed in.
const SESSION_SECONDS: i64 = 30 * 24 * 60 * 60;

/// A link that has not been used, or a browser that has signed in.
#[derive(Serialize, Deserialize)]
struct SignInRecord {
    /// A random name for this sign-in, under which its requests are counted.
    number: String,
    /// When it ends, in milliseconds since 1970.
    expires: i64,
    /// Stands for the main token and the vault, so that a new token signs every browser out.
    issuer: String,
}

impl SignInRecord {
    /// Stores a record that lasts `seconds`, removes the expired ones, and returns the new secret.
    fn issue(settings: &Settings, kind: &str, seconds: i64) -> Result<String> {
        let token_store = token_store(settings, kind);
        let now = Clock::System.now().0;
        for (path, record) in token_store.all::<Self>() {
            if record.expires <= now {
                let _ = fs::remove_file(path);
            }
        }
        let expires = now + seconds * 1000;
        token_store.issue(&Self { number: random_hex(), expires, issuer: issuer(settings) })
    }

    /// Returns whether it has not expired, and was issued for this vault and main token.
    fn is_valid(&self, settings: &Settings) -> bool {
        self.expires > Clock::System.now().0 && self.issuer == issuer(settings)
    }
}

fn token_store(settings: &Settings, kind: &str) -> TokenStore {
    TokenStore(settings.state_dir.join("access").join(kind))
}

/// Returns a hash of the main token and the vault as they are now.
fn issuer(settings: &Settings) -> String {
    let parts = (Tokens::new(settings).main_hash(), Memory::vault_key(settings));
    short_hash(format!("{parts:?}").as_bytes(), 16)
}

/// Makes a link that signs one browser in to the server at `url`.
pub fn sign_in_link(settings: &Settings, url: &str) -> Result<String> {
    Ok(format!("{url}{SIGN_IN}?code={}", SignInRecord::issue(settings, LINKS, LINK_SECONDS)?))
}

/// Trades a link for a cookie, and sends the browser on so that the code leaves its address bar.
pub async fn sign_in(
    State(app): State<Arc<App>>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> HttpResult<Response> {
    let settings = &app.first_settings;
    let code = query.as_deref().and_then(|query| query.strip_prefix("code=")).unwrap_or_default();
    if token_store(settings, LINKS)
        .take::<SignInRecord>(code)
        .is_some_and(|record| record.is_valid(settings))
    {
        let secret = SignInRecord::issue(settings, BROWSERS, SESSION_SECONDS)?;
        let cookie = cookie(&app, &headers, &secret, SESSION_SECONDS);
        return Ok(([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response());
    }
    if session(&app, &headers).is_some() {
        return Ok(Redirect::to("/").into_response());
    }
    let message = "this link has been used, or has expired";
    let hint = "run `mam ui` again";
    Ok(page::refusal(
        HttpError::new(StatusCode::UNAUTHORIZED, "unauthorized", message, hint),
        &headers,
    ))
}

/// Revokes the browser's cookie, and tells the browser to drop it.
pub async fn sign_out(State(app): State<Arc<App>>, headers: HeaderMap) -> Response {
    for secret in cookies(&app, &headers) {
        token_store(&app.first_settings, BROWSERS).take::<SignInRecord>(secret);
    }
    (StatusCode::NO_CONTENT, [(header::SET_COOKIE, cookie(&app, &headers, "", 0))]).into_response()
}

/// Returns the number of the valid sign-in whose cookie the request has.
pub fn session(app: &App, headers: &HeaderMap) -> Option<String> {
    let settings = &app.first_settings;
    cookies(app, headers)
        .filter_map(|secret| token_store(settings, BROWSERS).find::<SignInRecord>(secret))
        .find(|record| record.is_valid(settings))
        .map(|record| record.number)
}

/// Returns our cookie's name with its `=`. Browsers share cookies between ports, so the name holds
/// the port to keep the servers of two vaults apart.
fn cookie_prefix(app: &App) -> String {
    format!("mam_{}=", app.options.address.port())
}

/// Returns the value of each cookie in the request that has our name.
fn cookies<'a>(app: &App, headers: &'a HeaderMap) -> impl Iterator<Item = &'a str> {
    let start = cookie_prefix(app);
    // Another program's cookie on this host may be any bytes.
    let lines = headers.get_all(header::COOKIE).iter().map(|line| line.as_bytes());
    lines
        .flat_map(|line| line.split(|byte| *byte == b';'))
        .filter_map(move |pair| str::from_utf8(pair).ok()?.trim().strip_prefix(&start))
}

/// Returns the `Set-Cookie` value that keeps `secret` for `seconds`.
fn cookie(app: &App, headers: &HeaderMap, secret: &str, seconds: i64) -> String {
    let is_tls = headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
    let start = cookie_prefix(app);
    let secure = if is_tls { "; Secure" } else { "" };
    format!("{start}{secret}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}")
}
