// One note, with what can be done to it.

import { get, noteRoute, send } from "../../lib/api.js";
import { change, decide, report } from "../../lib/changes.js";
import { draftKey, drafts } from "../../lib/drafts.js";
import { useKeys } from "../../lib/keys.js";
import { useLive } from "../../lib/live.js";
import { inObsidian } from "../../lib/obsidian.js";
import { addressWith, adjust, nameOf } from "../../lib/route.js";
import { placeOf } from "../../lib/scopes.js";
import { clock, day, t, word } from "../../lib/text.js";
import { html, lazy, useShared } from "../../lib/ui.js";
import {
  Button,
  Callout,
  Empty,
  InRepository,
  NoteLink,
  Place,
  Status,
  Time,
  Type,
} from "../../parts/controls.js";
import { Dialog, dialog } from "../../parts/dialog.js";
import { Markdown } from "../../parts/markdown.js";
import { Arrival, Triggers, TriggersOfFile } from "../../parts/triggers.js";
import { Move, Purge } from "./dialogs.js";
import { Ties } from "./ties.js";

/** @typedef {import("../../types").Reading} Reading */

export const Editor = lazy(() => import("../../editor/editor.js"));

/**
 * Shows the note that was saved, and goes on editing it if more has been typed meanwhile.
 * @param {string} [saved]
 * @param {boolean} [isStillTyping]
 */
export const leaveEditor = (saved, isStillTyping) =>
  adjust({ ...(saved && { note: saved }), edit: isStillTyping ? "1" : undefined });

const Back = () => html`
  <${Button}
    look="icon-only quiet single-only"
    icon="back"
    label=${t("app.back")}
    href=${addressWith({ note: undefined })}
  />
`;

/** @param {{ name: string, query?: string, at?: string, isEditing: boolean }} props */
export function NotePane({ name, query, at, isEditing }) {
  const { data, failure, isCurrent } = useLive(
    async (signal) => {
      /** @type {[Reading, import("../../types").Links]} */
      const [note, links] = await Promise.all([
        get(`${noteRoute(name)}/rendered`, { q: query }, signal),
        get(`${noteRoute(name)}/links`, {}, signal),
      ]);
      return { name, note, links };
    },
    [name, query],
  );
  if (isEditing) {
    return html`
      <${Editor} key=${name} name=${name} onClose=${leaveEditor} />
    `;
  }
  if (!data) {
    const isGone = failure?.code === "not_found";
    return (
      failure &&
      html`
        <div class="bar"><${Back} /></div>
        <${Empty}
          icon="search"
          title=${t("note.missing")}
          text=${isGone ? t("note.missingText") : failure.message}
        >
          ${failure.code === "ambiguous" &&
          html`
            <${Namesakes} id=${name} />
          `}
          <${Unsaved} names=${[name]} />
        <//>
      `
    );
  }
  const { note, links } = data;
  return html`
    <${Actions} note=${note} isReady=${data.name === name} />
    <article
      class="scroll"
      key=${nameOf(note)}
      tabindex="0"
      aria-labelledby="note-title"
      aria-busy=${!isCurrent}
    >
      <div class="column">
        <h2 id="note-title" class="title" dir="auto">${note.title}</h2>
        <${Facts} note=${note} />
        <${Triggers} note=${note} />
        ${note.status === "active" &&
        html`
          <${Arrival} note=${note} />
        `}
        <${Unsaved} names=${[nameOf(note), note.path]} />
        ${note.status === "candidate" &&
        links.supersedes.map(
          (old) => html`
            <${Replaced} key=${old.path} old=${old} />
          `,
        )}
        <${Standing} note=${note} />
        <${GuardSwitch} note=${note} />
        <${Markdown} note=${note} links=${links} at=${at} />
        <${Ties} note=${note} links=${links} />
      </div>
    </article>
  `;
}

/**
 * Lists the files that have one id, so that each can be opened.
 * @param {{ id: string }} props
 */
function Namesakes({ id }) {
  /** @type {{ data?: { conflicts: import("../../types").Conflict[] } }} */
  const { data } = useLive((signal) => get("/conflicts", {}, signal), []);
  const notes = data?.conflicts.flatMap((found) => (found.kind === "same_id" ? found.notes : []));
  return notes
    ?.filter((note) => note.id.toLowerCase() === id.toLowerCase())
    .map(
      (note) => html`
        <p><${NoteLink} note=${{ id: note.path, title: note.path }} /></p>
      `,
    );
}

/**
 * Says that the note with one of these names has a draft, and leads back to that.
 * @param {{ names: string[] }} props
 */
function Unsaved({ names }) {
  useShared(drafts);
  return (
    !!draftKey(...names) &&
    html`
      <${Callout} tone="warning" text=${t("draft.text")}>
        <${Button} label=${t("draft.resume")} onClick=${() => leaveEditor(names[0], true)} />
      <//>
    `
  );
}

/**
 * No key acts while the note on show is not yet the chosen one.
 * @param {{ note: Reading, isReady: boolean }} props
 */
