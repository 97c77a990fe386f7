// What has been typed and not saved. It is kept in the tab, through other views and a reload.

import { get, noteRoute } from "./api.js";
import { Shared, stored } from "./ui.js";

/** @typedef {import("../editor/draft.js").Draft} Draft */
/** @typedef {Record<string, Draft>} Drafts */

/** How far back in the history a purge is looked for. */
const OPERATIONS = 20;
const storage = stored("sessionStorage", "drafts");
/** Each draft under its note's path, or under `new PLACE`. */
export const drafts = new Shared(/** @type {Drafts} */ (JSON.parse(storage.read() ?? "{}")));

/**
 * Keeps a draft, or with `null` drops it.
 * @param {string} key
 * @param {Draft | null} draft
 */
export function keepDraft(key, draft) {
  const all = { ...drafts.value };
  if (draft) all[key] = draft;
  else delete all[key];
  storage.write(Object.keys(all).length > 0 ? JSON.stringify(all) : null);
  drafts.set(all);
}

/**
 * Finds the key of the draft of the note that has one of these names.
 * @param {(string | undefined)[]} names Ids or paths.
 */
export function draftKey(...names) {
  const isNamed = (/** @type {Draft} */ { base }) =>
    !!base && (names.includes(base.name) || names.includes(base.path));
  return Object.entries(drafts.value).find(([, draft]) => isNamed(draft))?.[0];
}

/** Drops the drafts of notes that have been purged, here or anywhere else. */
export async function dropPurgedDrafts() {
  const ofNotes = Object.entries(drafts.value).filter(([, draft]) => draft.base);
  if (ofNotes.length === 0) return;
  /** @type {import("../types").Past} */
  const { operations } = await get("/history", { limit: OPERATIONS });
  const purge = operations.find(({ action }) => action === "purge");
  for (const [key, { base }] of ofNotes) {
    if (!base || !purge || Date.parse(purge.time) < base.readAt) continue;
    await get(noteRoute(base.name)).catch((failure) => {
      if (failure.code === "not_found") keepDraft(key, null);
    });
  }
}
