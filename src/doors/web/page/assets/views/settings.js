// Settings: this browser's own, then those of the settings file. A field is saved when it is left.

import { useRef, useState } from "preact/hooks";
import { connection, Failure, get, ROOT, send } from "../lib/api.js";
import { change, report } from "../lib/changes.js";
import { useLive } from "../lib/live.js";
import { chosenLanguage, LANGUAGES, speak, t, word } from "../lib/text.js";
import { html, stored, withValue } from "../lib/ui.js";
import { Button, Page, Refusal, Section, Select, Sentence } from "../parts/controls.js";
import { Dialog, dialog } from "../parts/dialog.js";
import { LanguageModelActions } from "./maintenance/language-model.js";

/** A setting is in the first group that takes its name, so a new one needs no change here. */
const GROUPS = {
  recall: /^(confirm_by|recall_limit|context_budget|user|include)$/,
  services: /^(embedding|rerank|provider)/,
  llm: /^llm_/,
  files: /^(vault|state_dir|index_path|folders|history_.*)$/,
  travel: /^(sync|telegram)_/,
  other: /./,
};
/** A running server keeps these places, and `folders` has several levels. */
const FIXED = ["vault", "state_dir", "index_path", "folders"];
const chosenTheme = stored("localStorage", "theme");

export default function Settings() {
  const { data, failure, reload } = useLive(
    /** @returns {Promise<import("../types").Settings>} */
    (signal) => get("/settings", {}, signal),
    [],
  );
  const groupOf = (/** @type {string} */ key) =>
    Object.entries(GROUPS).find(([, names]) => names.test(key))?.[0];
  const signOut = () =>
    fetch("/sign-out", { method: "POST" }).then(() => connection.set("signedOut"), report);
  return html`
    <${Page}
      title=${t("view.settings")}
      lead=${data ? t("settings.lead", { path: data.path }) : " "}
    >
      <${Appearance} />
      <${Refusal} failure=${failure} />
      ${data &&
      Object.keys(GROUPS).map(
        (group) => html`
          <${Section}
            key=${group}
            title=${word("settings", group)}
            aside=${group === "llm" &&
            html`
              <${LanguageModelActions} />
            `}
          >
            <ul class="table-card settings">
              ${Object.entries(data.settings)
                .filter(([key]) => groupOf(key) === group)
                .map(
                  ([key, value]) => html`
                    <${Setting}
                      key=${key}
                      name=${key}
                      value=${value}
                      isVariable=${data.from_variables.includes(key)}
                      onSaved=${reload}
                    />
                  `,
                )}
            </ul>
          <//>
        `,
      )}
      <${Section} title=${t("settings.account")}>
        <ul class="table-card settings">
          <li>
            <div>
              <b>${t("settings.backup")}</b>
              <p class="hint">${t("settings.backupText")}</p>
            </div>
            <${Button}
              icon="download"
              label=${t("settings.download")}
              href="${ROOT}/backup"
              download=""
            />
          </li>
          <li>
            <div>
              <b>${t("settings.signOut")}</b>
              <p class="hint"><${Sentence} text=${t("settings.signOutText")} /></p>
            </div>
            <${Button} label=${t("settings.signOut")} onClick=${signOut} />
          </li>
        </ul>
      <//>
    <//>
  `;
}

function Appearance() {
  const [theme, setTheme] = useState(chosenTheme.read() ?? "auto");
  const [language, setLanguage] = useState(chosenLanguage.read() ?? "");
  /** @param {string} picked */
  function pickTheme(picked) {
    document.documentElement.dataset.theme = picked;
    chosenTheme.write(picked);
    setTheme(picked);
  }
  /** @param {string} picked */
  function pickLanguage(picked) {
    chosenLanguage.write(picked || null);
    setLanguage(picked);
    speak(picked).catch(report);
  }
  return html`
    <${Section} title=${t("settings.appearance")}>
      <ul class="table-card settings">
        <li>
          <div><label for="theme">${t("settings.theme")}</label></div>
          <${Select}
            id="theme"
            value=${theme}
            onPick=${pickTheme}
            options=${["auto", "light", "dark"].map((name) => [name, word("theme", name)])}
          />
        </li>
        <li>
          <div><label for="language">${t("settings.language")}</label></div>
          <${Select}
            id="language"
            value=${language}
            onPick=${pickLanguage}
            options=${[["", t("theme.auto")], ...Object.entries(LANGUAGES)]}
          />
        </li>
      </ul>
    <//>
  `;
}

