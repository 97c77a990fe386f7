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

/// The pause between two messages. Telegram asks for no more than one a second in a chat.
const PACE: Duration = Duration::from_secs(1);
/// How often a call is made in all, unless it is one that the bot cannot do without.
const TRIES: u32 = 3;
/// How many conflicts in a row are not yet taken for another program with the same token.
const CONFLICTS_TO_WAIT_OUT: u32 = 3;

/// A client of the Bot API for one token.
pub struct BotApi<'a> {
    client: ureq::Agent,
    url: &'a str,
    token: &'a str,
    /// Whether to wait out a network that is down.
    retries_forever: bool,
    last_message: Option<Instant>,
    say: &'a dyn Fn(&str),
}

/// Why one request gave no result.
enum CallFailure {
    /// Too many requests: the same one may be made again after this long.
    SlowDown(Duration),
    /// The network or the server failed.
    Temporary(String),
    /// Telegram refused with this status, and would do so again.
    Refused(u16, String),
}

impl<'a> BotApi<'a> {
    /// Makes a client, if `token` has the form of a bot's token. Each failure that is not returned
    /// is told to `say`.
    pub fn new(
        url: &'a str,
        token: &'a str,
        retries_forever: bool,
        say: &'a dyn Fn(&str),
    ) -> Result<Self> {
        // The token is part of each address.
        if !token.contains(':')
            || !token.chars().all(|c| c.is_ascii_alphanumeric() || ":_-".contains(c))
        {
            return Err(Error::invalid("`telegram_token` is not a bot's token")
                .with_hint("copy it from @BotFather: digits, a colon, and letters"));
        }
        let client = http::client(url, Duration::from_secs(POLL_SECONDS + 15));
        Ok(Self {
            client,
            url: url.trim_end_matches('/'),
            token,
            retries_forever,
            last_message: None,
            say,
        })
    }

    /// Makes a call that the bot cannot go on without, and returns its result.
    pub fn fetch(&self, method: &str, request: &Value) -> Result<Value> {
        self.call(method, request, if self.retries_forever { u32::MAX } else { TRIES })
    }

    /// Makes a call whose failure costs one answer, and must not end the bot.
    pub fn send(&self, method: &str, request: &Value) {
        if let Err(error) = self.call(method, request, TRIES) {
            (self.say)(&error.to_string());
        }
    }

    /// Sends a message, after the pause that Telegram asks for.
    pub fn send_message(&mut self, request: &Value) {
        if let Some(last) = self.last_message {
            thread::sleep(PACE.saturating_sub(last.elapsed()));
        }
        self.send("sendMessage", request);
        self.last_message = Some(Instant::now());
    }

    /// Makes a call up to `most_tries` times, with a growing pause between the tries.
    fn call(&self, method: &str, request: &Value, most_tries: u32) -> Result<Value> {
        let failed = |why: &str, fix: &str| {
            Error::new(ErrorKind::Io, format!("Telegram's {method} failed: {why}")).with_hint(fix)
        };
        let mut tries = 0;
        let mut conflicts = 0;
        loop {
            match self.post(method, request) {
                Ok(result) => return Ok(result),
                Err(CallFailure::SlowDown(pause)) => thread::sleep(pause),
                // After a broken connection, Telegram may still hold this bot's own last poll.
                Err(CallFailure::Refused(409, _)) if conflicts < CONFLICTS_TO_WAIT_OUT => {
                    thread::sleep(Duration::from_secs(1 << conflicts));
                    conflicts += 1;
                }
                Err(CallFailure::Temporary(why)) if tries + 1 < most_tries => {
                    let pause = 1 << tries.min(6);
                    (self.say)(&format!(
                        "Telegram's {method} failed: {why}; trying again in {pause} s"
                    ));
                    thread::sleep(Duration::from_secs(pause));
                    tries += 1;
                }
                Err(CallFailure::Temporary(why)) => {
                    return Err(failed(&why, "check the network and `telegram_api_url`"));
                }
                Err(CallFailure::Refused(409, why)) => {
                    return Err(failed(
                        &why,
                        "stop the other program that uses this token, or delete its webhook",
                    ));
                }
                Err(CallFailure::Refused(_, why)) => {
                    return Err(failed(&why, "check `telegram_token` and `telegram_api_url`"));
                }
            }
        }
    }

    /// Makes one request. The token is masked in whatever it says of a failure.
    fn post(&self, method: &str, request: &Value) -> Result<Value, CallFailure> {
        let masked = |text: &str| {
            first_chars(&one_line(&text.replace(self.token, secrets::MASK)), 200).to_owned()
        };
        let broken = |cause: ureq::Error| CallFailure::Temporary(masked(&cause.to_string()));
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
        if reply["ok"] == true {
            return Ok(reply["result"].take());
        }
        match status.as_u16() {
            429 => {
                let seconds = reply["parameters"]["retry_after"].as_u64().unwrap_or(5).max(1);
                Err(CallFailure::SlowDown(Duration::from_secs(seconds)))
            }
            code @ 400..500 => Err(CallFailure::Refused(code, why)),
            _ => Err(CallFailure::Temporary(why)),
        }
    }
}
