// What is being typed, what it started from, and how it is saved.

import { Failure, get, noteRoute, queryString, send } from "../lib/api.js";
import { nameOf } from "../lib/route.js";
import { actingIn, originOf, placeOf, splitPlace } from "../lib/scopes.js";
import { t } from "../lib/text.js";

/**
 * The form's values. `cues`, `paths`, `commands` and `errors` hold one item a line.
 * @typedef {Record<"title" | "type" | "tags" | "place" | "text", string>
 *   & Record<"cues" | "paths" | "commands" | "errors" | "guard", string>} Fields
 */
/**
 * A note as it was read. With `isBroken`, only its whole file can be saved.
 * @typedef {{ fields: Fields, isBroken: boolean, readAt: number }
 *   & Record<"name" | "path" | "source" | "revision", string>} Version
 */
/**
 * With `isWhole`, `fields.text` is the whole file. A new note has no `base`.
 * @typedef {{ fields: Fields, base?: Version, isWhole: boolean }} Draft
 */

/** The header of a file. The first group is its keys. */
export const HEADER = /^---[ \t]*\n(.*?\n)?---[ \t]*(\n|$)/s;

/**
 * @param {string} place
 * @returns {Draft}
 */
export const blank = (place) => ({
  fields: { title: "", type: "learning", tags: "", place, text: "", ...triggerFields({}) },
  isWhole: false,
});

/**
 * Turns a note's cues, triggers and guard into the form's values.
 * @param {import("../types").Triggers & { cues?: string[] }} note
 */
const triggerFields = ({ cues = [], paths = [], commands = [], errors = [], guard }) => ({
  cues: cues.join("\n"),
  paths: paths.join("\n"),
  commands: commands.join("\n"),
  errors: errors.join("\n"),
  guard: guard ?? "none",
});

/**
 * Reads a note and its whole file, at one revision.
 * @param {string} name
 * @param {AbortSignal} [signal]
 * @returns {Promise<[import("../types").Reading, { text: string, revision: string }]>}
 */
export async function readWithSource(name, signal) {
  const [note, source] = await Promise.all([
    get(noteRoute(name), {}, signal),
    get(`${noteRoute(name)}/source`, {}, signal),
  ]);
  return note.revision === source.revision ? [note, source] : readWithSource(name, signal);
}

/**
 * @param {string} name
 * @returns {Promise<Version>}
 */
export async function readVersion(name) {
  const [note, source] = await readWithSource(name);
  const { title, type, body: text, tags = [] } = note;
  const place = placeOf(note);
  const fields = { title, type, text, tags: tags.join(", "), place, ...triggerFields(note) };
  const isBroken = ["conflict", "unknown"].includes(note.status);
  const { path, revision } = note;
  const readAt = Date.now();
  return { fields, isBroken, readAt, name: nameOf(note), path, source: source.text, revision };
}

/**
 * Comments and masked secrets are not in a note's body, so saving the body would drop them.
 * @param {Version} version
 */
export const hidesText = ({ source, fields }) =>
  source.replace(HEADER, "").trim() !== fields.text.trim();

/**
 * @param {Version} base
 * @returns {Draft}
 */
export const draftOf = (base, isWhole = base.isBroken || hidesText(base)) => ({
  base,
  isWhole,
  fields: isWhole ? { ...base.fields, text: base.source } : base.fields,
});

/** @param {Draft} draft */
export function isChanged({ fields, base, isWhole }) {
  if (!base) {
    const { text, title, tags, cues, paths, commands, errors } = fields;
    return !!(text || title || tags || cues || paths || commands || errors);
  }
  return JSON.stringify(fields) !== JSON.stringify(draftOf(base, isWhole).fields);
}

/**
 * The same typing on top of a newer version. A field that was not touched takes its new value.
 * @param {Draft} draft
 * @param {Version} newer
 * @returns {Draft}
 */
export function rebased({ fields, base, isWhole }, newer) {
  const [was, now] = [draftOf(base ?? newer, isWhole).fields, draftOf(newer, isWhole).fields];
  const keys = /** @type {(keyof Fields)[]} */ (Object.keys(fields));
  const typed = keys.filter((key) => fields[key] !== was[key]).map((key) => [key, fields[key]]);
  return { base: newer, isWhole, fields: { ...now, ...Object.fromEntries(typed) } };
}

/** @param {string} tags */
const split = (tags) => tags.split(/[\s,，#]+/).filter(Boolean);

/** Splits a field at its line ends only, as a cue or a trigger may hold commas and spaces. */
const lines = (triggers = "") =>
  triggers
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/**
 * Returns the items that `others` lacks.
 * @param {string[]} items
 * @param {string[]} others
 */
const without = (items, others) => items.filter((item) => !others.includes(item));

/** @param {Fields} fields */
async function saveNew({ title, type, tags, place, text, guard, ...lists }) {
  const saved = await send("POST", `/remember${queryString(actingIn(place))}`, {
    text,
    title: title.trim() || undefined,
    type,
    tags: split(tags),
    cues: lines(lists.cues),
    paths: lines(lists.paths),
    commands: lines(lists.commands),
    errors: lines(lists.errors),
    guard: guard === "none" ? undefined : guard,
    scope: splitPlace(place).scope,
  });
  // The server takes a repeat as a success, but nothing was written, so the typing must stay.
  if (saved.operation) return saved;
  throw new Failure({
    code: saved.verdict,
    message: t(saved.verdict === "rejected" ? "saved.rejected" : "saved.duplicate"),
  });
}

/**
 * Returns what a request must say to turn the fields that were read into those that were typed, and
 * the query in which it acts.
 * @param {Fields} fields
 * @param {Fields} was
 */
function changesOf(fields, was) {
  const changed = (/** @type {keyof Fields} */ key) =>
    fields[key] === was[key] ? undefined : fields[key];
  const place = changed("place");
  /** @type {Record<string, unknown>} */
  const changes = {
    text: changed("text"),
    title: changed("title"),
    type: changed("type"),
    guard: changed("guard"),
    scope: place && splitPlace(place).scope,
    scope_name: (place && splitPlace(place).name) || undefined,
  };
  for (const key of /** @type {const} */ (["tags", "cues", "paths", "commands", "errors"])) {
    if (changed(key) === undefined) continue;
    const read = key === "tags" ? split : lines;
    const [now, before] = [read(fields[key]), read(was[key])];
    // The order of globs matters, so a changed list of them replaces the old one whole.
    changes[key] = key === "paths" ? now : without(now, before);
    changes[`remove_${key}`] = key === "paths" ? before : without(before, now);
  }
  return { changes, query: queryString(place ? originOf(place) : {}) };
}

/**
 * Sends only what was changed, and only over the revision that was read.
 * @param {Draft} draft
 */
export function save({ fields, base, isWhole }) {
  if (!base) return saveNew(fields);
  const { name, revision } = base;
  if (isWhole) return send("PUT", `${noteRoute(name)}/source`, { text: fields.text, revision });
  const { changes, query } = changesOf(fields, base.fields);
  return send("PATCH", noteRoute(name) + query, { ...changes, revision });
}

/**
 * Saves all of a draft, with every key of its file, as a note of its own.
 * @param {Draft} draft
 */
export function saveCopy(draft) {
  const { fields, base, isWhole } = draft;
  if (!base) return saveNew(fields);
  const text = isWhole ? fields.text : base.source;
  if (isWhole || !isChanged(draft)) return send("POST", "/copies", { path: base.path, text });
  const { changes, query } = changesOf(fields, base.fields);
  return send("POST", `/copies${query}`, { path: base.path, text, changes });
}
