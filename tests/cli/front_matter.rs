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
fn every_encoding_and_line_end_reads_alike_and_is_kept() {
    let note = |pinned: &str, body: &str| {
        format!("---\nid: n5\nstatus: candidate\ntags:\n  - infra\n{pinned}---\n{body}\n")
    };
    type Save = fn(&str) -> Vec<u8>;
    let (french, chinese) =
        ("Le café est très près de l'hôtel.", "发布之前先运行测试，数据库迁移需要备份。");
    let saves: [(&str, Save); 7] = [
        (french, |text| format!("\u{feff}{text}").into()),
        (french, |text| text.replace('\n', "\r\n").into()),
        (french, |text| format!("\n\n{}", text.replace("---", "---  ")).into()),
        (french, |text| encoding_rs::WINDOWS_1252.encode(text).0.into()),
        (chinese, |text| utf16(&text.replace('\n', "\r\n"))),
        (chinese, |text| encoding_rs::GBK.encode(text).0.into()),
        ("リリースの前にテストを実行してください。", |text| {
            encoding_rs::SHIFT_JIS.encode(text).0.into()
        }),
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
fn text_that_a_legacy_encoding_lacks_is_escaped_or_refused() {
    let home = Home::new();
    home.write(
        "30-learnings/n.md",
        encoding_rs::WINDOWS_1252.encode("---\nid: n\n---\nLe café est très près.").0,
    );
    home.ok(&["edit", "n", "--title", "咖啡"]);
    assert_eq!(home.titles(&["search", "cafe"]), ["咖啡"]);
    assert_has(&home.refused(&["edit", "n", "--text", "咖啡"]), &["UTF-8"]);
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
        ["inbox/yes.md", "inbox/no.md"].iter().for_each(|path| home.age(path));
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
