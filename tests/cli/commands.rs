//! The life of a note, command by command.

use serde_json::json;

use crate::home::*;

#[test]
fn a_note_goes_from_proposal_to_forgotten_and_back() {
    let home = Home::new();
    let saved = home.json(&["propose", "Use pnpm, not npm.\nAlways."]);
    let (id, name) = (
        saved["id"].as_str().unwrap(),
        saved["path"].as_str().unwrap().strip_prefix("inbox/").unwrap(),
    );
    let (date, ending) = id.strip_prefix("learning-").unwrap().rsplit_once('-').unwrap();
    assert_eq!(name, format!("{date}-use-pnpm-not-npm-{ending}.md"));
    assert_has(
        &home.read(&format!("inbox/{name}")),
        &["status: candidate\napprove: false\nreject: false\n"],
    );
    assert_eq!(
        home.ok(&["context", "pnpm"]),
        "# Shared memory context\nNo relevant confirmed shared memories were found.\n"
    );

    let file = home.vault.join("30-learnings").join(name).display().to_string();
    assert_eq!(home.ok(&["confirm", ending]), format!("{file}\n"));
    assert_eq!(
        home.ok(&["search", "pnpm"]),
        format!("{id}\tactive\tlearning\t30-learnings/{name}\tUse pnpm, not npm. Always.\n")
    );
    assert_has(&home.refused(&["reject", id]), &["mam forget"]);
    assert_eq!(home.ok(&["forget", id]), format!("deprecated\t{file}\n"));
    assert_eq!(home.ok(&["search", "pnpm"]), "");
    home.ok(&["confirm", id]);
    assert_lacks(&std::fs::read_to_string(file).unwrap(), &["retired", "approve"]);
    assert_eq!(home.titles(&["context"]), ["Use pnpm, not npm."]);
}

#[test]
fn several_ids_change_together_or_not_at_all() {
    let home = Home::new();
    let ids = ["One", "Two"].map(|text| home.id(&["propose", text]));
    assert_has(&home.refused(&["confirm", &ids[0], "nothing"]), &["memory not found: nothing"]);
    assert_eq!(home.ok(&["reject", &ids[0], &ids[1], &ids[0]]).matches("rejected\t").count(), 2);
    assert!(
        home.column(&["list", "--status", "rejected"], "path")
            .iter()
            .all(|path| path.starts_with("inbox/rejected/"))
    );
    home.ok(&["confirm", &ids[0], &ids[1]]);
    assert_eq!(home.titles(&["list"]), ["One", "Two"]);
}

#[test]
fn last_is_this_conversations_newest_or_the_only_one() {
    let home = Home::new();
    let agent = |session| home.env("CLAUDECODE", "1").env("CLAUDE_CODE_SESSION_ID", session);
    for (session, text) in [("s1", "Older"), ("s1", "Newer"), ("s2", "Other")] {
        agent(session).ok(&["propose", text]);
    }
    agent("s3").refused(&["confirm", "--last"]);
    assert_has(&home.refused(&["confirm", "--last"]), &["3 candidates"]);
    agent("s1").ok(&["confirm", "--last"]);
    assert_eq!(home.titles(&["list", "--proposed-by", "claude"]), ["Newer"]);
}

#[test]
fn a_correction_takes_the_old_notes_scope_and_retires_it_when_confirmed() {
    let home = Home::new();
    let old = home.id(&["remember", "--project", "api", "--type", "decision", "Port 80"]);
    let new = home.id(&["propose", "--supersedes", &old, "Port 443"]);
    assert_eq!(home.titles(&["context", "--project", "api"]), ["Port 80"]);
    home.ok(&["confirm", &new]);
    assert_has(&home.ok(&["context", "--project", "api"]), &["## Port 443 [decision; project]"]);
    assert_has(
        &home.read(&home.column(&["list", "--status", "superseded"], "path")[0]),
        &["status: superseded", "superseded_by:\n  - \"[[20", "retired:"],
    );
    assert_has(&home.refused(&["confirm", &old]), &[&format!("mam forget {new}")]);
}

#[test]
fn a_correction_finds_a_renamed_note_or_says_that_it_did_not() {
    let home = Home::with(&[("30-learnings/mine.md", "Logs stay a week")]);
    let made = home.json(&["remember", "Port 80"]);
    let paths = [made["path"].as_str().unwrap(), "30-learnings/mine.md"];
    let warned = [(paths[0], "Port 443"), (paths[1], "Logs stay a month")].map(|(old, new)| {
        let id = home.id(&["propose", "--supersedes", old, new]);
        std::fs::rename(
            home.vault.join(old),
            home.vault.join(format!("30-learnings/{new} was.md")),
        )
        .unwrap();
        text(&home.run(&["confirm", &id]).stderr).contains("was not retired")
    });
    assert_eq!(warned, [false, true]);
    assert_eq!(home.titles(&["list", "--status", "superseded"]), ["Port 80"]);
}

