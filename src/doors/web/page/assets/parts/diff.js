// A unified diff, with the changed words of a changed line picked out.

import { useState } from "preact/hooks";
import { t } from "../lib/text.js";
import { html } from "../lib/ui.js";
import { Button } from "./controls.js";

/** How many lines are shown at first. An import may change megabytes. */
const FIRST_LINES = 400;

/**
 * `line` as what it shares with `other` at its start, what differs, and what it shares at its end.
 * @param {string} line
 * @param {string} other
 */
function against(line, other) {
  const [ours = [], theirs = []] = [line, other].map(
    (text) => text.match(/[\p{Script=Latin}\d]+|./gsu) ?? [],
  );
  const shortest = Math.min(ours.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < shortest && ours[start] === theirs[start]) start++;
  while (start + end < shortest && ours.at(-1 - end) === theirs.at(-1 - end)) end++;
  const middle = ours.slice(start, ours.length - end).join("");
  if (start + end < 2 || !middle) return line;
  return [
    ours.slice(0, start),
    html`
      <b>${middle}</b>
    `,
    ours.slice(ours.length - end),
  ];
}

/** @param {{ diff: string }} props */
export function Diff({ diff }) {
  const [limit, setLimit] = useState(FIRST_LINES);
  const all = diff.replace(/^--- .*\n\+\+\+ .*\n/, "").split("\n");
  const lines = all.filter((line, place) => line && !(place === 0 && line.startsWith("@@")));
  /**
   * @param {string} line
   * @param {number} place
   */
  function row(line, place) {
    if (line.startsWith("@@"))
      return html`
        <div class="gap">⋯</div>
      `;
    const [sign, text] = [line[0], line.slice(1)];
    if (sign !== "+" && sign !== "-")
      return html`
        <div>${text}</div>
      `;
    const step = sign === "+" ? -1 : 1;
    const [pair, behind] = [lines[place + step], lines[place - step]];
    const isPaired = pair?.[0] === (sign === "+" ? "-" : "+") && behind?.[0] !== sign;
    const content = isPaired ? against(text, pair.slice(1)) : text;
    return sign === "+"
      ? html`
          <ins>${content}</ins>
        `
      : html`
          <del>${content}</del>
        `;
  }
  return (
    lines.length > 0 &&
    html`
      <div class="diff">${lines.slice(0, limit).map(row)}</div>
      ${lines.length > limit &&
      html`
        <${Button}
          look="quiet more"
          label=${t("diff.more", { count: lines.length - limit })}
          onClick=${() => setLimit(limit * 25)}
        />
      `}
    `
  );
}
