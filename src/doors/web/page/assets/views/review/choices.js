// The buttons and keys for an entry. The server's card says which actions a note allows.

import { noteRoute, send } from "../../lib/api.js";
import { change, decide, report } from "../../lib/changes.js";
import { t, word } from "../../lib/text.js";

/** @typedef {import("./queue.js").Entry} Entry */
/**
 * @typedef {{ key: string, label: string, look?: string, decide: () => Promise<unknown> }} Choice
 */

/** The actions that can be taken on several notes at once, each with its key. */
const DECISIONS = /** @type {const} */ ([
  { action: "confirm", key: "c", look: "primary" },
  { action: "reaffirm", key: "c", look: "primary" },
  { action: "reject", key: "r" },
  { action: "forget", key: "r" },
]);

/**
 * @param {string} done
 * @param {string} route
 * @param {object} body
 */
const post = (done, route, body) => change(done, () => send("POST", route, body)).catch(report);

/**
 * Lists the choices for the entries, the usual one first. Several are always of one group.
 * @param {Entry[]} entries
 * @returns {Choice[]}
 */
export function choicesFor(entries) {
  const [first] = entries;
  if (!first) return [];
  if (first.group === "conflicts") return forConflict(first.conflict);
  const notes = entries.flatMap((entry) => ("note" in entry ? [entry.note] : []));
  /** @param {string} action */
  const isAllowed = (action) => notes.every((note) => allows(note, action));
  /** @type {Choice[]} */
  const choices = [];
  for (const { action, ...button } of DECISIONS) {
    if (!isAllowed(action)) continue;
    choices.push({ ...button, label: t(`review.${action}`), decide: () => decide(action, notes) });
  }
  const [note] = notes;
  if (note && notes.length === 1 && isAllowed("confirm_and_share"))
    choices.push({ key: "t", label: t("review.share"), decide: () => confirmAndShare(note) });
  if (note && notes.length === 1 && isAllowed("drop_guard"))
    choices.push({ key: "d", label: t("review.dropGuard"), decide: () => dropGuard(note) });
  return choices;
}

/**
 * Tells whether a note's card has an action, on the note at the path `target` if one is given.
 * @param {import("../../types").QueueItem} note
 * @param {string} action
 * @param {string} [target]
 */
const allows = (note, action, target) =>
  note.actions.some((choice) => choice.action === action && choice.target === target);

/** @param {import("../../types").Note} note */
const confirmAndShare = ({ path, title, revision }) =>
  post(t("done.share", { title }), `${noteRoute(path)}/confirm`, { share: true, revision });

/**
 * Removes a note's guard, and keeps the note.
 * @param {import("../../types").Note} note
 */
const dropGuard = ({ path, title, revision }) =>
  change(t("done.dropGuard", { title }), () =>
    send("PATCH", noteRoute(path), { guard: "none", revision }),
  ).catch(report);

/**
 * Lists the ways to settle a candidate against a note that is like it. Only the closest has keys.
 * @param {import("../../types").QueueItem} note
 * @param {import("../../types").NoteName | undefined} other
 * @returns {Choice[]}
 */
export function forSimilar(note, other) {
  if (!other) return [];
  const route = noteRoute(note.path);
  const named = { title: other.title };
  const terms = { supersedes: [other.path], revision: note.revision };
  const replace = () => post(t("done.replace", named), `${route}/confirm`, terms);
  const merge = () =>
    change(t("done.merge", named), () =>
      send("POST", `${route}/merge`, { into: other.path }, note.revision),
    ).catch(report);
  const choices = [];
  if (allows(note, "replace", other.path))
    choices.push({ key: "p", label: t("review.replace"), decide: replace });
  if (allows(note, "merge", other.path))
    choices.push({ key: "m", label: t("review.merge"), decide: merge });
  return choices;
}

/**
 * Lists the ways to settle a conflict: keeping one of its notes, or all.
 * @param {import("../../types").Conflict} conflict
 * @returns {Choice[]}
 */
function forConflict({ kind, notes }) {
  if (kind === "markers") return [];
  /** @param {number} place */
  function keep(place, both = false) {
    const other = notes.length === 2 ? notes[1 - place]?.path : undefined;
    return post(t("done.resolve"), "/resolve", { keep: notes[place]?.path, other, both });
  }
  const each = notes.slice(0, 9).map((_, place) => ({
    key: String(place + 1),
    label: word("keep", String(place + 1), t("conflict.keep", { place: place + 1 })),
    decide: () => keep(place),
  }));
  const both = { key: "b", label: t("conflict.both"), decide: () => keep(0, true) };
  return notes.length > 1 ? [...each, both] : each;
}
