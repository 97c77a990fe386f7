// Browse: the notes of a place, beside the one that is open.

import { useEffect, useRef, useState } from "preact/hooks";
import { drafts } from "../../lib/drafts.js";
import { useKeys } from "../../lib/keys.js";
import { addressWith, adjust, go, nameOf } from "../../lib/route.js";
import { placeName } from "../../lib/scopes.js";
import { t } from "../../lib/text.js";
import { html, useShared } from "../../lib/ui.js";
import { Button, Header } from "../../parts/controls.js";
import { dialog } from "../../parts/dialog.js";
import { ForgetScope } from "./dialogs.js";
import { Filters } from "./filters.js";
import { Groups, useGroups, Welcome } from "./list.js";
import { Editor, leaveEditor, NotePane } from "./note.js";

/** @param {import("../index.js").ViewProps} props */
export default function Browse({ params, counts }) {
  const [limits, setLimits] = useState({});
  const { data: found, failure, isCurrent } = useGroups(params, limits);
  const names = found?.groups.flatMap(({ notes }) => notes.map(nameOf)) ?? [];
  const open = useOpenNote(params, isCurrent ? names : undefined);
  // Enter can come before the results of what was typed.
  const [opensFirst, setOpensFirst] = useState(false);
  const openFirst = () => (isCurrent ? adjust({ note: names[0] }) : setOpensFirst(true));
  useEffect(() => {
    if (!opensFirst || !isCurrent) return;
    setOpensFirst(false);
    openFirst();
  }, [opensFirst, isCurrent]);
  /** @param {number} distance */
  function step(distance) {
    const next = names[names.indexOf(open ?? "") + distance];
    if (next) adjust({ note: next, at: undefined });
  }
  useKeys(
    t("view.browse"),
    params.edit
      ? []
      : [
          { keys: ["j", "ArrowDown"], label: t("keys.next"), run: () => step(1), repeats: true },
          { keys: ["k", "ArrowUp"], label: t("keys.previous"), run: () => step(-1), repeats: true },
          { keys: ["Escape"], label: t("app.back"), run: () => adjust({ note: undefined }) },
        ],
  );
  const place = params.in;
  const hasNewDraft = `new ${place ?? "global"}` in useShared(drafts) && params.edit !== "new";
  const isBlank = !!counts && Object.values(counts.by_status).every((count) => count === 0);
  const forgetScope = () =>
    dialog.set(html`
      <${ForgetScope} place=${place} />
    `);
  let detail =
    found &&
    html`
      <${Welcome} isBlank=${isBlank} />
    `;
  if (params.edit === "new") {
    detail = html`
      <${Editor} key=${place} place=${place} onClose=${leaveEditor} />
    `;
  } else if (open) {
    detail = html`
      <${NotePane} name=${open} query=${found?.query} at=${params.at} isEditing=${!!params.edit} />
    `;
  }
  return html`
    <div class="split" data-open=${params.note || params.edit ? "detail" : "list"}>
      <div class="pane list">
        <${Header} title=${place ? placeName(place) : t("browse.all")}>
          ${place &&
          html`
            <${Button}
              look="icon-only quiet"
              icon="archive"
              label=${t("scope.forget")}
              onClick=${forgetScope}
            />
          `}
          <${Button}
            icon="plus"
            label=${t(hasNewDraft ? "draft.resume" : "editor.new")}
            onClick=${() => go(addressWith({ edit: "new" }))}
          />
        <//>
        <${Filters} params=${params} counts=${counts} onEnter=${openFirst} />
        <div class="scroll" aria-busy=${!isCurrent}>
          <${Groups}
            found=${found}
            failure=${failure}
            params=${params}
            open=${open}
            isBlank=${isBlank}
            onMore=${(/** @type {object} */ more) => setLimits({ ...limits, ...more })}
          />
        </div>
      </div>
      <div class="pane detail">${detail}</div>
    </div>
  `;
}

/**
 * The note on show: the one in the address, or else the one that was on show already, so that a new
 * note never takes its place. Another search or filter starts at the top again.
 * @param {import("../../lib/route.js").Params} params
 * @param {string[] | undefined} names Those in the list, once it is the list for these `params`.
 */
function useOpenNote({ note, in: place, q, type, status, tag, agent }, names) {
  const shown = useRef({ list: "", name: /** @type {string | undefined} */ (undefined) });
  const list = JSON.stringify([place, q, type, status, tag, agent]);
  if (note) {
    shown.current = { list, name: note };
  } else if (names && (list !== shown.current.list || !names.includes(shown.current.name ?? ""))) {
    shown.current = { list, name: names[0] };
  }
  return shown.current.name;
}
