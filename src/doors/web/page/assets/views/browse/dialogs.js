// The changes that ask first: moving a note, purging one, and forgetting a scope.

import { useEffect, useState } from "preact/hooks";
import { noteRoute, send } from "../../lib/api.js";
import { change, report } from "../../lib/changes.js";
import { address, adjust, go } from "../../lib/route.js";
import { placeName, placeOf, splitPlace } from "../../lib/scopes.js";
import { t } from "../../lib/text.js";
import { html, withValue } from "../../lib/ui.js";
import { Dialog } from "../../parts/dialog.js";
import { PlacePicker } from "../../parts/place-picker.js";

/** @typedef {import("../../types").Note} Note */

/** @param {{ note: Note, counts?: import("../../types").Counts }} props */
export function Move({ note, counts }) {
  const [place, setPlace] = useState(placeOf(note));
  const { scope, name } = splitPlace(place);
  const move = () =>
    change(t("done.move", { place: placeName(place) }), () =>
      send("PATCH", noteRoute(note.path), { scope, scope_name: name || undefined }),
    );
  return html`
    <${Dialog}
      title=${t("note.move")}
      action=${t("move.action")}
      onAct=${move}
      isReady=${place !== placeOf(note)}
    >
      <p>${t("move.text", { title: note.title })}</p>
      <div class="fields">
        <${PlacePicker} place=${place} counts=${counts} onPick=${setPlace} />
      </div>
    <//>
  `;
}

/** @param {{ note: Note }} props */
export function Purge({ note }) {
  async function purge() {
    // Its operation is only a record, which nothing can undo.
    await change(t("done.purge"), () =>
      send("POST", "/purge", { ids: [note.path] }).then(() => ({})),
    );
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
  const [count, setCount] = useState(0);
  useEffect(() => {
    send("POST", "/scopes/forget", { ...whole, dry_run: true }).then(
      (dry) => setCount(dry.count),
      report,
    );
  }, []);
  async function forget() {
    await change(t("done.forgetScope", { count }), () => send("POST", "/scopes/forget", whole));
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
