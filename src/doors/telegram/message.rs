//! One message to Telegram, in which a note's text stays text.

use serde_json::{Value, json};

use crate::base::{error::Error, text::first_chars};

/// The most UTF-16 units in a message, once its markup is parsed.
const MOST_UNITS: usize = 4096;

#[derive(Default)]
pub struct Message {
    html: String,
    units: usize,
    /// Each button's label, and the data that pressing it sends back: 64 bytes at most.
    pub buttons: Vec<(&'static str, String)>,
}

impl Message {
    pub fn plain(text: &str) -> Self {
        let mut message = Self::default();
        message.push(None, text);
        message
    }

    pub fn of_error(error: &Error) -> Self {
        Self::plain(&format!(
            "{}\n{}",
            first_chars(&error.to_string(), 1000),
            error.hint().unwrap_or_default()
        ))
    }

    /// Adds as much of `text` as fits, inside `tag`, and returns the rest.
    pub fn push<'a>(&mut self, tag: Option<&str>, text: &'a str) -> &'a str {
        let fits = |(_, c): &(usize, char)| {
            let fits = self.units + c.len_utf16() <= MOST_UNITS;
            self.units += if fits { c.len_utf16() } else { 0 };
            fits
        };
        let end =
            text.char_indices().take_while(fits).last().map_or(0, |(at, c)| at + c.len_utf8());
        let escaped = text[..end].replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        match tag.filter(|_| end > 0) {
            Some(tag) => self.html += &format!("<{tag}>{escaped}</{tag}>"),
            None => self.html += &escaped,
        }
        &text[end..]
    }

    pub fn request(&self, chat: i64) -> Value {
        // A preview would have Telegram fetch an address that an unreviewed note names.
        let mut request = json!({ "chat_id": chat, "text": self.html, "parse_mode": "HTML", "link_preview_options": { "is_disabled": true } });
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
