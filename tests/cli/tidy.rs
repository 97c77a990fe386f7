//! `tidy`, `skill` and `stats`.

use std::time::{Duration, SystemTime};

use multi_agent_memory::{Caller, Clock, Memory, Project, Search, Settings};
use serde_json::Value;

use crate::{chat::Chat, home::*};

/// The memory of an agent in a project, so many days ago.
pub fn back_then(home: &Home, project: &str, days: u64) -> Memory {
    let mut caller = Caller::default();
    caller.project = Project::named(project);
    let settings = Settings::new(&home.vault, home.root.join(".local/share/multi-agent-memory"));
    Memory::new(
        settings,
        caller,
        Clock::Fixed(SystemTime::now() - Duration::from_secs(days * 86_400)),
    )
}

pub fn dated(day: &str, more: &str, body: &str) -> String {
    format!("---\nupdated: {day}\n{more}\n---\n{body}")
}

/// Writes a note whose file, too, was last saved long ago.
pub fn write_aged(home: &Home, path: &str, text: String) {
    home.write(path, text);
    let file = std::fs::File::options().write(true).open(home.vault.join(path)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(999 * 86_400)).unwrap();
}

/// Each item as its kind and its notes' titles.
pub fn items(plan: &Value) -> Vec<String> {
    let line = |item: &Value| {
        format!(
            "{} {}",
            item["kind"].as_str().unwrap(),
            item["titles"]
                .as_array()
                .unwrap()
                .iter()
                .map(|title| title.as_str().unwrap())
                .collect::<Vec<_>>()
                .join(" ")
        )
    };
    plan["items"].as_array().unwrap().iter().map(line).collect()
}

pub fn untidy() -> Home {
    let home = Home::new();
    for (path, day, more, body) in [
        ("30-learnings/a.md", "2020-01-01", "tags: [js]", "Use pnpm to install packages"),
        ("30-learnings/b.md", "2020-02-01", "", "use pnpm to install packages."),
        ("30-learnings/c.md", "2020-01-01", "", "Staging listens on port 8080"),
        ("30-learnings/d.md", "2020-03-01", "", "Staging listens on port 8443"),
        ("30-learnings/e.md", "2020-01-01", "expires: 2020-06-01", "Code freeze"),
        ("inbox/f.md", "2020-01-02", "", "Nobody looked"),
        ("10-projects/web/g.md", "2020-01-01", "", "Use pnpm to install packages"),
    ] {
        home.write(path, dated(day, more, body));
    }
    home
}

fn token(plan: &Value) -> &str {
    plan["token"].as_str().unwrap()
}

#[test]
fn a_preview_writes_nothing_and_apply_is_one_operation() {
    let home = untidy();
    let (before, plan) = (home.files(), home.json(&["tidy"]));
    assert_eq!(items(&plan), ["duplicate b a", "contradiction d c", "expired e", "ignored f"]);
    assert_has(&home.ok(&["tidy"]), &[token(&plan), "expired on 2020-06-01"]);
    assert_has(
        &home.env("AGENT_MEMORY_CONFIRM_BY", "human").refused(&["tidy", "--apply", token(&plan)]),
        &["a person"],
    );
    home.ok(&["tidy", "--apply", token(&plan)]);
    assert_eq!(
        (
            home.titles(&["list", "--include-candidates"]).concat(),
            home.titles(&["list", "--tag", "js"]).concat()
        ),
        ("bdg".into(), "b".into())
    );
    assert_eq!((home.files().len(), items(&home.json(&["tidy"])).len()), (before.len(), 0));
    home.refused(&["tidy", "--apply", token(&plan)]);
    home.ok(&["undo"]);
    assert_eq!(home.files(), before);
}

#[test]
fn a_plan_is_applied_in_part_declined_for_good_or_refused_when_outdated() {
    let home = untidy();
    let plan = home.json(&["tidy"]);
    home.write("30-learnings/c.md", "Staging is gone");
    assert_has(&home.refused(&["tidy", "--apply", token(&plan)]), &["have changed"]);
    home.refused(&["tidy", "--apply", "../lock"]);
    home.ok(&["tidy", "--apply", token(&plan), "--only", "expired"]);
    home.ok(&["tidy", "--decline", plan["items"][0]["key"].as_str().unwrap()]);
    std::fs::remove_dir_all(home.root.join(".local")).unwrap();
    assert_eq!(items(&home.json(&["tidy"])), ["ignored f"]);
}

