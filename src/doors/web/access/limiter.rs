//! Limits how many requests each credential may make in a second, and allows short bursts.

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use axum::http::StatusCode;
use rustc_hash::FxHashMap;

use crate::doors::web::failure::{HttpError, HttpResult};

/// A client may make at once as many requests as its rate allows in this time.
const BURST: Duration = Duration::from_secs(5);

/// A rate limiter. It keeps, for each key, the time at which the requests so far would end if they
/// were evenly spaced at the key's rate.
#[derive(Default)]
pub struct Limiter(Mutex<FxHashMap<String, Instant>>);

impl Limiter {
    /// Counts one request under `key`, or refuses it if that key is over its rate.
    pub fn admit(&self, key: &str, per_second: u32) -> HttpResult<()> {
        if self.admits_at(key, per_second, Instant::now()) {
            return Ok(());
        }
        Err(HttpError::new(
            StatusCode::TOO_MANY_REQUESTS,
            "rate_limited",
            format!("there were more requests than the limit of {per_second} a second"),
            "wait as `Retry-After` says; the limit is set when the server starts or the token is made",
        ))
    }

    /// Returns whether a request at `now` is within the rate, and counts it if it is.
    fn admits_at(&self, key: &str, per_second: u32, now: Instant) -> bool {
        let mut busy_until = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        busy_until.retain(|_, until| *until > now);
        let until = busy_until.entry(key.to_owned()).or_insert(now);
        let next = *until + Duration::from_secs(1) / per_second.max(1);
        let is_allowed = next <= now + BURST;
        if is_allowed {
            *until = next;
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_followed_by_the_rate_and_each_key_has_its_own() {
        let limiter = Limiter::default();
        let start = Instant::now();
        let admitted = |key, seconds| {
            let now = start + Duration::from_secs(seconds);
            (0..100).filter(|_| limiter.admits_at(key, 2, now)).count()
        };
        assert_eq!([admitted("a", 0), admitted("b", 0), admitted("a", 1)], [10, 10, 2]);
        assert_eq!(admitted("a", 600), 10);
    }
}
