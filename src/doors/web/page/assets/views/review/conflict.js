// A conflict: every version in full, with what sets it apart.

import { HEADER, readWithSource } from "../../editor/draft.js";
import { useLive } from "../../lib/live.js";
import { t, word } from "../../lib/text.js";
import { html } from "../../lib/ui.js";
import { Callout, NoteLink, Refusal, Section } from "../../parts/controls.js";
import { Diff } from "../../parts/diff.js";
import { Triggers } from "../../parts/triggers.js";
import { Facts } from "../browse/note.js";

/** @typedef {{ note: import("../../types").Reading, keys: string[] }} Version */

/**
 * Reads a note, and the lines of each key of its header as they are written.
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<Version>}
 */
async function readWithKeys(path, signal) {
  const [note, source] = await readWithSource(path, signal);
  const header = HEADER.exec(source.text)?.[1]?.trimEnd();
  return { note, keys: header?.split(/\n(?![\s-])/) ?? [] };
}

/** @param {{ conflict: import("../../types").Conflict }} props */
export function ConflictCard({ conflict: { kind, notes, diff } }) {
  const paths = notes.map(({ path }) => path);
  const { data: versions = [], failure } = useLive(
    (signal) => Promise.all(paths.map((path) => readWithKeys(path, signal))),
    paths,
  );
  /**
   * @param {Version} version
   * @param {number} place
   */
  function card({ note, keys }, place) {
    const own = keys.filter((key) => !versions.every((other) => other.keys.includes(key)));
    return html`
      <li class="card" key=${note.path}>
        <div class="card-head">
          <span class="badge">${place + 1}</span>
          <${NoteLink} note=${{ ...note, id: note.path }} />
        </div>
        <p class="hint">${note.path}</p>
        <${Facts} note=${note} />
        <p class="verbatim" dir="auto">${note.body}</p>
        <${Triggers} note=${note} />
        ${own.length > 0 &&
        html`
          <div class="inherited">
            <p class="caption">${t("conflict.keys")}</p>
            <pre class="own-keys">${own.join("\n")}</pre>
          </div>
        `}
      </li>
    `;
  }
  return html`
    <h2 id="note-title" class="title" dir="auto">${notes[0]?.title}</h2>
    <${Callout} tone="warning" text=${word("conflictWhy", kind)} />
    <${Refusal} failure=${failure} />
    <ol class="conflict-versions">
      ${versions.map(card)}
    </ol>
    ${kind === "contradiction" &&
    html`
      <${Callout} text=${t("conflict.inherits")} />
    `}
    ${diff &&
    html`
      <${Section} title=${t("conflict.diff", { last: notes.length })}><${Diff} diff=${diff} /><//>
    `}
  `;
}