#[test]
fn notes_fade_only_where_work_went_on_without_them() {
    let home = Home::new();
    for (path, more, body) in [
        ("api/dead", "", "Quokka"),
        ("api/used", "", "Wombat"),
        ("api/pinned", "pinned: true", "Emu"),
        ("api/liked", "type: preferences", "Koala"),
        ("idle/other", "", "Dingo"),
        ("paused/rested", "", "Galah"),
    ] {
        write_aged(&home, &format!("10-projects/{path}.md"), dated("2020-01-01", more, body));
    }
    assert_eq!(items(&home.json(&["tidy"])), NONE);
    for (project, days) in [
        ("api", 120),
        ("api", 95),
        ("api", 70),
        ("api", 45),
        ("api", 20),
        ("api", 0),
        ("paused", 300),
        ("paused", 0),
    ] {
        back_then(&home, project, days).context(&Search::default()).unwrap();
    }
    // The brief has given it already, and the match still counts.
    let chat = Chat(home.checkout("api", None), "claude", "s");
    chat.start();
    assert_eq!(chat.say("wombat"), "");
    let plan = home.json(&["tidy"]);
    assert_eq!(items(&plan), ["faded dead"]);
    assert_eq!([0, 3].map(|step| plan["forecast"][step]["faded"].as_u64().unwrap()), [1, 3]);
    let stats = home.json(&["stats"]);
    assert_eq!(
        (
            &stats["most_used"][0]["title"],
            &stats["least_used"][0]["title"],
            &stats["hooks"]["count"]
        ),
        (&"used".into(), &"dead".into(), &2.into())
    );
    assert_has(&home.ok(&["stats"]), &["project:api 4", "characters"]);
    let dead = home.read("10-projects/api/dead.md");
    home.write("10-projects/api/dead.md", dead.clone() + ", edited by hand");
    assert_eq!(items(&home.json(&["tidy"])), NONE);
    write_aged(&home, "10-projects/api/dead.md", dead);
    home.ok(&["search", "quokka"]);
    assert_eq!(items(&home.json(&["tidy"])), ["faded dead"]);
    home.at("api").env("CLAUDECODE", "1").ok(&["search", "quokka"]);
    assert_eq!(items(&home.json(&["tidy"])), NONE);
    assert_eq!(items(&home.env("AGENT_MEMORY_TRACK_USAGE", "false").json(&["tidy"])), NONE);
    assert!(
        !files_under(&home.index().with_file_name("usage"))
            .values()
            .any(|bytes| text(bytes).contains("wombat"))
    );
}

#[test]
fn summaries_give_a_digest_notes_and_a_procedure_that_becomes_a_skill() {
    let home = Home::new();
    for day in 1..=4 {
        let extra = [
            "## Decisions\n- Queues run on Postgres for simplicity",
            "教训：缓存键必须带上租户编号。",
            "",
            "",
        ][day - 1];
        home.write(
            &format!("90-sessions/s{day}.md"),
            dated(
                &format!("2020-01-0{day}"),
                "project: api",
                &format!("Ran `make build`, `make stage` and `make smoke`.\n{extra}"),
            ),
        );
    }
    let plan = home.json(&["tidy"]);
    assert_eq!(
        items(&plan),
        [
            "promotion s2",
            "promotion Decisions",
            "procedure s4 s3 s2 Decisions",
            "digest Decisions s2 s3"
        ]
    );
    home.ok(&["tidy", "--apply", token(&plan)]);
    assert_eq!(home.titles(&["list"]), ["Digest of 2020-01", "s4"]);
    assert_eq!(items(&home.json(&["tidy"])), NONE);
    let procedure = &home.column(&["search", "smoke", "--status", "candidate"], "id")[0];
    assert_has(&home.refused(&["skill", procedure]), &["not a confirmed note"]);
    home.ok(&["confirm", procedure]);
    let path = home.ok(&["skill", procedure]);
    assert!(
        std::path::Path::new(path.trim()).ends_with("make-build-make-stage-make-smoke/SKILL.md")
    );
    assert_has(
        &std::fs::read_to_string(path.trim()).unwrap(),
        &[
            "---\nname: make-build-make-stage-make-smoke\ndescription: ",
            "2. `make stage`",
            "## Sources",
            "s4 (",
        ],
    );
}

