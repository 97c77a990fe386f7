//! Sync with real Git and a bare remote: joining, failures, and what is never touched.

use std::{collections::BTreeMap, fs};

use serde_json::json;

use crate::home::{Home, assert_has, assert_lacks, files_under, text, write};

/// A bare repository, and machines that have joined it.
pub fn joined<const N: usize>() -> (Home, [Home; N]) {
    let remote = Home::new().at("memory.git");
    remote.git(&["init", "--bare", "-b", "main"]);
    let machines = [(); N].map(|()| Home::new());
    for home in &machines {
        home.ok(&["sync", "--remote", &url(&remote)]);
    }
    (remote, machines)
}

pub fn url(remote: &Home) -> String {
    remote.root.join("memory.git").to_str().unwrap().to_owned()
}

pub fn sync_in_turn(machines: &[&Home]) {
    for home in machines {
        home.ok(&["sync"]);
    }
}

pub fn notes(home: &Home) -> BTreeMap<String, String> {
    home.files()
        .into_iter()
        .filter(|(path, _)| !path.starts_with('.'))
        .map(|(path, bytes)| (path, text(&bytes)))
        .collect()
}

fn history(remote: &Home) -> String {
    text(&remote.program("git").args(["log", "--all", "-p"]).output().unwrap().stdout)
}

#[test]
fn a_new_machine_joins_and_gets_every_byte() {
    let (remote, [first]) = joined();
    write(
        &first.root.join(".gitconfig"),
        "[core]\nautocrlf = true\n[user]\nname = Someone\nemail = someone@example.com\n",
    );
    first.ok(&["remember", "Use pnpm"]);
    first.write("30-learnings/深 \"处\"/crlf.md", "One\r\nTwo\r\n");
    first.write("30-learnings/picture.png", b"\x89PNG\0\xff\r\n");
    first.write("Diary/private.md", "Not memory");
    first.at("Documents/Obsidian/AgentMemory").git(&["init"]);
    let own_git = files_under(&first.vault.join(".git"));
    assert_eq!(first.json(&["status"])["sync"]["unpushed"], 3);
    assert_has(
        &first.env("GIT_DIR", first.vault.join(".git").to_str().unwrap()).ok(&["sync"]),
        &["received 0 files, sent 3"],
    );
    let state = &first.json(&["status"])["sync"];
    assert!(state["last"].is_string() && state["unpushed"] == 0, "{state}");
    assert_eq!(files_under(&first.vault.join(".git")), own_git);
    assert_has(&history(&remote), &["Someone"]);
    assert_lacks(&history(&remote), &["Not memory"]);

    let second = Home::with(&[("Inbox/mine.md", "Mine")]);
    assert_has(
        &second.ok(&["setup", "--yes", "--remote", &url(&remote)]),
        &["received 3 files, sent 1"],
    );
    for (path, bytes) in first.files().iter().filter(|(path, _)| path.starts_with("30-")) {
        assert_eq!(&second.files()[path], bytes);
    }
    assert_has(&second.ok(&["context", "pnpm"]), &["Use pnpm"]);
    assert_eq!(first.json(&["sync"])["received"], json!(["inbox/mine.md"]));
    assert_has(&second.ok(&["sync"]), &["received 0 files, sent 0"]);
}

#[test]
fn one_undo_takes_back_what_a_sync_brought() {
    let (_remote, [first, second]) = joined();
    let id = first.id(&["propose", "Use pnpm"]);
    first.write("30-learnings/old.md", "Old");
    sync_in_turn(&[&first, &second]);
    let before = notes(&second);
    first.ok(&["confirm", &id]);
    first.write("30-learnings/new.md", "New");
    fs::remove_file(first.vault.join("30-learnings/old.md")).unwrap();
    sync_in_turn(&[&first, &second]);
    assert_eq!(notes(&second), notes(&first));
    second.ok(&["undo"]);
    assert_eq!(notes(&second), before);
    sync_in_turn(&[&second, &first]);
    assert_eq!(notes(&first), before);
}

