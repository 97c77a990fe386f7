//! What holds after any sequence of commands.

use proptest::{collection::vec, prelude::*};

use crate::home::*;

/// `A` and `B` stand for notes, and `N` for a number.
#[rustfmt::skip]
const CHANGES: [&str; 18] = [
    "propose port_is N", "remember port_is N", "propose newer N --supersedes A", "remember newest N --supersedes A", "propose --retires A",
    "confirm A", "confirm A --supersedes B", "reject A", "forget A", "pin A", "edit A --text changed_N", "edit A --type decision --tag tN",
    "edit A --project web", "resolve A B", "session-summary did N", "pending --summary left_N", "recover", "forget --scope global --yes",
];
#[rustfmt::skip]
const READS: [&str; 14] = [
    "search shared --status all --json", "list --status all --json", "context", "recall shared --include-candidates", "review --json", "history --json",
    "conflicts --json", "project list --json", "why --json", "undo --dry-run --json", "doctor --json", "status", "model status --json", "tidy --json",
];

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn undoing_everything_in_reverse_gives_back_every_byte(steps in vec((0..CHANGES.len(), 0..99_usize, 0..99_usize), 8..16)) {
        let home = Home::with(&[("30-learnings/plain.md", "No header"), ("inbox/odd.md", "\u{feff}---\r\ntags: [a] # mine\r\n---\r\nOdd")]);
        home.write("inbox/wide.md", utf16("宽字符"));
        let (mut states, mut seen) = (vec![home.files()], 0);
        for (change, a, b) in steps {
            let paths = home.column(&["list", "--status", "all"], "path");
            let word = |word: &str| match word {
                "A" => paths[a % paths.len()].clone(),
                "B" => paths[b % paths.len()].clone(),
                _ => word.replace('N', &(a % 4).to_string()),
            };
            let words: Vec<String> = CHANGES[change].split(' ').map(word).collect();
            home.run(&words.iter().map(String::as_str).collect::<Vec<_>>());
            let count = home.json(&["history"])["operations"].as_array().unwrap().len();
            if count > seen {
                states.push(home.files());
            }
            seen = count;
        }
        prop_assert_eq!(states.pop(), Some(home.files()));
        while let Some(state) = states.pop() {
            home.ok(&["undo"]);
            prop_assert_eq!(home.files(), state);
        }
    }

    /// Whatever is done to notes outside a caller's rights, nothing that the caller is shown
    /// changes.
    #[test]
    fn no_command_tells_a_caller_of_what_is_not_theirs(steps in vec((0..11_usize, 0..3_usize, 0..99_usize), 4..8)) {
        let home = Home::new();
        let agent = home.checkout("api", None).env("CLAUDECODE", "1").env("AGENT_NAME", "builder");
        agent.ok(&["propose", "shared words, mine"]);
        home.ok(&["remember", "shared words, global"]);
        // Scores go by how rare a word is in the whole vault.
        let shown = |command: &str| {
            let output = agent.run(&command.split(' ').collect::<Vec<_>>());
            text(&[output.stdout, output.stderr].concat()).lines().filter(|line| !line.contains("\"score\"")).collect::<Vec<_>>().join("\n")
        };
        let before = READS.map(shown);
        let others = [home.checkout("web", None), home.at("api").env("AGENT_NAME", "tester"), home.env("AGENT_MEMORY_TENANT", "acme")];
        let mut ids = Vec::new();
        for (change, other, number) in steps {
            let id = others[other].id(&[["propose", "remember"][number % 2], &format!("shared words, hidden {number}")]);
            let command = CHANGES[change].replace(['A', 'B'], &id);
            others[other].run(&command.split(' ').collect::<Vec<_>>());
            ids.push(id);
        }
        prop_assert_eq!(READS.map(shown), before);
        for command in ["show", "why", "history", "confirm", "resolve", "purge --yes", "propose --retires"] {
            let answer = |id: &str| shown(&format!("{command} {id}")).replace(id, "ID");
            prop_assert_eq!(answer(&ids[0]), answer("learning-2020-01-01-00000000"));
        }
        prop_assert_eq!(&agent.json(&["propose", "shared words, hidden 1"])["related"].to_string().contains("hidden"), &false);
    }
}
