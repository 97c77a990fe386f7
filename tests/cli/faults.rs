//! Kills, crowds, failing disks and clocks: what was acknowledged stays, and the rest is whole or
//! absent.
//!
//! The ignored tests mount file systems and need `faketime`; `tests/faults` runs them.

use std::{
    collections::BTreeSet,
    fs,
    path::PathBuf,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use crate::home::*;

/// Long enough for a write to be cut in the middle.
fn body(name: &str) -> String {
    format!("{name}\n\n{}the end", format!("{name} filler ").repeat(200))
}

/// Checks, after a recovery, that no note is partial or doubled and that nothing was left lying
/// about.
fn assert_whole(home: &Home, acknowledged: &[String]) {
    home.ok(&["recover"]);
    let mut notes = home.files();
    notes.retain(|path, _| !path.starts_with(".memory"));
    for (path, bytes) in &notes {
        assert!(path.ends_with(".md") && bytes.ends_with(b"the end\n"), "{path}: {}", text(bytes));
    }
    let titles = home.titles(&["list", "--status", "all"]);
    assert_eq!(BTreeSet::from_iter(&titles).len(), notes.len());
    for name in acknowledged.iter() {
        assert!(titles.contains(name), "{name} is lost");
    }
    assert_eq!(home.ok(&["doctor"]), "no problems found\n");
}

#[test]
fn a_kill_at_any_moment_loses_nothing() {
    let home = Home::new();
    let group = ["apple", "birch", "cedar"].map(|name| home.id(&["remember", &body(name)]));
    let group = group.each_ref().map(String::as_str);
    let ledger = home.id(&["remember", &body("ledger0")]);
    let (mut acknowledged, mut versions) = (Vec::new(), vec!["ledger0".to_owned()]);
    let (mut kills, mut in_a_change, mut finished) = (0, 0, 0);
    let mut usual = Duration::from_millis(20);
    for round in 1_u64.. {
        let name = format!("{}{round}", ["note", "ledger", "", ""][round as usize % 4]);
        let text = body(&name);
        let arguments = match round % 4 {
            0 => vec!["remember", &text, "--project", &name],
            1 => vec!["edit", &ledger, "--text", &text],
            2 => [&["forget"], &group[..]].concat(),
            _ => [&["confirm"], &group[..]].concat(),
        };
        let (started, mut writer) =
            (Instant::now(), home.program(MAM).args(arguments).spawn().unwrap());
        // Every ninth runs to its end, which tells how long one takes on this machine.
        if round % 9 != 0 {
            thread::sleep(usual * draw(round, 1000) as u32 / 1000);
            writer.kill().unwrap();
        }
        let status = writer.wait().unwrap();
        usual = if round % 9 == 0 { started.elapsed() } else { usual };
        assert!(status.success() || status.code().is_none(), "{:?}", writer.wait_with_output());
        (kills, finished) =
            if status.success() { (kills, finished + 1) } else { (kills + 1, finished) };
        in_a_change += u32::from(home.ok(&["doctor"]).contains("was interrupted"));

        match round % 4 {
            0 => acknowledged.extend(status.success().then_some(name)),
            1 if status.success() => versions = vec![name],
            1 => versions.push(name),
            _ => {
                home.ok(&["recover"]);
                let active = home.titles(&["search", "apple birch cedar"]).len();
                let wanted = if round % 4 == 2 { 0 } else { 3 };
                assert!(
                    active == wanted || active == 3 - wanted && !status.success(),
                    "round {round}: {active}"
                );
            }
        }
        let shown = home.json(&["show", &ledger]);
        assert!(versions.iter().any(|name| shown["body"] == body(name)), "round {round}: {shown}");
        if kills == rounds("KILLS", 40) {
            break;
        }
    }
    assert_whole(&home, &acknowledged);
    println!("{kills} killed, {in_a_change} found in the middle of a change, {finished} finished");
}

#[test]
fn thirty_two_writers_start_with_no_vault_and_no_index() {
    for _ in 0..rounds("COLD_STARTS", 1) {
        let home = Home::new();
        let names: Vec<String> = (0..32).map(|number| format!("writer{number}")).collect();
        let start = |name: &String| {
            home.program(MAM).args(["remember", &body(name), "--project", name]).spawn().unwrap()
        };
        for writer in names.iter().map(start).collect::<Vec<_>>() {
            let output = writer.wait_with_output().unwrap();
            assert!(output.status.success(), "{}", text(&output.stderr));
        }
        assert_whole(&home, &names);
    }
}

#[test]
fn a_vault_that_vanishes_is_never_taken_for_an_empty_one() {
    let home = Home::new();
    let away = home.root.join("away");
    let mut acknowledged = Vec::new();
    let started = Instant::now();
    home.ok(&["remember", &body("first")]);
    let usual = started.elapsed();
    for round in 0..rounds("VANISHINGS", 20) {
        let name = format!("note{round}");
        let writer =
            home.program(MAM).args(["remember", &body(&name), "--project", &name]).spawn().unwrap();
        thread::sleep(usual * draw(round, 1000) as u32 / 1000);
        fs::rename(&home.vault, &away).unwrap();
        let output = writer.wait_with_output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 2)), "{output:?}");
        acknowledged.extend(output.status.success().then_some(name));
        assert!(!home.vault.exists(), "round {round} wrote where the vault had been");
        assert_has(&home.refused(&["context"]), &["is missing"]);
        fs::rename(&away, &home.vault).unwrap();
    }
    assert_whole(&home, &acknowledged);
}

