// A text that a hook would give, beside what became of each note.

import { noteRoute, send } from "../../lib/api.js";
import { change, report } from "../../lib/changes.js";
import { number, t, word } from "../../lib/text.js";
import { html } from "../../lib/ui.js";
import { Button, NoteLink, Section } from "../../parts/controls.js";
import { ACTION_COUNTS } from "../../parts/triggers.js";

/** @typedef {import("../../types").Decision & { path?: string }} Decision */
/**
 * What to add to a note so that it would come.
 * @typedef {{ key: "cues" | "paths" | "commands" | "errors", value: string }} Remedy
 */

/** The reasons that a cue or a trigger can change. */
const MISSES = ["no_match", "below_gate", "pointer"];
/** @type {Record<string, string>} */
const FATE_TONES = {
  given: "good",
  pointer: "accent",
  already_given: "accent",
  at_action: "accent",
  stopped: "warning",
};

/**
 * @param {Remedy} remedy
 * @param {Decision} note
 */
const apply = ({ key, value }, { id, path, title }) =>
  change(t("done.remedy", { value, title }), () =>
    send("PATCH", noteRoute(path ?? id), { [key]: [value] }),
  ).catch(report);

/**
 * Names a remedy, and says so if it would widen the note's guard.
 * @param {Remedy} remedy
 * @param {Decision} note
 */
function labelOf({ key, value }, { guards }) {
  const isGuarded = guards && (key === "paths" || key === "commands");
  return t(isGuarded ? `remedy.${key}.guarded` : `remedy.${key}`, { value });
}

/**
 * @param {object} props
 * @param {string} props.title
 * @param {string} props.text
 * @param {number} props.budget
 * @param {Decision[]} props.notes
 * @param {Remedy[]} [props.remedies]
 * @param {number} [props.leftOut]
 */
export function Given({ title, text, budget, notes, remedies, leftOut = 0 }) {
  const bytes = new TextEncoder().encode(text).length;
  const size = html`
    <span class="size">
      ${t("agent.size", { bytes, budget })}
      <progress value=${bytes} max=${budget} aria-label=${t("setting.context_budget")} />
    </span>
  `;
  return html`
    <${Section} title=${title} aside=${size}>
      <div class="beside">
        ${text
          ? html`
              <pre class="given" tabindex="0">${text}</pre>
            `
          : html`
              <p class="given faint">${t("agent.nothing")}</p>
            `}
        <div>
          ${notes.length > 0 &&
          html`
            <ul class="table-card">
              ${notes.map(
                (note) => html`
                  <${Fate} key=${note.id} note=${note} remedies=${remedies} />
                `,
              )}
            </ul>
          `}
          ${leftOut > 0 &&
          html`
            <p class="hint">${t("agent.leftOut", { count: leftOut })}</p>
          `}
        </div>
      </div>
    <//>
  `;
}

/** @param {{ note: Decision, remedies?: Remedy[] }} props */
export function Fate({ note, remedies = [] }) {
  const tone = FATE_TONES[note.reason] ?? "";
  const parts = Object.entries(note.parts ?? {}).filter(([, share]) => Math.abs(share) >= 0.01);
  const reasons = [
    word("fateWhy", note.reason, ""),
    note.confidence !== null &&
      t("agent.confidence", { percent: Math.round(note.confidence * 100) }),
    ...parts.map(
      ([part, share]) => `${word("part", part)} ${number(Math.round(share * 100) / 100)}`,
    ),
    ...ACTION_COUNTS.map((key) => note[key] && t(`usage.${key}`, { count: note[key] })),
  ].filter(Boolean);
  return html`
    <li>
      <div>
        <${NoteLink} note=${note} />
        ${reasons.length > 0 &&
        html`
          <p class="hint">${reasons.join(" · ")}</p>
        `}
        ${MISSES.includes(note.reason) &&
        html`
          <div class="buttons start">
            ${remedies.map(
              (remedy) => html`
                <${Button} label=${labelOf(remedy, note)} onClick=${() => apply(remedy, note)} />
              `,
            )}
          </div>
        `}
      </div>
      <span class="badge ${tone}">${word("fate", note.reason)}</span>
    </li>
  `;
}
