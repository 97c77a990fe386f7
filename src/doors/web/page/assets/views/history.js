// History: each operation with its diffs, and the way back.

import { useState } from "preact/hooks";
import { get } from "../lib/api.js";
import { undo } from "../lib/changes.js";
import { useLive } from "../lib/live.js";
import { address } from "../lib/route.js";
import { clock, day, t, word } from "../lib/text.js";
import { html } from "../lib/ui.js";
import { Button, Callout, Empty, NoteLink, Page, Refusal, Section } from "../parts/controls.js";
import { Diff } from "../parts/diff.js";
import { Icon } from "../parts/icon.js";

/** @typedef {import("../types").Operation} Operation */

const PAGE = 30;
/** An import may change thousands of files. */
const FILES = 20;

/** @param {import("./index.js").ViewProps} props */
export default function History({ params: { note } }) {
  const [limit, setLimit] = useState(PAGE);
  const { data, failure } = useLive(
    /** @returns {Promise<import("../types").Past>} */
    (signal) => get("/history", { id: note, limit: limit + 1 }, signal),
    [note, limit],
  );
  const operations = data?.operations.slice(0, limit) ?? [];
  const days = [...new Set(operations.map(({ time }) => day(time)))];
  return html`
    <${Page} title=${t("view.history")} lead=${t("history.lead")}>
      ${note &&
      html`
        <${Callout} text=${t("history.oneNote")}>
          <${Button} label=${t("history.all")} href=${address("history")} />
        <//>
      `}
      <${Refusal} failure=${failure} />
      ${!!data?.edited_outside.length &&
      html`
        <${Section} title=${t("history.outside")}>
          ${data.edited_outside.map(
            (edit) => html`
              <div class="card" key=${edit.path}>
                <div class="card-head"><${NoteLink} note=${edit} /></div>
                <${Diff} diff=${edit.diff} />
              </div>
            `,
          )}
        <//>
      `}
      ${days.map(
        (title) => html`
          <${Section} key=${title} title=${title}>
            <ul class="table-card operations">
              ${operations
                .filter(({ time }) => day(time) === title)
                .map(
                  (operation) => html`
                    <${Row} key=${operation.id} operation=${operation} />
                  `,
                )}
            </ul>
          <//>
        `,
      )}
      ${data &&
      operations.length === 0 &&
      html`
        <${Empty} icon="clock" title=${t("history.none")} text=${t("history.noneText")} />
      `}
      ${data &&
      data.operations.length > limit &&
      html`
        <${Button} look="quiet more" label=${t("app.more")} onClick=${() => setLimit(limit * 2)} />
      `}
    <//>
  `;
}

/** @param {{ operation: Operation }} props */
function Row({ operation: { id, time, action, by, undone, changes } }) {
  const [isOpen, setOpen] = useState(false);
  const [first] = changes;
  const others = (/** @type {number} */ shown) =>
    changes.length > shown &&
    html`
      <span class="faint">${t("history.more", { count: changes.length - shown })}</span>
    `;
  /** @param {Operation["changes"][number]} file */
  const changed = ({ id: note, title, before, after, diff }) => html`
    <div class="card-head">
      ${note &&
      after &&
      html`
        <${NoteLink} note=${{ id: note, title }} />
      `}
      <span class="hint">${[...new Set([before, after])].filter(Boolean).join(" → ")}</span>
    </div>
    <${Diff} diff=${diff} />
  `;
  return html`
    <li>
      <button
        class="operation"
        aria-expanded=${isOpen}
        disabled=${!first}
        onClick=${() => setOpen(!isOpen)}
      >
        <${Icon} name="next" />
        <span class="action" data-action=${action}>${word("action", action)}</span>
        <span class=${undone ? "clip undone" : "clip"}>
          ${first?.title ?? first?.after ?? first?.before}
        </span>
        ${others(1)}
        <span class="faint when">${by ?? t("history.you")} · ${clock(time)}</span>
      </button>
      <span class="way-back">
        ${undone
          ? html`
              <span class="badge">${t("history.undone")}</span>
            `
          : first &&
            html`
              <${Button}
                look="quiet shrinks"
                icon="undo"
                label=${t("history.rollBack")}
                onClick=${() => undo(id)}
              />
            `}
      </span>
      ${isOpen &&
      html`
        <div class="changes">${changes.slice(0, FILES).map(changed)}${others(FILES)}</div>
      `}
    </li>
  `;
}
