// The vault that all hosts share, and the notes that the scenarios look for in requests.

import { readFileSync, writeFileSync } from "node:fs";

export const PREFERENCE = "Write every changelog entry in the imperative mood";

/** Its words find the old note, and would find the two hidden ones if they could be seen. */
export const PROMPT = "Why does the zeppelin telemetry uploader stall?";
const TOPIC = "The zeppelin telemetry uploader can stall";
const FACT = "when its spool holds 4096 frames";
const CORRECTED_FACT = "when its certificate has lapsed";
export const CANDIDATE = "An unconfirmed guess";
export const OTHER_PROJECT = "In the orchard alone";

/** A note that the brief has no room for. Its title, which the brief may list, omits `fact`. */
export class OldNote {
  fact = FACT;
  #file;
  #original;

  constructor(user) {
    const flags = ["--type", "learning", "--importance", "0.1", "--title", "Uploader stalls"];
    const text = `${TOPIC} ${this.fact}.`;
    this.#file = JSON.parse(user.mam("remember", "--json", ...flags, text)).file;
    this.#original = readFileSync(this.#file, "utf8").replace(/"\d{4}(?=-\d\d-\d\dT)/g, '"2021');
    this.restore();
  }

  /** Edits the file, as a person would in Obsidian. */
  correct() {
    this.#write(CORRECTED_FACT);
  }

  restore() {
    this.#write(FACT);
  }

  #write(fact) {
    this.fact = fact;
    writeFileSync(this.#file, this.#original.replace(FACT, fact));
  }
}

/** Fills a new vault, and returns its old note. */
export function fillVault(user) {
  user.mam("init");
  user.mam("remember", "--type", "preferences", "--title", "Changelog style", PREFERENCE);
  user.mam("propose", "--type", "learning", `${CANDIDATE}: ${TOPIC}.`);
  user.mam("remember", "--type", "learning", "--project", "orchard", `${OTHER_PROJECT}: ${TOPIC}.`);
  const oldNote = new OldNote(user);
  // Twice what a brief holds, in notes shorter than the old one, so that it fits in no gap.
  for (let number = 100; number < 300; number++) {
    user.mam("remember", "--type", "decision", `Queue q${number} belongs to team t${number * 7}.`);
  }
  return oldNote;
}

/** Adds a note that guards a command, and returns its id. */
export function rememberGuard(user) {
  const flags = ["--type", "decision", "--command", "git push", "--guard", "always"];
  return JSON.parse(user.mam("remember", "--json", ...flags, "Only the captain pushes.")).id;
}

/** The notes of one status whose text holds these words. */
export function notesWith(user, status, words) {
  const { results } = JSON.parse(user.mam("list", "--json", "--status", status));
  return results.filter(({ excerpt }) => excerpt.includes(words));
}
