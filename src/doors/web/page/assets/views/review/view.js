// Review: the queue, beside the entry that is being decided.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { toast } from "../../lib/changes.js";
import { useKeys } from "../../lib/keys.js";
import { addressWith, adjust } from "../../lib/route.js";
import { t } from "../../lib/text.js";
import { html } from "../../lib/ui.js";
import { Button, Empty, Header, Refusal } from "../../parts/controls.js";
import { dialog } from "../../parts/dialog.js";
import { Move } from "../browse/dialogs.js";
import { Editor } from "../browse/note.js";
import { NoteCard, SelectionCard } from "./cards.js";
import { choicesFor, forSimilar } from "./choices.js";
import { ConflictCard } from "./conflict.js";
import { Entries } from "./list.js";
import { useQueue } from "./queue.js";

/** @typedef {import("./choices.js").Choice} Choice */

/** @param {import("../index.js").ViewProps} props */
export default function Review({ params }) {
  const { entries, unlisted, isLoaded, isCurrent, failure, showMore, showAll, settle } = useQueue();
  // A tick is for the text that was shown, and goes if that changes.
  const [marks, setMarks] = useState(/** @type {string[]} */ ([]));
  const markOf = (/** @type {import("./queue.js").Entry} */ entry) =>
    `${entry.key} ${"note" in entry ? entry.note.revision : ""}`;
  const ticked = entries.filter((entry) => marks.includes(markOf(entry))).map(({ key }) => key);
  const setTicked = (/** @type {string[]} */ keys) =>
    setMarks(entries.filter(({ key }) => keys.includes(key)).map(markOf));
  const place = usePlace(entries, params.item);
  const current = entries[place];
  const selection = entries.filter(({ key }) => ticked.includes(key));
  const subjects = selection.length > 0 || !current ? selection : [current];
  // Every action is about the subjects, which are what the card shows.
  const notes = subjects.flatMap((entry) => ("note" in entry ? [entry.note] : []));
  const [only] = subjects.length === 1 ? subjects : [];
  const file = only && ("note" in only ? only.note : only.conflict.notes[0])?.path;

  /** @param {Choice} choice */
  function choose(choice) {
    // On a narrow screen the first key only shows what would be decided.
    const isHidden = document.querySelector(".pane.detail")?.checkVisibility() === false;
    if (isHidden && selection.length === 0) return adjust({ item: current?.key });
    if (marks.length > selection.length) {
      setTicked(ticked);
      return toast.set({ text: t("review.tickChanged"), isError: true });
    }
    setTicked([]);
    // The button is about to stand for the next entry, so Space must not press it.
    document.querySelector("main")?.focus();
    // The address keeps the decided entry, so that an undo leads back to it.
    if (selection.length === 0) adjust({ item: current?.key });
    settle(subjects, choice.decide());
  }
  /** @param {number} distance */
  const step = (distance) => adjust({ item: entries.at((place + distance) % entries.length)?.key });
  /** @param {string} key */
  const tick = (key) =>
    setTicked(ticked.includes(key) ? ticked.filter((other) => other !== key) : [...ticked, key]);
  const candidates = entries.filter(({ group }) => group === "candidates").map(({ key }) => key);
  // Those that are not listed yet are fetched first, so that all of them are shown.
  const [ticksAll, setTicksAll] = useState(false);
  function tickAll() {
    if (unlisted === 0) return setTicked(selection.length === candidates.length ? [] : candidates);
    showAll();
    setTicksAll(true);
  }
  useLayoutEffect(() => {
    if (!ticksAll || !isCurrent) return;
    setTicksAll(false);
    setTicked(candidates);
  }, [ticksAll, isCurrent]);
  const edit = () => adjust({ item: only?.key, edit: file });
  const move = () =>
    dialog.set(html`
      <${Move} notes=${notes} />
    `);
  const choices = choicesFor(subjects);
  const [note] = notes;
  const closest = note && selection.length === 0 ? forSimilar(note, note.similar[0]) : [];
  useKeys(
    t("view.review"),
    params.edit || !current
      ? []
      : [
          ...[...choices, ...closest].map((choice) => ({
            keys: [choice.key],
            label: choice.label,
            run: () => choose(choice),
          })),
          only && { keys: ["e"], label: t("note.edit"), run: edit },
          note && { keys: ["o"], label: t("note.move"), run: move },
          {
            keys: ["s", "j", "ArrowDown"],
            label: t("review.skip"),
            run: () => step(1),
            repeats: true,
          },
          { keys: ["k", "ArrowUp"], label: t("keys.previous"), run: () => step(-1), repeats: true },
          current.group === "candidates" && {
            keys: ["x"],
            label: t("review.select"),
            run: () => tick(current.key),
          },
          { keys: ["a"], label: t("review.selectAll"), run: tickAll },
          { keys: ["Escape"], label: t("review.selectNone"), run: () => setTicked([]) },
        ],
  );

  if (!current && !params.edit) {
    return html`
      <div class="pane">
        <${Header} title=${t("view.review")} />
        <${Refusal} failure=${failure} />
        ${isLoaded &&
        unlisted === 0 &&
        html`
          <${Empty} icon="done" title=${t("review.none")} text=${t("review.noneText")} />
        `}
      </div>
    `;
  }
  const buttons = choices.map(
    (choice) => html`
      <${Button}
        key=${choice.key}
        look=${choice.look}
        label=${choice.label}
        keys=${choice.key}
        onClick=${() => choose(choice)}
      />
    `,
  );
  const card =
    current &&
    ("note" in current
      ? html`
          <${NoteCard} note=${current.note} onChoose=${choose} />
        `
      : html`
          <${ConflictCard} conflict=${current.conflict} />
        `);
  return html`
    <div class="split" data-open=${params.item ? "detail" : "list"}>
      <div class="pane list">
        <${Header} title=${t("view.review")}>
          ${selection.length > 0 &&
          html`
            <div class="buttons single-only">${buttons}</div>
          `}
          ${candidates.length > 1 &&
          selection.length === 0 &&
          html`
            <${Button} look="quiet" label=${t("review.selectAll")} onClick=${tickAll} />
          `}
        <//>
        <div class="scroll">
          <${Refusal} failure=${failure} />
          <${Entries} entries=${entries} current=${current} ticked=${ticked} onTick=${tick} />
          ${unlisted > 0 &&
          html`
            <${Button} look="quiet more" label=${t("app.more")} onClick=${showMore} />
          `}
        </div>
      </div>
      <div class="pane detail">
        ${params.edit
          ? html`
              <${Editor} key=${params.edit} name=${params.edit} onClose=${leaveEditor} />
            `
          : html`
              <div class="bar wraps">
                <${Button}
                  look="icon-only quiet single-only"
                  icon="back"
                  label=${t("app.back")}
                  href=${addressWith({ item: undefined })}
                />
                <span class="path">
                  ${t("review.place", {
                    place: place + 1,
                    total: entries.length + unlisted,
                  })}
                </span>
                ${selection.length > 0
                  ? html`
                      <${Button}
                        look="quiet"
                        label=${t("review.selectNone")}
                        onClick=${() => setTicked([])}
                      />
                    `
                  : html`
                      <${Button}
                        look="quiet wide-only"
                        label=${t("review.skip")}
                        keys="s"
                        onClick=${() => step(1)}
                      />
                      <${Button} look="quiet" label=${t("note.edit")} keys="e" onClick=${edit} />
                    `}
                ${note &&
                html`
                  <${Button} look="quiet" label=${t("move.action")} keys="o" onClick=${move} />
                `}
                <div class="buttons choices">
                  ${current?.group === "conflicts" ? buttons : buttons.toReversed()}
                </div>
              </div>
              <article class="scroll" key=${current?.key} tabindex="0" aria-labelledby="note-title">
                <div class="column roomy">
                  ${selection.length > 0
                    ? html`
                        <${SelectionCard} entries=${selection} />
                      `
                    : card}
                </div>
              </article>
            `}
      </div>
    </div>
  `;
}

/**
 * @param {string} [saved]
 * @param {boolean} [isStillTyping]
 */
const leaveEditor = (saved, isStillTyping) => adjust({ edit: isStillTyping ? saved : undefined });

/**
 * The place of the entry on show. One that arrives never takes it from the entry that is being
 * read, and when that one goes, the next moves up.
 * @param {import("./queue.js").Entry[]} entries
 * @param {string} [wanted]
 */
function usePlace(entries, wanted) {
  const shown = useRef({ key: "", place: 0 });
  const places = [wanted, shown.current.key].map((key) =>
    entries.findIndex((entry) => entry.key === key),
  );
  const place =
    places.find((found) => found >= 0) ??
    Math.max(0, Math.min(shown.current.place, entries.length - 1));
  shown.current = { key: entries[place]?.key ?? "", place };
  return place;
}
