//! Notes in a repository's `.mam` folder, between two people with a home each.

mod changes;
mod check;
mod hooks;
mod reading;
mod sharing;
mod trust;

use std::{fs, path::PathBuf};

use serde_json::json;

use crate::{chat::Chat, home::*};

const RULE: &str = "Prices are kept in cents.";
const GUARD: &str =
    "---\nid: no-deploy\ncommands: [make deploy]\nguard: always\n---\nOnly CI deploys.\n";

/// One person's clone, which is called `shop`.
struct Checkout {
    home: Home,
    root: PathBuf,
}

impl std::ops::Deref for Checkout {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.home
    }
}

impl Checkout {
    /// Makes a bare repository, and a clone of it whose first commit has these files.
    fn first(files: &[(&str, &str)]) -> Self {
        let home = Home::new();
        home.git(&["init", "--bare", "-b", "main", "shop.git"]);
        let clone = Self::of(&home.root.join("shop.git").to_string_lossy(), home);
        clone.git(&["checkout", "-B", "main"]);
        for (path, text) in files {
            clone.put(path, text);
        }
        clone.push();
        clone
    }

    fn of(origin: &str, home: Home) -> Self {
        home.git(&["clone", origin, "shop"]);
        Self { root: home.root.join("shop"), home: home.at("shop") }
    }

    /// A clone of the same repository in another home.
    fn teammate(&self) -> Self {
        Self::of(&self.home.root.join("shop.git").to_string_lossy(), Home::new())
    }

    fn trusted(self) -> Self {
        self.ok(&["project", "trust"]);
        self
    }

    fn put(&self, path: &str, text: &str) {
        write(&self.root.join(path), text);
    }

    fn delete(&self, path: &str) {
        fs::remove_file(self.root.join(path)).unwrap();
    }

    fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "-m", "Work"]);
    }

    fn push(&self) {
        self.commit();
        self.git(&["push", "--set-upstream", "origin", "HEAD"]);
    }

    /// The path and the text of each file in `.mam`.
    fn notes(&self) -> Vec<(String, String)> {
        let files = files_under(&self.root.join(".mam")).into_iter();
        files.map(|(path, bytes)| (path, text(&bytes))).collect()
    }

    fn chat(&self) -> Chat {
        Chat(self.home.clone(), "codex", "s1")
    }

    fn brief(&self) -> String {
        self.chat().start()
    }

    /// Whether `make deploy` is refused, with no prompt before it.
    fn stops_at_once(&self) -> bool {
        let input = json!({ "command": "make deploy" });
        let call =
            json!({ "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": input });
        self.chat().reply(call)["hookSpecificOutput"]["permissionDecision"] == "deny"
    }

    /// Whether it is refused after a prompt.
    fn stops(&self) -> bool {
        self.chat().say("carry on with the work");
        self.stops_at_once()
    }

    fn queue(&self) -> Vec<String> {
        self.column(&["review"], "reason")
    }
}
