//! The values of the settings for sync.

use std::time::Duration;

use super::values::Settings;
use crate::{
    base::error::{Error, Result},
    config::environment::Environment,
};

/// Checks a Git address, and makes a local path absolute.
pub fn address(text: &str, environment: &Environment) -> Result<String> {
    let text = text.trim();
    if text.is_empty() || text.starts_with('-') || text.contains(char::is_control) {
        return Err(Error::invalid(format!("`{text}` is not a Git address")).with_hint(
            "use one such as git@example.com:me/memory.git, or the path of a bare repository",
        ));
    }
    // By Git's rule, a colon before any slash marks a host. One letter there is a drive.
    let is_local = text
        .split_once(':')
        .is_none_or(|(host, _)| host.contains(['/', '\\']) || (cfg!(windows) && host.len() == 1));
    Ok(if is_local { environment.absolute(text).display().to_string() } else { text.to_owned() })
}

impl Settings {
    /// Returns how often the watcher syncs, if it does.
    pub(crate) fn sync_interval(&self) -> Option<Duration> {
        let (Some(_), Some(every)) = (&self.sync_remote, &self.sync_every) else { return None };
        interval(every).ok()
    }
}

/// Reads a span such as `90s`, `15m` or `2h`. A bare number is minutes.
pub fn interval(text: &str) -> Result<Duration> {
    for (unit, seconds) in [("s", 1), ("m", 60), ("h", 3600), ("d", 86_400), ("", 60)] {
        if let Some(digits) = text.strip_suffix(unit)
            && let Ok(count @ 1..) = digits.trim().parse::<u16>()
        {
            return Ok(Duration::from_secs(u64::from(count) * seconds));
        }
    }
    Err(Error::invalid("`sync_every` must be a span such as 90s, 15m or 2h"))
}
