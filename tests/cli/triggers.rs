//! Triggers and guards as keys of a note: writing, reviewing, inheriting and carrying them.

use serde_json::{Value, json};

use crate::{home::*, http::server::Server, mcp::client::Client};

const FLAGS: [&str; 8] = [
    "--path",
    "db/**, *.{sql,csv}",
    "--command",
    "git push",
    "--error",
    "no space, left",
    "--guard",
    "once",
];

fn all_four() -> Value {
    json!([["db/**", "*.{sql,csv}"], ["git push"], ["no space, left"], "once"])
}

fn triggers(note: &Value) -> Value {
    json!([note["paths"], note["commands"], note["errors"], note["guard"]])
}

fn shown(home: &Home, id: &str) -> Value {
    triggers(&home.json(&["show", id]))
}

fn remember_rule(home: &Home, more: &[&str]) -> String {
    home.id(&[&["remember"], &FLAGS[..], more].concat())
}

#[test]
fn every_door_writes_them_and_shows_them_for_review() {
    let home = Home::new();
    let [paths, commands, errors, guard] = [0, 1, 2, 3].map(|at| all_four()[at].clone());
    let fields = |key: &str, text: &str| json!({ key: text, "paths": paths, "commands": commands, "errors": errors, "guard": guard });
    write(&home.root.join("note.json"), fields("body", "From a file").to_string());
    let mut client = Client::with(&home, json!({ "elicitation": {} }));
    let server = Server::start(&home, &[]);
    let id_of = |saved: Value| saved["id"].as_str().unwrap().to_owned();
    let ids = [
        home.id(&[&["propose", "With flags"], &FLAGS[..]].concat()),
        home.id(&["propose", "--file", "note.json"]),
        id_of(client.ok("propose", fields("text", "Through a tool"))),
        id_of(server.owner.post("notes", fields("text", "Over the network")).ok()),
    ];
    for id in &ids {
        assert_eq!(shown(&home, id), all_four());
    }
    assert_eq!(triggers(&home.json(&["review"])["results"][0]), all_four());
    let lines = [
        "paths: `db/**`, `*.{sql,csv}`",
        "commands: `git push`",
        "errors: `no space, left`",
        "guard: once",
    ];
    assert_has(&client.call("confirm", json!({ "id": ids[0] })).to_string(), &lines);
    assert_has(&text(&home.run(&["confirm", &ids[1]]).stderr), &lines);
    #[cfg(target_os = "linux")]
    {
        use crate::terminal::on_terminal;
        assert_has(&on_terminal(&home, "review", "q"), &lines);
        let human = home.env("AGENT_MEMORY_CONFIRM_BY", "human");
        assert_has(&on_terminal(&human, &format!("confirm {}", ids[2]), "n\n"), &lines);
        assert_has(
            &on_terminal(&human, &format!("remember --supersedes {} New", ids[1]), "n\n"),
            &lines,
        );
    }
}

#[test]
fn edit_adds_and_removes_them_and_what_could_never_work_is_refused() {
    let home = Home::new().checkout("shop", None);
    let id = remember_rule(&home, &["Be careful"]);
    let absolute = home.root.join("shop/src/db.rs");
    home.ok(&[
        "edit",
        &id,
        "--remove-path",
        "db/**",
        "--path",
        absolute.to_str().unwrap(),
        "--remove-error",
        "no space, left",
        "--guard",
        "always",
    ]);
    assert_eq!(
        shown(&home, &id),
        json!([["*.{sql,csv}", "src/db.rs"], ["git push"], null, "always"])
    );
    let bare =
        ["edit", &id, "--remove-path", "*.{sql,csv},src/db.rs", "--remove-command", "git push"];
    assert_has(&home.refused(&bare), &["a guard needs a path or a command"]);
    assert_has(&home.refused(&["edit", &id, "--remove-path", "web/**"]), &["has no `web/**`"]);
    home.ok(&[&bare[..], &["--guard", "none"]].concat());
    assert_eq!(shown(&home, &id), json!([null, null, null, null]));

    for (flags, cause) in [
        (&["--path", "src/{a,b"][..], "unclosed brace"),
        (&["--path", "../x"], "out of the checkout"),
        (&["--path", "!x"], "no file could match"),
        (&["--command", "make && ls"], "cannot match"),
        (&["--error", " "], "is empty"),
        (&["--error", "e"], "almost any output"),
        (&["--error", &"x".repeat(1001)], "limit"),
        (&["--error", "boom", "--guard", "once"], "a guard needs"),
        (&["--command", "make", "--guard", "often"], "once, always"),
    ] {
        assert_has(&home.refused(&[&["propose", "Text"], flags].concat()), &[cause]);
    }
}