/**
 * As `mam config set` takes it.
 * @param {unknown} value
 */
function asTyped(value) {
  if (value === null || typeof value !== "object") return String(value ?? "");
  if (Object.keys(value).length === 0) return "";
  return Array.isArray(value) && !value.some((item) => String(item).includes(","))
    ? value.join(", ")
    : JSON.stringify(value);
}

/**
 * @param {object} props
 * @param {string} props.name
 * @param {unknown} props.value
 * @param {boolean} props.isVariable
 * @param {() => Promise<void>} props.onSaved
 */
function Setting({ name, value, isVariable, onSaved }) {
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  const [failure, setFailure] = useState(/** @type {Failure | undefined} */ (undefined));
  const [label, shown, isKey] = [word("setting", name), asTyped(value), /_(key|token)$/.test(name)];
  const sending = useRef(/** @type {string | null} */ (null));
  /** @param {string | null} text */
  async function save(text) {
    // Leaving the field after Enter is no second change.
    if (text !== null && text === sending.current) return;
    setFailure(undefined);
    // A key's field starts empty, so leaving it empty is no change.
    if (text === null || text === shown || (isKey && !text.trim())) return setTyped(null);
    await store(text);
  }
  /** @param {string} text */
  async function store(text) {
    setTyped(text);
    sending.current = text;
    try {
      await change(t("done.setting", { label }), () =>
        send("PATCH", "/settings", { key: name, value: text }),
      );
      await onSaved();
      setTyped((now) => (now === text ? null : now));
    } catch (thrown) {
      setFailure(Failure.of(thrown));
    }
    sending.current = null;
  }
  const askToRemove = () =>
    dialog.set(html`
      <${Dialog}
        title=${t("settings.removeTitle", { label })}
        action=${t("settings.remove")}
        isDangerous
        onAct=${() => store("")}
      >
        <p>${t("settings.removeText")}</p>
      <//>
    `);
  /** @param {KeyboardEvent} event */
  const saveOnEnter = (event) => event.key === "Enter" && !event.isComposing && save(typed);
  const common = { id: `setting-${name}`, disabled: isVariable };
  // What is shown of a key is its mask, which must never be saved in its place.
  let control = html`
    <input
      ...${common}
      type=${isKey && typed && !typed.startsWith("$") ? "password" : "text"}
      autocomplete="off"
      spellcheck=${false}
      readonly=${FIXED.includes(name)}
      placeholder=${(isKey && shown) || t("settings.unset")}
      value=${typed ?? (isKey ? "" : shown)}
      onInput=${withValue(setTyped)}
      onBlur=${() => save(typed)}
      onKeyDown=${saveOnEnter}
    />
  `;
  if (typeof value === "boolean") {
    control = html`
      <input
        ...${common}
        type="checkbox"
        role="switch"
        checked=${(typed ?? shown) === "true"}
        onChange=${() => save(String(!value))}
      />
    `;
  } else if (name === "llm_preset") {
    control = html`
      <${Select}
        ...${common}
        value=${typed ?? shown}
        options=${[
          ["", t("settings.unset")],
          ["deepseek", "DeepSeek"],
          ["openai", "OpenAI"],
          ["local", t("llm.local")],
        ]}
        onPick=${save}
      />
    `;
  } else if (name === "confirm_by") {
    control = html`
      <${Select}
        ...${common}
        value=${typed ?? shown}
        options=${["anyone", "human"].map((who) => [who, word("confirmBy", who)])}
        onPick=${save}
      />
    `;
  }
  const about = isVariable
    ? t("settings.variable", { name: name.toUpperCase() })
    : word("about", name, "");
  return html`
    <li>
      <div>
        <label for=${common.id}>${label}</label>
        ${about &&
        html`
          <p class="hint"><${Sentence} text=${about} /></p>
        `}
      </div>
      ${isKey &&
      shown &&
      !isVariable &&
      html`
        <${Button}
          look="icon-only quiet"
          icon="trash"
          label="${t("settings.remove")}: ${label}"
          onClick=${askToRemove}
        />
      `}
      ${control}
      <${Refusal} failure=${failure} />
    </li>
  `;
}
