//! A note never leaves its scope.

use crate::home::*;

const ORIGIN: &str = "git@example.com:one/api.git";

#[test]
fn a_project_is_its_repository_not_its_folder() {
    let home = Home::new();
    let api = home.checkout("one/api", Some(ORIGIN));
    api.git(&["worktree", "add", "../../wt/fix"]);
    api.ok(&["remember", "Ours"]);
    api.ok(&["remember", "--type", "preferences", "Everyone's"]);

    for same in [
        home.at("wt/fix"),
        home.at("one/api/web"),
        home.checkout("clone", Some("https://ann:pw@example.com/one/api")),
    ] {
        assert_eq!(same.titles(&["context"]), ["Everyone's", "Ours"]);
    }
    for other in [
        home.checkout("two/api", Some("git@example.com:two/api.git")),
        home.checkout("three/api", None),
        home.clone(),
    ] {
        assert_eq!(other.titles(&["context"]), ["Everyone's"]);
    }
    assert_eq!(home.titles(&["context", "--project", "api"]), ["Everyone's", "Ours"]);
    assert_eq!(api.env("AGENT_MEMORY_PROJECT", "web").titles(&["context"]), ["Everyone's"]);
    let caller = &home.at("wt/fix").json(&["status"])["caller"];
    assert_eq!(
        [&caller["project"], &caller["repo"], &caller["branch"]],
        ["api", "example.com/one/api", "fix"]
    );
}

#[test]
fn a_person_searches_every_scope_and_an_agent_its_own() {
    let home = Home::with(&[
        ("10-projects/api/ours.md", "marker"),
        ("10-projects/web/theirs.md", "---\nid: theirs-1\ntitle: a: b\n---\nmarker"),
        ("30-learnings/nameless.md", "---\nscope: tenant\n---\nmarker"),
    ]);
    let person = home.checkout("api", None);
    assert_eq!(person.titles(&["search", "marker"]).len(), 3);
    assert_has(&person.ok(&["recall", "marker"]), &["(project: api)", "(project: web)"]);
    assert_eq!(person.titles(&["context", "marker"]), ["ours"]);
    assert_has(&person.ok(&["doctor"]), &["nameless.md:2", "names no tenant"]);

    for sign in ["CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI", "OPENCODE", "PI_CODING_AGENT"] {
        let agent = person.env(sign, "1");
        for command in
            [&["search", "marker"][..], &["recall", "marker"], &["list", "--status", "all"]]
        {
            assert_eq!(agent.titles(command), ["ours"]);
        }
        assert_eq!(agent.json(&["status"])["documents"], 1);
        assert_eq!(
            agent.refused(&["show", "theirs-1"]),
            agent.refused(&["show", "theirs-2"]).replace("-2", "-1")
        );
        assert_lacks(
            &(agent.ok(&["doctor"]) + &agent.ok(&["project", "list"])),
            &["web", "theirs"],
        );
    }
}

#[test]
fn workspaces_users_and_tenants_are_kept_apart() {
    let home = Home::new();
    for scope in ["workspace", "user", "tenant"] {
        let (flag, variable) =
            (format!("--{scope}"), format!("AGENT_MEMORY_{}", scope.to_uppercase()));
        assert_has(&home.refused(&["remember", "--scope", scope, "x"]), &[&flag]);
        home.ok(&["remember", &flag, "acme", scope]);
        assert_eq!(home.titles(&["context", &flag, "acme"]), [scope]);
        assert_eq!(home.env(&variable, "acme").titles(&["context"]), [scope]);
        assert_eq!(home.titles(&["context", &flag, "other"]), NONE);
    }
    assert_eq!(home.titles(&["context"]), NONE);
}

