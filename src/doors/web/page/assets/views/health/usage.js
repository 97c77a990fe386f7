// How much the memory is used, and how long hooks take.

import { get } from "../../lib/api.js";
import { useLive } from "../../lib/live.js";
import { t } from "../../lib/text.js";
import { html } from "../../lib/ui.js";
import { NoteLink, Section, Sentence } from "../../parts/controls.js";

/** @typedef {import("../../types").Stats} Stats */

/** The counts of how notes helped an agent as it acted. */
export const ACTION_COUNTS = /** @type {const} */ ([
  "given_at_actions",
  "calls_stopped",
  "failures_answered",
]);

export function Usage() {
  /** @type {{ data?: Stats }} */
  const { data } = useLive((signal) => get("/stats", {}, signal), []);
  if (!data) return null;
  const { hooks, track_usage: isCounted } = data;
  const times = hooks
    ? t("usage.hooks", { count: hooks.count, median: hooks.median_ms, slow: hooks.p95_ms })
    : t("usage.noHooks");
  const lines = isCounted
    ? [t("usage.given", { count: data.characters_given_lately }), times]
    : [t("usage.off")];
  return html`<${Section} title=${t("usage.title")}>
      <ul class="table-card">
        ${lines.map(
          (text) =>
            html`<li>
              <div><${Sentence} text=${text} /></div>
            </li>`,
        )}
      </ul>
    <//>
    ${isCounted && html`<${Actions} counts=${data} />`}
    ${
      data.most_used.length > 0 &&
      html`<div class="beside">
        <${Notes} title=${t("usage.most")} notes=${data.most_used} />
        <${Notes} title=${t("usage.least")} notes=${data.least_used} />
      </div>`
    }`;
}

/**
 * Shows the three counts apart from the last 30 days, as they cover the whole record of use.
 * @param {{ counts: import("../../types").ActionCounts }} props
 */
const Actions = ({ counts }) =>
  html`<${Section} title=${t("usage.actions")}>
    <ul class="table-card">
      ${ACTION_COUNTS.map((key) => html`<li>${t(`usage.${key}`, { count: counts[key] })}</li>`)}
    </ul>
  <//>`;

/** @param {{ title: string, notes: Stats["most_used"] }} props */
const Notes = ({ title, notes }) =>
  html`<${Section} title=${title}>
    <ul class="table-card">
      ${notes.map(
        (note) =>
          html`<li>
            <div><${NoteLink} note=${note} /></div>
            <span class="badge">${t("usage.uses", { count: note.uses })}</span>
          </li>`,
      )}
    </ul>
  <//>`;
