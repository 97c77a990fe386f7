// Draws the tree that the server makes of a note's Markdown.

import { h } from "preact";
import { nameOf, noteAddress } from "../lib/route.js";
import { t } from "../lib/text.js";
import { html } from "../lib/ui.js";

/** @typedef {import("../types").MarkdownNode} MarkdownNode */

/**
 * @param {MarkdownNode} node
 * @returns {string}
 */
const textOf = (node) => (typeof node === "string" ? node : node.children.map(textOf).join(""));

/** @param {{ note: import("../types").Reading, links?: import("../types").Links }} props */
export function Markdown({ note, links }) {
  /**
   * @param {MarkdownNode} node
   * @returns {import("../types").Markup}
   */
  function draw(node) {
    if (typeof node === "string") return node;
    const children = node.children.map(draw);
    switch (node.tag) {
      case "a": {
        if (!node.note) {
          return html`
            <a
              class=${node.class}
              href=${node.href}
              title=${node.href}
              target="_blank"
              rel="noreferrer"
            >
              ${children.length ? children : node.href}
            </a>
          `;
        }
        const link = links?.links.find(({ target }) => target === node.note);
        if (link && !link.note) {
          return html`
            <span class="unresolved" title=${t("note.unresolved")}>${children}</span>
          `;
        }
        const name = link?.note ? nameOf(link.note) : `[[${node.note}]]`;
        return html`
          <a href=${noteAddress(name)}>${children}</a>
        `;
      }
      case "input":
        return html`
          <input
            type="checkbox"
            disabled
            checked=${node.class === "done"}
            aria-label=${t("note.task")}
          />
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
        // The page and the note's title take the first two levels.
        return h(
          node.tag.replace(/^h(\d)$/, (_, level) => `h${Math.min(6, Math.max(3, +level + 1))}`),
          { start: node.start },
          children,
        );
    }
  }
  const [first, ...rest] = note.content;
  const repeatsTitle =
    typeof first === "object" && first.tag === "h1" && textOf(first) === note.title;
  return html`
    <div class="prose" dir="auto">${(repeatsTitle ? rest : note.content).map(draw)}</div>
  `;
}
