// A project with files to act on, and the notes whose triggers name those files and commands.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The one line of each file that the scenarios edit, and what an edit turns it into. */
export const LINE = { before: "first draft", after: "second draft" };

const FILES = {
  "db/migrations/001.sql": LINE.before,
  "src/engine.rs": LINE.before,
  "vendor/valve.txt": LINE.before,
  "cargo/manifest.txt": LINE.before,
  "inflate.log": "Error: Helium Valve Jammed",
  "vent.log": "warning: ballonet pressure low",
};

/** Confirmed notes of this project. A brief may list a title, so the scenarios look for `text`. */
export const NOTES = {
  folder: { text: "Migrations are never renumbered", flags: ["--path", "db/migrations/**"] },
  language: { text: "Rust files forbid unwrap", flags: ["--path", "**/*.rs"] },
  missingFile: { text: "The logbook moved to the wiki", flags: ["--path", "docs/logbook.md"] },
  command: { text: "Untracked blueprints are expected", flags: ["--command", "git status"] },
  scripted: { text: "Branches carry a pilot's initials", flags: ["--command", "git branch"] },
  longOutput: { text: "Surveys count in furlongs", flags: ["--command", "seq"] },
  failure: { text: "Tap the regulator twice", flags: ["--error", "helium valve jammed"] },
  warning: { text: "Start the auxiliary blower", flags: ["--error", "ballonet pressure low"] },
  commandAlways: {
    text: "Only the captain casts off",
    flags: ["--command", "touch launched", "--guard", "always"],
  },
  editAlways: {
    text: "Suppliers own their drawings",
    flags: ["--path", "vendor/**", "--guard", "always"],
  },
  commandOnce: {
    text: "Tell the ground crew beforehand",
    flags: ["--command", "touch moored", "--guard", "once"],
  },
  editOnce: {
    text: "The navigator countersigns each course",
    flags: ["--path", "charts/**", "--guard", "once"],
  },
};

/** The texts of a candidate and of another project's note. Both have the triggers below. */
export const HIDDEN = { candidate: "Crates may be unsafe", otherProject: "Apples bruise easily" };
const HIDDEN_FLAGS = [
  ...["--path", "cargo/manifest.txt", "--command", "touch loaded"],
  ...["--error", "hold is full", "--guard", "always"],
];

/** A note with no trigger, which shows that a brief arrived. */
export const PLAIN_NOTE = "Altitudes are given in metres";

/** Creates the project's checkout and its files. */
export function createProject(project) {
  execFileSync("git", ["init", "--quiet", project]);
  for (const [path, line] of Object.entries(FILES)) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), `${line}\n`);
  }
}

/** Fills a new vault, and returns the id of each of `NOTES` under the same key. */
export function rememberNotes(user) {
  const decision = ["--type", "decision"];
  user.mam("init");
  user.mam("remember", ...decision, PLAIN_NOTE);
  user.mam("propose", ...decision, ...HIDDEN_FLAGS, HIDDEN.candidate);
  user.mam("remember", ...decision, "--project", "orchard", ...HIDDEN_FLAGS, HIDDEN.otherProject);
  const ids = {};
  for (const [key, { text, flags }] of Object.entries(NOTES)) {
    const saved = user.mam("remember", "--json", ...decision, "--title", key, ...flags, text);
    ids[key] = JSON.parse(saved).id;
  }
  return ids;
}
