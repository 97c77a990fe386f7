// Writes a new note or edits one. What is typed outlasts a failed save, another view and a reload.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Failure } from "../lib/api.js";
import { change } from "../lib/changes.js";
import { MODIFIER } from "../lib/keys.js";
import { TYPES } from "../lib/scopes.js";
import { t, word } from "../lib/text.js";
import { html, stored, withValue } from "../lib/ui.js";
import { Button, Callout, Refusal, Select } from "../parts/controls.js";
import { Dialog, dialog } from "../parts/dialog.js";
import { PlacePicker } from "../parts/place-picker.js";
import { TRIGGER_KEYS } from "../parts/triggers.js";
import {
  blank,
  draftOf,
  hidesText,
  isChanged,
  readVersion,
  rebased,
  save,
  saveAsNew,
} from "./draft.js";

/** @typedef {import("./draft.js").Draft} Draft */

/**
 * @param {object} props
 * @param {string} [props.name] The note; without one, a new note in `place`.
 * @param {string} [props.place]
 * @param {import("../types").Counts} [props.counts]
 * @param {(saved?: string) => void} props.onClose
 */
export default function Editor({ name, place = "global", counts, onClose }) {
  const kept = stored("sessionStorage", `draft.${name ?? ""}`);
  const [draft, setDraft] = useState(
    /** @returns {Draft | null} */ () =>
      JSON.parse(kept.read() ?? "null") ?? (name ? null : blank(place)),
  );
  const [theirs, setTheirs] = useState(/** @type {import("./draft.js").Version | null} */ (null));
  const [failure, setFailure] = useState(/** @type {Failure | undefined} */ (undefined));
  const [form, isSaving] = [useRef(/** @type {HTMLFormElement | null} */ (null)), useRef(false)];
  const fail = (/** @type {unknown} */ thrown) => setFailure(Failure.of(thrown));
  useLayoutEffect(() => {
    if (name && !draft) readVersion(name).then((base) => setDraft(draftOf(base)), fail);
  }, []);
  useLayoutEffect(() => {
    form.current?.querySelector(name ? "textarea" : "input")?.focus();
  }, [!draft]);
  if (!draft) {
    return (
      failure &&
      html`
        <div class="column">
          <${Refusal} failure=${failure} />
          <${Button} label=${t("app.back")} onClick=${() => onClose()} />
        </div>
      `
    );
  }

  const { fields, base, isWhole } = draft;
  /** @param {keyof typeof fields} key */
  const set = (key) => (/** @type {string} */ value) => {
    const next = { ...draft, fields: { ...fields, [key]: value } };
    kept.write(isChanged(next) ? JSON.stringify(next) : null);
    setDraft(next);
  };
  /** @param {string} [saved] */
  function close(saved) {
    kept.write(null);
    onClose(saved);
  }
  /** @param {() => Promise<import("../types").Saved & { operation?: string }>} work */
  async function attempt(work, done = t("done.save")) {
    if (isSaving.current) return;
    isSaving.current = true;
    setFailure(undefined);
    try {
      const saved = await change(
        ({ verdict }) => (verdict === "conflict" ? t("saved.conflict") : done),
        work,
      );
      close(saved.id);
    } catch (thrown) {
      if (name && Failure.of(thrown).code === "changed")
        await readVersion(name).then(setTheirs, fail);
      else fail(thrown);
    }
    isSaving.current = false;
  }
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    // Saving over the other version takes its own button, and never a second press of the keys.
    if (theirs) return;
    if (name && !isChanged(draft)) close();
    else attempt(() => save(name, draft));
  };
  const cancel = () => {
    if (!isChanged(draft)) return close();
    dialog.set(html`
      <${Dialog}
        title=${t("editor.discardTitle")}
        action=${t("editor.discard")}
        isDangerous
        onAct=${async () => close()}
      />
    `);
  };
  const onKeyDown = (/** @type {KeyboardEvent} */ event) => {
    const isSave = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (event.isComposing || !(isSave || event.key === "Escape")) return;
    event.preventDefault();
    if (isSave) form.current?.requestSubmit();
    else cancel();
  };

  return html`
    <form class="pane editor" ref=${form} onSubmit=${submit} onKeyDown=${onKeyDown}>
      <div class="bar">
        <h2>${t(name ? "editor.editing" : "editor.new")}</h2>
        ${base &&
        !hidesText(base) &&
        !isChanged(draft) &&
        html`
          <${Button}
            look="quiet wide-only"
            label=${t(isWhole ? "editor.fields" : "editor.whole")}
            onClick=${() => setDraft(draftOf(base, !isWhole))}
          />
        `}
        <${Button} label=${t("app.cancel")} onClick=${cancel} />
        <${Button}
          type="submit"
          look="primary"
          label=${t("editor.save")}
          keys="${MODIFIER} ↵"
          disabled=${!!theirs}
        />
      </div>
      <div class="scroll">
        <div class="column">
          <${Refusal} failure=${failure} />
          ${failure?.code === "not_found" &&
          html`
            <div class="buttons start">
              <${Button}
                look="primary"
                label=${t("editor.saveAsNew")}
                onClick=${() => attempt(() => saveAsNew("/remember", draft))}
              />
            </div>
          `}
          ${theirs &&
          html`
            <${Callout} tone="danger" text=${t("clash.title")} hint=${t("clash.text")} />
            ${otherFields(draft, theirs).map(
              ([label, value]) => html`
                <p class="verbatim"><b>${t("clash.other")} · ${t(label)}</b> ${value}</p>
              `,
            )}
            <div class="buttons start">
              ${draftOf(theirs, isWhole).fields.text !== fields.text &&
              html`
                <${Button}
                  look="primary"
                  label=${t("clash.both")}
                  onClick=${() => attempt(() => saveAsNew("/notes", draft), t("clash.kept"))}
                />
              `}
              <${Button}
                label=${t("clash.mine")}
                onClick=${() => attempt(() => save(name, rebased(draft, theirs)))}
              />
              <${Button} label=${t("clash.theirs")} onClick=${cancel} />
            </div>
          `}
          ${!isWhole &&
          html`
            <${Properties} draft=${draft} counts=${counts} set=${set} />
          `}
          ${base &&
          hidesText(base) &&
          html`
            <p class="hint">${t("editor.hidden")}</p>
          `}
          <div class=${theirs ? "versions both" : "versions"}>
            <label>
              <span class=${theirs ? "caption" : "unseen"}>
                ${t(theirs ? "clash.yours" : "editor.text")}
              </span>
              <textarea
                class=${isWhole ? "source" : undefined}
                required
                dir="auto"
                placeholder=${t("editor.placeholder")}
                value=${fields.text}
                onInput=${withValue(set("text"))}
              />
            </label>
            ${theirs &&
            html`
              <label>
                <span class="caption">${t("clash.other")}</span>
                <textarea
                  class=${isWhole ? "source" : undefined}
                  readonly
                  dir="auto"
                  value=${draftOf(theirs, isWhole || undefined).fields.text}
                />
              </label>
            `}
          </div>
          ${!isWhole &&
          html`
            <${TriggerInputs} fields=${fields} set=${set} />
          `}
        </div>
      </div>
    </form>
  `;
}