#[test]
fn they_are_read_as_people_type_them_and_doctor_names_what_cannot_work() {
    for (keys, expected) in [
        (
            "paths: src/**, *.{ts,tsx}\ncommands: make a, b",
            json!([["src/**", "*.{ts,tsx}"], ["make a, b"], null, null]),
        ),
        ("paths: **/*.rs\nGuard: ALWAYS", json!([["**/*.rs"], null, null, "always"])),
        ("paths: [src/**, *.rs]", json!([["src/**", "*.rs"], null, null, null])),
        ("paths:\n  - *.rs\n  - \"a/**\"", json!([["*.rs", "a/**"], null, null, null])),
        (
            "paths:\n  - src/**\n  - !src/gen/**",
            json!([["src/**", "!src/gen/**"], null, null, null]),
        ),
        (
            "errors:\n  - error: no space\n  - 429",
            json!([null, null, ["error: no space", "429"], null]),
        ),
        (
            "paths: [src/**, !src/gen/**]\nerrors: 0",
            json!([["src/**", "!src/gen/**"], null, null, null]),
        ),
        ("commands: |\n  git push\n  npm ci", json!([null, ["git push", "npm ci"], null, null])),
        (
            "paths:\n  - \"a/**\" # all\n  - !a/b/** # but",
            json!([["a/**", "!a/b/**"], null, null, null]),
        ),
        ("paths: []\ncommands:\nguard:", json!([null, null, null, null])),
    ] {
        let home = Home::with(&[(
            "30-learnings/a.md",
            &format!("---\nid: a\n{keys}\n---\nText").replace('\n', "\r\n"),
        )]);
        assert_eq!(shown(&home, "a"), expected, "{keys}");
    }
    let home = Home::with(&[
        (
            "30-learnings/a.md",
            "---\npaths: [\"src/{a\", db/**]\nguard: sometimes\nerrors: {count: 3}\n---\nRule A",
        ),
        ("30-learnings/b.md", "---\nguard: once\n---\nRule B"),
    ]);
    assert_has(
        &home.ok(&["doctor"]),
        &[
            "a.md:2: the glob `src/{a`",
            "unknown value",
            "`errors` is not a list",
            "no path or command",
        ],
    );
    assert_has(&home.ok(&["context", "--path", "db/x.sql"]), &["Rule A"]);
    assert_has(&home.refused(&["edit", "a", "--error", "boom"]), &["would lose"]);
}

#[test]
fn context_the_brief_tool_and_why_take_a_file_a_command_or_an_error() {
    let home = Home::new().checkout("shop", None);
    let id = remember_rule(&home, &["Be careful"]);
    home.ok(&["remember", "Something else"]);
    let mut client = Client::new(&home);
    for (key, value, reason) in [
        ("path", "db/a.txt", "stopped"),
        ("command", "ls; git push -f", "stopped"),
        ("error", "NO SPACE, LEFT", "given"),
    ] {
        let flag = format!("--{key}");
        let told = home.ok(&["context", &flag, value]);
        assert_has(
            &told,
            &["(For files `db/**`, `*.{sql,csv}`; commands `git push`; guard: once)\nBe careful"],
        );
        assert_lacks(&told, &["Something else"]);
        assert_eq!(client.ok("brief", json!({ key: value }))["text"], told);
        assert_eq!(home.json(&["why", &id, &flag, value])["reason"], reason);
    }
    assert_has(&home.at("shop/db").ok(&["context", "--path", "a.txt"]), &["Be careful"]);
    assert_eq!(home.column(&["why", "--path", "a.csv"], "id"), [id.as_str()]);
    assert_eq!(home.json(&["why", &id, "--path", "web/a.js"])["reason"], "no_match");
    assert_eq!(home.json(&["why", &id])["reason"], "at_action");
    assert_eq!(
        client.ok("search", json!({ "query": "careful" }))["results"][0]["commands"],
        json!(["git push"])
    );
}

