//! A submitted secret reaches nothing that is stored or printed.

use crate::home::*;

const TAIL: &str = "q7w8e9r0t1y2u3i4o5p6a7s8d9f0g1h2j3k4";

#[test]
fn a_secret_reaches_no_file_name_index_history_or_message() {
    let secret = format!("ghp_{TAIL}");
    let controls = "3fa9c1d7e2b84f60a5c9d1e7b3a8f42c6d0e9b15 550e8400-e29b-41d4-a716-446655440000 \
                    password=$DB_PASSWORD";
    let home =
        Home::new().checkout("api", Some(&format!("https://ann:{secret}@example.com/one/api")));
    let body = format!("{} {secret}\n{controls}", "x".repeat(60));
    let mut printed = String::new();
    for command in [
        &[
            "propose",
            "--text",
            &body,
            "--tag",
            &secret,
            "--alias",
            &secret,
            "--cue",
            &secret,
            "--cite",
            &secret,
            "--source-session",
            &secret,
        ][..],
        &["confirm", "--last"],
        &["remember", "--text", "y", "--title", &secret, "--project", &secret],
        &["session-summary", "--text", &body, "--title", &secret],
        &["pending", "--summary", &body, "--title", &secret, "--session-id", &secret],
        &["recover"],
        &["confirm", &secret],
        &["propose", "--type", &secret],
        &["propose", "--file", &secret],
        &["status"],
        &["context"],
    ] {
        let output = home.run(command);
        printed += &(text(&output.stdout) + &text(&output.stderr));
    }
    assert_has(&printed, &[controls, "[REDACTED]", "recovered 1"]);
    let stored = files_under(&home.root).into_iter().filter(|(path, _)| !path.starts_with("api/"));
    for found in stored.map(|(path, bytes)| path + &text(&bytes)).chain([printed]) {
        assert_lacks(&found, &[&TAIL[..12]]);
    }
}

#[test]
fn a_secret_typed_into_a_note_is_masked_and_reported_but_left_alone() {
    let note = format!("Deploy\n数据库密码：{TAIL}\n");
    let home = Home::with(&[("30-learnings/n.md", &note)]);
    assert_has(&home.ok(&["context"]), &["数据库密码：[REDACTED]"]);
    assert_has(&home.ok(&["doctor"]), &["n.md:2: this looks like a secret"]);
    assert_lacks(&text(&std::fs::read(home.index()).unwrap()), &[TAIL]);
    assert_eq!(home.read("30-learnings/n.md"), note);
}