#[test]
fn the_folders_setting_names_scopes_by_path_or_origin() {
    let home = Home::new();
    home.settings(
        "folders:\n  ~/work: {workspace: acme}\n  ~/work/*/docs:\n    project: handbook\n  \
         example.com/one/*: {tenant: one}\n  ~/private: off\n",
    );
    let api = home.checkout("work/api", Some(ORIGIN));
    api.git(&["worktree", "add", "../../elsewhere"]);
    let caller = |folder: &str| home.at(folder).json(&["status"])["caller"].clone();
    for folder in ["work/api", "elsewhere"] {
        assert_eq!(
            [&caller(folder)["project"], &caller(folder)["workspace"], &caller(folder)["tenant"]],
            ["api", "acme", "one"]
        );
    }
    assert_eq!(caller("work/api/docs/deep")["project"], "handbook");
    assert!(caller("workshop")["workspace"].is_null());
    assert_eq!([&caller("private/x")["off"], &caller("work")["off"]], [true, false]);
}

#[test]
fn a_named_agent_reads_shared_notes_and_changes_only_its_own() {
    let home = Home::new();
    let (coder, tester) = (home.env("AGENT_NAME", "coder"), home.env("AGENT_NAME", "tester"));
    let shared =
        home.env("AGENT_NAME", "orchestrator").env("CLAUDECODE", "1").id(&["remember", "Shared"]);
    let own = coder.id(&["remember", "Own"]);
    assert_eq!(tester.titles(&["list"]), ["Shared"]);
    for sees_both in [&coder, &home, &home.env("AGENT_NAME", "orchestrator")] {
        assert_eq!(sees_both.titles(&["context"]), ["Own", "Shared"]);
    }
    assert_has(&tester.refused(&["forget", &own]), &["not found"]);
    assert_has(&coder.refused(&["forget", &shared]), &["only its own"]);
    coder.ok(&["forget", &own]);
}

#[test]
fn doctor_notices_another_origin_and_link_joins_it() {
    let home = Home::new();
    let source = home.checkout("api", Some(ORIGIN));
    source.ok(&["remember", "Theirs"]);
    let fork = home.checkout("mine", Some("git@work-alias:me/service.git"));
    fork.git(&["remote", "add", "upstream", ORIGIN]);
    fork.ok(&["remember", "Mine"]);
    assert_has(&fork.ok(&["doctor"]), &["mam project link example.com/one/api"]);
    assert_eq!(fork.titles(&["context"]), ["Mine"]);

    assert_eq!(fork.ok(&["project", "link"]), "linked 2 notes\n");
    for checkout in [&fork, &source] {
        assert_eq!(checkout.titles(&["context"]), ["Mine", "Theirs"]);
        assert_eq!(checkout.ok(&["doctor"]), "no problems found\n");
    }
    fork.refused(&["project", "link", "nothing"]);
}

#[test]
fn a_project_can_be_renamed_and_a_note_moved() {
    let home = Home::with(&[
        ("10-projects/old/fact.md", "x"),
        ("30-learnings/lesson.md", "---\nproject: old\n---\nx"),
    ]);
    home.ok(&["project", "rename", "old", "new"]);
    assert_eq!(home.ok(&["project", "list"]), "new\t2\t\n");
    home.ok(&["edit", "lesson", "--scope", "global"]);
    assert_eq!(home.titles(&["context"]), ["lesson"]);
    home.refused(&["edit", "fact", "--scope", "global"]);
    home.ok(&["edit", "lesson", "--project", "other"]);
    assert_eq!(home.titles(&["context", "--project", "new"]), ["fact"]);
}

#[test]
fn a_note_is_never_given_a_wider_or_another_scope_than_was_meant() {
    let home = Home::new();
    home.checkout("clone", Some(ORIGIN)).ok(&["remember", "--project", "api", "Ours"]);
    home.env("AGENT_MEMORY_TENANT", "acme").ok(&["remember", "The tenant's"]);
    assert_eq!(
        home.checkout("two/api", Some("git@example.com:two/api.git")).titles(&["context"]),
        NONE
    );

    write(
        &home.root.join("note.json"),
        r#"{"body": "Ann's", "project": "api", "user": "ann", "scope": "user"}"#,
    );
    home.ok(&["remember", "--file", "note.json"]);
    assert_eq!(home.titles(&["context", "--user", "ann"]), ["Ann's"]);
}
