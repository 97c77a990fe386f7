//! The values of the settings for sync.

use std::time::Duration;

use crate::{
    base::error::{Error, Result},
    config::environment::Environment,
};

/// A Git address, with a local path made absolute.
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

impl super::Settings {
    /// How often the watcher syncs, if it does.
    pub(crate) fn sync_interval(&self) -> Option<Duration> {
        self.sync_remote.as_ref().and(interval(self.sync_every.as_ref()?).ok())
    }
}

/// A span such as `90s`, `15m` or `2h`. A bare number is minutes.
pub fn interval(text: &str) -> Result<Duration> {
    let seconds = [("s", 1), ("m", 60), ("h", 3600), ("d", 86_400), ("", 60)].into_iter().find_map(
        |(unit, seconds)| {
            Some(u64::from(text.strip_suffix(unit)?.trim().parse::<u16>().ok()?) * seconds)
        },
    );
    seconds
        .filter(|seconds| *seconds > 0)
        .map(Duration::from_secs)
        .ok_or_else(|| Error::invalid("`sync_every` must be a span such as 90s, 15m or 2h"))
}
