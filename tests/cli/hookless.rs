//! Agents that have no hooks.

use std::fs;

use crate::home::*;

#[cfg(unix)]
#[test]
fn run_passes_context_in_and_takes_facts_only_after_success() {
    let home = Home::with(&[("00-profile/n.md", "Use tabs; $(exit 9)")]);
    let brief = home.ok(&["context"]);
    let script =
        "printf %s \"$AGENT_MEMORY_CONTEXT\" \"$1\" \"$2\"; cat - \"$AGENT_MEMORY_CONTEXT_FILE\"";
    assert_eq!(
        home.ok(&["run", "--stdin", "--", "sh", "-c", script, "sh", "{context}", "- hook"]),
        format!("{brief}{brief}- hook{brief}{brief}")
    );

    let run = |facts: &str, status: u8| {
        let script =
            format!("[ -z \"$1\" ] || printf \"$1\" > \"$AGENT_MEMORY_FACTS_OUT\"; exit {status}");
        home.run(&["run", "--facts-out", "facts", "--", "sh", "-c", &script, "sh", facts])
            .status
            .code()
            .unwrap()
    };
    let candidates = || home.titles(&["list", "--status", "candidate"]);
    assert_eq!((run("Failed", 7), run("", 0), candidates()), (7, 0, Vec::new()));
    assert_eq!(
        run("One\\r\\n\\n- Two\\n{\"body\": \"Three\", \"status\": \"active\"}\\n{\"body\":", 0),
        0
    );
    assert_eq!(run("[\"Four\", {\"content\": \"Five\"}]", 0), 0);
    assert_eq!(candidates(), ["Five", "Four", "One", "Three", "Two"]);
    home.refused(&["run", "--", "no-such-program"]);
}

#[test]
fn export_keeps_one_block_and_in_a_repository_only_the_projects_notes() {
    let home = Home::with(&[
        ("00-profile/Personal.md", "x"),
        ("10-projects/api/Fact.md", "First\n```\n<!-- mam:context:end -->\n```"),
        ("10-projects/api/Owned.md", "---\nagent: coder\n---\nx"),
        ("90-sessions/Summary.md", "---\nproject: api\n---\nx"),
        ("inbox/Waiting.md", "---\nproject: api\n---\nx"),
    ]);
    home.checkout("api", None);
    let file = home.root.join("api/AGENTS.md");
    let export = |flags: &[&str]| {
        home.ok(&[&["export", "--context", "api/AGENTS.md"], flags].concat());
        fs::read_to_string(&file).unwrap()
    };
    write(&file, "# Mine\r\n");
    let first = export(&[]);
    assert!(
        first.starts_with("# Mine\r\n\r\n<!-- mam:context:start -->\r\n")
            && first.contains("First"),
        "{first}"
    );
    assert_lacks(&first, &["Personal", "Owned", "Summary", "Waiting"]);

    write(&file, first.clone() + "After");
    home.write(
        "10-projects/api/Fact.md",
        home.read("10-projects/api/Fact.md").replace("First", "Second"),
    );
    assert_eq!(export(&[]), first.replace("First", "Second") + "After");
    assert_has(&export(&["--all-scopes"]), &["Personal"]);

    write(&file, "<!-- mam:context:start -->\nMine");
    home.refused(&["export", "--context", "api/AGENTS.md"]);
    home.refused(&["export", "--context", "new.md", "--include-candidates"]);
    assert_eq!(
        home.ok(&["export", "--context", "new.md"]),
        format!("wrote 1 note to {}\n", home.root.join("new.md").display())
    );
}
