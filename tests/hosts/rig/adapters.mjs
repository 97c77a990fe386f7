// Loads the JavaScript adapters without a host, and puts a shell script in place of `mam`.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

export const folder = mkdtempSync(join(tmpdir(), "mam-adapters-"));
const program = join(folder, "mam");
const log = join(folder, "events");
process.env.PATH = folder;
after(() => rmSync(folder, { recursive: true }));

/** Makes `mam` run this shell script. */
export function setMam(script) {
  writeFileSync(log, "");
  writeFileSync(program, `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`, { mode: 0o755 });
}

/** A `mam` that records each event and answers with its number and `padding`. */
export function setCountingMam(padding = "") {
  const answer = `{"hookSpecificOutput":{"additionalContext":"<%d>${padding}"}}`;
  setMam(`{ cat; echo; } >>'${log}'; printf '${answer}' "$(wc -l <'${log}')"`);
}

/** A `mam` that records each event and answers with these fields of `hookSpecificOutput`. */
export function setAnsweringMam(fields) {
  setMam(`{ cat; echo; } >>'${log}'; echo '${JSON.stringify({ hookSpecificOutput: fields })}'`);
}

/** The events that `mam` has recorded since it was last set. */
export function sentEvents() {
  const lines = readFileSync(log, "utf8").split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

/** Each function breaks `mam` in one way. */
export const BROKEN = {
  "is missing": () => rmSync(program),
  "fails without reading": () => setMam("exit 2"),
  "prints junk": () => setMam("echo junk"),
  "prints the wrong JSON": () => setMam(`echo '{"hookSpecificOutput":{"additionalContext":7}}'`),
  "prints without end": () => setMam("exec yes"),
  "hangs and ignores SIGTERM": () => setMam("trap '' TERM; exec sleep 60"),
};

/** Imports an adapter as `mam install` would write it. */
export async function load(host) {
  const file = new URL(`../../../adapters/${host}/agent-memory.js`, import.meta.url);
  const allowed = JSON.stringify(["search", "propose", "project list"]);
  const source = readFileSync(file, "utf8").replace("*/ ([]);", `*/ (${allowed});`);
  return (await import(`data:text/javascript,${encodeURIComponent(source)}`)).default;
}

/** Loads the Pi adapter, and returns a function that sends it an event. */
export async function startPi(context) {
  const handlers = {};
  (await load("pi"))({ on: (name, handler) => (handlers[name] = handler) });
  const base = { cwd: folder, hasUI: false, sessionManager: { getSessionId: () => "one" } };
  return (name, event = {}) => handlers[name](event, { ...base, ...context });
}
