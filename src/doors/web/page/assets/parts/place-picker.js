// Chooses a scope and its name.

import { isAmbiguous, placeName, placesIn, SCOPES, splitPlace } from "../lib/scopes.js";
import { t, word } from "../lib/text.js";
import { html } from "../lib/ui.js";
import { Select } from "./controls.js";

/**
 * @param {object} props
 * @param {string} props.place
 * @param {(place: string) => void} props.onPick
 */
export function PlacePicker({ place, onPick }) {
  const { scope } = splitPlace(place);
  const withoutScope = (/** @type {string} */ whole) => whole.slice(scope.length + 1);
  /** @param {{ currentTarget: HTMLInputElement }} event */
  function pickName({ currentTarget: input }) {
    const typed = `${scope}:${input.value}`;
    input.setCustomValidity(isAmbiguous(typed) ? t("editor.ambiguous") : "");
    onPick(typed);
  }
  return html`
    <label class="field">
      <span>${t("editor.scope")}</span>
      <${Select}
        value=${scope}
        options=${SCOPES.map((known) => [known, word("scope", known)])}
        onPick=${onPick}
      />
    </label>
    ${scope !== "global" &&
    html`
      <label class="field">
        <span>${t("editor.scopeName")}</span>
        <input
          required
          list="scope-names"
          autocomplete="off"
          value=${withoutScope(place)}
          onInput=${pickName}
        />
        <datalist id="scope-names">
          ${placesIn(scope).map(
            (known) => html`
              <option value=${withoutScope(known.place)} label=${placeName(known.place)} />
            `,
          )}
        </datalist>
      </label>
    `}
  `;
}
