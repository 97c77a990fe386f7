// How much the memory is used, and how long hooks take.

import { day, number, t } from "../../lib/text.js";
import { html } from "../../lib/ui.js";
import { Callout, NoteLink, Section, Sentence } from "../../parts/controls.js";
import { ACTION_COUNTS, HELP_COUNTS } from "../../parts/triggers.js";

/** @typedef {import("../../types").Stats} Stats */

/**
 * Shows by week whether memory has helped, from the first week in which anything was counted.
 * @param {{ stats: Stats }} props
 */
export function Helped({ stats: { weeks, track_usage: isCounted } }) {
  const first = weeks.findIndex((week) => HELP_COUNTS.some((key) => week[key]));
  const row = (/** @type {Stats["weeks"][number]} */ week) => html`
    <tr key=${week.start}>
      <th scope="row">${day(week.start)}</th>
      ${HELP_COUNTS.map(
        (key) => html`
          <td>${number(week[key])}</td>
        `,
      )}
    </tr>
  `;
  const table = html`
    <div class="card weeks" tabindex="0" role="group" aria-label=${t("helped.title")}>
      <table>
        <thead>
          <tr>
            <th scope="col">${t("helped.week")}</th>
            ${HELP_COUNTS.map(
              (key) => html`
                <th scope="col">${t(`helped.${key}`)}</th>
              `,
            )}
          </tr>
        </thead>
        <tbody>${weeks.slice(first).toReversed().map(row)}</tbody>
      </table>
    </div>
  `;
  return html`
    <${Section} title=${t("helped.title")}>
      ${isCounted
        ? table
        : html`
            <${Callout} text=${t("usage.off")} />
          `}
    <//>
  `;
}

/** @param {{ stats: Stats }} props */
export function Usage({ stats }) {
  const { hooks, most_used: most, least_used: least } = stats;
  if (!stats.track_usage) return null;
  const times = hooks
    ? t("usage.hooks", { count: hooks.count, median: hooks.median_ms, slow: hooks.p95_ms })
    : t("usage.noHooks");
  const lines = [t("usage.given", { count: stats.characters_given_lately }), times];
  return html`
    <${Section} title=${t("usage.title")}>
      <ul class="table-card">
        ${lines.map(
          (text) => html`
            <li>
              <div><${Sentence} text=${text} /></div>
            </li>
          `,
        )}
      </ul>
    <//>
    <${Actions} counts=${stats} />
    ${most.length > 0 &&
    html`
      <div class="beside">
        <${Notes} title=${t("usage.most")} notes=${most} />
        <${Notes} title=${t("usage.least")} notes=${least} />
      </div>
    `}
  `;
}

/**
 * Shows the three counts apart from the last 30 days, as they cover the whole record of use.
 * @param {{ counts: import("../../types").ActionCounts }} props
 */
const Actions = ({ counts }) => html`
  <${Section} title=${t("usage.actions")}>
    <ul class="table-card">
      ${ACTION_COUNTS.map(
        (key) => html`
          <li>${t(`usage.${key}`, { count: counts[key] })}</li>
        `,
      )}
    </ul>
  <//>
`;

/** @param {{ title: string, notes: Stats["most_used"] }} props */
const Notes = ({ title, notes }) => html`
  <${Section} title=${title}>
    <ul class="table-card">
      ${notes.map(
        (note) => html`
          <li>
            <div><${NoteLink} note=${note} /></div>
            <span class="badge">${t("usage.uses", { count: note.uses })}</span>
          </li>
        `,
      )}
    </ul>
  <//>
`;
