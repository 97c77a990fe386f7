//! Input past each limit is refused within 256 MB of memory, however much of it there is.

use std::{fs::File, path::Path, process::Output};

use crate::home::*;

/// Runs a shell command in which `mam` has that much memory.
fn capped(home: &Home, command: &str) -> Output {
    let script = format!(r#"mam() {{ (ulimit -d 250000 && exec "$0" "$@"); }}; {command}"#);
    home.program("sh").args(["-c", &script, MAM]).output().unwrap()
}

/// 8 GiB that take no room on the disk.
fn huge(path: &Path, start: &str) {
    write(path, start);
    File::options().write(true).open(path).unwrap().set_len(8 << 30).unwrap();
}

#[test]
fn what_is_too_large_is_refused_with_its_limit() {
    let home = Home::new();
    huge(&home.root.join("huge.jsonl"), "{\"content\": \"");
    huge(&home.root.join("huge.zip"), "PK\x03\x04");
    for (command, cause) in [
        ("mam propose --file huge.jsonl", "8 MiB"),
        ("yes | mam propose -", "8 MiB"),
        ("mam session-summary --file /dev/zero", "8 MiB"),
        ("mam search \"$(yes word | head -c 100000)\"", "64 KiB"),
        ("mam --config huge.jsonl status", "limit"),
        ("mam import auto huge.jsonl", "256 MiB"),
        ("mam restore huge.zip", "not a whole zip"),
    ] {
        let output = capped(&home, command);
        assert_eq!(output.status.code(), Some(2), "{command}: {}", text(&output.stderr));
        assert_has(&text(&output.stderr), &[cause, "hint:"]);
    }
}

#[test]
fn notes_past_a_limit_are_named_and_the_rest_are_found() {
    let level =
        |n: usize| format!("a{}: &a{0} [{}]\n", n + 1, vec![format!("*a{n}"); 9].join(", "));
    let home = Home::with(&[
        ("30-learnings/good.md", "Deploy on Fridays"),
        ("30-learnings/long.md", &format!("---\n{}---\nDeploy", "key: value\n".repeat(500_000))),
        ("30-learnings/deep.md", &format!("---\na: {}\n---\nDeploy", "[".repeat(30_000))),
        (
            "30-learnings/bomb.md",
            &format!("---\na0: &a0 x\n{}---\nDeploy", (0..12).map(level).collect::<String>()),
        ),
    ]);
    huge(&home.vault.join("30-learnings/huge.md"), "Deploy");
    assert_has(&text(&capped(&home, "mam context deploy").stdout), &["Deploy on Fridays"]);
    assert_has(
        &text(&capped(&home, "mam doctor").stdout),
        &["long.md", "deep.md", "bomb.md", "huge.md"],
    );
}

#[test]
fn an_endless_event_or_message_is_not_kept() {
    let home = Home::new();
    let flood = r#"{ printf '{"prompt": "'; head -c 400000000 /dev/zero | tr '\0' x; echo; }"#;
    let hook = capped(&home, &format!("{flood} | mam hook claude"));
    assert_eq!((hook.status.code(), text(&hook.stdout)), (Some(0), String::new()));
    let server = capped(&home, &format!("{flood} | mam mcp"));
    assert!(server.status.success(), "{}", text(&server.stderr));
    assert_has(&text(&server.stdout), &["16 MiB"]);
}