function Actions({ note, isReady }) {
  // The note stays open, although the change may take it out of the list.
  const keeping = (/** @type {() => unknown} */ run) => () => {
    adjust({ note: nameOf(note) });
    return run();
  };
  const pin = note.pinned ? "unpin" : "pin";
  const [isOurs, isActive] = [note.status !== "reference", note.status === "active"];
  const isInVault = isOurs && !note.repository;
  const isShareable = isInVault && isActive && note.scope === "project" && note.type !== "session";
  const actions = [
    isOurs && { icon: "pencil", key: "e", label: t("note.edit"), run: () => adjust({ edit: "1" }) },
    isActive && { icon: "pin", key: "p", label: t(`note.${pin}`), run: () => decide(pin, [note]) },
    isShareable && {
      icon: "share",
      key: "t",
      label: t("note.share"),
      run: () => decide("share", [note]),
    },
    isInVault && {
      icon: "move",
      key: "m",
      label: t("note.move"),
      run: () =>
        dialog.set(html`
          <${Move} notes=${[note]} />
        `),
    },
    isActive && {
      icon: "archive",
      key: "f",
      label: t("note.forget"),
      run: () => decide("forget", [note]),
    },
    isInVault && {
      icon: "trash",
      key: "#",
      label: t("note.purge"),
      run: () =>
        dialog.set(html`
          <${Purge} note=${note} />
        `),
    },
  ].filter((action) => !!action);
  const obsidian = inObsidian(note.file);
  const opening = { keys: ["o"], label: t("note.obsidian"), run: () => location.assign(obsidian) };
  useKeys(
    t("keys.note"),
    !isReady
      ? []
      : [
          ...actions.map(({ key, label, run }) => ({ keys: [key], label, run: keeping(run) })),
          ...(note.repository ? [] : [opening]),
        ],
  );
  return html`
    <div class="bar">
      <${Back} />
      <span class="path clip" title=${note.file}>${note.path}</span>
      ${actions.map(
        ({ icon, key, label, run }) => html`
          <${Button}
            key=${key}
            look="icon-only quiet"
            icon=${icon}
            keys=${key}
            label=${label}
            onClick=${keeping(run)}
          />
        `,
      )}
      ${!note.repository &&
      html`
        <${Button} look="shrinks" icon="out" label=${t("note.obsidian")} href=${obsidian} />
      `}
    </div>
  `;
}

/** @param {{ note: import("../../types").Note }} props */
export const Facts = ({ note }) => html`
  <div class="facts">
    <${Status} status=${note.status} />
    ${note.pinned &&
    html`
      <span class="badge accent">${t("note.pinned")}</span>
    `}
    <${Type} type=${note.type} />
    <${Place} place=${placeOf(note)} />
    <${InRepository} note=${note} />
    ${note.proposed_by &&
    html`
      <span>${t("note.by", { agent: note.proposed_by })}</span>
    `}
    ${note.agent &&
    html`
      <span>${t("note.owner", { agent: note.agent })}</span>
    `}
    <${Time} time=${note.updated} />
    ${note.expires &&
    html`
      <span>${t("note.expires", { day: day(note.expires) })}</span>
    `}
    ${note.tags?.map(
      (tag) => html`
        <a class="tag" href="#/browse?tag=${encodeURIComponent(tag)}">#${tag}</a>
      `,
    )}
  </div>
`;

/**
 * Shows the triggers and guard of a note that a candidate replaces, since confirming the candidate
 * hands them on or ends them.
 * @param {{ old: import("../../types").NoteName }} props
 */
const Replaced = ({ old }) => html`
  <div class="inherited">
    <p class="caption">${t("ties.supersedes")}: ${old.title}</p>
    <${TriggersOfFile} path=${old.path} />
  </div>
`;

/**
 * Says that agents are not given a note, and offers the way to change that.
 * @param {{ note: Reading }} props
 */
function Standing({ note }) {
  const text = word("standing", note.status, "");
  const button = (/** @type {"confirm" | "reject"} */ action, /** @type {string} */ label) => html`
    <${Button}
      label=${label}
      onClick=${() => {
        adjust({ note: nameOf(note) });
        return decide(action, [note]);
      }}
    />
  `;
  function bringBack() {
    adjust({ note: nameOf(note) });
    return change(t("done.bringBack", { title: note.title }), () =>
      send("POST", `${noteRoute(note.path)}/bring-back`, {}, note.revision),
    );
  }
  const askFirst = () =>
    dialog.set(html`
      <${Dialog} title=${t("bringBack.title")} action=${t("note.restore")} onAct=${bringBack}>
        <p>${t("bringBack.text")}</p>
      <//>
    `);
  const onBringBack = note.status === "superseded" ? askFirst : () => bringBack().catch(report);
  return (
    text &&
    html`
      <${Callout} text=${text}>
        ${note.status === "candidate" && [
          button("confirm", t("review.confirm")),
          button("reject", t("review.reject")),
        ]}
        ${["deprecated", "rejected"].includes(note.status) && button("confirm", t("note.restore"))}
        ${["superseded", "expired"].includes(note.status) &&
        html`
          <${Button} label=${t("note.restore")} onClick=${onBringBack} />
        `}
      <//>
    `
  );
}

/**
 * Says whether an active note's guard is lifted, and offers to lift it or to put it back.
 * @param {{ note: Reading }} props
 */
function GuardSwitch({ note }) {
  if (!note.guard || note.status !== "active") return null;
  const until = note.lifted_until;
  function toggle() {
    const done = t(until ? "done.endLift" : "done.lift", { title: note.title });
    const body = until ? { off: true } : {};
    return change(done, () => send("POST", `${noteRoute(note.path)}/lift`, body)).catch(report);
  }
  return html`
    <${Callout}
      tone=${until ? "warning" : ""}
      text=${until ? t("note.lifted", { time: clock(until) }) : t("note.guarding")}
    >
      <${Button} label=${t(until ? "note.endLift" : "note.lift")} onClick=${toggle} />
    <//>
  `;
}
