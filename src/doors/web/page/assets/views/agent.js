// What the agent sees: the text that hooks would give, and why each note is in it or not.

import { get, noteRoute } from "../lib/api.js";
import { useLive } from "../lib/live.js";
import { adjust } from "../lib/route.js";
import { namesIn } from "../lib/scopes.js";
import { number, t, word } from "../lib/text.js";
import { html, withValue } from "../lib/ui.js";
import { Callout, NoteLink, Page, Refusal, Section, Select } from "../parts/controls.js";
import { ACTION_COUNTS } from "./health/usage.js";

/** @typedef {import("../types").Decision} Decision */

/** @type {Record<string, string>} */
const FATE_TONES = {
  given: "good",
  pointer: "accent",
  already_given: "accent",
  at_action: "accent",
  stopped: "warning",
};

/** @param {import("./index.js").ViewProps} props */
export default function Agent({ params: { project, prompt = "", about = "" }, counts }) {
  const { data, failure, isCurrent } = useLive(
    /** @returns {Promise<import("../types").Preview>} */
    (signal) => get("/preview", { project, prompt }, signal),
    [project, prompt],
  );
  const projects = namesIn(counts, "project").map((name) => [name, name]);
  return html`
    <${Page} title=${t("view.agent")} lead=${t("agent.lead")}>
      <div class="fields">
        <label class="field fixed">
          <span>${t("scope.project")}</span>
          <${Select}
            value=${project}
            options=${[["", t("agent.noProject")], ...projects]}
            onPick=${(/** @type {string} */ name) => adjust({ project: name })}
          />
        </label>
        <label class="field">
          <span>${t("agent.prompt")}</span>
          <input
            autocomplete="off"
            placeholder=${t("agent.example")}
            value=${prompt}
            onInput=${withValue((typed) => adjust({ prompt: typed }))}
          />
        </label>
      </div>
      <${Refusal} failure=${failure} />
      ${data &&
      html`
        <div aria-busy=${!isCurrent}>
          ${data.degraded.map(
            (text) => html`
              <${Callout} tone="warning" text=${text} />
            `,
          )}
          ${prompt.trim() &&
          html`
            <${Given}
              title=${t("agent.forPrompt")}
              text=${data.text}
              budget=${data.budget}
              notes=${data.notes}
            />
          `}
          <${Given}
            title=${t("agent.atStart")}
            text=${data.start}
            budget=${data.budget}
            notes=${data.brief}
            leftOut=${data.left_out}
          />
        </div>
      `}
      <${Missing} project=${project} prompt=${prompt} about=${about} />
    <//>
  `;
}

/**
 * @param {object} props
 * @param {string} props.title
 * @param {string} props.text
 * @param {number} props.budget
 * @param {Decision[]} props.notes
 * @param {number} [props.leftOut]
 */
function Given({ title, text, budget, notes, leftOut = 0 }) {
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
                  <${Fate} note=${note} />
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

/** @param {{ note: Decision }} props */
function Fate({ note }) {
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
      </div>
      <span class="badge ${tone}">${word("fate", note.reason)}</span>
    </li>
  `;
}

/**
 * Explains notes that are in neither list, whatever their scope or status.
 * @param {{ project?: string, prompt: string, about: string }} props
 */
function Missing({ project, prompt, about }) {
  const { data, failure } = useLive(
    async (signal) => {
      if (!about.trim()) return [];
      /** @type {{ results: import("../types").Hit[] }} */
      const { results } = await get("/search", { q: about, status: "all", limit: 5 }, signal);
      return Promise.all(results.map((note) => explain(note, { project, prompt }, signal)));
    },
    [project, prompt, about],
  );
  return html`
    <${Section} title=${t("agent.missing")}>
      <input
        type="search"
        aria-label=${t("agent.missingFind")}
        placeholder=${t("agent.missingFind")}
        value=${about}
        onInput=${withValue((typed) => adjust({ about: typed }))}
      />
      <${Refusal} failure=${failure} />
      ${!!data?.length &&
      html`
        <ul class="table-card">
          ${data.map(
            (note) => html`
              <${Fate} note=${note} />
            `,
          )}
        </ul>
      `}
    <//>
  `;
}

/**
 * From inside a project, the server does not admit that another project's note exists.
 * @param {import("../types").Hit} note
 * @param {{ project?: string, prompt: string }} asked
 * @param {AbortSignal} signal
 * @returns {Promise<Decision>}
 */
async function explain({ id, title, path, scope, project }, asked, signal) {
  const elsewhere = { id, title, reason: "other_scope", confidence: null, parts: null };
  if (scope === "project" && project?.toLowerCase() !== asked.project?.toLowerCase())
    return elsewhere;
  return get(`${noteRoute(path)}/why`, asked, signal).catch((refusal) =>
    refusal.code === "not_found" ? elsewhere : Promise.reject(refusal),
  );
}
