//! Settings and where they come from.

use std::fs;

use crate::home::*;

#[test]
fn the_flag_beats_variables_which_beat_the_default_file() {
    let home = Home::new();
    home.settings(utf16("VAULT: ~/from-file\r\nrecall_limit: 2\r\nuser: 007\r\n"));
    write(&home.root.join("given.yaml"), "vault: ~/from-flag");
    let vault = |home: &Home, flags: &[&str]| {
        home.json(&[flags, &["status"]].concat())["vault"].as_str().unwrap().to_owned()
    };
    let with_variable = home.env("AGENT_MEMORY_VAULT", "~/from-variable");
    assert!(vault(&home, &[]).ends_with("from-file"));
    assert!(vault(&with_variable, &[]).ends_with("from-variable"));
    assert!(vault(&with_variable, &["--config", "given.yaml"]).ends_with("from-flag"));
    assert_has(
        &home.ok(&["config", "show"]),
        &["recall_limit: 2\n", "user: 007\n", "context_budget: 9000\n"],
    );
    assert_has(&home.refused(&["--config", "absent.yaml", "status"]), &["absent.yaml"]);
}

#[test]
fn a_bad_setting_is_refused_with_its_place() {
    let home = Home::new();
    for (text, message) in [
        ("\nrecall_limit: 0", "line 2: `recall_limit` must be a whole number between 1 and 100"),
        ("confirm_by: me", "anyone, human"),
        ("vault: [a, b]", "single value"),
        ("folders:\n  ~/x: {team: a}", "~/x"),
        ("vault: \"C:\\Users\"", "single quotes"),
    ] {
        home.settings(text);
        assert_has(&home.refused(&["search"]), &[message]);
        home.refused(&["config", "check"]);
    }
    home.settings("recal_limit: 3");
    home.refused(&["config", "check"]);
    assert_has(&text(&home.run(&["search"]).stderr), &["recal_limit"]);
    assert_has(&home.ok(&["doctor"]), &["`recal_limit` is not a setting"]);
    assert_has(&home.env("AGENT_MEMORY_PORT", "x").refused(&["status"]), &["AGENT_MEMORY_PORT"]);
}

#[test]
fn a_file_that_is_not_valid_text_is_refused_and_left_alone() {
    let in_gbk = encoding_rs::GBK.encode("vault: ~/我的笔记\n").0.into_owned();
    let without_a_mark = utf16("confirm_by: human\n").split_off(2);
    for bytes in [in_gbk, without_a_mark] {
        let home = Home::new();
        let path = home.settings(&bytes);
        for command in [&["search"][..], &["config", "set", "recall_limit", "3"]] {
            assert_has(&home.refused(command), &["settings.yaml is not UTF-8", "save it as UTF-8"]);
        }
        assert_eq!(fs::read(path).unwrap(), bytes);
    }
}

#[test]
fn set_changes_one_key_and_can_repair_a_bad_one() {
    let home = Home::new();
    let path = home.settings("# mine\r\nrecall_limit: 0  # few\r\nuser: ann");
    home.ok(&["config", "set", "recall_limit", "3"]);
    home.ok(&["config", "set", "include", "Notes,My Books"]);
    home.ok(&["config", "set", "user", ""]);
    home.refused(&["config", "set", "recall_limit", "500"]);
    home.refused(&["config", "set", "colour", "red"]);
    assert_eq!(
        fs::read_to_string(&path).unwrap(),
        "# mine\r\nrecall_limit: 3  # few\r\ninclude:\r\n  - Notes\r\n  - My Books\r\n"
    );
    assert_eq!(std::path::Path::new(home.ok(&["config", "path"]).trim()), path);
}

#[cfg(unix)]
#[test]
fn settings_index_and_history_are_private() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new();
    home.ok(&["config", "set", "user", "ann"]);
    home.ok(&["propose", "x"]);
    let settings = home.ok(&["config", "path"]).trim().into();
    for path in [settings, home.index(), home.index().with_file_name("history")] {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn the_example_file_is_valid_and_names_every_setting() {
    let (home, example) =
        (Home::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/config.example.yaml"));
    assert_eq!(home.json(&["--config", example, "config", "check"])["ok"], true);
    let keys: Vec<String> = home
        .json(&["config", "show"])
        .as_object()
        .unwrap()
        .keys()
        .map(|key| format!("{key}:"))
        .collect();
    assert_has(
        &fs::read_to_string(example).unwrap(),
        &keys.iter().map(String::as_str).collect::<Vec<_>>(),
    );
}

#[test]
fn two_vaults_never_share_an_index_and_the_given_file_is_not_opened() {
    let home = Home::new().env("AGENT_MEMORY_INDEX_PATH", "~/cache/memory.sqlite3");
    write(&home.root.join("cache/memory.sqlite3"), "the Python program's");
    let other = home.env("AGENT_MEMORY_VAULT", "~/other");
    home.ok(&["remember", "First"]);
    other.ok(&["remember", "Second"]);
    assert_eq!([home.titles(&["list"]), other.titles(&["list"])], [["First"], ["Second"]]);
    assert!(home.index() != other.index() && home.index().starts_with(home.root.join("cache")));
    assert_eq!(
        fs::read_to_string(home.root.join("cache/memory.sqlite3")).unwrap(),
        "the Python program's"
    );
}

#[test]
fn a_vault_that_has_vanished_is_an_error_until_init() {
    let home = Home::new();
    home.ok(&["search"]);
    assert!(home.vault.join("inbox").is_dir());
    fs::remove_dir_all(&home.vault).unwrap();
    for command in [&["context"][..], &["propose", "x"], &["recover"]] {
        assert_has(&home.refused(command), &["is missing", "mam init"]);
    }
    assert_has(&home.ok(&["doctor"]), &["is missing"]);
    assert!(!home.vault.exists());
    assert_eq!(
        home.ok(&["init"]),
        format!("initialized {}; indexed 0 documents\n", home.vault.display())
    );

    home.ok(&["propose", "x"]);
    fs::remove_dir_all(&home.vault).unwrap();
    fs::create_dir(&home.vault).unwrap();
    assert_has(&home.refused(&["propose", "x"]), &["is missing"]);
    home.ok(&["init"]);

    home.write(".memory/format", "2\n");
    assert_has(&home.refused(&["propose", "x"]), &["upgrade mam"]);
}

#[test]
fn confirm_by_human_refuses_a_caller_with_no_terminal() {
    let home = Home::new();
    home.ok(&["config", "set", "confirm_by", "human"]);
    let id = home.id(&["propose", "x"]);
    for command in [
        &["confirm", &id][..],
        &["remember", "y"],
        &["edit", &id, "--text", "z"],
        &["config", "set", "confirm_by", "anyone"],
    ] {
        assert_has(&home.refused(command), &["a person has to do this"]);
    }
}
