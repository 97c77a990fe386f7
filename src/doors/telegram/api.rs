//! Calls to the Bot API, at the pace that it asks for.

use std::{
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use super::POLL_SECONDS;
use crate::base::{
    error::{Error, ErrorKind, Result},
    http, limits, secrets,
    text::{first_chars, one_line},
};

/// Telegram asks for no more than one message a second in a chat.
const PACE: Duration = Duration::from_secs(1);
/// How often a call is made in all, unless it is one that the bot cannot do without.
const TRIES: u32 = 3;

pub struct Api<'a> {
    client: ureq::Agent,
    url: &'a str,
    token: &'a str,
    /// Whether to wait out a network that is down.
    is_patient: bool,
    last_message: Option<Instant>,
    say: &'a dyn Fn(&str),
}

enum Failure {
    /// Too many requests: the same one may be made again after this long.
    SlowDown(Duration),
    /// The network or the server failed.
    Passing(String),
    Refused(u16, String),
}

impl<'a> Api<'a> {
    pub fn new(
        url: &'a str,
        token: &'a str,
        is_patient: bool,
        say: &'a dyn Fn(&str),
    ) -> Result<Self> {
        // The token is part of each address.
        if !token.contains(':')
            || !token.chars().all(|c| c.is_ascii_alphanumeric() || ":_-".contains(c))
        {
            return Err(Error::invalid("`telegram_token` is not a bot's token")
                .with_hint("copy it from @BotFather: digits, a colon, and letters"));
        }
        let client = http::client(Duration::from_secs(POLL_SECONDS + 15));
        Ok(Self {
            client,
            url: url.trim_end_matches('/'),
            token,
            is_patient,
            last_message: None,
            say,
        })
    }

    /// The result of a call that the bot cannot go on without.
    pub fn fetch(&self, method: &str, request: &Value) -> Result<Value> {
        self.call(method, request, if self.is_patient { u32::MAX } else { TRIES })
    }

    /// Makes a call whose failure costs one answer, and must not end the bot.
    pub fn send(&self, method: &str, request: &Value) {
        if let Err(error) = self.call(method, request, TRIES) {
            (self.say)(&error.to_string());
        }
    }

    pub fn send_message(&mut self, request: &Value) {
        thread::sleep(
            self.last_message.map_or(Duration::ZERO, |last| PACE.saturating_sub(last.elapsed())),
        );
        self.send("sendMessage", request);
        self.last_message = Some(Instant::now());
    }

    fn call(&self, method: &str, request: &Value, most_tries: u32) -> Result<Value> {
        let failed = |why: &str, fix: &str| {
            Error::new(ErrorKind::Io, format!("Telegram's {method} failed: {why}")).with_hint(fix)
        };
        let mut tries = 0;
        loop {
            match self.post(method, request) {
                Ok(result) => return Ok(result),
                Err(Failure::SlowDown(pause)) => thread::sleep(pause),
                Err(Failure::Passing(why)) if tries + 1 < most_tries => {
                    let pause = 1 << tries.min(6);
                    (self.say)(&format!(
                        "Telegram's {method} failed: {why}; trying again in {pause} s"
                    ));
                    thread::sleep(Duration::from_secs(pause));
                    tries += 1;
                }
                Err(Failure::Passing(why)) => {
                    return Err(failed(&why, "check the network and `telegram_api_url`"));
                }
                Err(Failure::Refused(409, why)) => {
                    return Err(failed(
                        &why,
                        "stop the other program that uses this token, or delete its webhook",
                    ));
                }
                Err(Failure::Refused(_, why)) => {
                    return Err(failed(&why, "check `telegram_token` and `telegram_api_url`"));
                }
            }
        }
    }

    fn post(&self, method: &str, request: &Value) -> Result<Value, Failure> {
        let masked = |text: &str| {
            first_chars(&one_line(&text.replace(self.token, secrets::MASK)), 200).to_owned()
        };
        let broken = |cause: ureq::Error| Failure::Passing(masked(&cause.to_string()));
        let mut response = self
            .client
            .post(format!("{}/bot{}/{method}", self.url, self.token))
            .send_json(request)
            .map_err(broken)?;
        let status = response.status();
        let body = response
            .body_mut()
            .with_config()
            .limit(limits::REPLY_BYTES)
            .read_to_vec()
            .map_err(broken)?;
        let mut reply: Value = serde_json::from_slice(&body).unwrap_or_default();
        let why = reply["description"]
            .as_str()
            .map_or_else(|| format!("the answer, {status}, is not the Bot API's"), masked);
        match status.as_u16() {
            _ if reply["ok"] == true => Ok(reply["result"].take()),
            429 => Err(Failure::SlowDown(Duration::from_secs(
                reply["parameters"]["retry_after"].as_u64().unwrap_or(5).max(1),
            ))),
            code @ 400..500 => Err(Failure::Refused(code, why)),
            _ => Err(Failure::Passing(why)),
        }
    }
}
