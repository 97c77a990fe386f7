//! Freshness, damage, many processes, and places that cannot be written.

use std::{fs, thread, time::Duration};

use crate::home::*;

fn wait_for_all(children: Vec<std::process::Child>) -> Vec<String> {
    let outputs = children.into_iter().map(|child| child.wait_with_output().unwrap());
    outputs
        .map(|output| {
            assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), String::new()));
            text(&output.stdout)
        })
        .collect()
}

#[test]
fn an_edit_of_the_same_size_and_time_shows_in_the_next_call() {
    let home = Home::with(&[("30-learnings/n.md", "word 0000")]);
    let path = home.vault.join("30-learnings/n.md");
    let time = path.metadata().unwrap().modified().unwrap();
    for round in 1..=30 {
        if round % 10 == 0 {
            thread::sleep(Duration::from_millis(80));
            home.ok(&["search"]);
        }
        fs::write(&path, format!("word {round:04}")).unwrap();
        fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        assert_eq!(home.column(&["search", "word"], "excerpt"), [format!("word {round:04}")]);
    }
}

#[test]
fn a_save_by_renaming_and_a_trip_to_the_trash_lose_nothing() {
    let home = Home::with(&[("30-learnings/n.md", "before"), (".trash/other.md", "")]);
    let (id, path) = (home.column(&["search", "before"], "id"), |path| home.vault.join(path));
    fs::rename(path("30-learnings/n.md"), path("30-learnings/n.md~")).unwrap();
    home.write("30-learnings/4913", "");
    home.write("30-learnings/n.md", "latter");
    assert_eq!(home.column(&["search", "before latter"], "excerpt"), ["latter"]);

    fs::rename(path("30-learnings/n.md"), path(".trash/n.md")).unwrap();
    assert_eq!(home.titles(&["search", "latter"]), NONE);
    fs::rename(path(".trash/n.md"), path("30-learnings/n.md")).unwrap();
    assert_eq!(home.column(&["search", "latter"], "id"), id);
}

#[test]
fn a_damaged_index_is_rebuilt_without_a_word() {
    let home = Home::new();
    let kept = home.id(&["remember", "marker kept"]);
    home.ok(&["reject", &home.id(&["propose", "marker rejected"])]);
    let index = home.index();
    let sql = |sql: &str| rusqlite::Connection::open(&index).unwrap().execute_batch(sql).unwrap();
    let change =
        |edit: fn(Vec<u8>) -> Vec<u8>| fs::write(&index, edit(fs::read(&index).unwrap())).unwrap();
    let damages: [&dyn Fn(); 8] = [
        &|| fs::remove_file(&index).unwrap(),
        &|| fs::remove_dir_all(home.root.join(".local")).unwrap(),
        &|| change(|bytes| bytes[..bytes.len() / 2].to_vec()),
        &|| change(|_| Vec::new()),
        &|| change(|bytes| vec![b'x'; bytes.len()]),
        &|| change(|bytes| [&bytes[..8192], &vec![0xa5; bytes.len() - 8192]].concat()),
        &|| sql("PRAGMA user_version = 99"),
        &|| sql("DROP TABLE sections"),
    ];
    for damage in damages {
        damage();
        let found =
            wait_for_all(vec![home.program(MAM).args(["search", "marker"]).spawn().unwrap()])
                .remove(0);
        assert!(found.starts_with(&kept) && found.lines().count() == 1, "{found}");
        sql("SELECT text FROM sections");
    }
}

#[test]
fn sixteen_processes_open_a_cold_or_outdated_index_together() {
    let home = Home::new();
    for number in 0..40 {
        home.write(&format!("30-learnings/{number}.md"), "marker");
    }
    let index = home.index();
    for round in 0..20 {
        fs::remove_dir_all(home.root.join(".local")).unwrap();
        if round % 2 == 1 {
            write(&index, "");
            rusqlite::Connection::open(&index)
                .unwrap()
                .execute_batch("CREATE TABLE notes (old)")
                .unwrap();
        }
        let children = (0..16).map(|_| {
            home.program(MAM).args(["search", "marker", "--limit", "99"]).spawn().unwrap()
        });
        assert!(wait_for_all(children.collect()).iter().all(|found| found.lines().count() == 40));
        let check: String = rusqlite::Connection::open(&index)
            .unwrap()
            .query_row("PRAGMA integrity_check", [], |row| row.get(0))
            .unwrap();
        assert_eq!(check, "ok");
    }
}