/// A small file system of its own, until it is dropped.
struct Disk(PathBuf);

impl Disk {
    fn at(folder: PathBuf) -> Self {
        fs::create_dir_all(&folder).unwrap();
        let disk = Self(folder);
        disk.mount("size=2m");
        disk
    }

    fn mount(&self, options: &str) {
        let status = Command::new("mount")
            .args(["-t", "tmpfs", "-o", options, "tmpfs"])
            .arg(&self.0)
            .status();
        assert!(status.unwrap().success());
    }

    fn fill_but(&self, free: u64) {
        let filler = self.0.join("filler");
        assert!(fs::write(&filler, vec![1; 4 << 20]).is_err());
        let file = fs::File::options().write(true).open(&filler).unwrap();
        file.set_len(file.metadata().unwrap().len() - free).unwrap();
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        Command::new("umount").arg(&self.0).status().unwrap();
    }
}

fn hook_gives(home: &Home, word: &str) {
    let output = home.piped(&["hook", "claude"], br#"{"hook_event_name": "SessionStart"}"#);
    assert!(output.status.success());
    assert_has(&text(&output.stdout), &[word]);
}

#[test]
#[ignore = "it mounts file systems"]
fn a_full_disk_refuses_writes_and_still_answers() {
    // The vault's disk, that of the state, and one for both; with room for 0 to 15 more pages.
    for (folder, pages) in ["Documents", ".local", ""]
        .into_iter()
        .flat_map(|folder| (0..16).map(move |pages| (folder, pages)))
    {
        let home = Home::new();
        let disk = Disk::at(home.root.join(folder));
        let first = home.id(&["remember", &body("first")]);
        let mut acknowledged = vec!["first".to_owned()];
        disk.fill_but(pages * 4096);
        let refusal = (0..40).find_map(|number| {
            let name = format!("note{number}");
            let output = home.run(&["remember", &body(&name), "--project", &name]);
            acknowledged.extend(output.status.success().then_some(name));
            Some(output).filter(|output| !output.status.success())
        });
        let refusal = refusal.unwrap();
        assert_eq!(refusal.status.code(), Some(2));
        assert_has(&text(&refusal.stderr), &["No space left", "hint:"]);
        home.run(&["pin", &first]);
        let found = home.titles(&["list"]);
        assert!(
            acknowledged.iter().all(|name| found.contains(name)),
            "{folder} {pages}: {found:?}"
        );
        hook_gives(&home, "first filler");
        fs::remove_file(disk.0.join("filler")).unwrap();
        assert_whole(&home, &acknowledged);
    }
}

#[test]
#[ignore = "it mounts file systems"]
fn a_read_only_vault_is_read_and_not_written() {
    for folder in ["Documents", ".local", ""] {
        let home = Home::new();
        let disk = Disk::at(home.root.join(folder));
        let first = home.id(&["remember", &body("first")]);
        home.write("30-learnings/unindexed.md", body("unindexed") + "\n");
        disk.mount("remount,ro");
        for command in [&["remember", "second"][..], &["forget", &first], &["undo"]] {
            assert_has(&home.refused(command), &["Read-only"]);
        }
        assert_eq!(home.titles(&["search", "filler"]), ["first", "unindexed"]);
        hook_gives(&home, "first filler");
        disk.mount("remount,rw");
        assert_whole(&home, &["first".to_owned()]);
    }
}

#[test]
#[ignore = "it needs faketime"]
fn a_clock_that_jumps_loses_no_note_and_hides_no_edit() {
    let home = Home::new();
    let mut names = Vec::new();
    for jump in ["+0", "-1h", "+400d", "-20y", "+1", "+70y", "-2", "+0"] {
        let run = |arguments: &[&str]| {
            // Only the clock is moved. Files keep the times that the kernel gives them.
            let output = home
                .env("NO_FAKE_STAT", "1")
                .program("faketime")
                .args(["-f", jump, MAM])
                .args(arguments)
                .output()
                .unwrap();
            assert!(output.status.success(), "{jump}: {output:?}");
            text(&output.stdout)
        };
        let name = format!("note{}", names.len());
        run(&["remember", &body(&name), "--project", &name]);
        names.push(name);
        for word in ["apples", "grapes", "lemons"] {
            home.write("30-learnings/edited.md", format!("{word}, the end\n"));
            assert_has(&run(&["search", word]), &[word]);
        }
        let before = home.files();
        run(&["forget", "30-learnings/edited.md"]);
        run(&["undo"]);
        assert_eq!(home.files(), before, "{jump}");
    }
    assert_whole(&home, &names);
}