/**
 * Lists the other version's fields, apart from its text, where they are not what is typed.
 * @param {Draft} draft
 * @param {import("./draft.js").Version} theirs
 */
function otherFields({ fields, isWhole }, theirs) {
  const labels = /** @type {const} */ ([
    ["editor.title", "title"],
    ["filter.type", "type"],
    ["editor.tags", "tags"],
    ["field.paths", "paths"],
    ["field.commands", "commands"],
    ["field.errors", "errors"],
    ["field.guard", "guard"],
  ]);
  return labels
    .filter(([, key]) => !isWhole && fields[key] !== theirs.fields[key])
    .map(([label, key]) => {
      const value = theirs.fields[key];
      return /** @type {const} */ ([label, key === "guard" ? word("guard", value) : value]);
    });
}

/**
 * @param {object} props
 * @param {Draft} props.draft
 * @param {import("../types").Counts} [props.counts]
 * @param {(key: keyof Draft["fields"]) => (value: string) => void} props.set
 */
function Properties({ draft: { fields, base }, counts, set }) {
  // Summaries are written by agents, and reference is only read.
  const types = TYPES.filter((type) => type !== "session" && type !== "reference");
  return html`
    <input
      class="title"
      dir="auto"
      aria-label=${t("editor.title")}
      placeholder=${t("editor.title")}
      value=${fields.title}
      onInput=${withValue(set("title"))}
    />
    <div class="fields">
      <label class="field">
        <span>${t("filter.type")}</span>
        <${Select}
          value=${fields.type}
          options=${types.map((type) => [type, word("type", type)])}
          onPick=${set("type")}
        />
      </label>
      ${!base &&
      html`
        <${PlacePicker} place=${fields.place} counts=${counts} onPick=${set("place")} />
      `}
      <label class="field">
        <span>${t("editor.tags")}</span>
        <input autocomplete="off" value=${fields.tags} onInput=${withValue(set("tags"))} />
      </label>
    </div>
  `;
}

/**
 * Shows a box for each kind of trigger, and the choice of guard.
 * @param {object} props
 * @param {Draft["fields"]} props.fields
 * @param {(key: keyof Draft["fields"]) => (value: string) => void} props.set
 */
function TriggerInputs({ fields, set }) {
  const guards = ["none", "once", "always"].map((guard) => [guard, word("guard", guard)]);
  return html`
    <p class="hint">${t("editor.triggers")}</p>
    <div class="fields trigger-inputs">
      ${TRIGGER_KEYS.map(
        (key) => html`
          <label class="field">
            <span>${t(`field.${key}`)}</span>
            <textarea spellcheck=${false} value=${fields[key]} onInput=${withValue(set(key))} />
          </label>
        `,
      )}
      <label class="field">
        <span>${t("field.guard")}</span>
        <${Select} value=${fields.guard} options=${guards} onPick=${set("guard")} />
      </label>
    </div>
  `;
}
