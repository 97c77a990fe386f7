//! Notes that check themselves against the code.

use std::fs;

use crate::{chat::Chat, home::*};

const CODE: &str = "// pool\nfn pool(size: u32) -> Pool { Pool::new(size.min(4), \"db\") }\n";

fn cited() -> (Home, String) {
    let home = Home::new().checkout("api", None);
    write(&home.root.join("api/src/db.rs"), CODE);
    let id =
        home.id(&["remember", "The connection pool is small on purpose", "--cite", "src/db.rs:2"]);
    (home, id)
}

fn is_stale(home: &Home) -> bool {
    home.json(&["context", "pool"])["results"][0]["stale"].as_bool().unwrap()
}

#[test]
fn moved_or_reformatted_code_is_quiet_and_changed_code_is_not() {
    let (home, id) = cited();
    let (file, other) = (home.root.join("api/src/db.rs"), home.root.join("api/lib/store/pool.rs"));
    write(
        &file,
        "use x;\r\n\r\nfn pool(\r\n\tsize: u32,\r\n) -> Pool {\r\n\tPool::new(size.min(4), \
         'db',)\r\n}\r\n",
    );
    assert!(!is_stale(&home));
    write(&other, CODE);
    fs::remove_file(&file).unwrap();
    assert!(!is_stale(&home));
    fs::remove_file(&other).unwrap();
    assert!(is_stale(&home));
    write(&file, CODE.replace('4', "40"));
    assert!(is_stale(&home));
    assert_has(&Chat(home.clone(), "claude", "s").start(), &["stale", "src/db.rs:2"]);
    assert_has(&home.ok(&["review"]), &[&format!("{id}\tstale")]);
    home.ok(&["edit", &id, "--cite", "src/db.rs:2"]);
    assert!(!is_stale(&home));
}

#[test]
fn each_worktree_has_its_own_answer_and_elsewhere_there_is_none() {
    let (home, _) = cited();
    home.git(&["worktree", "add", "../feature"]);
    assert!(is_stale(&home.at("feature")) && !is_stale(&home));
    for elsewhere in [home.at("."), home.checkout("web", None)] {
        assert_eq!(
            elsewhere.json(&["context", "pool", "--project", "api"])["results"][0]["stale"],
            false
        );
    }
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_repository_is_read() {
    let (home, _) = cited();
    write(&home.root.join("outside.rs"), CODE);
    let file = home.root.join("api/src/db.rs");
    fs::remove_file(&file).unwrap();
    std::os::unix::fs::symlink(home.root.join("outside.rs"), &file).unwrap();
    assert!(is_stale(&home));
    for cite in ["src/db.rs:2", "../outside.rs:1", ".git/config:1", "missing/../../outside.rs"] {
        assert_has(
            &home.refused(&["propose", "x", "--cite", cite]),
            &["not inside the repository"],
        );
    }
}

#[test]
fn a_line_that_grows_or_is_commented_out_has_changed() {
    let home = Home::new().checkout("api", None);
    let file = home.root.join("api/src/db.py");
    write(&file, "POOL = 5\n");
    home.at("api/src").ok(&["remember", "The pool is small", "--cite", "db.py:1"]);
    for (code, stale) in [
        ("POOL = 5 * 100", true),
        ("POOL = 5.5", true),
        ("# POOL = 5\nPOOL = 9", true),
        ("x = 1\nPOOL=5  # small", false),
    ] {
        write(&file, code);
        assert_eq!(is_stale(&home), stale, "{code}");
    }
}