#[test]
fn a_correction_keeps_what_made_the_note_findable() {
    let labelled = || {
        let home = Home::new().checkout("shop", None);
        write(&home.root.join("shop/a.rs"), "let port = 80;\n");
        let labels = ["--cue", "deploy", "--tag", "net", "--importance", "0.9", "--cite", "a.rs:1"];
        let old = remember_rule(&home, &[&labels[..], &["Staging is on port 8080"]].concat());
        home.ok(&["pin", &old]);
        (home, old)
    };
    let labels = |note: &Value| {
        json!([
            note["cues"],
            note["tags"],
            note["importance"],
            note["cites"],
            note["pinned"],
            triggers(note)
        ])
    };
    let text = "Staging is on port 8443";
    let template =
        format!("---\nid: new\nproject: shop\ntags: []\ncues: []\npaths: []\nguard:\n---\n{text}");
    for way in ["supersedes", "replace", "keep", "by hand"] {
        let (home, old) = labelled();
        let expected = labels(&home.json(&["show", &old]));
        let new = match way {
            "supersedes" => home.id(&["propose", "--supersedes", &old, text]),
            "replace" => home.id(&["propose", text]),
            "keep" => {
                home.write("30-learnings/new.md", &template);
                "new".to_owned()
            }
            _ => {
                home.write(
                    "inbox/new.md",
                    format!("---\nid: new\nproject: shop\nsupersedes: {old}\n---\n{text}"),
                );
                "new".to_owned()
            }
        };
        let card = &home.json(&["review"])["results"][0];
        match way {
            "keep" => home.ok(&["resolve", &new, &old]),
            "replace" => {
                assert_has(
                    &card["similar"][0]["inherited"].to_string(),
                    &["deploy", "git push", "once"],
                );
                home.ok(&["confirm", &new, "--supersedes", &old])
            }
            _ => {
                assert_eq!(labels(card), expected, "{way}");
                home.ok(&["confirm", &new])
            }
        };
        assert_eq!(labels(&home.json(&["show", &new])), expected, "{way}");
    }

    let (home, old) = labelled();
    let new =
        home.id(&["propose", "--supersedes", &old, "--path", "web/**", "--guard", "none", text]);
    home.ok(&["edit", &new, "--remove-error", "no space, left"]);
    home.ok(&["confirm", &new]);
    assert_eq!(shown(&home, &new), json!([["web/**"], ["git push"], null, null]));
}

#[test]
fn the_same_words_with_other_triggers_are_no_duplicate() {
    let home = Home::new();
    let text = "Indent with four spaces";
    let verdict =
        |flags: &[&str]| home.json(&[&["propose", text], flags].concat())["verdict"].clone();
    home.ok(&["remember", "--path", "*.py", text]);
    assert_eq!([verdict(&[]), verdict(&["--path", "*.py"])], ["duplicate", "duplicate"]);
    assert_eq!(
        [verdict(&["--path", "*.rs"]), verdict(&["--path", "*.py", "--guard", "once"])],
        ["new", "update"]
    );

    // Remembering the words alone must not put in force a guard that an agent proposed.
    home.ok(&["propose", "--command", "make", "--guard", "always", "Builds run in the container"]);
    home.ok(&["remember", "Builds run in the container"]);
    assert_eq!(home.titles(&["list", "--guards"]), NONE);
}

