// Keyboard shortcuts. A key works, and `?` lists it, while its component is on the page.

import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys Each is a key's name, or `g` and a letter, such as `g b`.
 * @property {string} label
 * @property {() => unknown} run
 * @property {boolean} [repeats] Whether holding the key runs it again.
 */
/** @typedef {{ title: string, shortcuts: Shortcut[] }} Group */

const SEQUENCE_MILLISECONDS = 1500;
/** @type {Set<{ current: Group }>} */
const groups = new Set();
let sequenceStart = -Infinity;

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export const activeGroups = () => [...groups].map((group) => group.current);

/**
 * @param {string} title
 * @param {(Shortcut | false | undefined)[]} offered
 */
export function useKeys(title, offered) {
  const shortcuts = offered.filter((shortcut) => !!shortcut);
  const group = useRef({ title, shortcuts });
  group.current = { title, shortcuts };
  useLayoutEffect(() => {
    groups.add(group);
    return () => void groups.delete(group);
  }, []);
}

/** @param {KeyboardEvent} event */
function isTaken(event) {
  const target = event.target instanceof Element ? event.target : document.body;
  return (
    event.defaultPrevented ||
    event.isComposing ||
    event.metaKey ||
    // AltGr, which some layouts need for `/`, is reported as both.
    event.ctrlKey !== event.altKey ||
    target.matches("input:not([type=checkbox], [type=radio]), textarea, select") ||
    target.closest("form") ||
    (event.key.startsWith("Arrow") && target.closest(".detail, .page")) ||
    document.querySelector("dialog[open]")
  );
}

addEventListener("keydown", (event) => {
  if (isTaken(event)) return;
  const isSecond = event.timeStamp - sequenceStart < SEQUENCE_MILLISECONDS;
  const key = isSecond ? `g ${event.key}` : event.key;
  sequenceStart = key === "g" ? event.timeStamp : -Infinity;
  const shortcuts = activeGroups().flatMap((group) => group.shortcuts);
  const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
  if (!shortcut) return;
  event.preventDefault();
  if (shortcut.repeats || !event.repeat) shortcut.run();
});
