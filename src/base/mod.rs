//! Tools that know nothing of notes: errors, limits, time, files, HTTP, text, YAML and secrets.

pub mod clock;
pub mod day;
pub mod error;
pub mod fs;
pub mod http;
pub mod limits;
pub mod parallel;
pub mod secrets;
#[cfg(test)]
pub mod testing;
pub mod text;
pub mod words;
pub mod yaml;
