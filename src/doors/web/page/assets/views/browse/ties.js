// What is under a note: its ties to other notes and to code, and its history.

import { get } from "../../lib/api.js";
import { useLive } from "../../lib/live.js";
import { address, nameOf } from "../../lib/route.js";
import { ago, t, word } from "../../lib/text.js";
import { html } from "../../lib/ui.js";
import { NoteLink, Status } from "../../parts/controls.js";

const OPERATIONS = 5;

/** @param {{ note: import("../../types").Note, links: import("../../types").Links }} props */
export function Ties({ note, links }) {
  /** @type {{ data?: import("../../types").Past }} */
  const { data: past } = useLive(
    (signal) => get("/history", { id: note.path, limit: OPERATIONS }, signal),
    [note.path],
  );
  const history = address("history", { note: nameOf(note) });
  /** @param {import("../../types").NoteName} other */
  const named = (other) => html`
    <${NoteLink} note=${other} />
    <${Status} status=${other.status} />
  `;
  const rows = {
    superseded_by: links.superseded_by.map(named),
    supersedes: links.supersedes.map(named),
    derived_from: links.derived_from.map(named),
    backlinks: links.backlinks.map(named),
    citations: links.citations.map(
      ({ place, stale }) => html`
        <code>${place}</code>
        ${stale &&
        html`
          <span class="badge warning">${t("reason.stale")}</span>
        `}
      `,
    ),
    aliases: note.aliases ? [note.aliases.join(", ")] : [],
    cues: note.cues ? [note.cues.join(", ")] : [],
    history: [
      ...(past?.edited_outside ?? []).map(
        () => html`
          <a href=${history}>${t("history.outside")}</a>
        `,
      ),
      ...(past?.operations ?? []).map(
        ({ action, by, time }) => html`
          <a href=${history}>${word("action", action)}</a>
          <span class="faint">${by ?? t("history.you")} · ${ago(time)}</span>
        `,
      ),
    ],
  };
  const filled = Object.entries(rows).filter(([, items]) => items.length > 0);
  return (
    filled.length > 0 &&
    html`
      <dl class="ties">
        ${filled.map(
          ([key, items]) => html`
            <div key=${key}>
              <dt>${word("ties", key)}</dt>
              ${items.map(
                (item) => html`
                  <dd>${item}</dd>
                `,
              )}
            </div>
          `,
        )}
      </dl>
    `
  );
}
