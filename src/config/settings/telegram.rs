//! The settings of the Telegram bot.

use serde::Serialize;

use super::providers::ApiKey;
use crate::base::{
    error::{Error, Result},
    yaml::Node,
};

/// The bot's settings, each under its own name.
#[derive(Clone, Debug, Serialize)]
pub struct Telegram {
    pub telegram_token: Option<ApiKey>,
    pub telegram_users: Vec<i64>,
    pub telegram_api_url: String,
}

impl Default for Telegram {
    fn default() -> Self {
        Self {
            telegram_token: None,
            telegram_users: Vec::new(),
            telegram_api_url: "https://api.telegram.org".to_owned(),
        }
    }
}

/// Reads a list of ids, or one text with commas. A name is refused, as someone else can take it
/// over.
pub fn users(node: &Node) -> Result<Vec<i64>> {
    let ids = node
        .texts()
        .into_iter()
        .flat_map(|text| text.split([',', ' ', '[', ']']))
        .filter(|id| !id.is_empty());
    ids.map(|id| {
        id.parse()
            .ok()
            .filter(|id| *id > 0)
            .ok_or_else(|| Error::invalid("`telegram_users` must be numeric user ids, not names"))
    })
    .collect()
}
