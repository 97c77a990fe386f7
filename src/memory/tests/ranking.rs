//! What counts besides a note's words.

use super::scratch::ScratchVault;
use crate::Search;

/// Notes called a, b and so on, of one date unless their header has another.
fn vault_of(notes: &[(&str, &str)]) -> ScratchVault {
    let vault = ScratchVault::with(&[]);
    for (name, (header, body)) in ('a'..).zip(notes) {
        let date = if header.contains("updated") { "" } else { "updated: 2020-01-01\n" };
        vault
            .write(&format!("30-learnings/{name}.md"), format!("---\n{date}{header}\n---\n{body}"));
    }
    vault
}

fn order(vault: &ScratchVault, query: &str) -> String {
    vault.titles(&Search::new(query)).concat()
}

#[test]
fn a_signal_orders_equals_and_never_beats_a_better_match() {
    for header in ["pinned: true", "importance: 0.9", "updated: 2021-01-01"] {
        let vault = vault_of(&[("", "Cache keys rot"), (header, "Cache lines bounce")]);
        assert_eq!(
            (order(&vault, "cache"), order(&vault, "cache keys")),
            ("ba".into(), "ab".into()),
            "{header}"
        );
    }
}

#[test]
fn why_leans_to_decisions_and_how_to_procedures() {
    let vault = vault_of(&[
        ("type: preferences", "Deploy 部署 one"),
        ("type: decision", "Deploy 部署 two"),
        ("kind: procedural", "Deploy 部署 three"),
    ]);
    for (query, first) in [
        ("deploy", 'a'),
        ("why deploy", 'b'),
        ("为什么部署", 'b'),
        ("how do I deploy", 'c'),
        ("怎么部署", 'c'),
    ] {
        assert!(order(&vault, query).starts_with(first), "{query}");
    }
}

#[test]
fn a_link_with_the_best_match_lifts_a_note() {
    let vault = vault_of(&[
        ("", "Queue retries, see [[c]]"),
        ("", "Queue names vary"),
        ("", "Queue depth grows"),
        ("", "See [[a]]"),
    ]);
    assert_eq!(order(&vault, "queue retries"), "acb");
}

#[test]
fn near_duplicates_make_room_but_stay() {
    let same = "Run the slow database tests before each release";
    let vault = vault_of(&[
        ("", same),
        ("", same),
        ("", &format!("{same} too")),
        ("", "Database tests are skipped on forks, which have no secrets to use"),
    ]);
    assert_eq!(order(&vault, "database tests"), "adbc");
}

#[test]
fn a_misspelt_word_helps_but_makes_no_match() {
    let vault = vault_of(&[("", "Budget for travel"), ("", "Budget for education")]);
    assert_eq!(
        (order(&vault, "educaton budget"), order(&vault, "educaton zebra")),
        ("ba".into(), String::new())
    );
}

#[test]
fn as_of_shows_what_held_then() {
    let vault = ScratchVault::with(&[
        ("20-decisions/first.md", "---\nupdated: 2024-01-10\n---\nThe port is 1"),
        (
            "20-decisions/second.md",
            "---\nconfirmed: 2024-06-01T09:00:00Z\nsupersedes: '[[first]]'\n---\nThe port is 2",
        ),
        (
            "20-decisions/brief.md",
            "---\ncreated: 2024-02-01\nexpires: 2024-03-01\n---\nA port freeze",
        ),
        (
            "20-decisions/dropped.md",
            "---\nstatus: deprecated\nconfirmed: 2024-05-01\nretired: 2024-07-01\n---\nA spare \
             port",
        ),
        ("inbox/never.md", "---\ncreated: 2024-01-01\n---\nThe port is 9"),
    ]);
    for (day, held) in [
        ("2023-12-31", ""),
        ("2024-02-15", "brief first"),
        ("2024-05-31", "dropped first"),
        ("2024-06-01", "dropped second"),
        ("2025-01-01", "second"),
    ] {
        let mut titles = vault.titles(&Search { as_of: Some(day.into()), ..Search::new("port") });
        titles.sort();
        assert_eq!(titles.join(" "), held, "{day}");
    }
}
