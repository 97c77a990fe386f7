//! Random operations through every door, with outside edits between them, against a list in memory.

use std::{collections::BTreeSet, fs};

use proptest::{collection::vec, prelude::*, sample::select};
use serde_json::{Value, json};

use crate::{
    home::*,
    http::server::Server,
    mcp::client::{Client, structured},
};

const PROJECTS: [&str; 2] = ["api", "web"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Door {
    Command,
    Mcp,
    Http,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Propose,
    ProposeGlobal,
    Supersede,
    Confirm,
    Reject,
    Forget,
    Edit,
    ForgetAndUndo,
    OutsideCreate,
    OutsideEdit,
    OutsideRename,
    OutsideApprove,
    OutsideDelete,
    LoseIndex,
}

#[rustfmt::skip]
const STEPS: [Step; 18] = {
    use Step::*;
    [Propose, Propose, ProposeGlobal, Supersede, Supersede, Confirm, Confirm, Confirm, Reject, Forget, Edit, ForgetAndUndo,
     OutsideCreate, OutsideEdit, OutsideRename, OutsideApprove, OutsideDelete, LoseIndex]
};

/// All that the model knows of a note.
#[derive(Clone, Debug)]
struct Note {
    id: String,
    /// A word that only this version of it has.
    word: String,
    project: Option<usize>,
    status: &'static str,
    supersedes: Option<String>,
}

struct World {
    home: Home,
    server: Server,
    /// An agent in each project.
    clients: [Client; 2],
    notes: Vec<Note>,
}

impl World {
    fn new() -> Self {
        let home = Home::new();
        let clients = PROJECTS.map(|project| {
            Client::with(&home.at(project).env("AGENT_MEMORY_PROJECT", project), json!({}))
        });
        Self { server: Server::start(&home, &[]), clients, home, notes: Vec::new() }
    }

    fn propose(&mut self, door: Door, project: Option<usize>, word: String, old: Option<String>) {
        let (text, scope) = (format!("shared {word}"), project.map_or("global", |_| "project"));
        let (at, name) = (project.unwrap_or(0), PROJECTS[project.unwrap_or(0)]);
        let mut fields = json!({ "text": text, "scope": scope, "commands": ["deploy"] });
        for old in old.iter() {
            fields["supersedes"] = json!(old);
        }
        let saved = match door {
            Door::Command => {
                let mut arguments = vec!["propose", &text, "--scope", scope, "--command", "deploy"];
                arguments.extend(old.iter().flat_map(|old| ["--supersedes", old]));
                self.home.env("AGENT_MEMORY_PROJECT", name).json(&arguments)
            }
            Door::Mcp => self.clients[at].ok("propose", fields),
            Door::Http => self.server.owner.post(&format!("notes?project={name}"), fields).ok(),
        };
        let id = saved["id"].as_str().unwrap().to_owned();
        self.notes.push(Note { id, word, project, status: "candidate", supersedes: old });
    }

    /// Whether the door acknowledged it.
    fn decide(&mut self, door: Door, action: &str, note: &Note) -> bool {
        match door {
            Door::Command => self.home.run(&[action, &note.id]).status.success(),
            Door::Mcp => {
                let client = &mut self.clients[note.project.unwrap_or(0)];
                client.call(action, json!({ "id": note.id }))["result"]["isError"] == false
            }
            Door::Http => {
                self.server.owner.post(&format!("notes/{}/{action}", note.id), json!({})).status
                    == 200
            }
        }
    }

    fn set(&mut self, id: &str, change: impl FnOnce(&mut Note)) {
        self.notes.iter_mut().find(|note| note.id == id).map(change);
    }

    fn file(&self, note: &Note) -> String {
        let header = format!("\nid: {}\n", note.id);
        self.home.files().into_iter().find(|(_, bytes)| text(bytes).contains(&header)).unwrap().0
    }

    fn rewrite(&self, note: &Note, old: &str, new: &str) {
        let path = self.file(note);
        self.home.write(&path, self.home.read(&path).replace(old, new));
    }

    fn play(&mut self, step: Step, door: Door, choice: usize, word: String) {
        let is_tied = |note: &Note| {
            note.supersedes.is_some()
                || self.notes.iter().any(|other| other.supersedes.as_ref() == Some(&note.id))
        };
        let fits = |note: &&Note| match step {
            Step::Confirm => {
                note.status == "candidate" || note.status == "deprecated" && !is_tied(note)
            }
            Step::Reject => matches!(note.status, "candidate" | "active"),
            Step::Supersede | Step::Forget | Step::ForgetAndUndo => {
                note.status == "active" && !is_tied(note)
            }
            Step::OutsideApprove => note.status == "candidate" && !is_tied(note),
            Step::OutsideDelete => !is_tied(note),
            // A link to a name that a person chose cannot outlast that name.
            Step::OutsideRename => !is_tied(note) || !note.id.starts_with("id-"),
            _ => true,
        };
        let chosen = self.notes.iter().filter(fits).cycle().nth(choice).cloned();
        match (step, chosen) {
            (Step::Propose, _) => self.propose(door, Some(choice % 2), word, None),
            (Step::ProposeGlobal, _) => self.propose(door, None, word, None),
            (Step::LoseIndex, _) => drop(fs::remove_file(self.home.index())),
            (Step::OutsideCreate, _) | (_, None) => {
                let (id, project) = (format!("id-{choice}-{}", draw(&word, 1 << 40)), choice % 2);
                let path = format!("10-projects/{}/{id}.md", PROJECTS[project]);
                self.home
                    .write(&path, format!("---\nid: {id}\ncommands: deploy\n---\nshared {word}\n"));
                self.notes.push(Note {
                    id,
                    word,
                    project: Some(project),
                    status: "active",
                    supersedes: None,
                });
            }
            (Step::Supersede, Some(old)) => self.propose(door, old.project, word, Some(old.id)),
            (Step::Confirm, Some(note)) => {
                assert!(self.decide(door, "confirm", &note));
                self.set(&note.id, |note| note.status = "active");
                for old in note.supersedes.iter() {
                    self.set(old, |old| old.status = "superseded");
                }
            }
            (Step::Reject, Some(note)) => {
                assert_eq!(self.decide(door, "reject", &note), note.status == "candidate");
                self.set(&note.id, |note| {
                    note.status = if note.status == "active" { "active" } else { "rejected" }
                });
            }
            (Step::Forget, Some(note)) => {
                assert!(self.decide(door, "forget", &note));
                self.set(&note.id, |note| note.status = "deprecated");
            }
            (Step::ForgetAndUndo, Some(note)) => {
                assert!(self.decide(door, "forget", &note));
                self.server.owner.post("undo", json!({})).ok();
            }
            (Step::Edit, Some(note)) => {
                let text = format!("shared {word}");
                match door {
                    Door::Http => self
                        .server
                        .owner
                        .send(
                            &format!("PATCH notes/{}", note.id),
                            json!({ "text": text }).to_string(),
                        )
                        .ok(),
                    _ => self.home.json(&["edit", &note.id, "--text", &text]),
                };
                self.set(&note.id, |note| note.word = word);
            }
            (Step::OutsideEdit, Some(note)) => {
                self.rewrite(&note, &format!("shared {}", note.word), &format!("shared {word}"));
                self.set(&note.id, |note| note.word = word);
            }
            (Step::OutsideApprove, Some(note)) => {
                self.rewrite(&note, "approve: false", "approve: true");
                self.set(&note.id, |note| note.status = "active");
            }
            (Step::OutsideRename, Some(note)) => {
                let file = self.home.vault.join(self.file(&note));
                fs::rename(&file, file.with_file_name(format!("Renamed {word}.md"))).unwrap();
            }
            (Step::OutsideDelete, Some(note)) => {
                fs::remove_file(self.home.vault.join(self.file(&note))).unwrap();
                self.notes.retain(|other| other.id != note.id);
            }
        }
    }

    fn check(&mut self, door: Door, project: usize) {
        let name = PROJECTS[project];
        let given = match door {
            Door::Command => {
                self.home.json(&["context", "shared", "--project", name, "--limit", "100"])
            }
            Door::Mcp => structured(
                &self.clients[project].call("search", json!({ "query": "shared", "limit": 100 })),
            ),
            Door::Http => {
                self.server.owner.get(&format!("context?q=shared&limit=100&project={name}")).ok()
            }
        };
        let rows = |found: &Value| -> BTreeSet<[String; 3]> {
            let row = |hit: &Value| {
                ["id", "status", "excerpt"].map(|key| hit[key].as_str().unwrap().to_owned())
            };
            found["results"].as_array().unwrap().iter().map(row).collect()
        };
        let row = |note: &Note| {
            [note.id.clone(), note.status.to_owned(), format!("shared {}", note.word)]
        };
        let is_given =
            |note: &&Note| note.status == "active" && note.project.is_none_or(|own| own == project);
        assert_eq!(rows(&given), self.notes.iter().filter(is_given).map(row).collect());
        let triggered = ["context", "--command", "deploy now", "--project", name, "--limit", "100"];
        assert_eq!(rows(&self.home.json(&triggered)), rows(&given));
        assert_eq!(
            rows(&self.home.json(&["list", "--status", "all"])),
            self.notes.iter().map(row).collect()
        );
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn every_door_agrees_with_the_model(steps in vec((select(&STEPS[..]), 0..9_usize, 0..99_usize), 40)) {
        const DOORS: [Door; 3] = [Door::Command, Door::Mcp, Door::Http];
        let mut world = World::new();
        for (number, (step, doors, choice)) in steps.into_iter().enumerate() {
            world.play(step, DOORS[doors % 3], choice, format!("word{}", 100 + number));
            world.check(DOORS[doors / 3], choice / 2 % 2);
        }
    }
}
