//! The Telegram bot: a door through which the listed users search, propose and review.
//!
//! It asks Telegram for updates, so it opens no port.

mod api;
mod chat;
mod message;

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value, json};

use self::{api::Api, chat::Chat, message::Message};
use crate::{
    base::error::{Error, Result},
    memory::Memory,
};

/// How long Telegram may hold a request for updates open, in seconds.
const POLL_SECONDS: u64 = 30;

/// What a run has seen.
#[derive(Default, Serialize)]
pub struct Tally {
    pub answered: usize,
    pub ignored: usize,
}

/// Answers until it is ended or, with `once`, until nothing is waiting.
pub fn run(memory: &Memory, once: bool, say: &dyn Fn(&str)) -> Result<Tally> {
    let settings = &memory.settings().telegram;
    let token = settings.telegram_token.as_ref().ok_or_else(|| {
        Error::invalid("the bot has no token")
            .with_hint("get one from @BotFather, and run `mam config set telegram_token TOKEN`")
    })?;
    if settings.telegram_users.is_empty() {
        return Err(Error::invalid("no user is listed, so the bot would answer nobody").with_hint(
            "run `mam config set telegram_users ID`; to learn your id, list 1 for now, as the bot \
             prints the id of each user whom it ignores",
        ));
    }
    let api = Api::new(&settings.telegram_api_url, token.reveal()?, !once, say)?;
    let name = api.fetch("getMe", &json!({}))?;
    say(&format!("answering as @{}", name["username"].as_str().unwrap_or_default()));
    let mut bot = Bot {
        api,
        chat: Chat(memory),
        users: &settings.telegram_users,
        strangers: HashSet::new(),
        tally: Tally::default(),
        say,
    };
    let mut offset = None;
    loop {
        let mut request = json!({ "timeout": if once { 0 } else { POLL_SECONDS }, "allowed_updates": ["message", "callback_query"] });
        // One request with the offset tells Telegram to drop what was handled. It is not kept
        // beyond that, as after a quiet week the ids start again anywhere.
        if let Some(offset) = offset.take() {
            request["offset"] = offset;
        }
        let updates = bot.api.fetch("getUpdates", &request)?;
        for update in updates.as_array().into_iter().flatten() {
            bot.handle(update);
            offset = update["update_id"].as_i64().map(|id| id.saturating_add(1).into()).or(offset);
        }
        if once && offset.is_none() {
            return Ok(bot.tally);
        }
    }
}

struct Bot<'a> {
    api: Api<'a>,
    chat: Chat<'a>,
    users: &'a [i64],
    /// The users who have been named as ignored.
    strangers: HashSet<i64>,
    tally: Tally,
    say: &'a dyn Fn(&str),
}

impl Bot<'_> {
    fn handle(&mut self, update: &Value) {
        let press = update.get("callback_query");
        let message = &press.unwrap_or(update)["message"];
        let user = press.unwrap_or(message)["from"]["id"].as_i64();
        // In a group, people who are not listed would read the answer.
        let is_private =
            message["chat"]["type"] == "private" && message["chat"]["id"].as_i64() == user;
        let Some(user) = user.filter(|user| is_private && self.users.contains(user)) else {
            if let Some(user) = user.filter(|user| {
                is_private && self.strangers.len() < 100 && self.strangers.insert(*user)
            }) {
                (self.say)(&format!("ignoring user {user}, who is not in `telegram_users`"));
            }
            self.tally.ignored += 1;
            return;
        };
        self.tally.answered += 1;
        let replies = match press {
            Some(press) => {
                self.api.send("answerCallbackQuery", &json!({ "callback_query_id": press["id"] }));
                let replies = self.chat.press(press["data"].as_str().unwrap_or_default());
                if replies.is_ok() {
                    self.api.send(
                        "editMessageReplyMarkup",
                        &json!({ "chat_id": user, "message_id": message["message_id"] }),
                    );
                }
                replies
            }
            None => self.chat.answer(message["text"].as_str().unwrap_or_default()),
        };
        for reply in replies.unwrap_or_else(|error| vec![Message::of_error(&error)]) {
            self.api.send_message(&reply.request(user));
        }
    }
}
