// The changes that ask first: moving a note, purging one, and forgetting a scope.

import { useEffect, useState } from "preact/hooks";
import { queryString, send } from "../../lib/api.js";
import { change, report } from "../../lib/changes.js";
import { draftKey, keepDraft } from "../../lib/drafts.js";
import { address, adjust, go } from "../../lib/route.js";
import { originOf, placeName, placeOf, splitPlace } from "../../lib/scopes.js";
import { t } from "../../lib/text.js";
import { html, withValue } from "../../lib/ui.js";
import { Dialog } from "../../parts/dialog.js";
import { PlacePicker } from "../../parts/place-picker.js";

/** @typedef {import("../../types").Note} Note */

/** @param {{ notes: Note[] }} props */
export function Move({ notes }) {
  const [first] = notes;
  const [place, setPlace] = useState(first ? placeOf(first) : "global");
  const { scope, name } = splitPlace(place);
  const revision = notes.length === 1 ? first?.revision : undefined;
  const move = () =>
    change(t("done.move", { place: placeName(place) }), () =>
      send("POST", `/batch${queryString(originOf(place))}`, {
        action: "edit",
        ids: notes.map((note) => note.path),
        changes: { scope, scope_name: name || undefined, revision },
      }),
    );
  return html`
    <${Dialog}
      title=${t("note.move")}
      action=${t("move.action")}
      onAct=${move}
      isReady=${notes.some((note) => placeOf(note) !== place)}
    >
      <p>${t("move.text", { count: notes.length, title: first?.title ?? "" })}</p>
      <div class="fields">
        <${PlacePicker} place=${place} onPick=${setPlace} />
      </div>
    <//>
  `;
}

/** @param {{ note: Note }} props */
export function Purge({ note }) {
  async function purge() {
    // Its operation is only a record, which nothing can undo.
    await change(t("done.purge"), () =>
      send("POST", "/purge", { ids: [note.path] }).then((purged) => ({
        notices: [t("purge.remains"), ...purged.out_of_reach],
      })),
    );
    keepDraft(draftKey(note.id, note.path) ?? note.path, null);
    adjust({ note: undefined });
  }
  return html`
    <${Dialog} title=${t("purge.title")} action=${t("note.purge")} onAct=${purge} isDangerous>
      <p>${t("purge.text", { title: note.title })}</p>
      <p class="hint">${t("purge.beyond")}</p>
    <//>
  `;
}

/** @param {{ place: string }} props */
export function ForgetScope({ place }) {
  const [typed, setTyped] = useState("");
  const [{ scope, name }, shown] = [splitPlace(place), placeName(place)];
  const whole = { scope, name: name || undefined };
  const route = `/scopes/forget${queryString(originOf(place))}`;
  const [count, setCount] = useState(0);
  useEffect(() => {
    send("POST", route, { ...whole, dry_run: true }).then((dry) => setCount(dry.count), report);
  }, []);
  async function forget() {
    await change(t("done.forgetScope", { count }), () => send("POST", route, whole));
    go(address("browse"));
  }
  return html`
    <${Dialog}
      title=${t("scope.forgetTitle", { place: shown })}
      action=${t("scope.forget")}
      onAct=${forget}
      isReady=${typed.trim() === shown}
      isDangerous
    >
      <p>${t("scope.forgetText", { count })}</p>
      <label class="field">
        <span>${t("scope.forgetType", { place: shown })}</span>
        <input autocomplete="off" value=${typed} onInput=${withValue(setTyped)} />
      </label>
    <//>
  `;
}
