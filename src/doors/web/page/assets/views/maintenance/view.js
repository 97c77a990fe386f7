// Maintenance: the plan of `mam tidy`, to tick and apply.

import { useState } from "preact/hooks";
import { get, send } from "../../lib/api.js";
import { change, report } from "../../lib/changes.js";
import { useLive } from "../../lib/live.js";
import { t, word } from "../../lib/text.js";
import { html, Shared, useShared } from "../../lib/ui.js";
import {
  Button,
  Callout,
  Empty,
  NoteLink,
  Page,
  Place,
  Refusal,
  Section,
  Sentence,
} from "../../parts/controls.js";
import { Compression, Forecast, Topics } from "./outlook.js";

/** @typedef {import("../../types").TidyPlan} TidyPlan */

const PAGE = 50;
const NOTES = 6;
/** A plan in the language model's words. It holds while the plain plan has the token `over`. */
export const dreamed = new Shared(/** @type {{ plan: TidyPlan, over: string } | null} */ (null));

export default function Maintenance() {
  /** @type {{ data?: TidyPlan, failure?: Error }} */
  const { data, failure } = useLive((signal) => get("/tidy", {}, signal), []);
  const dream = useShared(dreamed);
  const plan = dream && (!data || data.token === dream.over) ? dream.plan : data;
  return html`<${Page} title=${t("view.maintenance")} lead=${t("tidy.lead")}>
    <${Refusal} failure=${failure} />
    ${
      plan &&
      html`${plan.degraded.map((text) => html`<${Callout} tone="warning" text=${text} />`)}
        <${Plan} plan=${plan} />
        ${plan.forecast.some(({ faded, kept }) => faded + kept > 0) &&
        html`<${Forecast} forecast=${plan.forecast} />`}
        ${plan.compression && html`<${Compression} compression=${plan.compression} />`}
        <${Topics} topics=${plan.topics} />`
    }
  <//>`;
}

/** @param {{ plan: TidyPlan }} props */
function Plan({ plan: { token, items } }) {
  const [ticked, setTicked] = useState(/** @type {string[]} */ ([]));
  const [limit, setLimit] = useState(PAGE);
  if (items.length === 0)
    return html`<${Empty} icon="done" title=${t("tidy.empty")} text=${t("tidy.emptyText")} />`;
  const shown = items.slice(0, limit);
  const keys = shown.map(({ key }) => key).filter((key) => ticked.includes(key));
  const isAll = keys.length === shown.length;
  /** @param {"apply" | "decline"} action @param {object} body */
  async function decide(action, body) {
    await change(t(`done.${action}`, { count: keys.length }), () =>
      send("POST", `/tidy/${action}`, body),
    ).catch(report);
    dreamed.set(null);
    setTicked([]);
  }
  const buttons = html`<div class="buttons">
    <${Button}
      look="quiet"
      label=${t(isAll ? "tidy.none" : "tidy.all")}
      onClick=${() => setTicked(isAll ? [] : shown.map(({ key }) => key))}
    />
    <${Button}
      label=${t("tidy.decline")}
      disabled=${!keys.length}
      onClick=${() => decide("decline", { keys })}
    />
    <${Button}
      look="primary"
      label=${t("tidy.apply")}
      disabled=${!keys.length}
      onClick=${() => decide("apply", { token, only: keys })}
    />
  </div>`;
  const toggle = (/** @type {string} */ key) =>
    setTicked(keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key]);
  const row = (/** @type {TidyPlan["items"][number]} */ item) =>
    html`<${Item}
      key=${item.key}
      item=${item}
      isTicked=${keys.includes(item.key)}
      onToggle=${() => toggle(item.key)}
    />`;
  const more = () => setLimit(limit * 4);
  return html`<${Section} title=${t("tidy.plan", { count: items.length })} aside=${buttons}>
    <ul class="table-card plan">
      ${shown.map(row)}
    </ul>
    ${items.length > limit &&
    html`<${Button} look="quiet more" label=${t("app.more")} onClick=${more} />`}
  <//>`;
}

/** @param {{ item: TidyPlan["items"][number], isTicked: boolean, onToggle: () => void }} props */
function Item({ item: { key, kind, scope, reason, ids, titles, draft }, isTicked, onToggle }) {
  const notes = ids.slice(0, NOTES).map((id, place) => ({ id, title: titles[place] ?? id }));
  const rest = ids.length - NOTES;
  return html`<li>
    <input id="item-${key}" type="checkbox" checked=${isTicked} onChange=${onToggle} />
    <div>
      <label for="item-${key}"
        ><b>${word("tidyKind", kind)}</b>
        <span class="hint"><${Sentence} text=${reason} /></span></label
      >
      ${notes.map((note) => html`<p><${NoteLink} note=${note} /></p>`)}
      ${rest > 0 && html`<p class="hint">${t("history.more", { count: rest })}</p>`}
      ${
        draft &&
        html`<details>
          <summary>${t("tidy.draft")}</summary>
          <pre>${draft}</pre>
        </details>`
      }
    </div>
    <${Place} place=${scope} />
  </li>`;
}
