//! A backup restores byte for byte, and a bad one is refused before anything is written.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{Read, Write},
};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::home::{Home, assert_has, assert_lacks, text, utf16};

type Entries = BTreeMap<String, Vec<u8>>;

fn backed_up(home: &Home, flags: &[&str]) -> String {
    home.json(&[&["backup"], flags].concat())["file"].as_str().unwrap().to_owned()
}

fn unzip(path: &str) -> Entries {
    let mut zip = ZipArchive::new(File::open(path).unwrap()).unwrap();
    let entry = |number| {
        let (mut file, mut bytes) = (zip.by_index(number).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().unwrap().into_owned(), bytes)
    };
    (0..ZipArchive::new(File::open(path).unwrap()).unwrap().len()).map(entry).collect()
}

/// A backup of a good note and these files, with a manifest that is right until `alter` changes it.
fn crafted(
    home: &Home,
    files: &[(&str, &[u8])],
    alter: impl FnOnce(&mut Value, &mut ZipWriter<File>),
) -> String {
    let path = home.root.join("crafted.zip");
    let (mut zip, mut listed) = (ZipWriter::new(File::create(&path).unwrap()), Vec::new());
    for (name, bytes) in [("vault/00-profile/a.md", &b"Good."[..])].iter().chain(files) {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
        let sha256: String =
            Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        listed.push(
            json!({"path": name, "size": bytes.len(), "sha256": sha256, "modified": "2027-01-05"}),
        );
    }
    let mut manifest = json!({"format": "mam-backup", "version": 1, "created": "2027-01-05", "mam": "0.3.0", "files": listed});
    alter(&mut manifest, &mut zip);
    zip.start_file("manifest.json", SimpleFileOptions::default()).unwrap();
    write!(zip, "{manifest}").unwrap();
    zip.finish().unwrap();
    path.to_str().unwrap().to_owned()
}

#[test]
fn a_backup_restores_byte_for_byte_in_another_home() {
    let first = Home::new();
    first.ok(&["remember", "Use pnpm"]);
    first.ok(&["propose", "候选"]);
    first.ok(&["pending", "--session-id", "s1", "--summary", "Half done"]);
    first.write("30-learnings/深/wide.md", utf16("---\r\ntitle: a: b\r\n---\r\nWide\r\n"));
    first.write("30-learnings/empty.md", "");
    first.write("20-decisions/assets/big.png", vec![0; 9 << 20]);
    first.age("30-learnings/深/wide.md");
    let memory = first.files();
    first.write("Diary/private.md", "Not memory");
    first.write("30-learnings/.trash/old.md", "Hidden");

    let (file, second) = (backed_up(&first, &[]), Home::new());
    assert_has(
        &second.ok(&["restore", &file, "--dry-run"]),
        &["add\t20-decisions/assets/big.png", "would restore 6 files"],
    );
    assert_eq!(second.json(&["status"])["documents"], 0);
    second.ok(&["restore", &file]);
    assert!(second.files() == memory);
    assert_eq!(second.json(&["list", "--status", "all"]), first.json(&["list", "--status", "all"]));
    assert_has(&second.ok(&["restore", &file]), &["restored 0 files"]);
}

#[test]
fn a_note_that_is_not_valid_text_is_restored_byte_for_byte() {
    let (first, second) = (Home::new(), Home::new());
    first.write("30-learnings/latin.md", b"Caf\xe9 opens at nine\r\n");
    second.ok(&["restore", &backed_up(&first, &[])]);
    assert_eq!(second.files()["30-learnings/latin.md"], b"Caf\xe9 opens at nine\r\n");
}

#[test]
fn a_restore_puts_moved_notes_back_and_keeps_newer_ones() {
    let home = Home::new();
    let id = home.id(&["propose", "Maybe"]);
    let (file, before) = (backed_up(&home, &["-o", "b.zip"]), home.files());
    home.ok(&["confirm", &id]);
    home.write("30-learnings/newer.md", "Newer");
    let report = home.json(&["restore", &file]);
    assert_eq!((report["replaced"].as_array().unwrap().len(), &report["kept"]), (1, &json!(1)));
    let mut after = home.files();
    assert_eq!(after.remove("30-learnings/newer.md").unwrap(), b"Newer");
    assert_eq!(after, before);
}

#[test]
fn one_undo_takes_a_restore_back_with_its_settings() {
    let first = Home::with(&[("30-learnings/both.md", "Theirs")]);
    first.write("30-learnings/big.pdf", vec![0; 9 << 20]);
    first.settings("recall_limit: 3\nembedding_key: plainwords\n");
    let second = Home::with(&[("30-learnings/both.md", "Ours")]);
    let (settings, before) = (second.settings("port: 4000\n"), second.files());
    second.ok(&["restore", &backed_up(&first, &["--with-keys"])]);
    assert_eq!(second.read("30-learnings/both.md"), "Theirs");
    assert_lacks(&second.ok(&["history", "--json"]), &["plainwords"]);
    second.ok(&["undo"]);
    assert!(second.files() == before);
    assert_eq!(fs::read_to_string(settings).unwrap(), "port: 4000\n");
}

