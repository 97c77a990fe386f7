// What can be decided about an entry, and with which key.

import { noteRoute, send } from "../../lib/api.js";
import { change, decide, report } from "../../lib/changes.js";
import { t, word } from "../../lib/text.js";

/** @typedef {import("./queue.js").Entry} Entry */
/**
 * @typedef {{ key: string, label: string, look?: string, decide: () => Promise<unknown> }} Choice
 */

/**
 * @param {string} done
 * @param {string} route
 * @param {object} body
 */
const post = (done, route, body) => change(done, () => send("POST", route, body)).catch(report);

/**
 * The first is the usual one. Several entries are always of one group.
 * @param {Entry[]} entries
 * @returns {Choice[]}
 */
export function choicesFor(entries) {
  const [first] = entries;
  if (!first) return [];
  if (first.group === "conflicts") return forConflict(first.conflict);
  const notes = entries.flatMap((entry) => ("note" in entry ? [entry.note] : []));
  const [yes, no] = /** @type {const} */ ({
    candidates: ["confirm", "reject"],
    doubtful: ["reaffirm", "forget"],
  })[first.group];
  const choices = [
    { key: "c", label: t(`review.${yes}`), look: "primary", decide: () => decide(yes, notes) },
    { key: "r", label: t(`review.${no}`), decide: () => decide(no, notes) },
  ];
  const [note] = notes;
  if (notes.length > 1 || !note?.unconfirmed_guard) return choices;
  return [...choices, { key: "d", label: t("review.dropGuard"), decide: () => dropGuard(note) }];
}

/**
 * Removes a note's guard, and keeps the note.
 * @param {import("../../types").Note} note
 */
const dropGuard = ({ path, title, revision }) =>
  change(t("done.dropGuard", { title }), () =>
    send("PATCH", noteRoute(path), { guard: "none", revision }),
  ).catch(report);

/**
 * The ways to settle a candidate against a note that is like it. Only the closest has keys.
 * @param {import("../../types").QueueItem} note
 * @param {import("../../types").NoteName & { relation?: string } | undefined} other
 * @returns {Choice[]}
 */
export function forSimilar(note, other) {
  if (other?.status !== "active") return [];
  const [route, named] = [noteRoute(note.path), { title: other.title }];
  const terms = { supersedes: [other.path], revision: note.revision };
  const replace = () => post(t("done.replace", named), `${route}/confirm`, terms);
  const merge = () =>
    change(t("done.merge", named), () =>
      send("POST", `${route}/merge`, { into: other.path }, note.revision),
    ).catch(report);
  const choices = [{ key: "p", label: t("review.replace"), decide: replace }];
  // One note must not say both of two things that disagree.
  if (other.relation === "conflict") return choices;
  return [...choices, { key: "m", label: t("review.merge"), decide: merge }];
}

/**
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
