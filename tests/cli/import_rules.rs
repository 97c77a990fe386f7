//! Importing instruction files: which are found, what their rules are for, and clearing the queue.

use serde_json::{Value, json};

use crate::{chat::Chat, home::*};

/// A checkout named `shop` with these files.
pub fn shop(files: &[(&str, &str)]) -> Home {
    let home = Home::new().checkout("shop", None);
    for (path, text) in files {
        put(&home, path, text);
    }
    home
}

pub fn put(home: &Home, path: &str, text: &str) {
    write(&home.root.join("shop").join(path), text);
}

fn note(home: &Home, word: &str) -> Value {
    let found = home.json(&["search", "--status", "all", word]);
    assert_eq!(found["results"].as_array().unwrap().len(), 1, "{word}: {found}");
    found["results"][0].clone()
}

#[test]
fn a_rule_keeps_its_files() {
    let home = shop(&[
        (".claude/rules/a.md", "---\npaths:\n  - \"src/**/*.rs\"\n---\nMind the apples.\n"),
        (
            ".github/instructions/b.instructions.md",
            "---\napplyTo: '**/*.ts,**/*.tsx'\n---\nMind the bananas.\n",
        ),
        (".cursor/rules/c.mdc", "---\nglobs: *.py, db/*.{sql,toml}\n---\nMind the cherries.\n"),
        (".cursor/rules/d.mdc", "---\nglobs: [*.go, \"cmd/**\"]\n---\nMind the dates.\n"),
        ("web/.cursor/rules/e.mdc", "---\nglobs: *.css\n---\nMind the elderberries.\n"),
        ("api/v1/AGENTS.md", "Mind the figs.\n"),
        ("AGENTS.md", "Grapes in `api/v1/` need `cargo test`.\n\nHazelnuts in `gone/` are fine.\n"),
    ]);
    home.ok(&["import", "--yes"]);
    for (word, paths) in [
        ("apples", json!(["src/**/*.rs"])),
        ("bananas", json!(["**/*.ts", "**/*.tsx"])),
        ("cherries", json!(["*.py", "db/*.{sql,toml}"])),
        ("dates", json!(["*.go", "cmd/**"])),
        ("elderberries", json!(["web/**/*.css"])),
        ("figs", json!(["api/v1/**"])),
        ("grapes", json!(["api/v1/**"])),
    ] {
        assert_eq!(note(&home, word)["paths"], paths, "{word}");
    }
    assert_eq!(note(&home, "grapes")["commands"], json!(["cargo test"]));
    assert!(note(&home, "hazelnuts")["paths"].as_array().is_none_or(Vec::is_empty));
}

#[test]
fn a_rule_keeps_the_condition_under_which_it_is_loaded() {
    let home = shop(&[
        (".cursor/rules/a.mdc", "---\ndescription: Only for staging\n---\nSkip the apples.\n"),
        (".cursor/rules/b.mdc", "---\nglobs:\nalwaysApply: false\n---\nSkip the bananas.\n"),
        (".cursor/rules/c.mdc", "---\nglobs: !**/*.test.ts\n---\nSkip the cherries.\n"),
        ("AGENTS.md", "If you are on Windows, read @win.md first.\n"),
        ("win.md", "Skip the dates.\n"),
    ]);
    home.ok(&["import", "--yes"]);
    for (word, condition) in [("apples", "staging"), ("bananas", "asks for"), ("dates", "Windows")]
    {
        assert_has(note(&home, word)["excerpt"].as_str().unwrap(), &[condition]);
    }
    assert_eq!(note(&home, "cherries")["paths"], json!(["**", "!**/*.test.ts"]));
}

#[test]
fn a_trigger_of_ones_own_takes_the_place_of_the_offered_ones() {
    let home = shop(&[("AGENTS.md", "Never `npm install`; use `pnpm install`.\n")]);
    home.ok(&["import", "AGENTS.md", "--confirm"]);
    let id = home.column(&["list"], "id").remove(0);
    home.ok(&["edit", &id, "--command", "npm install", "--guard", "always"]);
    assert_eq!(note(&home, "pnpm")["commands"], json!(["npm install"]));
}

#[test]
fn the_same_words_for_other_paths_or_under_another_heading_are_no_duplicate() {
    let rule = "- Squash the commits.\n";
    let home = shop(&[
        ("AGENTS.md", &format!("## Always\n{rule}## Never\n{rule}")),
        ("CLAUDE.md", &format!("## Always\n{rule}")),
        ("a/AGENTS.md", rule),
        ("b/AGENTS.md", rule),
    ]);
    home.ok(&["import", "--yes"]);
    assert_eq!(
        home.column(&["review"], "imported_file"),
        ["AGENTS.md", "AGENTS.md", "a/AGENTS.md", "b/AGENTS.md"]
    );
}

