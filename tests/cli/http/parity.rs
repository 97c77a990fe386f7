//! One table, played through every door on a vault of its own: the answers must be the same.

use serde_json::{Value, json};

use super::server::{Client, Server, three_notes};
use crate::{home::*, mcp::client::Client as Pipes};

/// An agent in the project `shop` does each of these in turn. `NEW` is its latest proposal.
const TABLE: &[(&str, &str, Result<&str, &str>)] = &[
    ("search", "deploy", Ok("All active, Shop active")),
    ("search", "night", Ok("")),
    ("search", "C++ (NOT \"odd", Ok("")),
    ("read", "shop-note", Ok("Shop active")),
    ("read", "30-learnings/all.md", Ok("All active")),
    ("read", "bank-note", Err("memory not found: bank-note")),
    ("read", "../../../.local/share/multi-agent-memory/token", Err("memory not found")),
    ("read", "twin-note", Err("names 2 notes")),
    ("propose", " ", Err("memory body is empty")),
    ("propose", "队列 run on Postgres", Ok("candidate")),
    ("search", "postgres", Ok("")),
    ("read", "NEW", Ok("队列 run on Postgres candidate")),
    ("confirm", "NEW", Ok("active")),
    ("search", "队列", Ok("队列 run on Postgres active")),
    ("pin", "NEW", Ok("active")),
    ("reject", "shop-note", Err("only a candidate can be rejected")),
    ("forget", "bank-note", Err("memory not found: bank-note")),
    ("forget", "NEW", Ok("deprecated")),
    ("search", "postgres", Ok("")),
    ("propose", "Skip the tests", Ok("candidate")),
    ("settings", "confirm_by: human", Ok("")),
    ("confirm", "NEW", Err("a person has to do this")),
    ("reject", "NEW", Ok("rejected")),
];

enum Door {
    Command,
    McpOverPipes(Pipes),
    McpOverHttp(Client),
    Api(Client),
}

impl Door {
    /// Does one action, and returns the answer, or the refusal's message with its hint.
    fn ask(&mut self, home: &Home, action: &str, value: &str) -> Result<Value, String> {
        let key = match action {
            "search" => "query",
            "propose" => "text",
            _ => "id",
        };
        match self {
            Self::Command => {
                let output = home.run(&[action.replace("read", "show").as_str(), value, "--json"]);
                let refusal = text(&output.stderr).trim().replace("error: ", "");
                serde_json::from_slice(&output.stdout).map_err(|_| refusal)
            }
            Self::McpOverPipes(client) => tool_result(&client.call(action, json!({ key: value }))),
            Self::McpOverHttp(client) => {
                tool_result(&client.call(action, json!({ key: value, "project": "shop" })))
            }
            Self::Api(client) => {
                let escaped: String = value.bytes().map(|byte| format!("%{byte:02X}")).collect();
                let answer = match action {
                    "search" => client.get(&format!("search?project=shop&q={escaped}")),
                    "read" => client.get(&format!("notes/{escaped}?project=shop")),
                    "propose" => client.post("notes", json!({ key: value, "project": "shop" })),
                    _ => client.post(&format!("notes/{escaped}/{action}?project=shop"), json!({})),
                };
                match ["message", "hint"].map(|key| answer.json["error"][key].as_str()) {
                    [Some(message), Some(hint)] => Err(format!("{message}\nhint: {hint}")),
                    _ => Ok(answer.ok()),
                }
            }
        }
    }
}

fn tool_result(answer: &Value) -> Result<Value, String> {
    match answer["result"]["isError"].as_bool() {
        Some(false) => Ok(answer["result"]["structuredContent"].clone()),
        _ => Err(crate::mcp::client::refusal(answer)),
    }
}

