//! What becomes of a note that was changed on two machines.

use std::{collections::BTreeSet, fs};

use serde_json::json;

use crate::{
    home::{Home, NONE, assert_has, assert_lacks, utf16},
    sync::{joined, notes, sync_in_turn},
};

const PATH: &str = "30-learnings/n.md";

/// A vault that `start` has filled, after two machines have changed it and synced. The two changes
/// are made in both orders.
fn after_both<T>(
    start: impl Fn(&Home) -> T,
    one: impl Fn(&Home, &T),
    other: impl Fn(&Home, &T),
    check: impl Fn(&Home),
) {
    for is_swapped in [false, true] {
        let (_remote, [a, b]) = joined();
        let made = start(&a);
        sync_in_turn(&[&a, &b]);
        one(&a, &made);
        other(&b, &made);
        sync_in_turn(&if is_swapped { [&b, &a, &b] } else { [&a, &b, &a] });
        assert_eq!(notes(&a), notes(&b));
        check(&a);
    }
}

fn run(command: &'static [&'static str]) -> impl Fn(&Home, &String) {
    move |home, id| drop(home.ok(&[command, &[id.as_str()]].concat()))
}

fn saves(bytes: impl AsRef<[u8]>) -> impl Fn(&Home, &()) {
    move |home, ()| home.write(PATH, &bytes)
}

fn statuses(home: &Home) -> Vec<String> {
    let mut statuses = home.column(&["list", "--status", "all"], "status");
    statuses.sort();
    statuses
}

#[test]
fn edits_to_different_keys_and_lines_merge_in_the_files_own_encoding() {
    let note = |mine: &str, tags: &str, more: &str, body: &str| {
        utf16(
            &format!("---\n# Why\nmine: {mine}\ntags:{tags}\n{more}---\n{body}")
                .replace('\n', "\r\n"),
        )
    };
    after_both(
        |home| home.write(PATH, note("1", " [a, b]", "", "one\ntwo\nthree")),
        saves(note("2", " [a, b, c]", "", "ONE\ntwo\nthree")),
        saves(note("1", " [b]", "pinned: true\n", "one\nTWO\nthree\nfour\n")),
        |home| {
            assert_eq!(
                home.files()[PATH],
                note("2", "\n  - b\n  - c", "pinned: true\n", "ONE\nTWO\nthree\nfour\n")
            )
        },
    );
}

#[test]
fn a_note_that_is_not_valid_text_is_carried_whole_and_never_merged() {
    const ONE: &[u8] = b"ONE\ncaf\xe9\nthree\n";
    const OTHER: &[u8] = b"one\ncaf\xe9\nTHREE\n";
    after_both(
        |home| home.write(PATH, b"one\ncaf\xe9\nthree\n"),
        saves(ONE),
        saves(OTHER),
        |home| {
            let mut files = home.files();
            files.retain(|path, _| path.starts_with("30-learnings/"));
            let mut versions: Vec<Vec<u8>> = files.into_values().collect();
            versions.sort();
            assert_eq!(versions, [ONE, OTHER]);
        },
    );
}

#[test]
fn a_typed_title_beats_one_that_only_follows_the_first_line() {
    after_both(
        |home| home.id(&["remember", "Use npm"]),
        run(&["edit", "--text", "Use yarn"]),
        run(&["edit", "--title", "Package manager"]),
        |home| {
            assert_eq!(statuses(home), ["active"]);
            assert_eq!(home.titles(&["list"]), ["Package manager"]);
            assert_eq!(home.column(&["list"], "excerpt"), ["Use yarn"]);
        },
    );
}

#[test]
fn two_typed_titles_clash() {
    after_both(
        |home| home.id(&["remember", "Use npm"]),
        run(&["edit", "--title", "Installer"]),
        run(&["edit", "--title", "Package manager"]),
        |home| assert_eq!(statuses(home), ["active", "candidate"]),
    );
}

