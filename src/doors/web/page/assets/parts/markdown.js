// Draws the tree that the server makes of a note's Markdown.

import { h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { inObsidian } from "../lib/obsidian.js";
import { nameOf, noteAddress } from "../lib/route.js";
import { t } from "../lib/text.js";
import { html } from "../lib/ui.js";

/** @typedef {import("../types").MarkdownNode} MarkdownNode */
/** @typedef {import("../types").Markup} Markup */
/** @typedef {{ note: import("../types").Reading, links?: import("../types").Links }} Source */

/**
 * @param {MarkdownNode} node
 * @returns {string}
 */
const textOf = (node) => (typeof node === "string" ? node : node.children.map(textOf).join(""));

/**
 * A link need not have a heading's letter case or punctuation.
 * @param {string} anchor
 */
const anchorKey = (anchor) => anchor.toLowerCase().replace(/[^\p{L}\p{N}^[]+/gu, "");

/**
 * Scrolls to the heading, block or footnote that `anchor` names, and unfolds what hides it.
 * @param {Element | null} within
 * @param {string} anchor
 */
function showAnchor(within, anchor) {
  const target = within?.querySelector(`[data-anchor="${CSS.escape(anchorKey(anchor))}"]`);
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement?.closest("details"))
    fold.open = true;
  target?.scrollIntoView({ block: "start" });
}

/** @param {Source & { at?: string }} props */
export function Markdown({ note, links, at }) {
  const prose = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => void (at && showAnchor(prose.current, at)), [at, note.path]);
  const [first, ...rest] = note.content;
  const repeatsTitle =
    typeof first === "object" && first.tag === "h1" && textOf(first) === note.title;
  return html`
    <div class="prose" dir="auto" ref=${prose}>
      ${(repeatsTitle ? rest : note.content).map((node) => draw(node, { note, links }))}
    </div>
  `;
}

/**
 * @param {MarkdownNode} node
 * @param {Source} source
 * @returns {Markup}
 */
function draw(node, source) {
  if (typeof node === "string") return node;
  const children = node.children.map((child) => draw(child, source));
  const level = Number(/^h(\d)$/.exec(node.tag)?.[1]);
  if (level) {
    // The page and the note's title take the first two levels, so the look goes by the class.
    const attributes = { class: `level-${level}`, "data-anchor": anchorKey(textOf(node)) };
    return h(`h${Math.min(6, Math.max(3, level + 1))}`, attributes, children);
  }
  switch (node.tag) {
    case "a":
      return link(node, children, source);
    case "input":
      return html`
        <input
          type="checkbox"
          disabled
          checked=${node.class === "done"}
          data-kind=${node.kind}
          aria-label=${node.kind ? `${t("note.task")} [${node.kind}]` : t("note.task")}
        />
        ${node.kind &&
        html`
          <span class="task-state" aria-hidden="true">${node.kind}</span>
        `}
      `;
    case "pre":
      return html`
        <pre data-language=${node.language}>${children}</pre>
      `;
    case "thead":
      return html`
        <thead>
          <tr>${children}</tr>
        </thead>
      `;
    case "table":
      return html`
        <div class="table" tabindex="0">
          <table>
            ${children[0]}
            <tbody>${children.slice(1)}</tbody>
          </table>
        </div>
      `;
    default:
      return h(
        node.tag,
        {
          class: node.class,
          start: node.start,
          open: node.class === "callout-open" || undefined,
          "data-kind": node.kind,
          "data-anchor": node.anchor && anchorKey(node.anchor),
        },
        children,
      );
  }
}

/**
 * Draws a link to the web, to a place in this note, to another note, or to a file in Obsidian.
 * @param {import("../types").MarkdownElement} node
 * @param {Markup[]} children
 * @param {Source} source
 */
function link({ href, note: target, anchor = "", class: look }, children, { note, links }) {
  if (href) {
    return html`
      <a class=${look} href=${href} title=${href} target="_blank" rel="noreferrer">
        ${children.length ? children : href}
      </a>
    `;
  }
  if (!target) {
    // The address does not change when the same link is followed again.
    const scroll = (/** @type {{ currentTarget: Element }} */ { currentTarget }) =>
      showAnchor(currentTarget.closest(".prose"), anchor);
    return html`
      <a class=${look} href=${noteAddress(nameOf(note), anchor)} onClick=${scroll}>${children}</a>
    `;
  }
  const found = links?.links.find((other) => other.target === target);
  if (found?.file) {
    return html`
      <a class="outside" href=${inObsidian(found.file, anchor)} title=${t("note.obsidian")}>
        ${children}
      </a>
    `;
  }
  if (found && !found.note) {
    return html`
      <span class="unresolved" title=${t("note.unresolved")}>${children}</span>
    `;
  }
  const name = found?.note ? nameOf(found.note) : `[[${target}]]`;
  return html`
    <a href=${noteAddress(name, anchor)}>${children}</a>
  `;
}
