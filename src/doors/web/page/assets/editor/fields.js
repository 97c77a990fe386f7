// The editor's fields, apart from the text.

import { TYPES } from "../lib/scopes.js";
import { t, word } from "../lib/text.js";
import { html, withValue } from "../lib/ui.js";
import { Select } from "../parts/controls.js";
import { PlacePicker } from "../parts/place-picker.js";
import { TRIGGER_KEYS } from "../parts/triggers.js";

/** @typedef {import("./draft.js").Draft} Draft */

const LISTS = /** @type {const} */ ([...TRIGGER_KEYS, "cues"]);

/**
 * @param {object} props
 * @param {Draft["fields"]} props.fields
 * @param {(key: keyof Draft["fields"]) => (value: string) => void} props.set
 */
export function Properties({ fields, set }) {
  // Summaries are written by agents, and reference is only read.
  const types = TYPES.filter((type) => type !== "session" && type !== "reference");
  return html`
    <input
      class="title"
      dir="auto"
      aria-label=${t("editor.title")}
      placeholder=${t("editor.title")}
      value=${fields.title}
      onInput=${withValue(set("title"))}
    />
    <div class="fields">
      <label class="field">
        <span>${t("filter.type")}</span>
        <${Select}
          value=${fields.type}
          options=${types.map((type) => [type, word("type", type)])}
          onPick=${set("type")}
        />
      </label>
      <${PlacePicker} place=${fields.place} onPick=${set("place")} />
      <label class="field">
        <span>${t("editor.tags")}</span>
        <input autocomplete="off" value=${fields.tags} onInput=${withValue(set("tags"))} />
      </label>
    </div>
  `;
}

/**
 * Shows a box for the cues and for each kind of trigger, and the choice of guard.
 * @param {object} props
 * @param {Draft["fields"]} props.fields
 * @param {(key: keyof Draft["fields"]) => (value: string) => void} props.set
 */
export function TriggerInputs({ fields, set }) {
  const guards = ["none", "once", "always"].map((guard) => [guard, word("guard", guard)]);
  return html`
    <p class="hint">${t("editor.triggers")}</p>
    <div class="fields trigger-inputs">
      ${LISTS.map(
        (key) => html`
          <label class="field">
            <span>${t(`field.${key}`)}</span>
            <textarea spellcheck=${false} value=${fields[key]} onInput=${withValue(set(key))} />
          </label>
        `,
      )}
      <label class="field">
        <span>${t("field.guard")}</span>
        <${Select} value=${fields.guard} options=${guards} onPick=${set("guard")} />
      </label>
    </div>
  `;
}