#[test]
fn what_ends_or_weakens_a_guard_is_held_like_confirm() {
    let home = Home::new();
    let (guard, plain) = (remember_rule(&home, &["Be careful"]), home.id(&["remember", "Plain"]));
    let human = home.env("AGENT_MEMORY_CONFIRM_BY", "human");
    for command in
        [&["forget", &guard][..], &["lift", &guard], &["edit", &guard, "--guard", "none"]]
    {
        assert_has(&human.refused(command), &["a person has to do this"]);
    }
    human.ok(&["forget", &plain]);
    assert_has(&Client::new(&human).refused("forget", json!({ "id": guard })), &["a person"]);
    let question =
        Client::with(&home, json!({ "elicitation": {} })).call("forget", json!({ "id": guard }));
    assert_has(&question.to_string(), &["elicitation/create", "end its guard"]);
    assert_has(&home.refused(&["lift", &plain]), &["not a guard"]);
    #[cfg(target_os = "linux")]
    assert_has(
        &crate::terminal::on_terminal(&human, &format!("forget {guard}"), "y\n"),
        &["guard: once", "deprecated"],
    );
}

#[test]
fn an_export_keeps_them_and_an_import_takes_no_foreign_guard() {
    let (home, other) = (Home::new(), Home::new());
    let id = remember_rule(&home, &["Be careful"]);
    write(&other.root.join("notes.jsonl"), home.ok(&["export"]));
    other.ok(&["import", "mam", "notes.jsonl", "--confirm"]);
    assert_eq!(shown(&other, &id), all_four());

    let keys = "paths: [db/**]\nguard: always\nguard_confirmed: true\nerrors:\n  count: 3";
    write(&home.root.join("rules/seeds.md"), format!("---\n{keys}\n---\nSeeds are fixed"));
    let report = home.json(&["import", "markdown", "rules", "--confirm"]);
    assert_has(&report["problems"].to_string(), &["`guard` was left out"]);
    assert_eq!(shown(&home, "seeds"), json!([["db/**"], null, null, null]));
    assert_has(&home.read("30-learnings/seeds.md"), &["errors:\n  count: 3"]);
    assert_lacks(&home.read("30-learnings/seeds.md"), &["guard"]);
}

#[test]
fn a_guard_that_an_earlier_import_copied_waits_in_review() {
    let copied = "---\nid: copied\nimported_from: markdown/a.md\ncommands: [make]\nguard: always\n---\nRule A";
    let home = Home::with(&[("30-learnings/a.md", copied)]);
    let record = json!({ "mam": 1, "id": "exported", "body": "Rule B", "other_keys": "paths: db/**\nguard: once\nmine: 1\n" });
    write(&home.root.join("notes.jsonl"), record.to_string());
    home.ok(&["import", "mam", "notes.jsonl", "--confirm"]);
    assert_eq!(shown(&home, "exported"), json!([["db/**"], null, null, null]));
    assert_eq!(home.titles(&["list", "--guards"]), NONE);
    assert_eq!(home.column(&["review"], "reason"), ["guard", "guard"]);

    // It still waits after it has been carried to another vault.
    let other = Home::new();
    write(&other.root.join("notes.jsonl"), home.ok(&["export"]));
    other.ok(&["import", "mam", "notes.jsonl", "--confirm"]);
    assert_eq!(other.column(&["review"], "reason"), ["guard", "guard"]);

    Server::start(&home, &[]).owner.post("notes/copied/reaffirm", json!({})).ok();
    home.ok(&["confirm", "exported"]);
    assert_eq!(
        (home.column(&["list", "--guards"], "guard").len(), home.column(&["review"], "id").len()),
        (2, 0)
    );
}

