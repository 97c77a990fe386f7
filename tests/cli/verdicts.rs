//! What a proposal is told, and the life of a fact.

use std::fs;

use multi_agent_memory::{Caller, Clock, Draft, Memory, Scope, Settings};
use serde_json::Value;

use crate::home::*;

#[test]
fn a_duplicate_writes_nothing_and_a_rejection_outlasts_the_index() {
    let home = Home::new();
    let id = home.id(&["propose", "Use pnpm, not npm."]);
    let again = |verdict: &str| {
        let (before, output) =
            (home.files(), home.run(&["propose", "use PNPM, not npm", "--title", "Another title"]));
        assert!(
            output.status.success()
                && text(&output.stdout).starts_with(&id)
                && home.files() == before
        );
        assert_has(&text(&output.stderr), &[verdict, "nothing was written", "`mam "]);
    };
    again("duplicate");
    home.ok(&["reject", &id]);
    fs::remove_file(home.index()).unwrap();
    again("already rejected");
    assert_eq!(home.json(&["propose", "Use pnpm, not npm.", "--project", "web"])["verdict"], "new");
    assert_ne!(home.id(&["remember", "Use pnpm, not npm."]), id);
}

#[test]
fn a_conflict_retires_nothing_until_a_person_says_so() {
    let home = Home::new();
    let old = home.id(&["remember", "Use pnpm, not npm"]);
    let proposed = home.json(&["propose", "Use npm, not pnpm"]);
    assert_eq!(
        (&proposed["verdict"], &proposed["related"][0]["id"]),
        (&"conflict".into(), &old.as_str().into())
    );
    let new = proposed["id"].as_str().unwrap();
    assert_has(&text(&home.run(&["confirm", new]).stderr), &[&old, "--supersedes"]);
    assert_eq!(home.titles(&["list"]).len(), 2);
    home.ok(&["confirm", new, "--supersedes", &old]);
    assert_eq!(home.titles(&["list"]), ["Use npm, not pnpm"]);
    assert_has(&home.ok(&["show", &old]), &["superseded_by: [[", &new[new.len() - 8..]]);
    assert_has(&home.ok(&["show", new]), &["supersedes: [["]);
    assert_eq!(home.json(&["propose", "Use pnpm, not npm"])["verdict"], "conflict");
}

#[test]
fn proposing_again_with_supersedes_leaves_one_candidate() {
    let home = Home::new();
    let old = home.id(&["remember", "Staging is on port 8080"]);
    let new = home.id(&["propose", "Staging is on port 8443"]);
    assert_eq!(home.id(&["propose", "Staging is on port 8443", "--supersedes", &old]), new);
    home.ok(&["confirm", &new]);
    assert_eq!(home.titles(&["list", "--include-candidates"]), ["Staging is on port 8443"]);
}

#[test]
fn an_agent_may_propose_a_retirement() {
    let home = Home::new();
    let old = home.id(&["remember", "Staging is on port 8080"]);
    let request = home.env("CLAUDECODE", "1").id(&["propose", "--retires", &old]);
    assert_eq!(home.id(&["propose", "--retires", &old]), request);
    assert_has(&home.ok(&["context"]), &["8080"]);
    assert_has(
        &home.json(&["review"])["results"][0]["replaces"].to_string(),
        &["-Staging is on port 8080"],
    );
    home.ok(&["confirm", &request]);
    assert_eq!(home.titles(&["list", "--include-candidates"]), NONE);
}

#[test]
fn as_of_takes_a_date() {
    let note = "---\ncreated: 2024-02-01\nexpires: 2024-03-01\n---\nA port freeze";
    let home = Home::with(&[("20-decisions/freeze.md", note)]);
    assert_eq!(home.titles(&["search", "port"]), NONE);
    assert_eq!(home.titles(&["search", "port", "--as-of", "2024-02-15"]), ["freeze"]);
    home.refused(&["search", "port", "--as-of", "soon"]);
}

/// For each label, the precision and the recall in percent. `--nocapture` prints them.
fn measure(file: &str) -> Vec<(f64, f64)> {
    let (home, mut outcomes) = (Home::new(), Vec::new());
    let memory = Memory::new(
        Settings::new(&home.vault, home.root.join("state")),
        Caller::default(),
        Clock::System,
    );
    let pairs =
        fs::read_to_string(format!("{}/tests/verdicts/{file}.jsonl", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
    let pairs: Vec<Value> = pairs.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for (number, pair) in pairs.iter().enumerate() {
        home.write(
            &format!("10-projects/p{number}/old.md"),
            format!("---\ntitle: Old\n---\n{}", pair["old"].as_str().unwrap()),
        );
    }
    for (number, pair) in pairs.iter().enumerate() {
        let mut draft = Draft::new(pair["new"].as_str().unwrap());
        (draft.scope, draft.scope_name) = (Some(Scope::Project), Some(format!("p{number}")));
        let (truth, verdict) = (
            pair["label"].as_str().unwrap(),
            memory.propose(&draft).unwrap().verdict.unwrap().as_str(),
        );
        if truth != verdict && file == "tuning" {
            println!("{truth} taken for {verdict}: {} {}", pair["old"], pair["new"]);
        }
        outcomes.push((truth, verdict));
    }
    let figures = |labels: &[&str]| {
        let count = |test: &dyn Fn(&(&str, &str)) -> bool| {
            outcomes.iter().filter(|outcome| test(outcome)).count() as f64
        };
        let right =
            100.0 * count(&|(truth, verdict)| labels.contains(truth) && labels.contains(verdict));
        let figures = (
            right / count(&|(_, verdict)| labels.contains(verdict)),
            right / count(&|(truth, _)| labels.contains(truth)),
        );
        println!("{file} {labels:?}: {figures:.0?}");
        figures
    };
    [&["duplicate"][..], &["update"], &["conflict"], &["new"], &["update", "conflict"]]
        .map(figures)
        .to_vec()
}

#[test]
fn tuning_pairs_get_their_verdicts() {
    let figures = measure("tuning");
    assert!(figures[0].0 >= 95.0 && figures[0].1 >= 35.0 && figures[4].1 >= 85.0, "{figures:?}");
}

#[test]
fn unseen_pairs_are_not_taken_for_duplicates() {
    assert!(measure("unseen")[0].0 >= 95.0);
}
