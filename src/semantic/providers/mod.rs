//! Requests to the services that the user has configured. Whatever is sent has its secrets masked.

mod chat;
mod embeddings;
mod rerank;

use std::{
    fmt::Display,
    thread,
    time::{Duration, Instant},
};

use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::{chat::ask, embeddings::embed, rerank::rerank};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        http, limits, secrets,
        text::{first_chars, one_line},
    },
    config::settings::Endpoint,
};

/// How often a request is made in all, if the service is busy or fails.
const TRIES: u32 = 3;
/// The first pause between two tries, if the service names none.
const PAUSE: Duration = Duration::from_millis(250);
/// How much of a service's own words an error quotes.
const QUOTED_CHARACTERS: usize = 160;

/// Posts `request` and reads the reply, pauses and repeats included, within the endpoint's time.
fn post<T: DeserializeOwned>(endpoint: &Endpoint, request: Value) -> Result<T> {
    offer(endpoint, request)?
}

/// Does the same. The inner error means that the service does not take the request in this form.
fn offer<T: DeserializeOwned>(endpoint: &Endpoint, mut request: Value) -> Result<Result<T>> {
    if let Some(model) = &endpoint.model {
        request["model"] = model.as_str().into();
    }
    let key = endpoint.key.as_ref().map(|key| key.reveal()).transpose()?;
    let deadline = Instant::now() + endpoint.timeout;
    let time_left = || deadline.saturating_duration_since(Instant::now());
    let request_error = |cause: ureq::Error| match cause {
        ureq::Error::Timeout(_) => {
            failure(endpoint, format!("timed out after {:?}", endpoint.timeout))
        }
        cause => failure(endpoint, format!("could not be used: {cause}")),
    };
    let mut tries = 0;
    loop {
        tries += 1;
        let mut call = http::client(&endpoint.url, time_left()).post(&endpoint.url);
        if let Some(key) = key {
            call = call.header("Authorization", format!("Bearer {key}"));
        }
        let mut reply = call.send_json(&request).map_err(request_error)?;
        let named_pause = reply.headers().get("Retry-After").and_then(|value| {
            Duration::try_from_secs_f64(value.to_str().ok()?.trim().parse().ok()?).ok()
        });
        let status = reply.status();
        let pause = named_pause.unwrap_or(PAUSE * tries);
        if matches!(status.as_u16(), 429 | 500 | 502..=504 | 529)
            && tries < TRIES
            && pause < time_left()
        {
            thread::sleep(pause);
            continue;
        }
        let body = reply
            .body_mut()
            .with_config()
            .limit(limits::REPLY_BYTES)
            .read_to_vec()
            .map_err(request_error)?;
        if !status.is_success() {
            let what = format!("answered {status} {}", quote_refusal(&body, key));
            let error = failure(endpoint, what.trim_end());
            let is_about_form = matches!(status.as_u16(), 400 | 413 | 422);
            return if is_about_form { Ok(Err(error)) } else { Err(error) };
        }
        return read_reply(endpoint, &body).map(Ok);
    }
}

/// Returns the start of what a service said, without the `key`: services quote a wrong key back.
fn quote_refusal(body: &[u8], key: Option<&str>) -> String {
    let mut said = one_line(&String::from_utf8_lossy(&body[..body.len().min(4096)]));
    if let Some(key) = key {
        said = said.replace(key, secrets::MASK);
    }
    first_chars(&said, QUOTED_CHARACTERS).to_owned()
}

fn read_reply<T: DeserializeOwned>(endpoint: &Endpoint, body: &[u8]) -> Result<T> {
    if body.trim_ascii().is_empty() {
        return Err(failure(endpoint, "sent an empty reply"));
    }
    serde_json::from_slice(body).map_err(|cause| {
        let cause = cause.to_string();
        let cause = first_chars(&cause, QUOTED_CHARACTERS);
        failure(endpoint, format!("sent a malformed reply: {cause}"))
    })
}

/// Returns an error that says `what` the provider did, and names the settings to check.
fn failure(endpoint: &Endpoint, what: impl Display) -> Error {
    let name = endpoint.setting;
    Error::new(ErrorKind::Io, format!("the {name} provider {what}"))
        .with_hint(format!("check `{name}_url`, `{name}_model`, `{name}_key` and the time-out"))
}

/// Returns the texts with their secrets masked.
fn masked(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| secrets::redact(text).into_owned()).collect()
}