#[test]
fn a_clash_keeps_both_versions_and_a_confirm_settles_it() {
    let path = "10-projects/api/port.md";
    after_both(
        |home| home.write(path, "Port 80\n"),
        |home, ()| home.write(path, "Port 81\n"),
        |home, ()| home.write(path, "Port 82\n"),
        |home| {
            let all: String = notes(home).into_values().collect();
            assert_has(&all, &["Port 81", "Port 82"]);
            assert_lacks(&all, &["<<<<", "====", "Port 80"]);
            let waiting = &home.json(&["list", "--status", "candidate"])["results"][0];
            assert_eq!((&waiting["project"], &waiting["title"]), (&json!("api"), &json!("port")));
            home.ok(&["confirm", waiting["id"].as_str().unwrap()]);
            assert_eq!(home.column(&["list"], "excerpt"), [waiting["excerpt"].as_str().unwrap()]);
        },
    );
}

#[test]
fn a_confirm_and_an_edit_of_a_key_are_one_note() {
    after_both(
        |home| home.id(&["propose", "Short"]),
        run(&["confirm"]),
        run(&["edit", "--tag", "ci"]),
        |home| {
            assert_eq!(
                (home.titles(&["list", "--tag", "ci"]), notes(home).len()),
                (vec!["Short".to_owned()], 1)
            );
        },
    );
}

#[test]
fn a_rejection_or_retirement_beats_a_confirm_and_what_it_replaced() {
    let replacing = |home: &Home| {
        home.id(&["propose", "Use yarn", "--supersedes", &home.id(&["remember", "Use npm"])])
    };
    for (command, status) in [(&["reject"], "rejected"), (&["forget"], "deprecated")] {
        after_both(replacing, run(&["confirm"]), run(command), |home| {
            assert_eq!(statuses(home), ["active", status]);
            assert_eq!(home.titles(&["list"]), ["Use npm"]);
        });
    }
}

#[test]
fn a_confirm_against_a_changed_body_leaves_one_candidate() {
    after_both(
        |home| home.id(&["propose", "Use npm"]),
        run(&["confirm"]),
        run(&["edit", "--text", "Use yarn"]),
        |home| {
            assert_eq!(home.titles(&["list"]), NONE);
            assert_eq!(home.column(&["list", "--status", "all"], "excerpt"), ["Use yarn"]);
            assert!(notes(home).keys().all(|path| path.starts_with("inbox/")));
        },
    );
}

#[test]
fn an_edit_beats_a_deletion() {
    after_both(
        |home| home.write(PATH, "Old"),
        saves("New"),
        |home, ()| fs::remove_file(home.vault.join(PATH)).unwrap(),
        |home| assert_eq!(home.read(PATH), "New"),
    );
}

#[test]
fn what_cannot_be_merged_or_share_a_name_is_kept_twice() {
    let write = |side: &'static str| {
        move |home: &Home, (): &()| {
            home.write("30-learnings/p.png", format!("\0{side}"));
            home.write("30-learnings/broken.md", format!("---\nstatus: active\n{side}"));
            home.write(
                &format!("30-learnings/{}.md", if side == "one" { "Same" } else { "same" }),
                format!("---\nid: {side}\n---\n{side}"),
            );
        }
    };
    after_both(
        |_| (),
        write("one"),
        write("two"),
        |home| {
            let notes = notes(home);
            let folded: std::collections::BTreeSet<_> =
                notes.keys().map(|path| path.to_lowercase()).collect();
            assert_eq!(
                (folded.len(), notes.values().filter(|text| text.contains("one")).count()),
                (6, 3)
            );
        },
    );
}

/// Every line that anyone writes is unique, and nobody deletes one, so all must be there at the
/// end.
/// Each marker word in the vault, with the header lines that say who may read it there.
fn readers_of_words(home: &Home) -> BTreeSet<(String, Vec<String>)> {
    let mut pairs = BTreeSet::new();
    for text in notes(home).into_values() {
        let keys = ["scope:", "project:", "repo:", "agent:"];
        let lines = text.lines().filter(|line| keys.iter().any(|key| line.starts_with(key)));
        let mut readers: Vec<String> = lines.map(str::to_owned).collect();
        readers.sort();
        // A link holds another note's file name, and no agent is given it.
        let own_lines = text.lines().filter(|line| !line.contains("[["));
        for word in own_lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric())) {
            if word.starts_with('w') && word.ends_with('x') {
                pairs.insert((word.to_owned(), readers.clone()));
            }
        }
    }
    pairs
}

