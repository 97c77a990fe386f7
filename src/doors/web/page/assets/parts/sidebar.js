// The views, and the scopes with their counts.

import { address } from "../lib/route.js";
import { placeName, placesIn, SCOPES, splitPlace } from "../lib/scopes.js";
import { number, t, word } from "../lib/text.js";
import { html } from "../lib/ui.js";
import { VIEWS } from "../views/index.js";
import { Button, drawer } from "./controls.js";
import { Icon } from "./icon.js";

/**
 * @param {object} props
 * @param {string} props.href
 * @param {string} props.icon
 * @param {string} props.label
 * @param {number} [props.count]
 * @param {boolean} props.isCurrent
 * @param {boolean} [props.isUrgent]
 */
const Item = ({ href, icon, label, count, isCurrent, isUrgent }) => html`
  <a
    class="item"
    href=${href}
    aria-current=${isCurrent ? "page" : undefined}
    onClick=${() => drawer.set(false)}
  >
    <${Icon} name=${icon} />
    <span class="clip">${label}</span>
    ${!!count &&
    html`
      <span class=${isUrgent ? "count urgent" : "count"}>${number(count)}</span>
    `}
  </a>
`;

/**
 * @param {object} props
 * @param {string} props.view
 * @param {string} [props.place]
 * @param {import("../types").Counts} [props.counts]
 * @param {() => void} props.onHelp
 */
export function Sidebar({ view, place, counts, onHelp }) {
  /** @param {{ place: string, count?: number }} listed */
  const placeItem = ({ place: known, count }) => html`
    <${Item}
      key=${known}
      href=${address("browse", { in: known })}
      icon=${splitPlace(known).scope}
      label=${placeName(known)}
      count=${count}
      isCurrent=${known.toLowerCase() === place?.toLowerCase()}
    />
  `;
  /** @param {string} scope */
  function group(scope) {
    const places = placesIn(scope);
    return (
      places.length > 0 &&
      html`
        <p class="group">${word("scopes", scope)}</p>
        ${places.map(placeItem)}
      `
    );
  }
  return html`
    <nav class="sidebar" aria-label=${t("app.menu")}>
      <div class="brand">
        <span class="logo"></span>
        mam
      </div>
      <div class="items">
        ${VIEWS.map(
          (known) => html`
            <${ViewItem} view=${known} isCurrent=${known.name === view && !place} />
          `,
        )}
      </div>
      <div class="items scroll">
        <p class="group">${t("app.scopes")}</p>
        ${placeItem({ place: "global", count: counts?.by_scope.global })} ${SCOPES.map(group)}
      </div>
      <${Button}
        look="quiet help"
        icon="keyboard"
        label=${t("keys.title")}
        keys="?"
        onClick=${onHelp}
      />
    </nav>
  `;
}

/**
 * @param {object} props
 * @param {import("../views/index.js").View} props.view
 * @param {boolean} props.isCurrent
 */
function ViewItem({ view: { name, icon, useWaiting }, isCurrent }) {
  const count = useWaiting?.();
  return html`
    <${Item}
      href=${address(name)}
      icon=${icon}
      label=${word("view", name)}
      count=${count}
      isUrgent
      isCurrent=${isCurrent}
    />
  `;
}
