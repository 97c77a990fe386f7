// The rest of a plan: what will fade, what a smaller brief would keep, and the topics.

import { number, t, word } from "../../lib/text.js";
import { html } from "../../lib/ui.js";
import { NoteLink, Section } from "../../parts/controls.js";

/** @typedef {import("../../types").TidyPlan} TidyPlan */
/** @typedef {import("../../types").Topic} Topic */

/** @param {{ label: string, share: number, figure: string }} props */
const Bar = ({ label, share, figure }) =>
  html`<div>
    <span class="clip">${label}</span>
    <span class="track"><span style=${{ width: `${100 * Math.min(1, share)}%` }}></span></span>
    <span class="count">${figure}</span>
  </div>`;

/** @param {{ forecast: TidyPlan["forecast"] }} props */
export const Forecast = ({ forecast }) =>
  html`<${Section} title=${t("tidy.forecast")}>
    <div class="card outlook">
      ${forecast.map(
        ({ days, faded, kept }) =>
          html`<${Bar}
            label=${days ? t("tidy.inDays", { count: days }) : t("tidy.today")}
            share=${faded / (faded + kept || 1)}
            figure="${number(faded)} / ${number(faded + kept)}"
          />`,
      )}
      <p class="hint">${t("tidy.forecastText")}</p>
    </div>
  <//>`;

/** @param {{ compression: NonNullable<TidyPlan["compression"]> }} props */
export const Compression = ({ compression: { budget, bytes, tiers } }) =>
  html`<${Section} title=${t("tidy.compression")}>
    <div class="card outlook">
      ${tiers.map(
        (tier) =>
          html`<${Bar}
            label=${word("tier", tier.name)}
            share=${tier.bytes / bytes}
            figure=${t("tidy.keeps", { count: tier.ids.length })}
          />`,
      )}
      <p class="hint">${t("tidy.compressionText", { bytes, budget })}</p>
    </div>
  <//>`;

/** @param {{ topics: Topic[] }} props */
export const Topics = ({ topics }) =>
  html`<${Section} title=${t("tidy.topics")}>
    <div class="card topics">
      ${topics.length ? branches(topics) : html`<p class="hint">${t("tidy.noTopics")}</p>`}
    </div>
  <//>`;

/**
 * @param {Topic[]} topics
 * @returns {import("../../types").Markup}
 */
function branches(topics) {
  const name = (/** @type {Topic} */ { id, title }) =>
    id
      ? html`<${NoteLink} note=${{ id, title }} />`
      : html`${title} <span class="badge">${t("tidy.draft")}</span>`;
  return html`<ul>
    ${topics.map(
      (topic) =>
        html`<li>${name(topic)}${topic.children.length > 0 && branches(topic.children)}</li>`,
    )}
  </ul>`;
}