#[test]
fn text_never_lands_in_a_scope_that_its_writer_did_not_choose() {
    let beta = |home: &Home| home.checkout("beta", Some("https://example.com/acme/beta"));
    after_both(
        |home| home.id(&["remember", "Deploy with care"]),
        run(&["edit", "--project", "alpha", "--text", "Deploy with care alphaonly"]),
        |home, id| drop(beta(home).ok(&["edit", id, "--scope", "project"])),
        |home| {
            let agent = home.checkout("beta2", Some("https://example.com/acme/beta"));
            let everything = ["search", "deploy", "--status", "all"];
            assert_lacks(&agent.env("CLAUDECODE", "1").ok(&everything), &["alphaonly"]);
            assert_has(
                &home.ok(&[&everything[..], &["--project", "alpha"]].concat()),
                &["alphaonly"],
            );
        },
    );
    // A pin is nobody's words, so it follows the note.
    after_both(
        |home| home.id(&["remember", "Deploy with care"]),
        run(&["edit", "--project", "alpha"]),
        run(&["pin"]),
        |home| assert_eq!(home.column(&["list", "--status", "all"], "project"), ["alpha"]),
    );
}

#[test]
fn a_renamed_folder_of_notes_without_ids_is_a_rename() {
    let start = |folder: &'static str| {
        move |home: &Home| {
            for number in 0..8 {
                home.write(&format!("{folder}/{number}.md"), format!("Rule {}\n", number / 2));
            }
        }
    };
    let rename = |from: &'static str, to: &'static str| {
        move |home: &Home, (): &()| fs::rename(home.vault.join(from), home.vault.join(to)).unwrap()
    };
    after_both(
        start("30-learnings/old"),
        rename("30-learnings/old", "30-learnings/new"),
        |home, ()| home.write("30-learnings/old/3.md", "Rule 1, amended\n"),
        |home| {
            assert_eq!(notes(home).len(), 8);
            assert_eq!(home.read("30-learnings/new/3.md"), "Rule 1, amended\n");
        },
    );
    // There the folder is the project, and the amendment was written for the old one.
    after_both(
        start("10-projects/old"),
        rename("10-projects/old", "10-projects/new"),
        |home, ()| home.write("10-projects/old/3.md", "Rule 1, amended\n"),
        |home| {
            let amended = home.column(&["search", "amended", "--status", "all"], "project");
            assert_eq!(amended, ["old"]);
        },
    );
}

#[test]
fn a_pin_on_another_machine_does_not_undo_a_purge() {
    after_both(
        |home| home.id(&["remember", "Quokka"]),
        run(&["purge", "--yes"]),
        run(&["pin"]),
        |home| assert_eq!(notes(home).len(), 0),
    );
    after_both(
        |home| {
            home.write(PATH, "Quokka");
            PATH.to_owned()
        },
        run(&["purge", "--yes"]),
        run(&["pin"]),
        |home| assert_eq!(notes(home).len(), 0),
    );
}

