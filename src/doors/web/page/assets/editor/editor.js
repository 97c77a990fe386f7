// Writes a new note or edits one. What is typed outlasts a failed save, another view and a reload.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Failure } from "../lib/api.js";
import { change } from "../lib/changes.js";
import { draftKey, drafts, keepDraft } from "../lib/drafts.js";
import { MODIFIER } from "../lib/keys.js";
import { nameOf } from "../lib/route.js";
import { placeName } from "../lib/scopes.js";
import { t, word } from "../lib/text.js";
import { html } from "../lib/ui.js";
import { Button, Callout, Refusal } from "../parts/controls.js";
import { Dialog, dialog } from "../parts/dialog.js";
import {
  blank,
  draftOf,
  hidesText,
  isChanged,
  readVersion,
  rebased,
  save,
  saveCopy,
} from "./draft.js";
import { Properties, TriggerInputs } from "./fields.js";
import { TextWithLinks } from "./link-completion.js";

/** @typedef {import("./draft.js").Draft} Draft */

/**
 * @param {object} props
 * @param {string} [props.name] The note; without one, a new note in `place`.
 * @param {string} [props.place]
 * @param {(saved?: string, isStillTyping?: boolean) => void} props.onClose
 */
export default function Editor({ name, place = "global", onClose }) {
  const [key] = useState(() => (name ? (draftKey(name) ?? name) : `new ${place}`));
  const [draft, setDraft] = useState(
    /** @returns {Draft | null} */ () => drafts.value[key] ?? (name ? null : blank(place)),
  );
  const [theirs, setTheirs] = useState(/** @type {import("./draft.js").Version | null} */ (null));
  const [failure, setFailure] = useState(/** @type {Failure | undefined} */ (undefined));
  const [form, isSaving] = [useRef(/** @type {HTMLFormElement | null} */ (null)), useRef(false)];
  const latest = useRef(draft);
  latest.current = draft;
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
  /** @param {keyof typeof fields} field */
  const set = (field) => (/** @type {string} */ value) => {
    const next = { ...draft, fields: { ...fields, [field]: value } };
    keepDraft(key, isChanged(next) ? next : null);
    setDraft(next);
  };
  /** Returns what is typed now, which may be in an editor that was opened after this one. */
  const typedNow = () => (form.current?.isConnected ? latest.current : drafts.value[key]) ?? draft;
  /** @param {string} [saved] */
  function close(saved) {
    keepDraft(key, null);
    // A slow save may end after the person has gone elsewhere.
    if (form.current?.isConnected) onClose(saved);
  }
  /**
   * Makes what was typed during a save the next draft of the note that was saved.
   * @param {import("../types").Saved} saved
   */
  async function goOnWith(saved) {
    const newer = await readVersion(saved.path);
    const sent = { ...newer, fields, source: fields.text };
    const next = rebased({ ...typedNow(), base: sent }, newer);
    const isSameNote = newer.name === base?.name;
    keepDraft(key, null);
    keepDraft(isSameNote ? key : newer.name, next);
    setTheirs(null);
    if (isSameNote) setDraft(next);
    else if (form.current?.isConnected) onClose(newer.name, true);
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
      if (typedNow().fields === fields) close(nameOf(saved));
      else await goOnWith(saved);
    } catch (thrown) {
      if (base && Failure.of(thrown).code === "changed")
        await readVersion(base.name).then(setTheirs, fail);
      else fail(thrown);
    }
    isSaving.current = false;
  }
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    // Saving over the other version takes its own button, and never a second press of the keys.
    if (theirs) return;
    if (name && !isChanged(draft)) close();
    else attempt(() => save(draft));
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
        !base.isBroken &&
        !hidesText(base) &&
        !isChanged(draft) &&
        html`
          <${Button}
            look="quiet shrinks"
            icon="notes"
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
                onClick=${() => attempt(() => saveCopy(draft))}
              />
            </div>
          `}
          ${theirs &&
          html`
            <${Callout} tone="danger" text=${t("clash.title")} hint=${t("clash.text")} />
            ${otherFields(draft, theirs).map(
              ([label, value]) => html`
                <p class="verbatim">
                  <b>${t("clash.other")} · ${t(label)}</b>
                  ${value}
                </p>
              `,
            )}
            <div class="buttons start">
              <${Button}
                look="primary"
                label=${t("clash.both")}
                onClick=${() => attempt(() => saveCopy(draft), t("clash.kept"))}
              />
              <${Button}
                label=${t("clash.mine")}
                onClick=${() => attempt(() => save(rebased(draft, theirs)))}
              />
              <${Button} label=${t("clash.theirs")} onClick=${cancel} />
            </div>
          `}
          ${!isWhole &&
          html`
            <${Properties} fields=${fields} set=${set} />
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
              <${TextWithLinks}
                class=${isWhole ? "source" : undefined}
                required=${!base || !!base.fields.text}
                dir="auto"
                placeholder=${t("editor.placeholder")}
                value=${fields.text}
                onChange=${set("text")}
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
    ["editor.scope", "place"],
    ["editor.tags", "tags"],
    ["field.cues", "cues"],
    ["field.paths", "paths"],
    ["field.commands", "commands"],
    ["field.errors", "errors"],
    ["field.guard", "guard"],
  ]);
  return labels
    .filter(([, key]) => !isWhole && fields[key] !== theirs.fields[key])
    .map(([label, key]) => {
      const value = key === "place" ? placeName(theirs.fields.place) : theirs.fields[key];
      return /** @type {const} */ ([label, key === "guard" ? word("guard", value) : value]);
    });
}