#[test]
fn a_lost_state_folder_deletes_nothing_on_either_side() {
    let (_remote, [first, second]) = joined();
    for name in ["stale", "edited", "deleted"] {
        first.write(&format!("30-learnings/{name}.md"), format!("{name}\n"));
    }
    sync_in_turn(&[&first, &second]);
    first.write("30-learnings/stale.md", "newer\n");
    first.write("30-learnings/theirs.md", "theirs\n");
    first.ok(&["sync"]);
    second.write("30-learnings/edited.md", "edited here\n");
    second.write("30-learnings/ours.md", "ours\n");
    fs::remove_file(second.vault.join("30-learnings/deleted.md")).unwrap();
    fs::remove_dir_all(second.root.join(".local/share")).unwrap();
    sync_in_turn(&[&second, &first]);
    assert_eq!(notes(&first), notes(&second));
    assert_eq!(first.titles(&["list"]), ["deleted", "edited", "ours", "stale", "theirs"]);
    assert_eq!(second.read("30-learnings/stale.md"), "newer\n");
    assert_eq!(first.column(&["list", "--status", "candidate"], "excerpt"), ["edited here"]);
}

#[test]
fn an_emptied_remote_or_vault_deletes_nothing() {
    let (remote, [home]) = joined();
    for number in 0..6 {
        home.write(&format!("30-learnings/{number}.md"), "Text");
    }
    home.ok(&["sync"]);
    let all = notes(&home);
    remote.git(&["update-ref", "-d", "refs/heads/main"]);
    assert_has(&home.ok(&["sync"]), &["received 0 files, sent 6"]);
    fs::remove_dir_all(home.vault.join("30-learnings")).unwrap();
    assert_has(&home.refused(&["sync"]), &["6 of the remote's 6", "--rejoin"]);
    home.ok(&["sync", "--rejoin"]);
    assert_eq!(notes(&home), all);
    fs::remove_dir_all(home.vault.join("30-learnings")).unwrap();
    assert_has(&home.ok(&["sync", "--allow-deletions"]), &["sent 6"]);
}

#[test]
fn it_stops_before_pushing_a_secret() {
    let (remote, [first, second]) = joined();
    first.ok(&["remember", "Use pnpm"]);
    first.ok(&["sync"]);
    let token = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    second.write("30-learnings/deploy.md", format!("Deploy\nwith {token}\n"));
    let output = second.run(&["sync"]);
    assert_eq!(output.status.code(), Some(2));
    assert_has(&text(&output.stderr), &["30-learnings/deploy.md:2"]);
    assert_lacks(&(history(&remote) + &text(&output.stderr)), &[&token]);
    assert_eq!(second.titles(&["list"]), ["Use pnpm", "deploy"]);
    assert_eq!(
        second.json(&["status"])["sync"]["unpushed_files"],
        json!(["30-learnings/deploy.md"])
    );
    assert_lacks(&second.env("CLAUDECODE", "1").ok(&["status"]), &["deploy"]);
    second.write("30-learnings/deploy.md", "Deploy\n");
    assert_has(&second.ok(&["sync"]), &["sent 1"]);
}

