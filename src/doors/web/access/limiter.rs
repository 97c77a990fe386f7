//! Holds each credential to its rate, and lets it save up for a burst.

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use axum::http::StatusCode;
use rustc_hash::FxHashMap;

use crate::doors::web::failure::{Failure, Outcome};

/// A client may make this much time's worth of requests at once.
const BURST: Duration = Duration::from_secs(5);

/// For each key, the time by which its requests so far are paid off.
#[derive(Default)]
pub struct Limiter(Mutex<FxHashMap<String, Instant>>);

impl Limiter {
    pub fn admit(&self, (key, per_second): (String, u32)) -> Outcome<()> {
        if self.admits_at(&key, per_second, Instant::now()) {
            return Ok(());
        }
        Err(Failure::new(
            StatusCode::TOO_MANY_REQUESTS,
            "rate_limited",
            format!("there were more requests than the limit of {per_second} a second"),
            "wait as `Retry-After` says; `serve` and `token create` take --rate-limit",
        ))
    }

    fn admits_at(&self, key: &str, per_second: u32, now: Instant) -> bool {
        let mut debts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        debts.retain(|_, paid_off| *paid_off > now);
        let paid_off = debts.entry(key.to_owned()).or_insert(now);
        let next = *paid_off + Duration::from_secs(1) / per_second.max(1);
        let is_allowed = next <= now + BURST;
        if is_allowed {
            *paid_off = next;
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_followed_by_the_rate_and_each_key_has_its_own() {
        let (limiter, start) = (Limiter::default(), Instant::now());
        let admitted = |key, seconds| {
            let now = start + Duration::from_secs(seconds);
            (0..100).filter(|_| limiter.admits_at(key, 2, now)).count()
        };
        assert_eq!([admitted("a", 0), admitted("b", 0), admitted("a", 1)], [10, 10, 2]);
        assert_eq!(admitted("a", 600), 10);
    }
}