#[test]
fn three_clones_making_random_changes_end_identical_with_no_text_lost() {
    let seeds = std::env::var("SYNC_SEEDS").map_or(2, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut bytes = blake3::Hasher::new().update(&[seed]).finalize_xof();
        let mut random = |below: usize| {
            let mut byte = [0];
            bytes.fill(&mut byte);
            usize::from(byte[0]) % below
        };
        let ((_remote, machines), mut written) = (joined::<3>(), Vec::new());
        let mut chosen = BTreeSet::new();
        for step in 0..90 {
            let (home, word) = (&machines[random(3)], format!("w{step}x"));
            let mut files: Vec<_> = notes(home).into_iter().collect();
            // The names are random, so the order of the text is what a seed can repeat.
            files.sort_by_key(|(_, text)| text.rsplit("---\n").next().map(str::to_owned));
            let before = readers_of_words(home);
            let (choice, file) = (random(15), files.get(random(files.len().clamp(1, 4))));
            match (choice, file) {
                (0..=3, _) => drop(home.ok(&["sync"])),
                (4, _) | (_, None) => {
                    let text = format!("{word}\nsecond {word}\nthird {word}");
                    home.env("AGENT_NAME", ["", "ann"][random(4) / 3]).ok(&["propose", &text]);
                    written.push(word);
                }
                (5..=7, Some((path, text))) => {
                    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
                    let at = lines.len() - 1 - random(3);
                    if choice == 5 {
                        lines.insert(at + 1, word.clone())
                    } else {
                        lines[at] += &format!(" {word}")
                    }
                    home.write(path, lines.join("\n") + "\n");
                    written.push(word);
                }
                (8, Some((path, _))) => {
                    home.ok(&["edit", path, "--tag", &word]);
                    written.push(word);
                }
                (12, Some((path, _))) => {
                    let place =
                        [["--project", "alpha"], ["--project", "beta"], ["--scope", "global"]];
                    home.ok(&[&["edit", path][..], &place[random(3)]].concat());
                }
                (13, Some((path, _))) => {
                    let guard = ["once", "always"][random(2)];
                    home.ok(&["edit", path, "--command", &word, "--guard", guard]);
                    written.push(word);
                }
                (14, Some((path, text))) => {
                    let unowned = text.replace("agent: ann\n", "").replace("agent: bob\n", "");
                    home.write(path, unowned.replacen("\nstatus:", "\nagent: bob\nstatus:", 1));
                }
                // These are refused for some statuses.
                (9 | 10, Some((path, _))) => drop(home.run(&["confirm", path])),
                (_, Some((path, _))) => drop(home.run(&[["reject", "forget"][random(2)], path])),
            }
            if choice > 3 {
                chosen.extend(readers_of_words(home).difference(&before).cloned());
            }
        }
        let [a, b, c] = &machines;
        sync_in_turn(&[a, b, c, a, b]);
        assert_eq!((notes(a), notes(b)), (notes(c), notes(c)), "seed {seed}");
        let unchosen: Vec<_> = readers_of_words(a).difference(&chosen).cloned().collect();
        assert!(unchosen.is_empty(), "seed {seed}: {unchosen:?}");
        let all: String = notes(a).into_values().collect();
        assert_has(&all, &written.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(
            statuses(a).iter().all(|status| status != "conflict" && status != "unknown"),
            "seed {seed}"
        );
    }
}

#[test]
fn a_confirm_covers_no_replacement_that_the_other_machine_added() {
    let candidate = |more: &str| format!("---\nid: new\n{more}---\nDeploy at noon\n");
    after_both(
        |home| {
            home.write(PATH, "---\nid: old\n---\nBack up first\n");
            home.write("inbox/new.md", candidate(""));
            "new".to_owned()
        },
        run(&["confirm"]),
        |home, _| home.write("inbox/new.md", candidate("supersedes: old\n")),
        |home| assert_eq!(home.column(&["list"], "id"), ["old"]),
    );
}

#[test]
fn a_rejection_beats_a_confirm_beside_a_copy_of_the_note() {
    const NOTE: &str = "---\nid: new\nstatus: candidate\n---\nDeploy at noon\n";
    after_both(
        |home| home.write("inbox/new.md", NOTE),
        |home, ()| drop(home.ok(&["confirm", "new"])),
        |home, ()| {
            home.ok(&["reject", "new"]);
            home.write("inbox/mine.md", NOTE);
        },
        |home| assert_eq!(statuses(home), ["candidate", "rejected"]),
    );
}

#[test]
fn a_changed_trigger_is_like_changed_text() {
    // One machine confirms what it saw, while the other adds a guard that nobody has reviewed.
    after_both(
        |home| home.id(&["propose", "--command", "make", "Builds run in the container"]),
        run(&["confirm"]),
        run(&["edit", "--guard", "always"]),
        |home| {
            assert_eq!(home.titles(&["list", "--guards"]), NONE);
            assert_eq!(home.titles(&["list", "--guards", "--status", "candidate"]).len(), 1);
        },
    );
    after_both(
        |home| home.id(&["remember", "--path", "db/**", "Builds run in the container"]),
        run(&["edit", "--path", "web/**"]),
        run(&["edit", "--guard", "always"]),
        |home| assert_eq!(statuses(home), ["active", "candidate"]),
    );
}