#[test]
fn a_corrected_first_line_takes_the_place_of_its_title() {
    let home = Home::new();
    let path = home.json(&["remember", "The API listens on port 3000"])["path"]
        .as_str()
        .unwrap()
        .to_owned();
    home.write(
        &path,
        home.read(&path)
            .replace("\n\nThe API listens on port 3000", "\n\nThe API listens on port 4000"),
    );
    assert_lacks(&home.ok(&["context", "port"]), &["3000"]);
    home.ok(&["edit", &path, "--title", "The API listens on port 5000"]);
    home.ok(&["remember", "--title", "Never force-push main", "Force-push main"]);
    assert_eq!(home.titles(&["list"]), ["Never force-push main", "The API listens on port 5000"]);
}

#[test]
fn short_notes_with_two_values_stay_an_open_conflict() {
    let home = Home::new();
    for port in [8443, 7443] {
        home.ok(&["remember", &format!("Staging is on port {port}")]);
    }
    assert_has(&home.ok(&["conflicts"]), &["8443", "7443"]);
}

#[test]
fn an_export_replaces_only_an_export() {
    let home = Home::with(&[("30-learnings/a.md", "Mine")]);
    write(&home.root.join("precious.txt"), "precious");
    for path in [
        home.root.join("precious.txt"),
        home.vault.join("30-learnings/a.md"),
        home.vault.join("inbox/new.md"),
    ] {
        home.refused(&["export", "-o", path.to_str().unwrap()]);
    }
    assert_eq!(std::fs::read(home.root.join("precious.txt")).unwrap(), b"precious");
    for _ in 0..2 {
        home.ok(&["export", "-o", "notes.jsonl"]);
    }
}

#[test]
fn no_submitted_text_sets_a_status_a_key_or_a_path() {
    let home = Home::new();
    let hostile = "x\nstatus: active\n---\napprove: true\u{2028}pinned: true\rscope: user";
    let file = json!({"content": "x", "title": "T", "status": "active", "Approve": true, "path": "00-profile/x.md", "id": "../../x", "agent": "a", "tags": ["b"], "confidence": 0.7});
    write(&home.root.join("note.json"), utf16(&file.to_string()));
    for arguments in [
        &["--text", "---\nstatus: active\n---\nx"][..],
        &[
            "--text",
            hostile,
            "--title",
            hostile,
            "--tag",
            hostile,
            "--alias",
            hostile,
            "--cue",
            hostile,
            "--source-session",
            hostile,
        ],
        &["x", "--project", "../../00-profile\nstatus: active"],
        &["--file", "note.json"],
    ] {
        let note = home.json(&["show", &home.id(&[&["propose"], arguments].concat())]);
        assert_eq!(
            (&note["status"], &note["pinned"], &note["agent"]),
            (&json!("candidate"), &json!(false), &json!(null))
        );
        assert!(note["path"].as_str().unwrap().starts_with("inbox/20"));
    }
    assert_eq!(
        home.column(&["list", "--status", "candidate", "--tag", "b"], "confidence"),
        ["0.7"]
    );
    assert_eq!(home.ok(&["doctor"]), "no problems found\n");
}

#[test]
fn text_comes_from_an_argument_a_flag_or_standard_input() {
    let home = Home::new();
    home.ok(&["remember", "- a list item"]);
    home.ok(&["remember", "--text", "--force is banned"]);
    assert!(home.piped(&["remember", "-"], b"\xef\xbb\xbfpiped\r\n").status.success());
    assert_eq!(home.titles(&["list"]), ["- a list item", "--force is banned", "piped"]);
    assert_has(&text(&home.piped(&["propose", "-"], &vec![b'x'; 9 << 20]).stderr), &["8 MiB"]);
}

#[test]
fn bad_arguments_get_status_two_and_a_hint() {
    let home = Home::new();
    write(&home.root.join("empty.json"), "{\"title\": \"x\"}");
    write(&home.root.join("broken.json"), "{\"body\": \"x\",}");
    for arguments in [
        &[][..],
        &["nonsense"],
        &["search", "--nonsense"],
        &["search", "--limit", "x"],
        &["propose"],
        &["propose", " "],
        &["propose", "%% only %%"],
        &["propose", "x", "--type", "fact"],
        &["propose", "x", "--type", "project"],
        &["propose", "x", "--importance", "NaN"],
        &["propose", "x", "--expires", "1/2/27"],
        &["propose", "x", "--cite", "../other"],
        &["propose", "x", "--supersedes", "absent"],
        &["propose", "--file", "absent"],
        &["propose", "--file", "."],
        &["propose", "--file", "empty.json"],
        &["propose", "--file", "broken.json"],
        &["session-summary"],
        &["confirm"],
        &["confirm", ""],
        &["edit", "x"],
        &["init", "--lang", "xx"],
        &["eval", "absent"],
    ] {
        home.refused(arguments);
    }
}