#[test]
fn settings_go_to_this_machines_place_and_keys_only_on_request() {
    let first = Home::new();
    first.settings("# Mine\nvault: ~/Elsewhere\nrecall_limit: 3\nembedding_key: plainwords\nrerank_key: $RERANK\ninclude:\n  - Notes\nsync_remote: https://me:hunter2hunter2@example.com/m.git\ncontext_budget: 500\n");
    assert_lacks(
        &text(&unzip(&backed_up(&first, &["-o", "a.zip"]))["settings.yaml"]),
        &["plainwords", "hunter2"],
    );
    assert_has(
        &text(&unzip(&backed_up(&first, &["-o", "keys.zip", "--with-keys"]))["settings.yaml"]),
        &["plainwords", "hunter2"],
    );
    let file = first.root.join("a.zip").to_str().unwrap().to_owned();

    let fresh = Home::new();
    fresh.ok(&["restore", &file]);
    let path = fresh.ok(&["config", "path"]);
    assert_eq!(
        fs::read_to_string(path.trim()).unwrap(),
        "# Mine\nrecall_limit: 3\nrerank_key: $RERANK\ninclude:\n  - Notes\ncontext_budget: 500\n"
    );
    #[cfg(unix)]
    for private in [path.trim(), &file] {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(private).unwrap()) & 0o77, 0);
    }

    let used = Home::new();
    let path = used.settings("recall_limit: 5 # here");
    assert_eq!(used.json(&["restore", &file, "--no-settings"])["settings"], json!([]));
    assert_eq!(
        used.json(&["restore", &file])["settings"],
        json!(["rerank_key", "include", "context_budget"])
    );
    assert_has(&fs::read_to_string(path).unwrap(), &["recall_limit: 5 # here\nrerank_key"]);
}

#[test]
fn a_bad_archive_is_refused_before_any_write() {
    let home = Home::with(&[("30-learnings/mine.md", "Mine")]);
    let refused = |file: String, why: &str| assert_has(&home.refused(&["restore", &file]), &[why]);
    for name in [
        "vault/inbox/../../out.md",
        "../out.md",
        "vault//out.md",
        "vault/inbox\\..\\out.md",
        "vault/.obsidian/x.js",
        "vault/inbox/.git/config",
        "vault/Diary/a.md",
    ] {
        refused(crafted(&home, &[(name, b"x")], |_, _| {}), "not a path inside");
    }
    refused(
        crafted(&home, &[], |_, zip| {
            zip.add_symlink("vault/inbox/l.md", "../../out.md", SimpleFileOptions::default())
                .unwrap()
        }),
        "is a link",
    );
    refused(crafted(&home, &[], |manifest, _| manifest["version"] = json!(2)), "version 2");
    refused(crafted(&home, &[], |manifest, _| manifest["format"] = json!("other")), "no manifest");
    refused(
        crafted(&home, &[("vault/inbox/z.md", b"x")], |manifest, _| {
            manifest["files"][1]["sha256"] = json!("00")
        }),
        "checksum",
    );
    refused(
        crafted(&home, &[], |manifest, _| {
            manifest["files"][0]["path"] = json!("vault/inbox/gone.md")
        }),
        "missing",
    );
    refused(
        crafted(&home, &[], |manifest, _| manifest["files"] = json!([])),
        "not in the manifest",
    );
    refused(
        crafted(&home, &[("vault/inbox/zeros.bin", &vec![0; 32 << 20])], |_, _| {}),
        "times its size",
    );
    refused(
        crafted(&home, &[("vault/30-learnings/mine.md/under.md", b"x")], |_, _| {}),
        "a file and a folder",
    );
    refused(crafted(&home, &[("settings.yaml", b"recall_limit: many")], |_, _| {}), "recall_limit");
    let whole = crafted(&home, &[], |_, _| {});
    File::options().write(true).open(&whole).unwrap().set_len(60).unwrap();
    refused(whole, "not a whole zip");
    assert!(!home.vault.with_file_name("out.md").exists());
    home.ok(&["restore", &crafted(&home, &[], |_, _| {})]);
    assert_eq!(home.read("00-profile/a.md"), "Good.");
}

#[cfg(unix)]
#[test]
fn a_link_in_the_vault_is_neither_followed_nor_written_through() {
    let home = Home::with(&[("inbox/a.md", "Mine")]);
    crate::home::write(&home.root.join("outside/private.md"), "Private");
    std::os::unix::fs::symlink(home.root.join("outside"), home.vault.join("inbox/linked")).unwrap();
    assert_eq!(home.json(&["backup", "-o", "b.zip"])["left_out"], json!(["inbox/linked"]));
    assert_has(
        &home.refused(&[
            "restore",
            &crafted(&home, &[("vault/inbox/linked/x.md", b"x")], |_, _| {}),
        ]),
        &["in the way"],
    );
}

#[test]
fn it_takes_a_person_and_overwrites_no_other_file() {
    let home = Home::with(&[("inbox/a.md", "Mine")]);
    let file = backed_up(&home, &[]);
    assert_has(
        &home.refused(&["backup", "-o", home.vault.join("inbox/a.md").to_str().unwrap()]),
        &["not a zip"],
    );
    assert_has(&home.env("AGENT_NAME", "scout").refused(&["backup"]), &["named agent"]);
    home.settings("confirm_by: human\n");
    assert_has(&home.refused(&["restore", &file]), &["a person"]);
    home.ok(&["restore", &file, "--dry-run"]);
}

#[test]
fn declined_items_come_back_with_a_restore() {
    let home = Home::with(&[("30-learnings/a.md", "A"), (".memory/declined", "faded-1\n")]);
    let other = Home::with(&[(".memory/declined", "topic-2\n")]);
    let zip = home.root.join("backup.zip");
    home.ok(&["backup", "-o", zip.to_str().unwrap()]);
    other.ok(&["restore", zip.to_str().unwrap()]);
    assert_eq!(other.read(".memory/declined"), "topic-2\nfaded-1\n");
}
