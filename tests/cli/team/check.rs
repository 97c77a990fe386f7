use super::*;

fn check(shop: &Checkout, flags: &[&str]) -> (Option<i32>, String) {
    let output = shop.run(&[&["check"], flags].concat());
    (output.status.code(), text(&output.stdout))
}

#[test]
fn it_needs_no_vault_and_makes_none() {
    let shop = Checkout::first(&[(".mam/cents.md", RULE)]);
    let before = files_under(&shop.home.root);
    assert_eq!(
        check(&shop, &["--strict"]),
        (Some(0), "checked 1 note: 0 errors, 0 warnings\n".into())
    );
    assert_eq!(files_under(&shop.home.root), before);
    assert!(!shop.vault.exists() && !shop.home.root.join(".local").exists());
    assert_has(&shop.at("").refused(&["check"]), &["Git checkout"]);
}

#[test]
fn each_fault_fails_and_is_named() {
    let secret = format!("Use ghp_{}.", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8");
    for (bytes, why) in [
        (&b"---\nstatus: [\n---\nx"[..], "bad.md"),
        (b"caf\xe9 au lait", "UTF-8"),
        (b"---\nid: NO-DEPLOY\n---\nx", "is repeated"),
        (secret.as_bytes(), "secret"),
        (b"<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n", "conflict markers"),
        (b"```\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n```\n", "conflict markers"),
    ] {
        let shop = Checkout::first(&[(".mam/a.md", GUARD)]);
        write(&shop.root.join(".mam/bad.md"), bytes);
        let (status, report) = check(&shop, &[]);
        assert_eq!(status, Some(1), "{report}");
        assert_has(&report, &[".mam/bad.md", why]);
        assert_lacks(&report, &["ghp_a1B2"]);
    }
}

#[test]
fn doubts_fail_only_when_strict() {
    for (note, why) in [
        ("---\npaths: [gone/**]\n---\nMind it.", "matches no file"),
        ("---\ncites: [src/gone.rs]\n---\nMind it.", "stale"),
        ("Use npm, not pnpm.", "contradict"),
    ] {
        let shop = Checkout::first(&[(".mam/a.md", "Use pnpm, not npm."), (".mam/b.md", note)]);
        let (status, report) = check(&shop, &[]);
        assert_eq!((status, check(&shop, &["--strict"]).0), (Some(0), Some(1)), "{report}");
        assert_has(&report, &[why]);
    }
}

#[test]
fn a_diff_lists_the_notes_for_the_changed_files() {
    let shop = Checkout::first(&[
        (".mam/db.md", "---\npaths: [db/**]\n---\nMigrations are frozen.\n```\n@everyone\n```"),
        (".mam/web.md", "---\npaths: [web/**]\n---\nNo inline styles."),
        (".mam/cited.md", "---\ncites: [价格.rs]\n---\nPrices are in cents."),
        ("db/1.sql", "a"),
        ("web/a.css", "a"),
        ("价格.rs", "a"),
    ]);
    shop.git(&["checkout", "-b", "work"]);
    shop.put("db/1.sql", "b");
    shop.commit();
    shop.git(&["checkout", "main"]);
    shop.put("web/a.css", "b");
    shop.commit();
    shop.git(&["checkout", "work"]);
    shop.put("价格.rs", "b");

    let (_, markdown) = check(&shop, &["--diff", "main"]);
    assert_has(&markdown, &["`db/1.sql`", "````text\nMigrations are frozen.", "`价格.rs`"]);
    assert_lacks(&markdown, &["inline styles", "checked"]);
    let report = shop.at("shop/db").json(&["check", "--diff", "main"]);
    assert_eq!(report["concerned"][1]["files"], json!(["db/1.sql"]));
    assert_has(&shop.refused(&["check", "--diff", "nowhere"]), &["not a commit"]);
}
