//! What `init` adds for Obsidian.

use std::fs;

use gray_matter::engine::{Engine, YAML};
use serde_json::{Value, json};

use crate::home::*;

fn view(home: &Home, path: &str) -> Value {
    YAML::parse(&home.read(path)).unwrap().deserialize().unwrap()
}

#[test]
fn the_template_is_laid_down_once_and_is_never_memory() {
    for (language, home_note, queue) in [
        ("en", "Agent memory.md", "Memory views/Review queue.base"),
        ("zh", "智能体记忆.md", "记忆视图/待确认.base"),
    ] {
        let home = Home::with(&[(home_note, "mine")]).env("AGENT_MEMORY_INCLUDE", ".");
        assert_has(&home.ok(&["init", "--lang", language]), &["indexed 0 documents"]);
        let shipped = files_under(
            &std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("vault-template").join(language),
        );
        for (path, bytes) in &shipped {
            assert_eq!(
                home.read(path),
                if path == home_note { "mine".to_owned() } else { text(bytes) }
            );
        }
        for path in shipped.keys().filter(|path| path.ends_with(".base")) {
            assert!(view(&home, path)["views"].is_array());
        }
        let columns = &view(&home, queue)["views"][0]["order"].as_array().unwrap().clone()[..6];
        assert_eq!(
            columns,
            ["approve", "reject", "title", "type", "project", "proposed_by"]
                .map(|key| json!(format!("note.{key}")))
        );

        fs::remove_file(home.vault.join(queue)).unwrap();
        let before = home.files();
        home.ok(&["init", "--lang", language]);
        assert_eq!(home.files(), before);
    }
}

#[test]
fn inside_another_vault_the_views_name_folders_from_its_root() {
    let mut home = Home::new().env("AGENT_MEMORY_VAULT", "~/Notes/Ann's memory");
    home.vault = home.root.join("Notes/Ann's memory");
    write(&home.root.join("Notes/.obsidian/app.json"), "{}");
    home.ok(&["init"]);
    assert_eq!(
        view(&home, "Memory views/Review queue.base")["filters"]["and"][1]["or"][0],
        "file.inFolder(\"Ann's memory/inbox\")"
    );
    assert!(!home.vault.join(".obsidian").exists());
}

#[test]
fn a_note_made_from_a_template_is_recalled_without_its_guidance() {
    let home = Home::new();
    home.ok(&["init"]);
    home.write(
        "20-decisions/Ours.md",
        home.read("Memory templates/Decision.md") + "We chose SQLite.",
    );
    assert_eq!(
        home.ok(&["context"]),
        "# Shared memory context\n\n## Ours [decision; global]\nWe chose SQLite.\n"
    );
    assert_eq!(home.ok(&["doctor"]), "no problems found\n");
}