#[cfg(unix)]
#[test]
fn a_bare_import_finds_every_file_once_and_names_what_it_passes_over() {
    let home = shop(&[
        ("AGENTS.md", "Rule of agents.\n\n@docs/more.md\n@../outside.md\n"),
        ("docs/more.md", "Rule of more.\n\n@../AGENTS.md\n"),
        (".claude/CLAUDE.md", "@../AGENTS.md\n\nRule of claude.\n"),
        ("CLAUDE.local.md", "Rule of local.\n"),
        (".github/copilot-instructions.md", "Rule of copilot.\n"),
        (".windsurf/rules/a.md", "---\ntrigger: always_on\n---\nRule of windsurf.\n"),
        (".clinerules/a.md", "Rule of cline.\n"),
        (".serena/memories/tips.md", "# Rule of serena.\nText.\n"),
        (".gitignore", "CLAUDE.local.md\nbuild/\n/lib/AGENTS.md\n"),
        ("build/AGENTS.md", "Rule of build.\n"),
        ("lib/AGENTS.md", "Rule of lib.\n"),
        ("../outside.md", "Rule of outside.\n"),
        ("../.claude/rules/mine.md", "Rule of home.\n"),
        ("../.hermes/memories/USER.md", "Rule of hermes.\n"),
    ]);
    for (target, link) in [("AGENTS.md", "CLAUDE.md"), ("../../outside.md", "docs/AGENTS.md")] {
        std::os::unix::fs::symlink(target, home.root.join("shop").join(link)).unwrap();
    }
    let before = home.files();
    assert_has(
        &text(&home.run(&["import", "--yes"]).stderr),
        &[
            "@../outside.md was passed over",
            "docs/AGENTS.md: passed over: it is a link that leaves",
            "lib/AGENTS.md: passed over: Git ignores it",
        ],
    );
    let expected = [
        "agents", "claude", "cline", "copilot", "hermes", "home", "local", "more", "serena",
        "windsurf",
    ];
    assert_eq!(home.titles(&["review"]), expected.map(|name| format!("Rule of {name}.")));
    let personal = note(&home, "home");
    assert_eq!((&personal["type"], &personal["scope"]), (&json!("preferences"), &json!("global")));
    assert_has(&home.ok(&["import", "--yes"]), &["nothing new"]);
    home.ok(&["undo"]);
    assert_eq!(home.files().keys().filter(|path| path.ends_with(".md")).count(), before.len());
}

#[test]
fn of_several_paths_the_readable_ones_are_imported() {
    let home = shop(&[("a.md", "Mind the apples.\n"), ("b/CLAUDE.md", "Mind the bananas.\n")]);
    let output = home.run(&["import", "a.md", "gone.md", "b/CLAUDE.md"]);
    assert!(!output.status.success());
    assert_has(&text(&output.stderr), &["gone.md", "1 source could not be read"]);
    assert_eq!(home.titles(&["review"]), ["Mind the apples.", "Mind the bananas."]);
}

#[test]
fn a_host_is_not_told_what_it_has_loaded() {
    let rules = "- Mind the apples.\n- Bananas come before `git push`.\n";
    let home = shop(&[("CLAUDE.md", rules)]);
    home.ok(&["import", "CLAUDE.md", "--confirm"]);
    let claude = Chat(home.clone(), "claude", "one");
    assert_lacks(&claude.start(), &["apples", "Bananas"]);
    let push = json!({ "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": { "command": "git push" } });
    assert_has(&claude.send(push), &["Bananas"]);
    assert_has(&Chat(home.clone(), "codex", "two").start(), &["apples"]);

    home.ok(&["export", "--context", "CLAUDE.md"]);
    let exported = std::fs::read_to_string(home.root.join("shop/CLAUDE.md")).unwrap();
    assert_eq!(exported.matches("apples").count(), 1);
    put(&home, "CLAUDE.md", "");
    assert_has(&Chat(home, "claude", "three").start(), &["apples"]);
}

#[test]
fn the_queue_and_the_brief_keep_the_files_order_and_its_rules_do_not_conflict() {
    let titles: Vec<String> =
        (0..130).rev().map(|at| format!("Guide {at}: it is in docs{at} now.")).collect();
    let file: String = titles.iter().map(|title| format!("{title}\n\n")).collect();
    let home = shop(&[("AGENTS.md", &file)]);
    home.ok(&["import", "AGENTS.md"]);
    assert_eq!(home.column(&["review"], "title"), titles);
    assert_lacks(&home.ok(&["review"]), &["conflict"]);
    home.ok(&["confirm", "--all"]);
    let brief = home.ok(&["context"]);
    let places: Vec<usize> = titles[..5].iter().map(|title| brief.find(title).unwrap()).collect();
    assert!(places.is_sorted(), "{brief}");
}

#[test]
fn all_candidates_of_a_source_are_decided_at_once() {
    let home = shop(&[
        ("AGENTS.md", "Mind the apples.\n\nMind the bananas.\n"),
        ("web/AGENTS.md", "Mind the cherries.\n"),
    ]);
    home.ok(&["import", "--yes"]);
    home.ok(&["propose", "Tabs are two wide."]);
    let before = home.files();
    assert_has(
        &home.ok(&["confirm", "--all", "--from", "AGENTS.md", "--dry-run"]),
        &["apples", "would confirm 2 notes"],
    );
    assert_eq!(home.files(), before);
    home.refused(&["confirm", "--from", "AGENTS.md"]);

    let told = text(&home.run(&["confirm", "--all", "--from", "AGENTS.md"]).stderr);
    assert_has(&told, &["bananas", "about to confirm 2 notes"]);
    home.at("shop/web").ok(&["reject", "--all", "--from", "."]);
    assert_eq!(home.titles(&["list"]), ["Mind the apples.", "Mind the bananas."]);
    assert_eq!(home.titles(&["review"]), ["Tabs are two wide."]);

    home.settings("confirm_by: human\n");
    assert_has(&home.refused(&["confirm", "--all", "--yes"]), &["a person has to"]);
}
