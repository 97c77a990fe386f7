// Maintenance: the plan of `mam tidy`, to tick and apply.

import { useState } from "preact/hooks";
import { get, noteRoute, send } from "../../lib/api.js";
import { change, report } from "../../lib/changes.js";
import { useKeys } from "../../lib/keys.js";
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
import { Facts } from "../browse/note.js";
import { Compression, Forecast, Topics } from "./outlook.js";

/** @typedef {import("../../types").TidyPlan} TidyPlan */

const PAGE = 50;
const NOTES = 6;
/** A plan in the language model's words. It holds while the plain plan has the token `over`. */
export const dreamed = new Shared(/** @type {{ plan: TidyPlan, over: string } | null} */ (null));

/** The keys of the ticked items, which outlast a look at one of their notes. */
const ticks = new Shared(/** @type {string[]} */ ([]));

export default function Maintenance() {
  /** @type {{ data?: TidyPlan, failure?: Error }} */
  const { data, failure } = useLive((signal) => get("/tidy", {}, signal), []);
  const dream = useShared(dreamed);
  const plan = dream && (!data || data.token === dream.over) ? dream.plan : data;
  return html`
    <${Page} title=${t("view.maintenance")} lead=${t("tidy.lead")}>
      <${Refusal} failure=${failure} />
      ${plan &&
      html`
        ${plan.degraded.map(
          (text) => html`
            <${Callout} tone="warning" text=${text} />
          `,
        )}
        <${Plan} plan=${plan} />
        ${plan.forecast.some(({ faded, kept }) => faded + kept > 0) &&
        html`
          <${Forecast} forecast=${plan.forecast} />
        `}
        ${plan.compression &&
        html`
          <${Compression} compression=${plan.compression} />
        `}
        <${Topics} topics=${plan.topics} />
      `}
    <//>
  `;
}

/** @param {{ plan: TidyPlan }} props */
function Plan({ plan: { token, items } }) {
  const [ticked, setTicked] = [useShared(ticks), (/** @type {string[]} */ all) => ticks.set(all)];
  const [limit, setLimit] = useState(PAGE);
  // Whatever is ticked stays in view.
  const shown = items.filter(({ key }, place) => place < limit || ticked.includes(key));
  const keys = shown.map(({ key }) => key).filter((key) => ticked.includes(key));
  const isAll = keys.length === items.length;
  const tickAll = () => setTicked(isAll ? [] : items.map(({ key }) => key));
  /** @param {"apply" | "decline"} action */
  async function decide(action) {
    if (keys.length === 0) return;
    // They are spent at once, so that nothing is sent twice, and come back if it fails.
    setTicked([]);
    try {
      await change(t(`done.${action}`, { count: keys.length }), () =>
        send("POST", `/tidy/${action}`, action === "apply" ? { token, only: keys } : { keys }),
      );
      dreamed.set(null);
    } catch (thrown) {
      report(thrown);
      setTicked(keys);
    }
  }
  useKeys(t("view.maintenance"), [
    { keys: ["j"], label: t("keys.next"), run: () => focusItem(1), repeats: true },
    { keys: ["k"], label: t("keys.previous"), run: () => focusItem(-1), repeats: true },
    { keys: ["x"], label: t("review.select"), run: () => focusItem(0)?.click() },
    { keys: ["a"], label: t("tidy.all"), run: tickAll },
    { keys: ["c"], label: t("tidy.apply"), run: () => decide("apply") },
    { keys: ["r"], label: t("tidy.decline"), run: () => decide("decline") },
  ]);
  if (items.length === 0)
    return html`
      <${Empty} icon="done" title=${t("tidy.empty")} text=${t("tidy.emptyText")} />
    `;
  const buttons = html`
    <div class="buttons">
      <${Button} look="quiet" label=${t(isAll ? "tidy.none" : "tidy.all")} onClick=${tickAll} />
      <${Button}
        label=${t("tidy.decline")}
        disabled=${!keys.length}
        onClick=${() => decide("decline")}
      />
      <${Button}
        look="primary"
        label=${t("tidy.apply")}
        disabled=${!keys.length}
        onClick=${() => decide("apply")}
      />
    </div>
  `;
  const toggle = (/** @type {string} */ key) =>
    setTicked(keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key]);
  const row = (/** @type {TidyPlan["items"][number]} */ item) => html`
    <${Item}
      key=${item.key}
      item=${item}
      isTicked=${keys.includes(item.key)}
      onToggle=${() => toggle(item.key)}
    />
  `;
  const more = () => setLimit(limit * 4);
  return html`
    <${Section} title=${t("tidy.plan", { count: items.length })} aside=${buttons}>
      <ul class="table-card plan">
        ${shown.map(row)}
      </ul>
      ${items.length > shown.length &&
      html`
        <${Button} look="quiet more" label=${t("app.more")} onClick=${more} />
      `}
    <//>
  `;
}

/**
 * Moves the focus by `distance` items, or to the first, and returns that item's box.
 * @param {number} distance
 */
function focusItem(distance) {
  const boxes = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".plan > li > input")]);
  const place = boxes.findIndex((box) => box.parentElement?.contains(document.activeElement));
  const box = boxes[place < 0 ? 0 : place + distance];
  box?.focus();
  return box;
}

/**
 * Shows what one of the notes that are to be judged against each other says.
 * @param {{ id: string }} props
 */
function Wording({ id }) {
  /** @type {{ data?: import("../../types").Reading }} */
  const { data: note } = useLive((signal) => get(noteRoute(id), {}, signal), [id]);
  return (
    note &&
    html`
      <div class="card">
        <${NoteLink} note=${note} />
        <${Facts} note=${note} />
        <p class="verbatim" dir="auto">${note.body}</p>
      </div>
    `
  );
}

/** @param {{ item: TidyPlan["items"][number], isTicked: boolean, onToggle: () => void }} props */
function Item({ item: { key, kind, scope, reason, ids, titles, draft }, isTicked, onToggle }) {
  const notes = ids.slice(0, NOTES).map((id, place) => ({ id, title: titles[place] ?? id }));
  const rest = ids.length - NOTES;
  return html`
    <li>
      <input id="item-${key}" type="checkbox" checked=${isTicked} onChange=${onToggle} />
      <div>
        <label for="item-${key}">
          <b>${word("tidyKind", kind)}</b>
          <span class="hint"><${Sentence} text=${reason} /></span>
        </label>
        ${notes.map((note) =>
          ["contradiction", "duplicate"].includes(kind)
            ? html`
                <${Wording} key=${note.id} id=${note.id} />
              `
            : html`
                <p><${NoteLink} note=${note} /></p>
              `,
        )}
        ${rest > 0 &&
        html`
          <p class="hint">${t("history.more", { count: rest })}</p>
        `}
        ${draft &&
        html`
          <details>
            <summary>${t("tidy.draft")}</summary>
            <pre>${draft}</pre>
          </details>
        `}
      </div>
      <${Place} place=${scope} />
    </li>
  `;
}
