// The small parts that every view is made of.

import { useRef } from "preact/hooks";
import { draftKey, drafts } from "../lib/drafts.js";
import { nameOf, noteAddress } from "../lib/route.js";
import { placeName, splitPlace } from "../lib/scopes.js";
import { ago, said, t, word } from "../lib/text.js";
import { html, Shared, useShared, withValue } from "../lib/ui.js";
import { Icon } from "./icon.js";

/** @typedef {import("../types").Markup} Markup */

/** Whether the sidebar is shown, where the window is too narrow to show it always. */
export const drawer = new Shared(false);

/**
 * With the look `icon-only`, the label is only read out and shown on hover. While what `onClick`
 * returns is pending, further clicks do nothing.
 * @param {object} props
 * @param {string} props.label
 * @param {string} [props.icon]
 * @param {string} [props.keys]
 * @param {string} [props.look]
 * @param {string} [props.href]
 * @param {() => unknown} [props.onClick]
 */
export function Button({ label, icon, keys, look = "", onClick, ...rest }) {
  const isBusy = useRef(false);
  async function click() {
    if (isBusy.current) return;
    isBusy.current = true;
    try {
      await onClick?.();
    } finally {
      isBusy.current = false;
    }
  }
  const isIcon = look.includes("icon-only");
  return html`
    <${rest.href ? "a" : "button"}
      class="button ${look}"
      type=${rest.href ? undefined : "button"}
      aria-label=${isIcon ? label : undefined}
      title=${isIcon ? label + (keys ? ` (${keys.toUpperCase()})` : "") : undefined}
      onClick=${click}
      ...${rest}
    >
      ${icon &&
      html`
        <${Icon} name=${icon} />
      `}
      ${!isIcon &&
      html`
        <span>${label}</span>
      `}
      ${!isIcon &&
      keys &&
      html`
        <kbd aria-hidden="true">${keys}</kbd>
      `}
    <//>
  `;
}

/** @param {{ value?: string, options: string[][], onPick: (value: string) => void }} props */
export function Select({ value = "", options, onPick, ...rest }) {
  const all = options.some(([known]) => known === value) ? options : [...options, [value, value]];
  return html`
    <select value=${value} onChange=${withValue(onPick)} ...${rest}>
      ${all.map(
        ([key, label]) => html`
          <option key=${key} value=${key}>${label}</option>
        `,
      )}
    </select>
  `;
}

/** @param {{ title: string, children: Markup }} props */
export const Header = ({ title, children }) => html`
  <header class="bar">
    <${Button}
      look="icon-only quiet narrow-only"
      icon="menu"
      label=${t("app.menu")}
      onClick=${() => drawer.set(true)}
    />
    <h1>${title}</h1>
    ${children}
  </header>
`;

/**
 * A view of one column.
 * @param {{ title: string, lead: string, children: Markup }} props
 */
export const Page = ({ title, lead, children }) => html`
  <div class="pane">
    <${Header} title=${title} />
    <div class="page scroll" tabindex="0" role="region" aria-label=${title}>
      <div class="column">
        <p class="lead">${lead}</p>
        ${children}
      </div>
    </div>
  </div>
`;

/** @param {{ title: string, aside?: Markup, children: Markup }} props */
export const Section = ({ title, aside, children }) => html`
  <section class="section">
    <div class="section-head">
      <h2>${title}</h2>
      ${aside}
    </div>
    ${children}
  </section>
`;

/**
 * Shows what is between backticks as code, and the server's messages in the reader's language,
 * starting with a capital.
 * @param {{ text: string }} props
 */
export const Sentence = ({ text }) =>
  said(text)
    .replace(/^(?!mam )[a-z](?=[a-z]* )/, (first) => first.toUpperCase())
    .split("`")
    .map((piece, place) =>
      place % 2
        ? html`
            <code>${piece}</code>
          `
        : piece,
    );

/** @param {{ icon: string, title: string, text?: string, children: Markup }} props */
export const Empty = ({ icon, title, text, children }) => html`
  <div class="empty">
    <span class="empty-icon"><${Icon} name=${icon} /></span>
    <h2>${title}</h2>
    ${text &&
    html`
      <p><${Sentence} text=${text} /></p>
    `}
    ${children}
  </div>
`;

/** @param {{ tone?: string, text: string, hint?: string | null, children?: Markup }} props */
export const Callout = ({ tone = "", text, hint, children }) => html`
  <div class="callout ${tone}" role=${tone === "danger" ? "alert" : undefined}>
    <${Icon} name=${tone ? "warning" : "info"} />
    <div>
      <p><${Sentence} text=${text} /></p>
      ${hint &&
      html`
        <p class="hint"><${Sentence} text=${hint} /></p>
      `}
    </div>
    ${children}
  </div>
`;

/** @param {{ failure?: import("../lib/api.js").Failure }} props */
export const Refusal = ({ failure }) =>
  failure &&
  html`
    <${Callout} tone="danger" text=${failure.message} hint=${failure.hint} />
  `;

/** @param {{ type: string }} props */
export const Type = ({ type }) => html`
  <span class="label">
    <span class="dot" data-type=${type}></span>
    ${word("type", type)}
  </span>
`;

/** @param {{ place: string }} props */
export const Place = ({ place }) => html`
  <span class="label place">
    <${Icon} name=${splitPlace(place).scope} />
    <span class="clip">${placeName(place)}</span>
  </span>
`;

/**
 * Being active is the usual thing, and is not shown.
 * @param {{ status: string }} props
 */
export function Status({ status }) {
  const tone = { candidate: "warning", conflict: "danger", unknown: "danger" }[status] ?? "";
  return (
    status !== "active" &&
    html`
      <span class="badge ${tone}">${word("status", status)}</span>
    `
  );
}

/**
 * Marks a note that is in a repository's `.mam` folder, and not in the vault.
 * @param {{ note: import("../types").Note }} props
 */
export const InRepository = ({ note }) =>
  note.repository &&
  html`
    <span class="badge" title=${note.repository}>${t("note.repository")}</span>
  `;

/**
 * Marks a note into which something was typed and not saved.
 * @param {{ note: import("../types").NoteName }} props
 */
export function DraftMark({ note }) {
  useShared(drafts);
  return (
    !!draftKey(nameOf(note), note.path) &&
    html`
      <span class="badge accent">${t("draft.mark")}</span>
    `
  );
}

/** @param {{ time: string }} props */
export const Time = ({ time }) => html`
  <time datetime=${time} title=${time}>${ago(time)}</time>
`;

/** @param {{ note: { id: string, title: string } }} props */
export const NoteLink = ({ note }) => html`
  <a class="note-link" href=${noteAddress(nameOf(note))}>${note.title}</a>
`;

/**
 * Keeps the current row of a list in view.
 * @param {Element | null} row
 */
export const reveal = (row) => void row?.scrollIntoView({ block: "nearest" });
