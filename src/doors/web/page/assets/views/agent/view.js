// What the agent sees: the text that hooks would give, and why each note is in it or not.

import { Failure, get, noteRoute } from "../../lib/api.js";
import { useLive } from "../../lib/live.js";
import { adjust } from "../../lib/route.js";
import { actingIn, placeName, placesIn } from "../../lib/scopes.js";
import { t } from "../../lib/text.js";
import { html, withValue } from "../../lib/ui.js";
import { Callout, Page, Refusal, Section, Select } from "../../parts/controls.js";
import { Fate, Given } from "./given.js";

/** @typedef {import("./given.js").Remedy} Remedy */
/** @typedef {import("../../lib/api.js").Query} Query */

const ACTIVITY = /** @type {const} */ (["path", "command", "error"]);
const PROJECT = "project:";

/** @param {import("../index.js").ViewProps} props */
export default function Agent({ params }) {
  const { project, prompt = "", about = "" } = params;
  const where = actingIn(PROJECT + (project ?? ""));
  const typed = ACTIVITY.filter((name) => params[name]?.trim());
  const activity = Object.fromEntries(typed.map((name) => [name, params[name]]));
  /** @type {Remedy[]} */
  const cues = prompt.trim() ? [{ key: "cues", value: prompt.trim() }] : [];
  const { data, failure, isCurrent } = useLive(
    async (signal) => {
      /** @type {[import("../../types").Preview, import("../../types").ActionPreview | false]} */
      const [preview, action] = await Promise.all([
        get("/preview", { ...where, prompt }, signal),
        typed.length > 0 && get("/preview/action", { ...where, ...activity }, signal),
      ]);
      return { ...preview, action };
    },
    [where, prompt, activity],
  );
  const triggers = data?.action && isCurrent ? triggersFor(data.action, params.error) : [];
  const projects = placesIn("project").map(({ place }) => [
    place.slice(PROJECT.length),
    placeName(place),
  ]);
  /** @param {"prompt" | "path" | "command" | "error"} name */
  const field = (name) => html`
    <label class="field">
      <span>${t(`agent.${name}`)}</span>
      <input
        autocomplete="off"
        placeholder=${t(`agent.${name}Example`)}
        value=${params[name] ?? ""}
        onInput=${withValue((value) => adjust({ [name]: value }))}
      />
    </label>
  `;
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
        ${field("prompt")}
      </div>
      <div class="fields">${ACTIVITY.map(field)}</div>
      <${Refusal} failure=${failure} />
      ${data &&
      html`
        <div aria-busy=${!isCurrent}>
          ${data.degraded.map(
            (text) => html`
              <${Callout} tone="warning" text=${text} />
            `,
          )}
          ${data.action &&
          html`
            <${Given}
              title=${t(data.action.is_stopped ? "agent.stopped" : "agent.forAction")}
              text=${data.action.text}
              budget=${data.budget}
              notes=${data.action.notes}
            />
          `}
          ${prompt.trim() &&
          html`
            <${Given}
              title=${t("agent.forPrompt")}
              text=${data.text}
              budget=${data.budget}
              notes=${data.notes}
              remedies=${cues}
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
      <${Missing}
        about=${about}
        asked=${{ ...where, ...(typed.length > 0 ? activity : { prompt }) }}
        remedies=${typed.length > 0 ? triggers : cues}
      />
    <//>
  `;
}

/**
 * Lists the triggers that would bring a note at an action.
 * @param {import("../../types").ActionPreview} action
 * @returns {Remedy[]}
 */
function triggersFor({ paths, commands }, error = "") {
  const values = { paths, commands, errors: error.trim() ? [error.trim()] : [] };
  const keys = /** @type {const} */ (["paths", "commands", "errors"]);
  return keys.flatMap((key) => values[key].map((value) => ({ key, value })));
}

/**
 * Explains notes that are in no list, whatever their scope or status.
 * @param {{ about: string, asked: Query, remedies: Remedy[] }} props
 */
function Missing({ about, asked, remedies }) {
  const { data, failure } = useLive(
    async (signal) => {
      if (!about.trim()) return [];
      /** @type {{ results: import("../../types").Hit[] }} */
      const { results } = await get("/search", { q: about, status: "all", limit: 5 }, signal);
      return Promise.all(results.map((note) => explain(note, asked, signal)));
    },
    [about, asked],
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
              <${Fate} key=${note.path} note=${note} remedies=${remedies} />
            `,
          )}
        </ul>
      `}
    <//>
  `;
}

/**
 * A hook reads no other repository's notes, so the server does not find those.
 * @param {import("../../types").Hit} note
 * @param {Query} asked
 * @param {AbortSignal} signal
 * @returns {Promise<import("./given.js").Decision>}
 */
async function explain({ id, title, path }, asked, signal) {
  try {
    return { ...(await get(`${noteRoute(path)}/why`, asked, signal)), path };
  } catch (thrown) {
    if (Failure.of(thrown).code !== "not_found") throw thrown;
    return { id, title, path, reason: "other_scope", confidence: null, parts: null };
  }
}
