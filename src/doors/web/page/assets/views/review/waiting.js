// How much waits in Review.

import { get } from "../../lib/api.js";
import { useLive } from "../../lib/live.js";

/** Finding contradictions takes long in a large vault, so the opening view goes first. */
const START_MILLISECONDS = 700;
const started = new Promise((resolve) => setTimeout(resolve, START_MILLISECONDS));

/**
 * Reads the conflicts that are entries of their own. A candidate shows what it contradicts on its
 * card.
 * @param {AbortSignal} signal
 */
export async function readConflicts(signal) {
  /** @type {{ conflicts: import("../../types").Conflict[] }} */
  const { conflicts } = await get("/conflicts", {}, signal);
  return conflicts.filter(
    ({ kind, notes }) =>
      kind !== "contradiction" || notes.every(({ status }) => status !== "candidate"),
  );
}

export function useWaiting() {
  const queue = useLive((signal) => get("/queue", { limit: 1 }, signal), []);
  const conflicts = useLive((signal) => started.then(() => readConflicts(signal)), []);
  return (queue.data?.total ?? 0) + (conflicts.data?.length ?? 0);
}
