// What it takes to decide. Text is not rendered here: a reviewer must see all that an agent would.

import { t, word } from "../../lib/text.js";
import { html } from "../../lib/ui.js";
import { Button, Callout, NoteLink, Section, Status } from "../../parts/controls.js";
import { Diff } from "../../parts/diff.js";
import { FieldList, Triggers } from "../../parts/triggers.js";
import { Facts } from "../browse/note.js";
import { forSimilar } from "./choices.js";
import { Warnings } from "./list.js";

/**
 * @param {object} props
 * @param {import("../../types").QueueItem} props.note
 * @param {(choice: import("./choices.js").Choice) => void} props.onChoose
 */
export function NoteCard({ note, onChoose }) {
  const why = word("why", note.reason, "");
  /**
   * Returns the particulars of a warning, which its translated sentence lacks.
   * @param {string} kind
   * @param {string} text
   */
  function detail(kind, text) {
    if (kind === "stale") return note.stale_citations.join(", ");
    if (kind === "source_gone") return note.imported_file ?? undefined;
    return ["weakened_guard", "untrusted", "changes_repository"].includes(kind) ? text : undefined;
  }
  /**
   * @param {(typeof note.similar)[number]} other
   * @param {number} place
   */
  const similar = (other, place) => html`
    <div class="card" key=${other.path}>
      <div class="card-head">
        <${NoteLink} note=${other} />
        <${Status} status=${other.status} />
        ${other.relation !== "new" &&
        html`
          <span class=${other.relation === "conflict" ? "badge danger" : "badge accent"}>
            ${word("verdict", other.relation)}
          </span>
        `}
      </div>
      <p class="verbatim" dir="auto">${other.text}</p>
      <${Triggers} note=${other} />
      ${other.inherited &&
      forSimilar(note, other).length > 0 &&
      html`
        <div class="inherited">
          <p class="caption">${t("review.inherited")}</p>
          <${FieldList} fields=${other.inherited} />
        </div>
      `}
      <div class="buttons start">
        ${forSimilar(note, other).map(
          (choice) => html`
            <${Button}
              label=${choice.label}
              keys=${place === 0 ? choice.key : undefined}
              onClick=${() => onChoose(choice)}
            />
          `,
        )}
      </div>
    </div>
  `;
  const labels = Object.entries({ cues: note.cues, aliases: note.aliases }).filter(
    ([, words]) => words,
  );
  return html`
    <h2 id="note-title" class="title" dir="auto">${note.title}</h2>
    <${Facts} note=${note} />
    ${why &&
    html`
      <${Callout} tone="warning" text=${why} />
    `}
    ${note.warnings.map(
      ({ kind, text }) => html`
        <${Callout} tone="warning" text=${word("warning", kind, text)} hint=${detail(kind, text)} />
      `,
    )}
    <div class="beside">
      <${Section} title=${t(note.reason === "candidate" ? "review.proposed" : "editor.text")}>
        <div class="card proposed">
          <p class="verbatim" dir="auto">${note.body}</p>
          <${Triggers} note=${note} />
          ${labels.map(
            ([key, words]) => html`
              <p class="hint">${word("ties", key)}: ${words?.join(", ")}</p>
            `,
          )}
        </div>
      <//>
      ${note.similar.length > 0 &&
      html`
        <${Section} title=${t("review.similar")}>${note.similar.map(similar)}<//>
      `}
    </div>
    ${note.replaces.map(
      (old) => html`
        <${Section}
          title=${t(note.retires ? "review.retires" : "ties.supersedes")}
          aside=${html`
            <${NoteLink} note=${old} />
          `}
        >
          <${Diff} diff=${old.diff} />
          <${Triggers} note=${old} />
        <//>
      `,
    )}
  `;
}

/** @param {{ entries: import("./queue.js").Entry[] }} props */
export const SelectionCard = ({ entries }) => html`
  <h2 id="note-title" class="title">${t("review.selected", { count: entries.length })}</h2>
  ${entries.map(
    (entry) => html`
      <div class="card" key=${entry.key}>
        <div class="card-head">
          <b>${entry.title}</b>
          <${Warnings} entry=${entry} />
        </div>
        <p class="verbatim" dir="auto">${"note" in entry && entry.note.body}</p>
        <${Triggers} note=${"note" in entry ? entry.note : {}} />
      </div>
    `,
  )}
`;