#[test]
fn writers_lose_none_of_each_others_notes() {
    let home = Home::new();
    let children = (0..40).map(|number| {
        home.program(MAM)
            .args(["propose", "--title", "Same", "--project", &number.to_string(), "body"])
            .spawn()
            .unwrap()
    });
    wait_for_all(children.collect());
    let ids = home.column(&["list", "--status", "candidate"], "id");
    assert_eq!(ids.len(), 40);

    let revision = home.json(&["show", &ids[0]])["revision"].as_str().unwrap().to_owned();
    home.ok(&["edit", &ids[0], "--text", "first", "--revision", &revision]);
    assert_has(
        &home.refused(&["edit", &ids[0], "--text", "second", "--revision", &revision]),
        &["changed after it was read"],
    );
}

#[test]
fn a_read_is_fresh_while_another_program_holds_the_index() {
    let home = Home::with(&[("30-learnings/n.md", "before")]);
    let holder = rusqlite::Connection::open(home.index()).unwrap();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    home.write("30-learnings/n.md", "after");
    assert_eq!(home.column(&["search", "before after"], "excerpt"), ["after"]);
}

#[cfg(unix)]
#[test]
fn a_read_is_fresh_with_nothing_writable() {
    use std::os::unix::{fs::MetadataExt, process::CommandExt};
    let home = Home::with(&[("30-learnings/n.md", "before"), ("30-learnings/closed.md", "after")]);
    let index = home.index();
    home.write("30-learnings/n.md", "after");
    let program = home.root.join("mam");
    assert!(home.program("cp").arg(MAM).arg(&program).status().unwrap().success());
    let chmod = |mode: &str, path: &std::path::Path| {
        assert!(home.program("chmod").args(["-R", mode]).arg(path).status().unwrap().success())
    };
    let run = |arguments: &[&str]| {
        let mut command = home.program(&program);
        // Permissions do not bind root.
        if home.root.metadata().unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        command.args(arguments).output().unwrap()
    };
    for has_index in [true, false] {
        if !has_index {
            fs::remove_dir_all(index.parent().unwrap()).unwrap();
        }
        chmod("a=rX", &home.root);
        chmod("a=", &home.vault.join("30-learnings/closed.md"));
        let (found, written) = (run(&["search", "before after"]), run(&["propose", "x"]));
        chmod("u=rwX", &home.root);
        assert!(
            text(&found.stdout).ends_with("n.md\tafter\n")
                && text(&found.stdout).lines().count() == 1,
            "{found:?}"
        );
        assert_has(&text(&found.stderr), &["1 file could not be searched"]);
        assert_eq!(written.status.code(), Some(2));
        assert_has(&text(&written.stderr), &["hint: check the permissions"]);
    }
}

#[test]
fn reading_changes_no_byte_of_the_vault() {
    let home = Home::with(&[
        ("30-learnings/n.md", "marker"),
        ("inbox/ticked.md", "---\napprove: true\n---\nx"),
        (".memory/pending/r.json", "{\"summary\": \"x\"}"),
    ]);
    let before = home.files();
    for command in [
        &["search", "marker"][..],
        &["context"],
        &["recall", "x"],
        &["list"],
        &["show", "n"],
        &["status"],
        &["doctor"],
        &["rebuild-index"],
        &["project", "list"],
    ] {
        home.ok(command);
    }
    assert_eq!(home.files(), before);
    assert_eq!(fs::read_dir(&home.vault).unwrap().count(), 3);
}