#[test]
fn clusters_get_topic_notes_in_both_languages_and_a_full_brief_gets_tiers() {
    let home = Home::new();
    let english = [
        "Kafka consumers commit offsets by hand",
        "Kafka partitions cap the consumers",
        "Reset Kafka offsets only when idle",
        "Kafka partitions are keyed by tenant",
    ];
    let chinese =
        ["发票抬头不能修改", "发票税率按商品配置", "红冲发票要核对抬头", "电子发票的税率四舍五入"];
    for (number, text) in english.iter().chain(&chinese).enumerate() {
        home.write(&format!("30-learnings/n{number}.md"), text);
    }
    let plan = home.env("AGENT_MEMORY_CONTEXT_BUDGET", "400").json(&["tidy"]);
    assert_eq!(plan["compression"]["tiers"][2]["name"], "emergency");
    home.ok(&["tidy", "--apply", token(&plan)]);
    assert_eq!(home.titles(&["list", "--status", "candidate"]), ["Topic: Kafka", "主题：发票"]);
    let topic = home.json(&["search", "kafka", "--status", "candidate"])["results"][0].clone();
    assert_eq!(
        (topic["derived_from"].as_array().unwrap().len(), topic["links"].as_array().unwrap().len()),
        (4, 4)
    );
    home.ok(&["reject", topic["id"].as_str().unwrap()]);
    assert_eq!(items(&home.json(&["tidy"])), NONE);
}

#[test]
fn a_merge_loses_no_sentence_role_pin_or_time() {
    let home = Home::new();
    let runbook = "Tag the release, build the images, push them to the registry and roll out each \
                   region in turn.";
    for (path, day, more, body) in [
        ("roles/a", "2020-01-01", "", "Maria offered to help John with the billing audit"),
        (
            "roles/b",
            "2020-02-01",
            "",
            "John offered to help Maria with the billing audit and report",
        ),
        ("runbook/c", "2020-01-01", "", &format!("{runbook} Never Fridays, says Priya.")),
        (
            "runbook/d",
            "2020-02-01",
            "",
            &format!("{runbook} Watch the error dashboards closely afterwards."),
        ),
        ("lasting/e", "2020-01-01", "", "Use pnpm to install packages"),
        (
            "lasting/f",
            "2020-02-01",
            "expires: 2999-01-01\nimportance: 0.9",
            "Use pnpm to install packages",
        ),
        ("pinned/g", "2020-01-01", "pinned: true", "Staging listens on port 8080"),
        ("pinned/h", "2020-02-01", "", "Staging listens on port 8443"),
        (
            "words/i",
            "2020-01-01",
            "",
            "The support team sends customers a letter of thanks after each finished migration",
        ),
        (
            "words/j",
            "2020-02-01",
            "",
            "The support team sends customers a letter of gratitude after each finished migration",
        ),
    ] {
        home.write(&format!("10-projects/{path}.md"), dated(day, more, body));
    }
    let plan = home.json(&["tidy"]);
    let mut found = items(&plan);
    found.sort();
    assert_eq!(found, ["contradiction h g", "duplicate e f"]);
    home.ok(&["tidy", "--apply", token(&plan)]);
    assert_eq!(home.json(&["show", "e"])["importance"], 0.9);
    assert_eq!(home.json(&["show", "h"])["pinned"], true);
}

#[test]
fn a_digest_stays_searchable_and_only_whole_facts_are_promoted() {
    let home = Home::new();
    let edits = "Edited `src/main.rs` and `src/lib.rs`.";
    for (day, body) in (1..).zip([
        format!("{edits} {} zebra", "Routine work. ".repeat(40)),
        format!("{edits}\n## Decisions\nNone this session, just cleanup work"),
        format!(
            "{edits}\n## Lessons\n- Flush the cache before a deploy because\n  otherwise stale \
             prices are served"
        ),
        "The hand-off".to_owned(),
    ]) {
        home.write(
            &format!("90-sessions/s{day}.md"),
            dated(&format!("2020-01-0{day}"), &format!("project: api\ntitle: s{day}"), &body),
        );
    }
    let plan = home.json(&["tidy"]);
    assert_eq!(items(&plan), ["promotion s3", "digest s1 s2 s3"]);
    assert_has(plan["items"][0]["draft"].as_str().unwrap(), &["because otherwise"]);
    home.ok(&["tidy", "--decline", plan["items"][0]["key"].as_str().unwrap()]);
    home.ok(&["tidy", "--apply", token(&plan)]);
    assert_eq!(home.titles(&["list", "--status", "candidate"]), NONE);
    assert_eq!(home.titles(&["search", "zebra"]), ["Digest of 2020-01"]);
}