#[cfg(unix)]
#[test]
fn an_unreachable_remote_or_a_refused_push_loses_nothing() {
    let (remote, [home]) = joined();
    home.ok(&["remember", "Use pnpm"]);
    let (there, away) = (remote.root.join("memory.git"), remote.root.join("away"));
    fs::rename(&there, &away).unwrap();
    assert_has(&home.refused(&["sync"]), &["cannot fetch", "nothing is lost"]);
    fs::rename(&away, &there).unwrap();
    let hook = there.join("hooks/pre-receive");
    write(&hook, "#!/bin/sh\necho read only today >&2\nexit 1\n");
    fs::set_permissions(&hook, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    assert_has(&home.refused(&["sync"]), &["read only today", "safe in the vault"]);
    assert_has(home.json(&["status"])["sync"]["error"].as_str().unwrap(), &["cannot push"]);
    assert_has(&home.env("PATH", "").refused(&["sync"]), &["install Git"]);
    fs::remove_file(hook).unwrap();
    assert_has(&home.ok(&["sync"]), &["sent 1"]);
}

#[test]
fn machines_that_sync_at_once_all_get_through() {
    let (_remote, machines) = joined::<3>();
    std::thread::scope(|scope| {
        for (number, home) in machines.iter().enumerate() {
            home.write(&format!("30-learnings/{number}.md"), "Text");
            scope.spawn(|| home.ok(&["sync"]));
        }
    });
    machines[0].ok(&["sync"]);
    assert_eq!(machines[0].titles(&["list"]), ["0", "1", "2"]);
}

#[cfg(unix)]
#[test]
fn only_plain_memory_files_come_from_the_remote_and_the_rest_stays_there() {
    let (remote, [home]) = joined();
    let clone = Home::new().checkout("clone", Some(&url(&remote)));
    for path in ["README.md", ".obsidian/plugin.js", "inbox/.hidden.md", "inbox/note.md"] {
        write(&clone.root.join("clone").join(path), "Text");
    }
    std::os::unix::fs::symlink("../README.md", clone.root.join("clone/inbox/link.md")).unwrap();
    clone.git(&["add", "-A"]);
    clone.git(&["commit", "-m", "Add files"]);
    clone.git(&["push", "origin", "main"]);
    home.write("inbox/ours.md", "Ours");
    assert_eq!(home.json(&["sync"])["received"], json!(["inbox/note.md"]));
    // A note that has become a link here is not taken for deleted.
    fs::remove_file(home.vault.join("inbox/note.md")).unwrap();
    std::os::unix::fs::symlink("ours.md", home.vault.join("inbox/note.md")).unwrap();
    assert_has(&home.ok(&["sync"]), &["received 0 files, sent 0"]);
    assert_lacks(&history(&remote), &["deleted file"]);
}

#[test]
fn choosing_a_remote_takes_a_person() {
    let (remote, [home]) = joined();
    assert_has(&Home::new().refused(&["sync"]), &["--remote"]);
    assert_has(&home.refused(&["sync", "--remote=--upload-pack=x"]), &["not a Git address"]);
    assert_has(&home.env("AGENT_NAME", "scout").refused(&["sync"]), &["named agent"]);
    home.ok(&["config", "set", "confirm_by", "human"]);
    home.ok(&["sync", "--remote", &url(&remote)]);
    for command in [
        &["sync", "--remote", "other.git"][..],
        &["config", "set", "sync_remote", "other.git"],
        &["setup", "--yes", "--remote", "other.git"],
    ] {
        assert_has(&text(&home.run(command).stderr), &["a person has to"]);
    }
    assert_eq!(home.json(&["status"])["sync"]["remote"], url(&remote));
}

#[cfg(target_os = "linux")]
#[test]
fn the_watcher_syncs_when_asked_to_and_until_the_remote_is_changed() {
    let (_remote, [first, second]) = joined();
    let eventually = |holds: &dyn Fn() -> bool| {
        (0..600).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(100));
            holds()
        })
    };
    assert_has(&second.refused(&["config", "set", "sync_every", "often"]), &["15m"]);
    second.ok(&["config", "set", "sync_every", "1s"]);
    let mut watcher = second.program(crate::home::MAM).arg("watch").spawn().unwrap();
    first.ok(&["remember", "Use pnpm"]);
    second.ok(&["remember", "回答用中文"]);
    let is_exchanged = eventually(&|| {
        first.ok(&["sync"]);
        first.titles(&["list"]).len() == 2 && second.titles(&["list"]).len() == 2
    });
    second.ok(&["config", "set", "sync_remote", "other.git"]);
    let is_paused = eventually(&|| second.ok(&["status"]).contains("until it is restarted"));
    second.ok(&["stop"]);
    assert!(watcher.wait().unwrap().success() && is_exchanged && is_paused);
}

#[test]
fn a_mistyped_remote_leaves_the_working_one_and_a_zero_byte_hides_no_secret() {
    let (remote, [home]) = joined();
    home.refused(&["sync", "--remote", &format!("{}-typo", url(&remote))]);
    home.ok(&["sync"]);
    home.write("30-learnings/odd.md", "note\0\npassword=hunter2xZ9\n");
    assert_has(&home.refused(&["sync"]), &["odd.md:2"]);
    let unmarked_utf16: String = "password=hunter2xZ9".chars().flat_map(|c| [c, '\0']).collect();
    let gbk = b"\xc3\xdc\xc2\xeb\xa3\xbaXk29fjq0Lm";
    for bytes in [unmarked_utf16.as_bytes(), gbk] {
        home.write("30-learnings/odd.md", bytes);
        assert_has(&home.refused(&["sync"]), &["odd.md:1"]);
    }
}
