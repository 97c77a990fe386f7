// Shows the files, commands and errors that bring a note to an agent, and the note's guard.

import { get, noteRoute } from "../lib/api.js";
import { useLive } from "../lib/live.js";
import { list, t, word } from "../lib/text.js";
import { html } from "../lib/ui.js";
import { Refusal } from "./controls.js";

/** @typedef {import("../types").Field} Field */

/** The keys that hold a list of triggers. */
export const TRIGGER_KEYS = /** @type {const} */ (["paths", "commands", "errors"]);
/** The counts of how notes helped an agent as it acted. */
export const ACTION_COUNTS = /** @type {const} */ ([
  "given_at_actions",
  "calls_stopped",
  "failures_answered",
]);
export const HELP_COUNTS = /** @type {const} */ (["given_at_prompts", ...ACTION_COUNTS, "repeats"]);

/**
 * Shows a note's triggers and guard in full, or nothing if it has none.
 * @param {{ note: import("../types").Triggers }} props
 */
export function Triggers({ note }) {
  /** @type {Field[]} */
  const fields = TRIGGER_KEYS.map((key) => ({ key, values: note[key] ?? [] }));
  for (const key of /** @type {const} */ (["guard", "unconfirmed_guard"])) {
    const guard = note[key];
    if (guard) fields.push({ key, values: [guard] });
  }
  return html`
    <${FieldList} fields=${fields} />
  `;
}

/**
 * Reads a note of which only the path is known, and shows its triggers and guard.
 * @param {{ path: string }} props
 */
export function TriggersOfFile({ path }) {
  const { data, failure } = useLive((signal) => get(noteRoute(path), {}, signal), [path]);
  return html`
    <${Refusal} failure=${failure} />
    <${Triggers} note=${data ?? {}} />
  `;
}

/**
 * Says in a sentence when agents get an active note, and how often they have.
 * @param {{ note: import("../types").Note }} props
 */
export function Arrival({ note }) {
  /** @type {{ data?: import("../types").UseCounts }} */
  const { data: help } = useLive(
    (signal) => get(`${noteRoute(note.path)}/use`, {}, signal),
    [note.path],
  );
  const occasions = TRIGGER_KEYS.filter((key) => note[key]).map((key) => t(`arrival.${key}`));
  const isAtStart = note.pinned || note.type === "preferences";
  if (note.type === "session") occasions.push(t("arrival.summary"));
  else if (isAtStart) occasions.unshift(t("arrival.start"));
  else if (occasions.length === 0) occasions.push(t("arrival.room"));
  if (note.type !== "session") occasions.push(t("arrival.prompt"));
  const counts = HELP_COUNTS.filter((key) => help?.[key]);
  const soFar = counts.map((key) => t(`usage.${key}`, { count: help?.[key] ?? 0 })).join(" · ");
  const when = t("arrival.sentence", { occasions: list(occasions) });
  return html`
    <p class="hint arrival">${when} ${help && (soFar || t("arrival.never"))}</p>
  `;
}

/**
 * Shows a row for each field that has values.
 * @param {{ fields: Field[] }} props
 */
export function FieldList({ fields }) {
  const filled = fields.filter(({ values }) => values.length > 0);
  if (filled.length === 0) return null;
  return html`
    <dl class="field-list">
      ${filled.map(
        ({ key, values }) => html`
          <dt>${word("field", key)}</dt>
          <dd>${values.map((value) => fieldValue(key, value))}</dd>
        `,
      )}
    </dl>
  `;
}

/**
 * Shows a guard or a pin in words, and any other value exactly as it is stored.
 * @param {string} key
 * @param {string} value
 */
function fieldValue(key, value) {
  if (key === "pinned") return t("app.on");
  if (key === "guard" || key === "unconfirmed_guard") {
    return html`
      <b class="guard">${word("guard", value)}</b>
    `;
  }
  return html`
    <code>${value}</code>
  `;
}
