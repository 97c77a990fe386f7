// What waits for a person, as one list: candidates, notes to check again, and conflicts.

import { useState } from "preact/hooks";
import { get } from "../../lib/api.js";
import { useLive } from "../../lib/live.js";
import { readConflicts } from "./waiting.js";

/** @typedef {import("../../types").QueueItem} QueueItem */
/** @typedef {import("../../types").Conflict} Conflict */
/**
 * @typedef {{ key: string, title: string } & (
 *   | { group: "candidates" | "doubtful", note: QueueItem }
 *   | { group: "conflicts", conflict: Conflict }
 * )} Entry
 */

const PAGE = 50;
/** How many notes are asked for at once. */
const REQUEST = 500;

/**
 * @param {number} limit
 * @param {AbortSignal} signal
 */
async function readQueue(limit, signal) {
  /** @type {QueueItem[]} */
  const results = [];
  for (;;) {
    const offset = results.length;
    const page = await get("/queue", { offset, limit: Math.min(REQUEST, limit - offset) }, signal);
    results.push(...page.results);
    const isDone = page.results.length === 0 || results.length >= Math.min(limit, page.total);
    if (isDone) return { results, total: Number(page.total) };
  }
}

export function useQueue() {
  const [limit, setLimit] = useState(PAGE);
  const [leaving, setLeaving] = useState(/** @type {Entry[]} */ ([]));
  const queue = useLive((signal) => readQueue(limit, signal), [limit]);
  const conflicts = useLive(readConflicts, []);
  const { results = [], total = 0 } = queue.data ?? {};
  /** @type {Entry[]} */
  const all = results.map((note) => {
    const group = note.reason === "candidate" ? "candidates" : "doubtful";
    return { key: note.path, title: note.title, group, note };
  });
  for (const conflict of (queue.data && conflicts.data) ?? []) {
    const { notes } = conflict;
    const key = JSON.stringify(notes.map(({ path }) => path));
    all.push({ key, title: notes[0]?.title ?? "", group: "conflicts", conflict });
  }
  return {
    entries: all.filter(({ key }) => !leaving.some((entry) => entry.key === key)),
    unlisted: total - results.length,
    isLoaded: !!queue.data && !!conflicts.data,
    failure: queue.failure ?? conflicts.failure,
    /** Whether the entries are all that were asked for. */
    isCurrent: queue.isCurrent,
    showMore: () => setLimit(limit * 2),
    showAll: () => setLimit(Math.max(limit, total)),
    /**
     * Takes entries off the list at once, so that the next key acts on the next one. They come
     * back if `decision` fails.
     * @param {Entry[]} entries
     * @param {Promise<unknown>} decision
     */
    async settle(entries, decision) {
      setLeaving((others) => [...others, ...entries]);
      await decision;
      await (entries[0]?.group === "conflicts" ? conflicts : queue).reload();
      setLeaving((others) => others.filter((entry) => !entries.includes(entry)));
    },
  };
}
