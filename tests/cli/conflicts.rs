//! `conflicts` and `resolve`.

use crate::home::*;

fn kinds(home: &Home) -> Vec<String> {
    let found = home.json(&["conflicts"]);
    found["conflicts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|conflict| {
            format!(
                "{} {}",
                conflict["kind"].as_str().unwrap(),
                conflict["notes"].as_array().unwrap().len()
            )
        })
        .collect()
}

#[test]
fn all_copies_of_a_note_are_one_conflict() {
    let home = Home::with(&[
        ("20-decisions/rule.md", "---\nid: rule-1\n---\nShip on Monday"),
        ("20-decisions/Phase 2.md", "Unrelated"),
    ]);
    for name in ["rule-LAPTOP", "rule 2", "rule.sync-conflict-20270105-101500-ABCDEFG"] {
        home.write(&format!("20-decisions/{name}.md"), "---\nid: rule-1\n---\nShip on Friday");
    }
    let before = home.files();
    assert_eq!(kinds(&home), ["copy 4"]);
    assert_lacks(&home.ok(&["context"]), &["Friday"]);
    for (keep, text) in [("rule-1", "Monday"), ("20-decisions/rule 2.md", "Friday")] {
        home.ok(&["resolve", keep]);
        assert_eq!(
            (kinds(&home).len(), home.titles(&["list", "--status", "all"])),
            (0, vec!["Phase 2".into(), "rule".into()])
        );
        assert_has(&home.read("20-decisions/rule.md"), &[text]);
        home.ok(&["undo"]);
        assert_eq!(home.files(), before);
    }
    home.ok(&["resolve", "rule-1", "--both"]);
    assert_eq!(home.titles(&["list"]).len(), 5);
}

#[test]
fn a_copy_of_a_note_without_an_id_is_known_by_its_name() {
    let home = Home::with(&[
        ("30-learnings/a.md", "One"),
        ("30-learnings/a (Conflicted copy phone 202701051015).md", "Two"),
    ]);
    assert_eq!(kinds(&home), ["copy 2"]);
    home.ok(&["resolve", "a (Conflicted copy phone 202701051015)"]);
    assert_eq!(home.read("30-learnings/a.md"), "Two");
}

#[test]
fn a_repeated_id_gives_a_candidate_nothing() {
    let note = |text: &str| format!("---\nid: same-1\n---\n{text}");
    let home = Home::with(&[
        ("30-learnings/a.md", &note("Alpha")),
        ("30-learnings/z.md", &note("Omega")),
        ("inbox/c.md", &note("Planted")),
    ]);
    assert_eq!(kinds(&home), ["same_id 3"]);
    assert_has(&home.refused(&["confirm", "same-1"]), &["a.md", "z.md", "c.md"]);
    home.ok(&["resolve", "30-learnings/a.md", "--both"]);
    assert_eq!(
        (
            kinds(&home).len(),
            home.titles(&["list"]),
            home.titles(&["list", "--status", "candidate"])
        ),
        (0, vec!["a".into(), "z".into()], vec!["c".into()])
    );
}

#[test]
fn a_contradiction_is_settled_either_way_and_markers_only_by_hand() {
    let home = Home::with(&[
        ("30-learnings/a.md", "Staging listens on port 8080"),
        ("inbox/b.md", "Staging listens on port 8443"),
        ("10-projects/web/c.md", "Staging listens on port 9000"),
        ("30-learnings/d.md", "<<<<<<< ours\nx\n=======\ny\n>>>>>>> theirs\n"),
    ]);
    assert_eq!(kinds(&home), ["markers 1", "contradiction 2"]);
    assert_has(&home.refused(&["resolve", "d"]), &["mam edit"]);
    for (command, active) in [
        (&["resolve", "a"][..], "a c"),
        (&["resolve", "b"], "b c"),
        (&["resolve", "a", "--both"], "a c"),
    ] {
        home.ok(command);
        assert_eq!((home.titles(&["list"]).join(" "), kinds(&home).len()), (active.to_owned(), 1));
        home.ok(&["undo"]);
    }
    assert_has(&home.refused(&["resolve", "c"]), &["no open conflict"]);
}

#[test]
fn conflicts_and_tidy_agree_on_what_contradicts() {
    let note = |day: u8, text: &str| format!("---\nupdated: 2020-01-0{day}\n---\n{text}");
    for (texts, expected) in [
        (
            &[
                "The billing service listens on port 3000",
                "The billing service now listens on port 4000",
            ][..],
            1,
        ),
        (
            &[
                "Workers retry failed uploads with a growing delay",
                "Workers retry failed uploads with a rising delay",
            ],
            0,
        ),
        (&["Staging is on port 80", "Staging is on port 81", "Staging is on port 82"], 0),
    ] {
        let home = Home::new();
        for (day, text) in (1..).zip(texts) {
            home.write(&format!("30-learnings/n{day}.md"), note(day, text));
        }
        let plan = home.json(&["tidy"]);
        let items = plan["items"].as_array().unwrap();
        let by_tidy = items.iter().filter(|item| item["kind"] == "contradiction").count();
        assert_eq!((kinds(&home).len(), by_tidy), (expected, expected), "{texts:?}");
    }
}
