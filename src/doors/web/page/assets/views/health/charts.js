// The two kinds of chart. Each says its figures in text as well.

import { day, number, t } from "../../lib/text.js";
import { html } from "../../lib/ui.js";

/** @typedef {import("../../types").Tally} Tally */

const COLUMNS = 40;
const BARS = 8;
const DAY_MILLISECONDS = 86_400_000;

/**
 * How many of today's notes there were on each day, up to today.
 * @param {{ days: Tally }} props
 */
export function Growth({ days }) {
  const written = Object.entries(days).map(([date, count]) => ({ time: Date.parse(date), count }));
  const now = Date.now();
  const first = Math.min(now, ...written.map(({ time }) => time || now));
  const step = Math.ceil((now - first + 1) / (COLUMNS - 1) / DAY_MILLISECONDS) * DAY_MILLISECONDS;
  const columns = Array.from({ length: COLUMNS }, (_, place) => {
    const end = place === COLUMNS - 1 ? Infinity : now - (COLUMNS - 1 - place) * step;
    const total = written.reduce((sum, { time, count }) => (time > end ? sum : sum + count), 0);
    return { date: day(new Date(Math.min(end, now)).toISOString()), total };
  });
  const [start, most] = [columns[0]?.date ?? "", columns.at(-1)?.total || 1];
  return html`
    <figure class="card growth">
      <figcaption>
        <b>${number(most)}</b>
        ${t("health.active", { count: most })}
      </figcaption>
      <div class="columns" aria-hidden="true">
        ${columns.map(
          ({ date, total }) => html`
            <span
              title="${date}: ${number(total)}"
              style=${{ height: `${(100 * total) / most}%` }}
            ></span>
          `,
        )}
      </div>
      <div class="axis">
        <span>${start}</span>
        <span>${columns.at(-1)?.date}</span>
      </div>
    </figure>
  `;
}

/**
 * @param {{ tally: Tally, label: (key: string) => string, link: (key: string) => string }} props
 */
export function Bars({ tally, label, link }) {
  const rows = Object.entries(tally).sort(([, one], [, other]) => other - one);
  const most = rows[0]?.[1] ?? 1;
  const rest = rows.slice(BARS).reduce((sum, [, count]) => sum + count, 0);
  return html`
    <div class="card bars">
      ${rows.slice(0, BARS).map(
        ([key, count]) => html`
          <a key=${key} href=${link(key)}>
            <span class="clip">${label(key)}</span>
            <span class="track">
              <span data-type=${key} style=${{ width: `${(100 * count) / most}%` }}></span>
            </span>
            <span class="count">${number(count)}</span>
          </a>
        `,
      )}
      ${rest > 0 &&
      html`
        <p class="hint">${t("history.more", { count: rest })}</p>
      `}
    </div>
  `;
}
