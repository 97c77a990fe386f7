//! The file that starts the watcher at login, as the system reads it.

use std::fs;

use crate::home::*;

#[test]
fn a_detached_watcher_lets_its_starter_end() {
    let home = Home::new();
    let pid = home.json(&["watch", "--detach"])["pid"].clone();
    assert_eq!(home.json(&["watch", "--detach"])["pid"], pid);
    assert_eq!(home.json(&["stop"])["pid"], pid);
}

/// A home in which `systemctl` does nothing, and `mam` is a link on the PATH.
#[cfg(target_os = "linux")]
fn with_idle_systemctl() -> Home {
    let home = Home::new();
    let tools = home.at("bin").root.join("bin");
    std::os::unix::fs::symlink("/bin/echo", tools.join("systemctl")).unwrap();
    std::os::unix::fs::symlink(MAM, tools.join("mam")).unwrap();
    home.env("PATH", tools.to_str().unwrap())
}

#[cfg(target_os = "linux")]
#[test]
fn a_unit_is_private_and_what_is_left_to_run_is_told() {
    use std::os::unix::fs::PermissionsExt;
    let home = with_idle_systemctl();
    let installed = home.json(&["service", "install"]);
    assert_eq!(installed["remaining"], serde_json::json!([]));
    let unit = fs::metadata(installed["path"].as_str().unwrap()).unwrap();
    assert_eq!(unit.permissions().mode() & 0o777, 0o600);

    let without_systemd = home.env("PATH", "/nowhere");
    let said = text(&without_systemd.run(&["service", "install"]).stderr);
    assert_has(&said, &["systemctl --user enable mam-watch-"]);
    assert_has(&without_systemd.ok(&["service", "uninstall"]), &["removed: "]);
    assert_has(&without_systemd.ok(&["service", "uninstall"]), &["not installed: "]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs systemd; tests/faults runs it"]
fn systemd_reads_the_unit_and_enables_it() {
    let home = with_idle_systemctl();
    home.settings("embedding_url: http://127.0.0.1:1\nembedding_key: $THE_KEY\n");
    let installing = home.env("AGENT_MEMORY_VAULT", "my 100% \"vault\"").env("THE_KEY", "a$b");
    let installed = installing.json(&["service", "install", "--serve"]);
    let unit = std::path::Path::new(installed["path"].as_str().unwrap());
    let name = unit.file_name().unwrap().to_str().unwrap();
    let system =
        home.env("PATH", "/usr/bin:/bin").env("XDG_RUNTIME_DIR", home.root.to_str().unwrap());

    let verify = |level: &str| {
        let mut analyze = system.env("SYSTEMD_LOG_LEVEL", level).program("systemd-analyze");
        let output = analyze.args(["--user", "--man=no", "verify"]).arg(unit).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        text(&output.stdout) + &text(&output.stderr)
    };
    assert_lacks(&verify("warning"), &[name]);
    let root = home.root.display();
    assert_has(
        &verify("debug"),
        &[
            &format!("Command Line: {root}/bin/mam serve"),
            &format!("Environment: AGENT_MEMORY_VAULT={root}/my 100% \"vault\""),
            "Environment: THE_KEY=a$b",
        ],
    );

    let units = home.root.join("system/etc/systemd/user");
    write(&units.join(name), fs::read(unit).unwrap());
    let mut enable = system.program("systemctl");
    enable.arg("--root").arg(home.root.join("system")).args(["--global", "enable", name]);
    let output = enable.output().unwrap();
    assert!(units.join("default.target.wants").join(name).is_symlink(), "{output:?}");
}

#[cfg(windows)]
#[test]
fn the_startup_script_starts_a_watcher_of_the_same_vault() {
    let home = Home::new().env("AGENT_MEMORY_VAULT", "my 100% & vault");
    let installed = home.json(&["service", "install"]);
    assert_eq!(installed["remaining"], serde_json::json!([]));
    let script = installed["path"].as_str().unwrap();
    assert!(home.json(&["stop"])["pid"].is_number());

    // At login, nothing but the script names the vault.
    let at_login = home.env("AGENT_MEMORY_VAULT", "");
    assert!(at_login.program(script).output().unwrap().status.success());
    assert_eq!(home.json(&["status"])["watcher"]["running"], true);
    home.ok(&["service", "uninstall"]);
    assert_eq!(home.json(&["status"])["watcher"]["running"], false);
    assert!(fs::metadata(script).is_err());
}
