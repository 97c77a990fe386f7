// The editor's text field, which offers notes after `[[`.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { get } from "../lib/api.js";
import { useLive } from "../lib/live.js";
import { t } from "../lib/text.js";
import { html } from "../lib/ui.js";

/** @typedef {import("../types").Hit} Hit */

const OFFERED = 6;
const OPEN_LINK = /\[\[([^[\]|#\n]{0,60})$/;

/**
 * Obsidian finds a note by its file's name, and shows the label after the bar.
 * @param {Hit} note
 */
function linkTo({ path, title }) {
  const name = path.replace(/^.*\//, "").replace(/\.md$/i, "");
  const label = title.replace(/[[\]|]/g, "");
  return label === name ? `${name}]]` : `${name}|${label}]]`;
}

/**
 * @param {string | undefined} typed
 * @param {AbortSignal} signal
 * @returns {Promise<Hit[]>}
 */
async function notesFor(typed, signal) {
  if (typed === undefined) return [];
  const words = typed.replace(/["*]/g, " ").trim();
  const query = { q: words && `${words} ${words.split(" ").at(-1)}*`, limit: OFFERED };
  return (await get(words ? "/search" : "/notes", query, signal)).results;
}

/** @param {{ value: string, onChange: (value: string) => void }} props */
export function TextWithLinks({ value, onChange, ...rest }) {
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const [typed, setTyped] = useState(/** @type {string | undefined} */ (undefined));
  const [chosen, setChosen] = useState(0);
  const caret = useRef(/** @type {number | undefined} */ (undefined));
  const { data, isCurrent } = useLive((signal) => notesFor(typed, signal), [typed]);
  const notes = (typed !== undefined && data) || [];
  useLayoutEffect(() => {
    if (caret.current !== undefined) field.current?.setSelectionRange(caret.current, caret.current);
    caret.current = undefined;
  });
  function readCaret() {
    const { value: text = "", selectionStart = 0 } = field.current ?? {};
    const now = OPEN_LINK.exec(text.slice(0, selectionStart).slice(-80))?.[1];
    if (now !== typed) setChosen(0);
    setTyped(now);
  }
  /** @param {Hit | undefined} note */
  function insert(note) {
    if (!note || !field.current || typed === undefined) return;
    const end = field.current.selectionStart;
    const before = value.slice(0, end - typed.length) + linkTo(note);
    caret.current = before.length;
    onChange(before + value.slice(end).replace(/^\]\]/, ""));
    setTyped(undefined);
  }
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (notes.length === 0 || event.isComposing || event.ctrlKey || event.metaKey) return;
    if (event.key === "ArrowDown") setChosen((chosen + 1) % notes.length);
    else if (event.key === "ArrowUp") setChosen((chosen + notes.length - 1) % notes.length);
    else if (event.key === "Escape") setTyped(undefined);
    else if (["Enter", "Tab"].includes(event.key)) insert(isCurrent ? notes[chosen] : undefined);
    else {
      if (/^(Arrow|Home|End|Page)/.test(event.key)) setTyped(undefined);
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
  return html`
    <textarea
      ...${rest}
      ref=${field}
      value=${value}
      aria-controls=${notes.length > 0 ? "link-choices" : undefined}
      aria-activedescendant=${notes.length > 0 ? `link-choice-${chosen}` : undefined}
      onInput=${() => (onChange(field.current?.value ?? ""), readCaret())}
      onClick=${readCaret}
      onBlur=${() => setTyped(undefined)}
      onKeyDown=${onKeyDown}
    />
    ${notes.length > 0 &&
    html`
      <ul id="link-choices" class="link-choices" role="listbox" aria-label=${t("editor.links")}>
        ${notes.map(
          (note, place) => html`
            <li
              id="link-choice-${place}"
              class="clip"
              role="option"
              aria-selected=${place === chosen}
              onMouseDown=${(/** @type {Event} */ event) => event.preventDefault()}
              onClick=${() => insert(note)}
            >
              ${note.title}
            </li>
          `,
        )}
      </ul>
    `}
  `;
}
