//! Headers as people, Windows and Obsidian save them.

use std::fs;

use serde_json::json;

use crate::home::*;

#[test]
fn confirming_changes_only_the_lines_that_mam_owns() {
    let theirs = "due: 2027-02-03\nowner: \"ops\"  # ask first\ntags: [ci, db]\n";
    let home = Home::with(&[(
        "inbox/n.md",
        &format!("---\nid: n1\nstatus: candidate\n{theirs}---\n\nBody  \n\n"),
    )]);
    home.ok(&["confirm", "n1"]);
    let after = home.read("30-learnings/n.md");
    let rest: String = after
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("confirmed:") && !line.starts_with("updated:"))
        .collect();
    assert_eq!(
        rest,
        format!(
            "---\nid: n1\nstatus: active\n{theirs}confidence: confirmed\nsource: \
             captain-confirmed\n---\n\nBody  \n\n"
        )
    );
    home.ok(&["confirm", "n1"]);
    assert_eq!(home.read("30-learnings/n.md"), after);
}

#[test]
fn scalars_keep_their_spelling() {
    let home = Home::with(&[
        ("30-learnings/a.md", "---\ntitle: 2027-01-09\nid: 0012\ntype:\n---\nx"),
        (
            "30-learnings/b.md",
            "---\ntitle: 1.10\nid: 12e345\nproject: no\ntags: [2027, true]\n---\nx",
        ),
        ("30-learnings/c.md", "---\nTITLE: null\nproject: null\n---\nx"),
    ]);
    assert_eq!(home.titles(&["list"]), ["1.10", "2027-01-09", "null"]);
    assert_eq!(home.json(&["show", "0012"])["type"], "learning");
    let note = home.json(&["show", "12e345"]);
    assert_eq!((&note["project"], &note["tags"]), (&json!("no"), &json!(["2027", "true"])));
    assert_eq!(home.json(&["show", "c"])["scope"], "global");
}

#[test]
fn one_bad_note_hides_no_other() {
    let home = Home::with(&[
        ("30-learnings/a.md", "---\ntitle: Deploy: staging first\n---\nmarker"),
        ("30-learnings/b.md", "---\nid: b\ntitle: *never* squash\n---\nmarker"),
        ("30-learnings/c.md", "---\nstatus: candidate\nmarker"),
        ("30-learnings/z.md", "marker"),
    ]);
    assert_eq!(
        home.titles(&["context", "marker"]),
        ["*never* squash", "Deploy: staging first", "z"]
    );
    assert_has(
        &home.ok(&["doctor"]),
        &[
            "warning: 30-learnings/a.md:2",
            "warning: 30-learnings/b.md:3",
            "error: 30-learnings/c.md:1",
            "fix:",
        ],
    );
    assert_has(&home.refused(&["confirm", "30-learnings/c.md"]), &["line 1", "never closed"]);
}

#[test]
fn a_header_with_broken_quotes_is_never_changed() {
    let home =
        Home::with(&[("inbox/n.md", "---\nid: n4\nsummary: \"use \"staging\" only\"\n---\nBody")]);
    assert_has(&home.refused(&["confirm", "n4"]), &["inbox/n.md, line 3"]);
    assert_has(&home.refused(&["edit", "n4", "--tag", "x"]), &["inbox/n.md, line 3"]);
    let before = home.files();
    home.ok(&["rebuild-index"]);
    assert_eq!(home.files(), before);
}

#[test]
fn every_byte_order_mark_and_line_end_reads_alike_and_is_kept() {
    let note = |pinned: &str, body: &str| {
        format!("---\nid: n5\nstatus: candidate\ntags:\n  - infra\n{pinned}---\n{body}\n")
    };
    type Save = fn(&str) -> Vec<u8>;
    let (french, chinese) =
        ("Le café est très près de l'hôtel.", "发布之前先运行测试，数据库迁移需要备份。");
    let saves: [(&str, Save); 5] = [
        (french, |text| format!("\u{feff}{text}").into()),
        (french, |text| format!("\u{feff}\u{feff}{text}").into()),
        (french, |text| text.replace('\n', "\r\n").into()),
        (french, |text| format!("\n\n{}", text.replace("---", "---  ")).into()),
        (chinese, |text| utf16(&text.replace('\n', "\r\n"))),
    ];
    for (body, save) in saves {
        let home = Home::new();
        home.write("30-learnings/n.md", save(&note("", body)));
        let read = home.json(&["show", "n5"]);
        assert_eq!(
            (&read["status"], &read["tags"], &read["body"]),
            (&json!("candidate"), &json!(["infra"]), &json!(body))
        );
        home.ok(&["pin", "n5"]);
        assert_eq!(
            fs::read(home.vault.join("30-learnings/n.md")).unwrap(),
            save(&note("pinned: true\n", body))
        );
    }
}

