//! The bot against a local mock, which holds it to the Bot API's rules.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::home::{Home, NONE, assert_has, assert_lacks, text};

const TOKEN: &str = "42:made-up_token";
const OWNER: i64 = 7001;

#[derive(Default)]
struct State {
    updates: Vec<Value>,
    last_id: i64,
    sent: Vec<Value>,
    /// The methods that are to fail next, each with its status.
    failures: VecDeque<(&'static str, u16)>,
    closed_until: Option<Instant>,
    broken_rules: Vec<String>,
}

struct Mock {
    home: Home,
    state: Arc<Mutex<State>>,
}

impl Mock {
    fn new() -> Self {
        let (listener, state) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<State>>::default());
        let home = Home::new().env("BOT_TOKEN", TOKEN);
        home.settings(format!(
            "telegram_api_url: http://{}\ntelegram_token: $BOT_TOKEN\ntelegram_users: [{OWNER}]\n",
            listener.local_addr().unwrap()
        ));
        let shared = Arc::clone(&state);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                serve(&stream, &shared);
            }
        });
        Self { home, state }
    }

    fn queue(&self, kind: &str, content: Value) {
        let mut state = self.state.lock().unwrap();
        state.last_id += 1;
        let update = json!({"update_id": state.last_id, kind: content});
        state.updates.push(update);
    }

    /// Runs the bot until nothing waits, and returns what it sent.
    fn run(&self) -> Vec<Value> {
        self.home.ok(&["bot", "telegram", "--once"]);
        let mut state = self.state.lock().unwrap();
        assert_eq!((&state.broken_rules, &state.updates), (&Vec::new(), &Vec::new()));
        std::mem::take(&mut state.sent)
    }

    fn say(&self, text: &str) -> Vec<Value> {
        self.queue("message", message(OWNER, text));
        self.run()
    }

    fn press(&self, user: i64, card: &Value, label: &str) -> Vec<Value> {
        let button = card["reply_markup"]["inline_keyboard"][0]
            .as_array()
            .unwrap()
            .iter()
            .find(|button| button["text"] == label)
            .unwrap();
        self.queue("callback_query", json!({"id": "q", "from": {"id": user}, "message": message(OWNER, ""), "data": button["callback_data"]}));
        self.run()
    }
}

fn message(user: i64, text: &str) -> Value {
    json!({"message_id": 1, "from": {"id": user}, "chat": {"id": user, "type": "private"}, "text": text})
}

