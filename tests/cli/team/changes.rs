use super::*;

const FILE: &str =
    "---\nid: cents\nowner: billing  # keep\ncues: [money]\n---\nPrices are kept in cents.\n";
const CORRECTED: &str = "Prices are kept in millicents.";

fn shop() -> Checkout {
    Checkout::first(&[(".mam/cents.md", FILE)]).trusted()
}

#[test]
fn a_correction_waits_in_the_vault_and_is_confirmed_into_the_file() {
    let shop = shop();
    let agent = shop.env("CLAUDE_CODE_SESSION_ID", "conversation-77");
    assert_eq!(agent.json(&["propose", RULE])["verdict"], "duplicate");
    let id = agent.id(&["propose", "--supersedes", "cents", "--path", "src/**", CORRECTED]);
    assert_eq!(shop.notes()[0].1, FILE);
    assert_has(&shop.json(&["review"]).to_string(), &["changes_repository"]);

    assert_has(&text(&shop.run(&["confirm", &id]).stderr), &["commit"]);
    let [(_, file)] = &shop.notes()[..] else { panic!() };
    assert_has(file, &["id: cents\nowner: billing  # keep\ncues: [money]\n", "src/**", CORRECTED]);
    assert_lacks(file, &[RULE, "conversation-77", "claude", &id, "supersede"]);
    assert_eq!(shop.column(&["list"], "id"), ["cents"]);
    assert_eq!(shop.queue(), NONE);

    shop.ok(&["undo", "--yes"]);
    assert_eq!((&shop.notes()[0].1[..], shop.queue().len()), (FILE, 1));
}

#[test]
fn remembering_a_replacement_edits_the_file_too() {
    let shop =
        Checkout::first(&[(".mam/cents.md", &format!("{FILE}\n<!-- see ADR 7 -->\n"))]).trusted();
    assert_eq!(shop.id(&["remember", "--supersedes", "cents", CORRECTED]), "cents");
    assert_has(&shop.notes()[0].1, &[CORRECTED, "<!-- see ADR 7 -->"]);
    assert_eq!(shop.column(&["list", "--status", "all"], "status"), ["active"]);
}

#[test]
fn a_correction_that_is_confirmed_elsewhere_holds_without_touching_the_checkout() {
    let shop = shop();
    let path = shop.json(&["propose", "--supersedes", "cents", CORRECTED])["path"].to_string();
    let path = path.trim_matches('"');
    shop.write(path, shop.read(path).replace("approve: false", "approve: true"));
    shop.age(path);
    let brief = shop.brief();
    assert_has(&brief, &[CORRECTED]);
    assert_lacks(&brief, &[RULE]);
    shop.ok(&["recover"]);
    assert_eq!(shop.notes()[0].1, FILE);
    assert_lacks(&shop.brief(), &[RULE]);
}

#[test]
fn edit_pin_and_forget_change_the_file_and_keep_its_trust() {
    let shop = shop();
    let head =
        || shop.program("git").args(["diff", "--cached", "origin/main"]).output().unwrap().stdout;
    for (command, written) in [
        (&["edit", "cents", "--text", CORRECTED][..], CORRECTED),
        (&["pin", "cents"], "pinned: true"),
        (&["forget", "cents"], "status: deprecated"),
        (&["confirm", "cents"], "status: active"),
    ] {
        assert_has(&text(&shop.run(command).stderr), &["commit"]);
        assert_has(&shop.notes()[0].1, &[written, "owner: billing  # keep"]);
        assert_eq!(shop.brief().contains(CORRECTED), command[0] != "forget");
        assert_eq!((shop.queue().len(), head().len()), (0, 0));
    }
    assert_has(&shop.refused(&["edit", "cents", "--scope", "global"]), &["always in that project"]);
    assert_has(&shop.ok(&["history", "cents", "--diff"]), &[CORRECTED]);
}

#[test]
fn work_on_the_whole_vault_leaves_the_checkout_alone() {
    let shop = shop();
    shop.ok(&["remember", "Deploys happen on Mondays."]);
    shop.ok(&["project", "rename", "shop", "store"]);
    shop.ok(&["forget", "--scope", "project", "--yes"]);
    assert_eq!(shop.notes()[0].1, FILE);
}
