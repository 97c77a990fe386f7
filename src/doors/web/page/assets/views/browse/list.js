// The list of notes: a place's own, then the global ones that its agents also see.

import { get } from "../../lib/api.js";
import { useLive } from "../../lib/live.js";
import { address, nameOf, noteAddress } from "../../lib/route.js";
import { actingIn, placeOf, splitPlace } from "../../lib/scopes.js";
import { t } from "../../lib/text.js";
import { html } from "../../lib/ui.js";
import {
  Button,
  Callout,
  DraftMark,
  Empty,
  InRepository,
  Place,
  Refusal,
  reveal,
  Sentence,
  Status,
  Time,
  Type,
} from "../../parts/controls.js";
import { Icon } from "../../parts/icon.js";

/** @typedef {import("../../types").Hit} Hit */
/** @typedef {import("../../lib/route.js").Params} Params */
/**
 * @typedef {{ key: string, limit: number, notes: Hit[], hasMore: boolean, degraded: string[] }}
 * Group
 */

const PAGE = 30;

/** The last word may be half typed, so it counts as a word and as the start of one. */
const asTyped = (text = "") =>
  text.replace(/(?<=^|\s)[\p{Script=Latin}\p{Script=Cyrillic}\d]{2,}$/u, "$& $&*").trim();

/**
 * @param {Params} params
 * @param {Record<string, number>} limits How far each list was extended, under its group's key.
 */
export function useGroups({ in: place, q, type, status, tag, agent }, limits) {
  const query = asTyped(q);
  const own = place ? { scope: splitPlace(place).scope, ...actingIn(place) } : {};
  const scopes = place && place !== "global" ? [own, { scope: "global" }] : [own];
  const requests = scopes.map((scope) => {
    const filters = { q: query, type, status, tag, proposed_by: agent, ...scope };
    const key = JSON.stringify(filters);
    return { filters, key, limit: limits[key] ?? PAGE };
  });
  return useLive(async (signal) => {
    const groups = requests.map(async ({ filters, key, limit }) => {
      const page = { ...filters, limit: limit + 1, highlights: !!query };
      const { results, degraded } = await get(query ? "/search" : "/notes", page, signal);
      return {
        key,
        limit,
        degraded,
        notes: results.slice(0, limit),
        hasMore: results.length > limit,
      };
    });
    return { query, groups: /** @type {Group[]} */ (await Promise.all(groups)) };
  }, requests);
}

/**
 * An excerpt without Markdown's commonest marks, and with its matches marked.
 * @param {Hit} hit
 */
function excerpt({ excerpt: text, highlights = [], title }) {
  const plain = (/** @type {string} */ piece) =>
    piece.replace(/\[\[[^\]|]*\||\[\[|\]\]|\*\*|`+|(?<=^|\s)#+ /g, "");
  let from = highlights.length === 0 && text.startsWith(`# ${title} `) ? title.length + 3 : 0;
  const pieces = highlights.map(([start, end]) => {
    const before = plain(text.slice(from, start));
    from = end;
    return [
      before,
      html`
        <mark>${text.slice(start, end)}</mark>
      `,
    ];
  });
  return [pieces, plain(text.slice(from))];
}

/**
 * The server marks only excerpts. In a title, the words as they were typed will do.
 * @param {string} title
 * @param {string} query
 */
function marked(title, query) {
  const words = query.match(/[\p{L}\p{N}]{2,}/gu);
  if (!words) return title;
  const pieces = title.split(new RegExp(`(?<![a-z])(${words.join("|")})`, "iu"));
  return pieces.map((piece, place) =>
    place % 2
      ? html`
          <mark>${piece}</mark>
        `
      : piece,
  );
}

/** @param {{ note: Hit, query: string, isOpen: boolean, showsPlace: boolean }} props */
const Row = ({ note, query, isOpen, showsPlace }) => html`
  <li>
    <a
      class="row"
      href=${noteAddress(nameOf(note))}
      aria-current=${isOpen || undefined}
      ref=${isOpen ? reveal : undefined}
    >
      <span class="row-head">
        <span class="row-title clip">${marked(note.title, query)}</span>
        <${InRepository} note=${note} />
        ${note.pinned &&
        html`
          <span class="pinned" role="img" aria-label=${t("note.pinned")}>
            <${Icon} name="pin" />
          </span>
        `}
      </span>
      ${(note.excerpt !== note.title || !!note.highlights?.length) &&
      html`
        <span class="row-text">${excerpt(note)}</span>
      `}
      <span class="meta">
        <${Type} type=${note.type} />
        ${showsPlace &&
        html`
          <${Place} place=${placeOf(note)} />
        `}
        <${Status} status=${note.status} />
        <${DraftMark} note=${note} />
        ${note.guard &&
        html`
          <span class="badge warning">${t("field.guard")}</span>
        `}
        <${Time} time=${note.updated} />
      </span>
    </a>
  </li>
`;

/**
 * @param {object} props
 * @param {{ query: string, groups: Group[] }} [props.found]
 * @param {import("../../lib/api.js").Failure} [props.failure]
 * @param {Params} props.params
 * @param {string} [props.open]
 * @param {boolean} props.isBlank
 * @param {(limits: Record<string, number>) => void} props.onMore
 */
export function Groups({ found, failure, params, open, isBlank, onMore }) {
  if (!found)
    return html`
      <${Refusal} failure=${failure} />
    `;
  const isFiltered = ["q", "type", "status", "tag", "agent"].some((key) => params[key]);
  const nothing = isFiltered
    ? html`
        <${Empty} icon="search" title=${t("browse.noMatch")} text=${t("browse.noMatchText")}>
          <${Button} label=${t("browse.clear")} href=${address("browse", { in: params.in })} />
        <//>
      `
    : html`
        <${Empty} icon="notes" title=${t("browse.none")} text=${t("browse.noneText")}>
          ${isBlank &&
          html`
            <div class="single-only"><${Steps} /></div>
          `}
        <//>
      `;
  return html`
    ${found.groups[0]?.degraded.map(
      (text) => html`
        <${Callout} tone="warning" text=${text} />
      `,
    )}
    ${found.groups.map(({ key, limit, notes, hasMore }, place) =>
      notes.length === 0
        ? place === 0 && nothing
        : html`
            ${place > 0 &&
            html`
              <h2 class="divider">${t("browse.alsoGlobal")}</h2>
            `}
            <ul class="rows">
              ${notes.map(
                (note) => html`
                  <${Row}
                    key=${note.path}
                    note=${note}
                    query=${found.query}
                    isOpen=${nameOf(note) === open}
                    showsPlace=${!params.in}
                  />
                `,
              )}
            </ul>
            ${hasMore &&
            html`
              <${Button}
                look="quiet more"
                label=${t("app.more")}
                onClick=${() => onMore({ [key]: limit * 2 })}
              />
            `}
          `,
    )}
  `;
}

const Steps = () => html`
  <ol class="steps">
    ${[t("welcome.connect"), t("welcome.tell"), t("welcome.review")].map(
      (text) => html`
        <li>
          <span><${Sentence} text=${text} /></span>
        </li>
      `,
    )}
  </ol>
`;

/**
 * Stands where a note would.
 * @param {{ isBlank: boolean }} props
 */
export const Welcome = ({ isBlank }) =>
  isBlank &&
  html`
    <${Empty} icon="workspace" title=${t("welcome.title")}><${Steps} /><//>
  `;