fn serve(stream: &TcpStream, state: &Mutex<State>) {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let length = head
        .iter()
        .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let request = serde_json::from_reader(reader.take(length.unwrap())).unwrap();
    let path = head[0].split(' ').nth(1).unwrap();
    let (status, body) = match path
        .strip_prefix(&format!("/bot{TOKEN}/"))
        .map_or(Err(401), |method| state.lock().unwrap().answer(method, request))
    {
        Ok(result) => (200, json!({"ok": true, "result": result})),
        Err(status) => (
            status,
            json!({"ok": false, "error_code": status, "description": format!("no to {path}"), "parameters": {"retry_after": 2}}),
        ),
    };
    let body = body.to_string();
    write!(
        &mut &*stream,
        "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
}

impl State {
    fn answer(&mut self, method: &str, request: Value) -> Result<Value, u16> {
        self.require(
            self.closed_until.is_none_or(|time| Instant::now() >= time),
            "called before `retry_after` had passed",
        );
        if let Some((_, status)) = self.failures.pop_front_if(|(failing, _)| *failing == method) {
            self.closed_until = (status == 429).then(|| Instant::now() + Duration::from_secs(2));
            return Err(status);
        }
        match method {
            "getMe" => return Ok(json!({"username": "memory_bot"})),
            "getUpdates" => {
                self.updates
                    .retain(|update| update["update_id"].as_i64() >= request["offset"].as_i64());
                return Ok(self.updates.iter().take(2).cloned().collect());
            }
            "sendMessage" => {
                let bare = ["<b>", "</b>", "<code>", "</code>"]
                    .iter()
                    .fold(request["text"].as_str().unwrap().to_owned(), |text, tag| {
                        text.replace(tag, "")
                    });
                let parsed = ["&lt;", "&gt;", "&amp;"]
                    .iter()
                    .fold(bare, |text, entity| text.replace(entity, "_"));
                self.require(
                    request["parse_mode"] == "HTML" && !parsed.contains(['<', '>', '&']),
                    "text is not escaped",
                );
                self.require(
                    (1..=4096).contains(&parsed.trim().encode_utf16().count()),
                    "text is empty or too long",
                );
                let mut buttons =
                    request["reply_markup"]["inline_keyboard"][0].as_array().into_iter().flatten();
                self.require(
                    buttons.all(|button| button["callback_data"].as_str().unwrap().len() <= 64),
                    "callback data is too long",
                );
                self.sent.push(request);
            }
            other => self.require(
                matches!(other, "answerCallbackQuery" | "editMessageReplyMarkup"),
                "unknown method",
            ),
        }
        Ok(json!(true))
    }

    fn require(&mut self, holds: bool, rule: &str) {
        self.broken_rules.extend((!holds).then(|| rule.to_owned()));
    }
}

fn words(sent: &[Value]) -> String {
    sent.iter().map(|message| message["text"].as_str().unwrap()).collect()
}

#[test]
fn a_listed_user_proposes_confirms_and_searches() {
    let bot = Mock::new();
    let card =
        bot.say("/propose@memory_bot project: api Return Vec<T> & <a href=\"x\">never</a> null");
    assert_has(&words(&card), &["Vec&lt;T&gt; &amp; &lt;a", "candidate learning, project api"]);
    assert_has(&words(&bot.say("null")), &["Nothing was found"]);
    assert_has(&words(&bot.press(OWNER, &card[0], "Confirm")), &["Confirmed", "No candidate"]);
    assert_has(&words(&bot.say("null")), &["<b>Return Vec&lt;T&gt;", "active"]);
    bot.home.ok(&["remember", "Staging is on port 8080"]);
    assert_has(&words(&bot.say("/propose staging is on port 8080.")), &["nothing was saved"]);
    assert_has(
        &words(&bot.say("/propose Staging is on port 8443")),
        &["Possible conflict: Staging is on port 8080"],
    );
    assert_has(&words(&bot.say("/show nothing")), &["not found"]);
    assert_has(&words(&bot.say("")), &["/review"]);
}

#[test]
fn review_goes_through_the_queue_and_a_stale_button_does_nothing() {
    let bot = Mock::new();
    let ids = ["Apples", "Bridges", "Candles"].map(|text| bot.home.id(&["propose", text]));
    let first = bot.say("/review");
    assert_has(&words(&first), &["3 candidates", "Apples"]);
    let second = bot.press(OWNER, &first[0], "Skip");
    let third = bot.press(OWNER, &second[1], "Reject");
    bot.home.ok(&["edit", &ids[2], "--text", "Something else"]);
    assert_has(&words(&bot.press(OWNER, &third[1], "Confirm")), &["has changed"]);
    assert_eq!(bot.home.titles(&["list", "--status", "rejected,active"]), ["Bridges"]);
}

#[test]
fn strangers_and_groups_get_nothing() {
    let bot = Mock::new();
    let card = bot.say("/propose Mine");
    let mut in_group = message(OWNER, "/review");
    in_group["chat"] = json!({"id": -5, "type": "group"});
    for content in [
        message(9, "/review"),
        message(9, "/propose Theirs"),
        in_group,
        json!({"text": "/review"}),
        json!(7),
    ] {
        bot.queue("message", content);
    }
    assert!(bot.press(9, &card[0], "Confirm").is_empty());
    assert_eq!(
        (bot.home.titles(&["list", "--status", "candidate"]), bot.home.titles(&["list"]).len()),
        (vec!["Mine".to_owned()], 0)
    );
}

#[test]
fn a_long_note_is_split_and_one_that_is_cut_cannot_be_confirmed() {
    let bot = Mock::new();
    let long = bot.say(&format!(
        "/show {}",
        bot.home.id(&["propose", "--title", "Long", &"😀<".repeat(2000)])
    ));
    assert_eq!((long.len(), words(&long).matches("😀").count()), (2, 2000));
    let cut = bot.say(&format!("/show {}", bot.home.id(&["propose", &"word ".repeat(4000)])));
    assert_lacks(&cut.last().unwrap()["reply_markup"].to_string(), &["Confirm", "null"]);
}

#[test]
fn it_waits_when_told_to_and_outlives_a_failed_answer() {
    let bot = Mock::new();
    bot.state.lock().unwrap().failures =
        [("getUpdates", 502), ("sendMessage", 403), ("sendMessage", 429)].into();
    bot.queue("message", message(OWNER, "/help"));
    assert_has(&words(&bot.say("/propose Once")), &["Once"]);
    assert_eq!(bot.home.titles(&["list", "--status", "candidate"]), ["Once"]);
}

#[test]
fn a_wrong_set_up_is_explained_without_the_token() {
    let bot = Mock::new();
    let refused = |home: &Home| home.refused(&["bot", "telegram", "--once"]);
    let message = refused(&bot.home.env("BOT_TOKEN", "42:wrong_one"));
    assert_has(&message, &["`telegram_token`"]);
    assert_lacks(&message, &["wrong_one"]);
    assert_has(&refused(&bot.home.env("BOT_TOKEN", "42:a/../b")), &["not a bot's token"]);
    assert_has(
        &refused(&bot.home.env("AGENT_MEMORY_TELEGRAM_USERS", "[]")),
        &["no user is listed"],
    );
    assert_has(&bot.home.refused(&["config", "set", "telegram_users", "@me"]), &["numeric"]);
    bot.state.lock().unwrap().failures = [("getUpdates", 409); 4].into();
    assert_has(&refused(&bot.home), &["other program"]);
}

#[test]
fn with_confirm_by_human_a_bot_that_no_person_started_cannot_confirm() {
    let bot = Mock::new();
    bot.home.ok(&["config", "set", "confirm_by", "human"]);
    let card = bot.say("/propose Mine");
    assert_has(&words(&bot.press(OWNER, &card[0], "Confirm")), &["a person has to"]);
    assert_eq!(bot.home.titles(&["list"]), NONE);
    assert_has(
        &text(&bot.home.run(&["config", "set", "telegram_users", "9"]).stderr),
        &["a person has to"],
    );
}

#[test]
fn one_conflict_does_not_end_the_bot() {
    let bot = Mock::new();
    bot.state.lock().unwrap().failures = [("getUpdates", 409)].into();
    assert_has(&words(&bot.say("/propose Mine")), &["Mine"]);
}