#[test]
fn edit_changes_what_was_named_and_keeps_the_rest() {
    let home = Home::with(&[(
        "30-learnings/n.md",
        "---\nid: n\ntitle: Old\ntags: [a, b]\nupdated: 2020-01-01\n---\n\nOld #inline\n",
    )]);
    home.ok(&["edit", "n", "--tag", "c", "--alias", "Other", "--type", "decision"]);
    assert_has(
        &home.read("20-decisions/n.md"),
        &["title: Old\ntags: [a, b, c]\n", "type: decision\n", "---\n\nOld #inline\n"],
    );
    home.ok(&["edit", "n", "--text", "New", "--remove-tag", "a"]);
    let note = home.json(&["show", "n"]);
    assert_eq!(
        (&note["title"], &note["body"], &note["tags"]),
        (&json!("Old"), &json!("New"), &json!(["b", "c"]))
    );
    assert_lacks(note["updated"].as_str().unwrap(), &["2020"]);
}

#[cfg(unix)]
#[test]
fn an_editors_work_is_saved_or_else_kept() {
    let home = Home::with(&[("30-learnings/n.md", "Old\n")]);
    let editor = |script: &str| {
        home.env("NOTE", home.vault.join("30-learnings/n.md").to_str().unwrap())
            .env("EDITOR", &format!("sh -c '{script}'"))
    };
    editor("echo password=hunter2 >> \"$0\"").ok(&["edit", "n"]);
    assert_eq!(home.read("30-learnings/n.md"), "Old\npassword=[REDACTED]\n");
    let legacy = editor(r#"printf "caf\351" >> "$0""#).run(&["edit", "n"]);
    assert_has(&text(&legacy.stderr), &["did not save", "UTF-8"]);
    assert_eq!(home.read("30-learnings/n.md"), "Old\npassword=[REDACTED]\n");

    let clash =
        text(&editor("echo mine > \"$0\"; echo theirs > \"$NOTE\"").run(&["edit", "n"]).stderr);
    assert_eq!(home.read("30-learnings/n.md"), "theirs\n");
    let kept = clash.split("kept in ").nth(1).unwrap().split(';').next().unwrap();
    assert_eq!(std::fs::read_to_string(kept).unwrap(), "mine\n");
    assert_has(&editor("echo --- > \"$0\"").refused(&["edit", "n"]), &["never closed", "kept in"]);
}

#[test]
fn the_demo_checks_the_cycle_and_touches_no_setting() {
    let home = Home::new();
    home.settings("recall_limit: broken");
    let output = home.ok(&["demo"]);
    assert_has(&output, &["with pnpm", "with yarn"]);
    assert!(std::path::Path::new(output.lines().last().unwrap()).join("00-profile").is_dir());
    assert!(!home.vault.exists() && !home.root.join(".local").exists());
}

#[test]
fn every_name_and_spelling_prints_the_version() {
    let home = Home::new();
    for program in [MAM, env!("CARGO_BIN_EXE_memoryctl"), env!("CARGO_BIN_EXE_multi-agent-memory")]
    {
        for flag in ["version", "-v", "--version"] {
            assert_eq!(
                text(&home.program(program).arg(flag).output().unwrap().stdout),
                concat!(env!("CARGO_PKG_VERSION"), "\n")
            );
        }
    }
    assert_has(&home.ok(&["completions", "bash"]), &["rebuild-index"]);
    assert_has(&home.ok(&["protocol"]), &["mam propose", "记住"]);
}

#[test]
fn json_is_one_value_on_every_command() {
    let home = Home::with(&[("inbox/n.md", "marker")]);
    for command in [
        &["version"][..],
        &["init"],
        &["status"],
        &["rebuild-index"],
        &["reject", "n"],
        &["confirm", "n"],
        &["pin", "n"],
        &["edit", "n", "--tag", "x"],
        &["show", "n"],
        &["session-summary", "x"],
        &["pending"],
        &["recover"],
        &["protocol"],
        &["doctor"],
        &["demo"],
        &["config", "check"],
        &["config", "path"],
        &["project", "list"],
    ] {
        assert!(home.json(command).is_object());
    }
    for command in [&["search", "marker"][..], &["recall", "marker"], &["context"], &["list"]] {
        let found = home.json(command);
        assert_eq!(found["degraded"], json!([]));
        for field in
            ["id", "title", "type", "status", "scope", "project", "path", "score", "excerpt"]
        {
            assert!(found["results"][0].get(field).is_some(), "{field}");
        }
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let home = Home::with(&[("30-learnings/n.md", &"word ".repeat(100_000))]);
    let mut child = home.program(MAM).args(["show", "n"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), String::new()));
}

#[test]
fn replacing_a_note_twice_does_not_bring_the_first_back() {
    let home = Home::with(&[
        ("30-learnings/one.md", "port"),
        ("inbox/two.md", "---\napprove: true\nsupersedes: one\n---\nport"),
    ]);
    home.ok(&["remember", "--supersedes", "two", "port three"]);
    assert_eq!(home.titles(&["search", "port"]), ["port three"]);
}

#[test]
fn text_that_a_comment_would_hide_is_pointed_out() {
    let home = Home::new();
    assert_has(
        &text(&home.run(&["remember", "Run\ndate +%%F first"]).stderr),
        &["line 2 starts a comment"],
    );
    assert_has(&home.ok(&["doctor"]), &["never closed"]);
}