#[test]
fn notes_in_gbk_are_named_refused_converted_and_given_back() {
    let notes = [
        (
            "30-learnings/a.md",
            "---\r\nid: g1\r\ntitle: 迁移\r\n---\r\nmarker 数据库迁移需要备份\r\n",
        ),
        ("30-learnings/b.md", "marker 发布之前先运行测试"),
        ("30-learnings/c.md", "---\nid: g3\n---\nmarker 缓存十分钟后过期\n"),
    ];
    let home = Home::new();
    for (path, text) in notes {
        home.write(path, encoding_rs::GBK.encode(text).0);
    }
    let in_gbk = home.files();
    assert_eq!(home.column(&["search", "marker"], "path").len(), 3);
    assert_eq!(home.titles(&["search", "备份"]), NONE);
    assert_has(
        &home.ok(&["doctor"]),
        &["mam edit g1 --from-encoding gbk", "mam edit 30-learnings/b.md --from-encoding gbk"],
    );
    for change in [&["pin", "g1"][..], &["forget", "g1"], &["edit", "g1", "--text", "New"]] {
        assert_has(&home.refused(change), &["not UTF-8", "--from-encoding gbk"]);
    }
    assert_has(&home.refused(&["edit", "g1", "--from-encoding", "klingon"]), &["klingon"]);
    assert_has(&home.refused(&["edit", "g1", "--from-encoding", "utf-16le"]), &["not valid"]);

    home.ok(&["edit", "g1", "--from-encoding", "gbk"]);
    assert_eq!(home.titles(&["search", "备份"]), ["迁移"]);
    let one_converted = home.files();
    home.ok(&["edit", "30-learnings/b.md", "g3", "--from-encoding", "gbk"]);
    for (path, text) in notes {
        assert_eq!(home.read(path), text);
    }
    assert_eq!(home.column(&["search", "缓存"], "id"), ["g3"]);
    assert_eq!(home.ok(&["doctor"]), "no problems found\n");

    home.ok(&["undo"]);
    assert_eq!(home.files(), one_converted);
    home.ok(&["undo"]);
    assert_eq!(home.files(), in_gbk);
}