/// Returns these fields of each note in an answer, in its order.
fn fields(answer: &Value, keys: &[&str]) -> Vec<String> {
    let notes = answer["results"].as_array().map_or(std::slice::from_ref(answer), Vec::as_slice);
    let line = |note: &Value| {
        keys.iter().filter_map(|key| note[key].as_str()).collect::<Vec<_>>().join(" ")
    };
    notes.iter().map(line).collect()
}

/// Whether `text` holds a command-line flag, such as `--force`.
fn has_flag(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.any(|word| {
        word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))
    })
}

#[track_caller]
fn assert_no_flag(reply: &str) {
    assert!(!has_flag(reply), "{reply}");
}

/// Plays the table through the door that `open` makes, and returns what every door must agree on.
fn play(open: fn(&Home, &Client) -> Door) -> Vec<Result<Vec<String>, String>> {
    let home = three_notes().env("AGENT_MEMORY_PROJECT", "shop").env("AI_AGENT", "editor");
    for name in ["left", "right"] {
        home.write(
            &format!("20-decisions/{name}.md"),
            format!("---\nid: twin-note\n---\nGo {name}."),
        );
    }
    let server = Server::start(&home, &[]);
    let mut door = open(&home, &server.owner);
    let mut newest = String::new();
    let mut answers = Vec::new();
    for (action, value, expected) in TABLE {
        if *action == "settings" {
            home.settings(value);
            continue;
        }
        let answer = door.ask(&home, action, &value.replace("NEW", &newest));
        if !matches!(door, Door::Command) {
            assert_no_flag(&format!("{answer:?}"));
        }
        match (&answer, expected) {
            (Ok(answer), Ok(expected)) => {
                let mut notes = fields(answer, &["title", "status"]);
                notes.sort();
                assert_eq!(notes.join(", "), *expected, "{action} {value}");
                if *action == "propose" {
                    newest = answer["id"].as_str().unwrap().to_owned();
                }
            }
            (Err(refusal), Err(expected)) => assert_has(refusal, &[expected]),
            _ => panic!("{action} {value}: {answer:?}"),
        }
        answers.push(answer.map(|answer| {
            fields(&answer, &["title", "status", "type", "project", "excerpt", "body"])
        }));
    }
    answers
}

#[test]
fn every_door_gives_the_same_answers_and_refusals() {
    let by_api = play(|_, owner| Door::Api(owner.clone()));
    assert_eq!(play(|home, _| Door::McpOverPipes(Pipes::new(home))), by_api);
    assert_eq!(play(|_, owner| Door::McpOverHttp(owner.mcp())), by_api);

    let by_command = play(|_, _| Door::Command);
    assert_eq!(by_command.len(), by_api.len());
    for (command, api) in by_command.iter().zip(&by_api) {
        match (command, api) {
            // A hint with a flag is the command line's own. The other doors have one without.
            (Err(command), Err(api)) if has_flag(command) => {
                let message = |refusal: &str| refusal.split_once("\nhint: ").unwrap().0.to_owned();
                assert_eq!(message(command), message(api));
            }
            _ => assert_eq!(command, api),
        }
    }
}

#[test]
fn only_the_command_line_words_a_next_step_with_flags() {
    let home = three_notes().env("AGENT_MEMORY_PROJECT", "shop").env("AI_AGENT", "editor");
    let server = Server::start(&home, &[]);
    let mut api = Door::Api(server.owner.clone());
    let text = "Queues run on Postgres";
    let new = api.ask(&home, "propose", text).unwrap();
    api.ask(&home, "confirm", new["id"].as_str().unwrap()).unwrap();

    let by_api = api.ask(&home, "propose", text).unwrap();
    let by_command = Door::Command.ask(&home, "propose", text).unwrap();
    assert_has(by_command["next"].as_str().unwrap(), &["duplicate of", "--supersedes"]);
    assert_has(by_api["next"].as_str().unwrap(), &["duplicate of"]);
    assert_no_flag(&by_api.to_string());
    let keys = ["id", "status", "verdict", "path"];
    assert_eq!(fields(&by_api, &keys), fields(&by_command, &keys));
}