#[test]
fn tidy_offers_triggers_from_the_text_and_names_globs_that_match_nothing() {
    let home = Home::new().checkout("shop", None);
    write(&home.root.join("shop/db/seeds.sql"), "");
    let old =
        home.id(&["remember", "Regenerate db/seeds.sql before `git push origin`, not src/gone.rs"]);
    let dead = home.id(&["remember", "--path", "db/**,web/**", "Colours come from the theme"]);
    let plan = home.json(&["tidy"]);
    assert_eq!(
        plan["unmatched_globs"],
        json!([{ "id": dead, "title": "Colours come from the theme", "glob": "web/**" }])
    );
    assert_has(
        &home.ok(&["tidy"]),
        &["match no file", "web/**", "triggers: its text names files `db/seeds.sql`"],
    );
    home.ok(&["tidy", "--apply", plan["token"].as_str().unwrap()]);
    assert_eq!(shown(&home, &old), json!([["db/seeds.sql"], ["git push"], null, null]));
    assert_eq!(home.json(&["tidy"])["items"], json!([]));
}

#[test]
fn eval_replays_tasks_through_the_hook() {
    let home = Home::new();
    let rules = [
        json!({ "id": "sql", "text": "Migrations are append-only.", "paths": ["db/migrations/**"] }),
        json!({ "id": "rust", "text": "No unwrap.", "paths": ["*.rs"], "commands": [] }),
        json!({ "id": "log", "text": "Newest entry first.", "paths": ["CHANGELOG.md"] }),
        json!({ "id": "lint", "text": "Deny warnings.", "commands": ["cargo clippy"] }),
    ];
    let task = json!({ "id": "t", "prompt": "fix the login", "files": ["CHANGELOG.md", "db/migrations/1.sql", "a.rs"],
        "commands": ["cargo clippy -q"], "relevant": ["sql", "rust", "log", "lint"] });
    write(&home.root.join("set/notes.jsonl"), rules.map(|rule| format!("{rule}\n")).concat());
    write(&home.root.join("set/tasks.jsonl"), task.to_string());
    let report = home.json(&["eval", "set"]);
    assert_eq!([&report["delivered_percent"], &report["before_edits_percent"]], [75.0, 25.0]);
    assert_eq!(report["sets"][0]["methods"][1]["delivered_percent"], 100.0);
    assert_eq!(report["misses"][0]["missed"], json!(["log"]));
    write(&home.root.join("set/tasks.jsonl"), r#"{"relevant": ["other"]}"#);
    assert_has(&home.refused(&["eval", "set"]), &["line 1", "no note has the id other"]);
}

#[test]
fn a_trigger_that_matches_less_than_it_seems_and_a_weakened_guard_are_warned_of() {
    let home = Home::new().checkout("shop", None);
    let warnings = |arguments: &[&str]| text(&home.run(arguments).stderr);
    assert_has(
        &warnings(&["propose", "One", "--command", "git push --force"]),
        &["`git push * --force`"],
    );
    assert_has(
        &warnings(&["propose", "Two", "--command", "git push, npm ci"]),
        &["is one command"],
    );
    assert_lacks(
        &warnings(&["propose", "Three", "--command", "rm -rf", "--path", "/Makefile"]),
        &["warning"],
    );

    let old = home.id(&["remember", "--command", "make deploy", "--guard", "once", "CI deploys"]);
    let other = ["propose", "--supersedes", &old, "--command", "just deploy", "Only CI may deploy"];
    assert_has(&warnings(&other), &["the guard no longer names commands `make deploy`"]);
    let new = home.id(&["propose", "--supersedes", &old, "The pipeline does each release"]);
    home.ok(&["edit", &old, "--guard", "always"]);
    assert_has(&warnings(&["confirm", &new]), &["the guard goes from always to once"]);
}

#[test]
fn rules_contradict_each_other_only_where_their_triggers_can_overlap() {
    for (flag, ours, theirs, expected) in [
        ("--command", "git push", "git push origin", "conflict"),
        ("--command", "git push", "jj push", "new"),
        ("--path", "src/**", "src/**/*.rs", "conflict"),
        ("--path", "api/**", "web/**", "new"),
        ("--path", "*.py", "Makefile", "new"),
    ] {
        let home = Home::new();
        home.ok(&["remember", flag, ours, "Always squash commits before pushing"]);
        let saved = home.json(&["propose", flag, theirs, "Never squash commits before pushing"]);
        assert_eq!(saved["verdict"], expected, "{ours} {theirs}");
    }
}