#[test]
fn a_candidate_stays_one_in_any_encoding_and_after_it_is_converted() {
    let path = "30-learnings/n.md";
    let note = |body: &str| format!("---\nid: n\nstatus: candidate\n---\nmarker {body}\n");
    type Save = fn(&str) -> Vec<u8>;
    let saves: [(&str, &str, Save); 4] = [
        ("windows-1252", "café", |text| encoding_rs::WINDOWS_1252.encode(text).0.into()),
        ("shift_jis", "テスト", |text| encoding_rs::SHIFT_JIS.encode(text).0.into()),
        ("utf-16le", "测试", |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("utf-16be", "plain", |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ];
    for (label, body, save) in saves {
        let home = Home::new();
        home.write(path, save(&note(body)));
        assert_eq!(home.titles(&["context", "marker"]), NONE, "{label}");
        assert_eq!(home.column(&["search", "marker", "--status", "all"], "path"), [path]);
        assert_has(&home.ok(&["doctor"]), &[path, "--from-encoding"]);
        assert_has(&home.refused(&["pin", path]), &["--from-encoding"]);
        let wrong = if label == "utf-16le" { "utf-16be" } else { "utf-16le" };
        home.refused(&["edit", path, "--from-encoding", wrong]);
        home.ok(&["edit", path, "--from-encoding", label]);
        assert_eq!(home.read(path), note(body));
        assert_eq!(home.json(&["show", "n"])["status"], "candidate");
    }
}

#[test]
fn a_derived_title_follows_a_rewrite_and_no_other_title_does() {
    let home = Home::with(&[(
        "30-learnings/older.md",
        "---\nid: older\ntitle: Deploy on Monday\n---\nDeploy on Monday\n",
    )]);
    let derived = home.id(&["remember", "Staging listens on 8080"]);
    let typed = home.id(&["remember", "Caches last an hour", "--title", "Caching"]);
    for (id, title) in
        [(&*derived, "Ask before merging"), (&*typed, "Caching"), ("older", "Deploy on Monday")]
    {
        let path = home.json(&["show", id])["path"].as_str().unwrap().to_owned();
        let file = home.read(&path);
        let (header, _) = file.split_once("\n---\n").unwrap();
        home.write(&path, format!("{header}\n---\nAsk before merging\n"));
        assert_eq!(home.json(&["show", id])["title"], title);
    }
}

#[test]
fn a_fence_at_the_end_of_the_file_closes_the_header() {
    let home = Home::with(&[("30-learnings/n.md", "---\nid: n7\n---")]);
    home.ok(&["pin", "n7"]);
    assert_eq!(home.read("30-learnings/n.md"), "---\nid: n7\npinned: true\n---");
}

#[test]
fn unquoted_wikilinks_are_links_and_stay_as_written() {
    let links = ["supersedes: [[Old deploy rule]]\n", "supersedes:\n  - [[Cache, revisited]]\n"];
    let home = Home::with(&[
        ("30-learnings/Old deploy rule.md", "rule"),
        ("30-learnings/Cache, revisited.md", "rule"),
        ("30-learnings/a.md", &format!("---\nid: a\n{}---\nrule", links[0])),
        ("30-learnings/b.md", &format!("---\nid: b\n{}---\nrule", links[1])),
    ]);
    assert_eq!(home.titles(&["search", "rule"]), ["a", "b"]);
    home.ok(&["edit", "a", "b", "--importance", "0.9"]);
    assert_has(&(home.read("30-learnings/a.md") + &home.read("30-learnings/b.md")), &links);
}

#[test]
fn a_note_without_a_header_keeps_its_id_when_it_gets_one() {
    let home = Home::with(&[("inbox/plain.md", "# Plain\r\nText")]);
    let id = home.column(&["list", "--status", "candidate"], "id").remove(0);
    home.ok(&["confirm", &id]);
    assert_eq!(home.column(&["list"], "id"), [id.as_str()]);
    let after = home.read("30-learnings/plain.md");
    assert!(
        after.starts_with(&format!("---\r\nid: {id}\r\n"))
            && after.ends_with("\r\n---\r\n# Plain\r\nText"),
        "{after}"
    );
}

#[test]
fn superseding_is_worked_out_on_reading() {
    let note = |id: &str, rest: &str| {
        (format!("30-learnings/{id}.md"), format!("---\nid: {id}\n{rest}\n---\nrule"))
    };
    let home = Home::new();
    for (path, text) in [
        note("first", "status: active"),
        note("second", "supersedes: first"),
        note("third", "supersedes: '[x](second.md)'"),
        note("kept", ""),
        note("proposal", "status: candidate\nsupersedes: kept"),
        note("foreign", "project: p\nsupersedes: kept"),
        note("owned", "agent: bot\nsupersedes: kept"),
        note("hen", "supersedes: egg"),
        note("egg", "supersedes: hen"),
    ] {
        home.write(&path, text);
    }
    assert_eq!(
        home.titles(&["search", "rule"]),
        ["egg", "foreign", "hen", "kept", "owned", "third"]
    );
    assert_has(&home.ok(&["doctor"]), &["foreign.md", "owned.md", "hen.md", "egg.md", "cycle"]);
}

#[test]
fn a_tick_in_obsidian_counts_at_once_and_is_filed_alike_everywhere() {
    let machines = [(); 2].map(|()| {
        let home = Home::with(&[
            ("20-decisions/old.md", "---\nid: old\n---\nrule"),
            (
                "inbox/yes.md",
                "---\nid: y1\ntype: decision\nstatus: candidate\napprove: true\nreject: \
                 false\nsupersedes: old\n---\nrule",
            ),
            ("inbox/no.md", "---\nid: n1\napprove: true\nreject: true\n---\nrule"),
            ("inbox/open.md", "---\nstatus: active\n---\nrule"),
        ]);
        let before = home.files();
        assert_eq!(home.titles(&["context", "rule"]), ["open", "yes"]);
        assert_eq!(home.files(), before);
        home.age("inbox/yes.md");
        home.age("inbox/no.md");
        home.ok(&["recover"]);
        home
    });
    assert_eq!(machines[0].files(), machines[1].files());
    assert_eq!(
        machines[0].files().into_keys().collect::<Vec<_>>(),
        ["20-decisions/old.md", "20-decisions/yes.md", "inbox/open.md", "inbox/rejected/no.md"]
    );
    assert_eq!(
        machines[0].read("20-decisions/old.md"),
        "---\nid: old\nstatus: superseded\nsuperseded_by:\n  - \"[[yes]]\"\n---\nrule"
    );
}

#[test]
fn an_approved_request_retires_a_note_and_is_no_memory_itself() {
    let home = Home::with(&[
        ("30-learnings/old.md", "rule"),
        ("inbox/ask.md", "---\nretires: \"[[old]]\"\napprove: true\n---\nThe rule is gone"),
    ]);
    assert_eq!(home.titles(&["context", "rule"]), NONE);
    home.ok(&["confirm", "inbox/ask.md"]);
    assert_has(&home.read("30-learnings/old.md"), &["status: deprecated"]);
    assert_eq!(home.titles(&["context", "rule"]), NONE);
}

#[test]
fn an_expired_note_is_listed_but_not_recalled() {
    let home = Home::with(&[
        ("30-learnings/past.md", "---\nexpires: 2020-01-01\n---\nrule"),
        ("30-learnings/future.md", "---\nexpires: 2999-01-01T10:00\n---\nrule"),
    ]);
    assert_eq!(home.titles(&["context"]), ["future"]);
    assert_eq!(home.column(&["list", "--status", "expired"], "status"), ["expired"]);
    home.ok(&["edit", "past", "--expires", "never"]);
    assert_eq!(home.titles(&["context", "rule"]), ["future", "past"]);
}
