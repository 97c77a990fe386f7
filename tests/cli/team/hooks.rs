use super::*;

fn start_from_repository(shop: &Checkout, host: &str) -> String {
    let event = json!({ "hook_event_name": "SessionStart", "session_id": "s1" }).to_string();
    text(&shop.piped(&["hook", host, "--repo"], event.as_bytes()).stdout)
}

#[test]
fn hooks_go_into_the_checkout_and_out_again() {
    let theirs = "{\n\t// ours\n\t\"model\": \"x\"\n}\n";
    let shop = Checkout::first(&[(".claude/settings.json", theirs)]);
    let before = files_under(&shop.root);
    shop.at("shop/.claude").ok(&["install", "--repo"]);
    let after = files_under(&shop.root);
    let changed: Vec<&String> =
        after.keys().filter(|it| before.get(*it) != after.get(*it)).collect();
    assert_eq!(
        changed,
        [
            ".claude/settings.json",
            ".codex/hooks.json",
            ".cursor/hooks.json",
            ".factory/settings.json",
            ".gemini/settings.json",
            ".github/hooks/mam.json",
            ".opencode/plugins/agent-memory.js",
            ".pi/extensions/agent-memory.js",
            ".qwen/settings.json"
        ]
    );
    for path in changed {
        assert_has(&text(&after[path]), &["--repo"]);
        assert_lacks(&text(&after[path]), &[&shop.home.root.to_string_lossy(), "\"permissions\""]);
    }
    assert!(!shop.home.root.join(".claude").exists());

    shop.ok(&["uninstall", "--all"]);
    assert_eq!(files_under(&shop.root), after);
    shop.ok(&["uninstall", "--repo"]);
    assert_eq!(files_under(&shop.root), before);
    assert_has(&shop.refused(&["install", "--repo", "--agent", "zcode"]), &["no hooks from"]);
}

#[test]
fn a_teammate_can_take_them_out() {
    let shop = Checkout::first(&[]);
    shop.ok(&["install", "--repo"]);
    shop.push();
    let teammate = shop.teammate();
    teammate.ok(&["uninstall", "--repo"]);
    for (path, bytes) in files_under(&teammate.root).iter().filter(|it| !it.0.starts_with(".git/"))
    {
        assert!(!text(bytes).contains("mam"), "{path}");
    }
}

#[cfg(unix)]
#[test]
fn the_hook_is_silent_where_mam_is_missing() {
    let shop = Checkout::first(&[]);
    shop.ok(&["install", "--repo", "--agent", "claude"]);
    let settings = fs::read(shop.root.join(".claude/settings.json")).unwrap();
    let settings: serde_json::Value = serde_json::from_slice(&settings).unwrap();
    let line = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let output =
        shop.program("/bin/sh").env("PATH", "/nowhere").args(["-c", line]).output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len(), output.stderr.len()), (Some(0), 0, 0));
}

#[test]
fn the_repositorys_hook_leaves_the_word_to_the_users_own() {
    let shop = Checkout::first(&[(".mam/cents.md", RULE)]).trusted();
    for host in ["claude", "gemini", "opencode", "pi", "codex"] {
        assert_has(&start_from_repository(&shop, host), &[RULE]);
        shop.ok(&["install", "--agent", host]);
        // Codex does not run the user's hooks until they are trusted.
        assert_eq!(start_from_repository(&shop, host).is_empty(), host != "codex", "{host}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_the_install_out_of_the_checkout() {
    let shop = Checkout::first(&[]);
    fs::create_dir(shop.home.root.join("elsewhere")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", shop.root.join(".claude")).unwrap();
    assert!(!shop.run(&["install", "--repo", "--agent", "claude"]).status.success());
    assert!(files_under(&shop.home.root.join("elsewhere")).is_empty());
}
