//! One message to Telegram, in which a note's text stays text.

use serde_json::{Value, json};

use crate::base::{error::Error, text::first_chars};

/// The most UTF-16 units in a message, once its markup is parsed.
const MOST_UNITS: usize = 4096;

/// A message that is being built, and never grows beyond what Telegram accepts.
#[derive(Default)]
pub struct ChatMessage {
    html: String,
    /// The length of its text in UTF-16 units, which is how Telegram counts.
    units: usize,
    /// Each button's label, and the data that pressing it sends back: 64 bytes at most.
    pub buttons: Vec<(&'static str, String)>,
}

impl ChatMessage {
    /// Makes a message of as much of `text` as fits.
    pub fn plain(text: &str) -> Self {
        let mut message = Self::default();
        message.push(None, text);
        message
    }

    /// Makes the message that tells of a refusal and its next step.
    pub fn of_error(error: &Error) -> Self {
        Self::plain(&format!(
            "{}\n{}",
            first_chars(&error.to_string(), 1000),
            error.plain_hint().unwrap_or_default()
        ))
    }

    /// Adds as much of `text` as fits, inside `tag`, and returns the rest.
    pub fn push<'a>(&mut self, tag: Option<&str>, text: &'a str) -> &'a str {
        let mut end = 0;
        for character in text.chars() {
            if self.units + character.len_utf16() > MOST_UNITS {
                break;
            }
            self.units += character.len_utf16();
            end += character.len_utf8();
        }
        let escaped = text[..end].replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        match tag {
            Some(tag) if end > 0 => self.html += &format!("<{tag}>{escaped}</{tag}>"),
            _ => self.html += &escaped,
        }
        &text[end..]
    }

    /// Returns the body of the `sendMessage` call that sends it to this chat.
    pub fn request(&self, chat: i64) -> Value {
        // A preview would have Telegram fetch an address that an unreviewed note names.
        let mut request = json!({
            "chat_id": chat,
            "text": self.html,
            "parse_mode": "HTML",
            "link_preview_options": { "is_disabled": true },
        });
        if !self.buttons.is_empty() {
            let row: Value = self
                .buttons
                .iter()
                .map(|(label, data)| json!({ "text": label, "callback_data": data }))
                .collect();
            request["reply_markup"] = json!({ "inline_keyboard": [row] });
        }
        request
    }
}
