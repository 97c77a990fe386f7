// The search field, and the filters under it.

import { adjust } from "../../lib/route.js";
import { TYPES } from "../../lib/scopes.js";
import { t, word } from "../../lib/text.js";
import { html, withValue } from "../../lib/ui.js";
import { Select } from "../../parts/controls.js";
import { Icon } from "../../parts/icon.js";

const STATUSES = [
  "all",
  "candidate",
  "deprecated",
  "superseded",
  "rejected",
  "expired",
  "conflict",
];

/** @param {import("../index.js").ViewProps & { onEnter: () => void }} props */
export function Filters({ params, counts, onEnter }) {
  /** @param {KeyboardEvent & { currentTarget: HTMLInputElement }} event */
  function leave(event) {
    if (event.isComposing || !["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape" && params.q) return adjust({ q: undefined });
    event.currentTarget.blur();
    if (event.key !== "Escape") onEnter();
  }
  const filters = {
    type: TYPES.map((type) => [type, word("type", type)]),
    status: STATUSES.map((status) => [status, word("status", status)]),
    tag: Object.keys(counts?.by_tag ?? {}).map((tag) => [tag, `#${tag}`]),
    agent: Object.keys(counts?.by_proposer ?? {}).map((agent) => [agent, agent]),
  };
  /** @param {import("../../lib/route.js").Params} changed */
  const narrow = (changed) => adjust({ ...changed, note: params.edit && params.note });
  return html`
    <div class="filters" role="search">
      <label class="search">
        <${Icon} name="search" />
        <input
          id="search"
          type="search"
          autocomplete="off"
          spellcheck=${false}
          aria-label=${t("browse.search")}
          placeholder=${t("browse.search")}
          value=${params.q ?? ""}
          onInput=${withValue((q) => narrow({ q }))}
          onKeyDown=${leave}
        />
        <kbd aria-hidden="true">/</kbd>
      </label>
      <div class="chips">
        ${Object.entries(filters).map(
          ([key, options]) => html`
            <${Select}
              class=${params[key] ? "chip set" : "chip"}
              aria-label=${word("filter", key)}
              value=${params[key]}
              options=${[["", word("filter", key)], ...options]}
              onPick=${(/** @type {string} */ value) => narrow({ [key]: value })}
            />
          `,
        )}
      </div>
    </div>
  `;
}
