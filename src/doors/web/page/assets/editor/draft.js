// What is being typed, what it started from, and how it is saved.

import { Failure, get, noteRoute, queryString, send } from "../lib/api.js";
import { actingIn, placeOf, splitPlace } from "../lib/scopes.js";
import { t } from "../lib/text.js";

/**
 * The form's values. `paths`, `commands` and `errors` hold one trigger a line.
 * @typedef {Record<"title" | "type" | "tags" | "place" | "text", string>
 *   & Record<"paths" | "commands" | "errors" | "guard", string>} Fields
 */
/** @typedef {{ fields: Fields, source: string, revision: string }} Version */
/**
 * With `isWhole`, `fields.text` is the whole file. A new note has no `base`.
 * @typedef {{ fields: Fields, base?: Version, isWhole: boolean }} Draft
 */

const HEADER = /^---[ \t]*\n(.*?\n)?---[ \t]*(\n|$)/s;

/**
 * @param {string} place
 * @returns {Draft}
 */
export const blank = (place) => ({
  fields: { title: "", type: "learning", tags: "", place, text: "", ...triggerFields({}) },
  isWhole: false,
});

/**
 * Turns a note's triggers and guard into the form's values.
 * @param {import("../types").Triggers} note
 */
const triggerFields = ({ paths = [], commands = [], errors = [], guard }) => ({
  paths: paths.join("\n"),
  commands: commands.join("\n"),
  errors: errors.join("\n"),
  guard: guard ?? "none",
});

/**
 * @param {string} name
 * @returns {Promise<Version>}
 */
export async function readVersion(name) {
  /** @type {[import("../types").Reading, { text: string, revision: string }]} */
  const [note, source] = await Promise.all([
    get(noteRoute(name)),
    get(`${noteRoute(name)}/source`),
  ]);
  if (note.revision !== source.revision) return readVersion(name);
  const { title, type, body: text, tags = [] } = note;
  const place = placeOf(note);
  const fields = { title, type, text, tags: tags.join(", "), place, ...triggerFields(note) };
  return { fields, source: source.text, revision: source.revision };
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
export const draftOf = (base, isWhole = hidesText(base)) => ({
  base,
  isWhole,
  fields: isWhole ? { ...base.fields, text: base.source } : base.fields,
});

/** @param {Draft} draft */
export function isChanged({ fields, base, isWhole }) {
  if (!base) {
    const { text, title, paths, commands, errors } = fields;
    return !!(text || title || paths || commands || errors);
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

/** Splits a field of triggers at its line ends only, as a trigger may hold commas and spaces. */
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

/**
 * @param {"/remember" | "/notes"} route
 * @param {Draft} draft
 */
export async function saveAsNew(route, { fields, isWhole }) {
  const { title, type, tags, place, text, guard } = fields;
  const saved = await send("POST", route + queryString(actingIn(place)), {
    text: isWhole ? text.replace(HEADER, "") : text,
    title: title.trim() || undefined,
    type,
    tags: split(tags),
    paths: lines(fields.paths),
    commands: lines(fields.commands),
    errors: lines(fields.errors),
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
 * Sends only what was changed, and only over the revision that was read.
 * @param {string | undefined} name
 * @param {Draft} draft
 */
export function save(name, draft) {
  const { fields, base, isWhole } = draft;
  if (!name || !base) return saveAsNew("/remember", draft);
  const { revision, fields: was } = base;
  if (isWhole) return send("PUT", `${noteRoute(name)}/source`, { text: fields.text, revision });
  const changed = (/** @type {keyof Fields} */ key) =>
    fields[key] === was[key] ? undefined : fields[key];
  const [tags, oldTags] = [split(fields.tags), split(was.tags)];
  return send("PATCH", noteRoute(name), {
    text: changed("text"),
    title: changed("title"),
    type: changed("type"),
    tags: without(tags, oldTags),
    remove_tags: without(oldTags, tags),
    // The order of globs matters, so a changed list replaces the old one whole.
    ...(fields.paths !== was.paths && {
      remove_paths: lines(was.paths),
      paths: lines(fields.paths),
    }),
    commands: without(lines(fields.commands), lines(was.commands)),
    remove_commands: without(lines(was.commands), lines(fields.commands)),
    errors: without(lines(fields.errors), lines(was.errors)),
    remove_errors: without(lines(was.errors), lines(fields.errors)),
    guard: changed("guard"),
    revision,
  });
}
