// The queue's rows, under the name of each group.

import { addressWith } from "../../lib/route.js";
import { placeOf } from "../../lib/scopes.js";
import { t, word } from "../../lib/text.js";
import { html } from "../../lib/ui.js";
import { DraftMark, Place, reveal, Time } from "../../parts/controls.js";
import { Triggers } from "../../parts/triggers.js";

/** @typedef {import("./queue.js").Entry} Entry */

/**
 * Why an entry needs more than a glance.
 * @param {{ entry: Entry }} props
 */
export function Warnings({ entry }) {
  const badge = (/** @type {string} */ tone, /** @type {string} */ text) => html`
    <span class="badge ${tone}">${text}</span>
  `;
  if ("conflict" in entry) return badge("danger", word("conflictKind", entry.conflict.kind));
  const { reason, verdict, flags, replaces } = entry.note;
  return [
    reason !== "candidate" && reason !== "flagged" && badge("warning", word("reason", reason)),
    replaces.length > 0 &&
      badge("accent", t(entry.note.retires ? "review.retires" : "ties.supersedes")),
    verdict !== "new" &&
      badge(verdict === "conflict" ? "danger" : "accent", word("verdict", verdict)),
    flags.map((flag) => badge(flag === "injection" ? "danger" : "warning", word("flag", flag))),
  ];
}

/**
 * @param {object} props
 * @param {Entry[]} props.entries
 * @param {Entry} [props.current]
 * @param {string[]} props.ticked
 * @param {(key: string) => void} props.onTick
 */
export function Entries({ entries, current, ticked, onTick }) {
  /** @param {Entry} entry */
  function row(entry) {
    const [isOpen, note] = [entry === current, "note" in entry ? entry.note : undefined];
    return html`
      <li key=${entry.key} class=${entry.group === "candidates" ? "tickable" : undefined}>
        ${entry.group === "candidates" &&
        html`
          <input
            type="checkbox"
            aria-label="${t("review.select")}: ${entry.title}"
            checked=${ticked.includes(entry.key)}
            onChange=${() => onTick(entry.key)}
          />
        `}
        <a
          class="row"
          href=${addressWith({ item: entry.key, edit: undefined })}
          aria-current=${isOpen || undefined}
          ref=${isOpen ? reveal : undefined}
        >
          <span class="row-title clip">${entry.title}</span>
          <${Triggers} note=${note ?? {}} />
          <span class="meta">
            ${note &&
            html`
              <${Place} place=${placeOf(note)} />
              <${DraftMark} note=${note} />
            `}
            <${Warnings} entry=${entry} />
            ${note &&
            html`
              <${Time} time=${note.updated} />
            `}
          </span>
        </a>
      </li>
    `;
  }
  return [...new Set(entries.map(({ group }) => group))].map(
    (name) => html`
      <div key=${name}>
        <h2 class="divider">${t(`review.${name}`)}</h2>
        <ul class="rows">
          ${entries.filter(({ group }) => group === name).map(row)}
        </ul>
      </div>
    `,
  );
}
