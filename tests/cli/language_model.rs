//! The optional language model, as a service on this machine.

use serde_json::{Value, json};

use crate::{
    chat::Chat,
    home::*,
    service_mock::*,
    tidy::{items, untidy},
};

fn says(content: &Value) -> Answer {
    Some((
        "200 OK",
        json!({"choices": [{"message": {"content": format!("```json\n{content}\n```")}}]})
            .to_string(),
    ))
}

fn with_model(home: &Home, service: &Service) -> Home {
    home.env("AGENT_MEMORY_LLM_URL", &service.url).env("AGENT_MEMORY_LLM_TIMEOUT", "1")
}

fn long_proposal() -> String {
    "Queues run on Postgres. Answers should be brief. ".repeat(12)
}

#[test]
fn a_long_proposal_is_split_into_candidates_that_name_it() {
    let service = Service::start(|_, _| {
        says(
            &json!({"notes": [{"text": "Queues run on Postgres.", "type": "decision"}, {"text": "Answers should be brief.", "type": "preferences"}]}),
        )
    });
    let home = with_model(&Home::new(), &service);
    assert_eq!(
        home.json(&["propose", &long_proposal(), "--project", "api"])["parts"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    let parts = home.json(&["list", "--status", "candidate"]);
    assert!(
        parts["results"]
            .as_array()
            .unwrap()
            .iter()
            .all(|part| part["project"] == "api" && part["derived_from"].is_array())
    );
    assert_eq!(
        (
            home.titles(&["list", "--status", "candidate", "--type", "decision"]).len(),
            home.titles(&["list"]).len()
        ),
        (1, 0)
    );
    home.ok(&["search", "queues"]);
    Chat(home, "claude", "s").say("queues");
    assert_eq!(service.requests().len(), 1);
}

#[test]
fn on_any_failure_the_proposal_is_kept_and_the_reason_given() {
    for (answer, reason) in [
        (None, "timed out"),
        (Some(("429 Slow\r\nRetry-After: 99", String::new())), "429"),
        (says(&json!("nonsense")), "form"),
        (says(&json!({"notes": [{"text": "Queues run on Postgres."}]})), "leave too much out"),
        (
            says(
                &json!({"notes": [{"text": "Queues run on Postgres 16."}, {"text": "Answers should be brief."}]}),
            ),
            "`16`",
        ),
    ] {
        let home = with_model(&Home::new(), &Service::start(move |_, _| answer.clone()));
        assert_has(
            &text(&home.run(&["propose", &long_proposal()]).stderr),
            &["kept as it was written", reason],
        );
        assert_eq!(home.titles(&["list", "--status", "candidate"]).len(), 1);
    }
}

#[test]
fn a_close_verdict_is_judged_and_config_check_tries_the_model() {
    let home = with_model(
        &Home::with(&[("30-learnings/a.md", "The api listens on port 80")]),
        &Service::start(|_, _| says(&json!({"verdict": "new"}))),
    );
    assert_eq!(home.json(&["propose", "The docs listens on port 80"])["verdict"], "new");
    assert_has(
        &home.env("AGENT_MEMORY_LLM_PRESET", "deepseek").ok(&["config", "check"]),
        &["deepseek-flash"],
    );
    assert_has(
        &with_model(&home, &Service::start(|_, _| Some(("401 No", String::new()))))
            .refused(&["config", "check"]),
        &["401"],
    );
    assert_has(&Home::new().refused(&["tidy", "--dream"]), &["no language model"]);
}

#[test]
fn a_dream_gives_only_candidates_and_sends_one_scope_without_secrets() {
    let service = Service::start(|_, _| {
        says(&json!({"text": "Install packages with pnpm.", "cues": ["dependencies", "安装"]}))
    });
    let home = with_model(&untidy(), &service);
    home.write(
        "10-projects/web/g.md",
        "---\nowner: me\n---\nWebonly password: hunter2xZ9 %% mine %%",
    );
    let plan = home.json(&["tidy", "--dream"]);
    assert_eq!(
        items(&plan),
        ["duplicate b a", "contradiction d c", "expired e", "ignored f", "cues g"]
    );
    for (_, request) in service.requests() {
        let sent = request["messages"][1].to_string();
        assert!(
            !sent.contains("hunter2") && sent.contains("Webonly") != sent.contains("pnpm"),
            "{sent}"
        );
    }
    home.ok(&["tidy", "--apply", plan["token"].as_str().unwrap(), "--only", "duplicate,cues"]);
    assert_eq!(home.titles(&["list"]).concat(), "abcdg");
    let cued = home.read(&home.column(&["search", "webonly", "--status", "candidate"], "path")[0]);
    assert_has(&cued, &["owner: me\n", "%% mine %%", "- 安装", "[REDACTED]"]);
    home.ok(&["confirm", &home.column(&["search", "pnpm", "--status", "candidate"], "id")[0]]);
    assert_eq!(home.titles(&["list", "--tag", "js"]), ["Install packages with pnpm."]);

    let inventive = with_model(
        &untidy(),
        &Service::start(|_, _| says(&json!({"text": "Install packages with Yarn."}))),
    );
    let plan = inventive.json(&["tidy", "--dream"]);
    assert!(
        plan["items"][0]["draft"].is_null() && plan["degraded"].to_string().contains("`Yarn`"),
        "{plan}"
    );
}
