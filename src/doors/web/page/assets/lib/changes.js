// Changes to the vault: made in order, told in a toast, and open to undo.

import { Failure, noteRoute, send } from "./api.js";
import { refresh } from "./live.js";
import { t } from "./text.js";
import { Shared } from "./ui.js";

/** @typedef {{ text: string, hint?: string | null, isError?: boolean, canUndo?: boolean }} Toast */

export const toast = new Shared(/** @type {Toast | null} */ (null));
/**
 * This page's own operations, so that `u` never reverses an agent's.
 * @type {{ operation?: string, text: string }[]}
 */
const undoable = [];
/** @type {Promise<unknown>} */
let last = Promise.resolve();

/**
 * Runs `work` after all earlier changes. A failure is thrown.
 * @template {{ operation?: string, notices?: string[] }} T
 * @param {string | ((answer: T) => string)} done What to say once it has worked.
 * @param {() => Promise<T>} work
 */
export function change(done, work) {
  const result = last.then(work).then((answer) => {
    const text = typeof done === "string" ? done : done(answer);
    undoable.push({ operation: answer.operation, text });
    toast.set({ text, hint: answer.notices?.join("\n"), canUndo: !!answer.operation });
    return answer;
  });
  last = result.then(refresh, refresh);
  return result;
}

/** @param {unknown} thrown */
export function report(thrown) {
  const { message, hint } = Failure.of(thrown);
  toast.set({ text: message, hint, isError: true });
}

/**
 * @param {"confirm" | "reject" | "forget" | "pin" | "unpin" | "reaffirm" | "share"} action
 * @param {import("../types").Note[]} notes
 */
export function decide(action, notes) {
  const [first] = notes;
  const done = t(`done.${action}`, { count: notes.length, title: first?.title ?? "" });
  // What is judged must be what was read.
  const isApproval = ["confirm", "reaffirm", "reject", "share"].includes(action);
  return change(done, async () => {
    if (first && notes.length === 1) {
      const route = `${noteRoute(first.path)}/${action}`;
      return send("POST", route, {}, isApproval ? first.revision : undefined);
    }
    const revisions = notes.map((note) => note.revision);
    return send("POST", "/batch", { action, ids: notes.map((note) => note.path), revisions });
  }).catch(report);
}

/**
 * Reverses an operation, by default the latest one that this page made.
 * @param {string} [named]
 */
export function undo(named) {
  last = last.then(async () => {
    const entry = named ? undoable.find(({ operation }) => operation === named) : undoable.at(-1);
    const [operation, text] = [named ?? entry?.operation, entry?.text ?? ""];
    if (!operation)
      return toast.set({ text: t(text ? "undo.cannot" : "undo.nothing"), hint: text });
    try {
      await send("POST", "/undo", { operation });
      // Until it is undone it stays the latest, so that another `u` cannot take an earlier one.
      if (entry) undoable.splice(undoable.indexOf(entry), 1);
      toast.set({ text: text ? t("undo.of", { text }) : t("done.undo") });
    } catch (thrown) {
      report(thrown);
    }
    refresh();
  });
  return last;
}

// An error is about the view in which it happened.
const viewOf = (/** @type {string} */ address) => new URL(address).hash.split("?")[0];
addEventListener("hashchange", ({ oldURL, newURL }) => {
  if (toast.value?.isError && viewOf(oldURL) !== viewOf(newURL)) toast.set(null);
});
