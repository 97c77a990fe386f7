// One modal dialog at a time. The browser keeps the focus inside it, and gives it back.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Failure } from "../lib/api.js";
import { t } from "../lib/text.js";
import { html, Shared } from "../lib/ui.js";
import { Button, Refusal } from "./controls.js";

/** @typedef {import("../types").Markup} Markup */

export const dialog = new Shared(/** @type {Markup} */ (null));

/**
 * With an `action` it is a form, which stays open and says why if `onAct` fails.
 * @param {object} props
 * @param {string} props.title
 * @param {string} [props.action]
 * @param {() => Promise<unknown>} [props.onAct]
 * @param {boolean} [props.isDangerous]
 * @param {boolean} [props.isReady]
 * @param {string} [props.look]
 * @param {Markup} props.children
 */
export function Dialog({ title, action, onAct, isDangerous, isReady = true, look, children }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const [state, setState] = useState(/** @type {{ isBusy?: boolean, failure?: Failure }} */ ({}));
  useLayoutEffect(() => element.current?.showModal(), []);
  function close() {
    element.current?.close();
    dialog.set(null);
  }
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (!isReady || state.isBusy) return;
    setState({ isBusy: true });
    onAct?.().then(close, (thrown) => setState({ failure: Failure.of(thrown) }));
  }
  return html`
    <dialog ref=${element} class=${look} aria-labelledby="dialog-title" onCancel=${close}>
      <form onSubmit=${submit}>
        <h2 id="dialog-title">${title}</h2>
        ${children}
        <${Refusal} failure=${state.failure} />
        <div class="buttons">
          <${Button} label=${t(action ? "app.cancel" : "app.close")} onClick=${close} />
          ${action &&
          html`
            <${Button}
              type="submit"
              look=${isDangerous ? "danger" : "primary"}
              label=${action}
              disabled=${!isReady}
            />
          `}
        </div>
      </form>
    </dialog>
  `;
}
