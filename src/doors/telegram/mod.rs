//! The Telegram bot: a door through which the listed users search, propose and review.
//!
//! It asks Telegram for updates, so it opens no port.

mod api;
mod card;
mod chat;
mod message;

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value, json};

use self::{api::BotApi, chat::Chat, message::ChatMessage};
use crate::{
    base::error::{Error, Result},
    memory::Memory,
};

/// How long Telegram may hold a request for updates open, in seconds.
const POLL_SECONDS: u64 = 30;
/// How many ignored users are named in one run, so that strangers cannot fill the log.
const MOST_NAMED_STRANGERS: usize = 100;

/// How many updates a run has answered and ignored.
#[derive(Default, Serialize)]
pub struct UpdateCounts {
    pub answered: usize,
    pub ignored: usize,
}

/// Answers updates until the process is ended or, with `once`, until nothing is waiting.
pub fn run(memory: &Memory, once: bool, say: &dyn Fn(&str)) -> Result<UpdateCounts> {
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
    let api = BotApi::new(&settings.telegram_api_url, token.reveal()?, !once, say)?;
    let name = api.fetch("getMe", &json!({}))?;
    say(&format!("answering as @{}", name["username"].as_str().unwrap_or_default()));
    let mut bot = Bot {
        api,
        chat: Chat { memory },
        users: &settings.telegram_users,
        strangers: HashSet::new(),
        counts: UpdateCounts::default(),
        say,
    };
    let mut offset = None;
    loop {
        let mut request = json!({
            "timeout": if once { 0 } else { POLL_SECONDS },
            "allowed_updates": ["message", "callback_query"],
        });
        // One request with the offset tells Telegram to drop what was handled. It is not kept
        // beyond that, as after a quiet week the ids start again anywhere.
        if let Some(offset) = offset.take() {
            request["offset"] = offset;
        }
        let updates = bot.api.fetch("getUpdates", &request)?;
        for update in updates.as_array().into_iter().flatten() {
            bot.handle(update);
            if let Some(id) = update["update_id"].as_i64() {
                offset = Some(Value::from(id.saturating_add(1)));
            }
        }
        if once && offset.is_none() {
            return Ok(bot.counts);
        }
    }
}

/// A running bot.
struct Bot<'a> {
    api: BotApi<'a>,
    chat: Chat<'a>,
    users: &'a [i64],
    /// The users who have been named as ignored.
    strangers: HashSet<i64>,
    counts: UpdateCounts,
    say: &'a dyn Fn(&str),
}

impl Bot<'_> {
    /// Answers one message or pressed button, if a listed user sent it in a private chat.
    fn handle(&mut self, update: &Value) {
        let press = update.get("callback_query");
        let message = &press.unwrap_or(update)["message"];
        let user = press.unwrap_or(message)["from"]["id"].as_i64();
        // In a group, people who are not listed would read the answer.
        let is_private =
            message["chat"]["type"] == "private" && message["chat"]["id"].as_i64() == user;
        match user {
            Some(user) if is_private && self.users.contains(&user) => {
                self.counts.answered += 1;
                self.reply(user, message, press);
            }
            Some(user) if is_private => {
                self.counts.ignored += 1;
                if self.strangers.len() < MOST_NAMED_STRANGERS && self.strangers.insert(user) {
                    (self.say)(&format!("ignoring user {user}, who is not in `telegram_users`"));
                }
            }
            _ => self.counts.ignored += 1,
        }
    }

    /// Sends `user` the answer to their message, or to the `press` of a button under it.
    fn reply(&mut self, user: i64, message: &Value, press: Option<&Value>) {
        let replies = match press {
            Some(press) => {
                self.api.send("answerCallbackQuery", &json!({ "callback_query_id": press["id"] }));
                let replies = self.chat.press(press["data"].as_str().unwrap_or_default());
                if replies.is_ok() {
                    // With no new markup, this takes the buttons away.
                    self.api.send(
                        "editMessageReplyMarkup",
                        &json!({ "chat_id": user, "message_id": message["message_id"] }),
                    );
                }
                replies
            }
            None => self.chat.answer(message["text"].as_str().unwrap_or_default()),
        };
        for reply in replies.unwrap_or_else(|error| vec![ChatMessage::of_error(&error)]) {
            self.api.send_message(&reply.request(user));
        }
    }
}
