// Chooses a scope and its name.

import { namesIn, SCOPES, splitPlace } from "../lib/scopes.js";
import { t, word } from "../lib/text.js";
import { html, withValue } from "../lib/ui.js";
import { Select } from "./controls.js";

/**
 * @param {object} props
 * @param {string} props.place
 * @param {import("../types").Counts} [props.counts]
 * @param {(place: string) => void} props.onPick
 */
export function PlacePicker({ place, counts, onPick }) {
  const { scope, name } = splitPlace(place);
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
          value=${name}
          onInput=${withValue((typed) => onPick(`${scope}:${typed}`))}
        />
        <datalist id="scope-names">
          ${namesIn(counts, scope).map(
            (known) => html`
              <option value=${known} />
            `,
          )}
        </datalist>
      </label>
    `}
  `;
}
