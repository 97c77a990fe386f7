// What waits for a person, as one list: candidates, notes to check again, and conflicts.

import { useState } from "preact/hooks";
import { get } from "../../lib/api.js";
import { useLive } from "../../lib/live.js";

/** @typedef {import("../../types").QueueItem} QueueItem */
/** @typedef {import("../../types").Conflict} Conflict */
/**
 * @typedef {{ key: string, title: string } & (
 *   | { group: "candidates" | "doubtful", note: QueueItem }
 *   | { group: "conflicts", conflict: Conflict }
 * )} Entry
 */

const PAGE = 50;

export function useQueue() {
  const [limit, setLimit] = useState(PAGE);
  const [leaving, setLeaving] = useState(/** @type {Entry[]} */ ([]));
  const queue = useLive(
    /** @returns {Promise<{ results: QueueItem[], total: number }>} */
    (signal) => get("/queue", { limit }, signal),
    [limit],
  );
  const conflicts = useLive(
    /** @returns {Promise<{ conflicts: Conflict[] }>} */
    (signal) => get("/conflicts", {}, signal),
    [],
  );
  const { results = [], total = 0 } = queue.data ?? {};
  /** @type {Entry[]} */
  const all = results.map((note) => {
    const group = note.reason === "candidate" ? "candidates" : "doubtful";
    return { key: note.path, title: note.title, group, note };
  });
  for (const conflict of (queue.data && conflicts.data?.conflicts) ?? []) {
    const { notes } = conflict;
    // A candidate shows what it contradicts on its own card.
    if (conflict.kind === "contradiction" && notes.some(({ status }) => status === "candidate"))
      continue;
    const key = JSON.stringify(notes.map(({ path }) => path));
    all.push({ key, title: notes[0]?.title ?? "", group: "conflicts", conflict });
  }
  return {
    entries: all.filter(({ key }) => !leaving.some((entry) => entry.key === key)),
    unlisted: total - results.length,
    isLoaded: !!queue.data && !!conflicts.data,
    failure: queue.failure ?? conflicts.failure,
    showMore: () => setLimit(limit * 2),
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
