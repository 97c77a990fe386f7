// What the page says unasked: the banner of a lost connection, and the toast after a change.

import { useEffect } from "preact/hooks";
import { connection } from "../lib/api.js";
import { toast, undo } from "../lib/changes.js";
import { t } from "../lib/text.js";
import { html, useShared } from "../lib/ui.js";
import { Button, Sentence } from "./controls.js";
import { Icon } from "./icon.js";

const TOAST_MILLISECONDS = 6000;

export function Banner() {
  const state = useShared(connection);
  return (
    state !== "up" &&
    html`
      <div class="banner" role="alert">
        <${Icon} name="warning" />
        <p><${Sentence} text=${t(`connection.${state}`)} /></p>
      </div>
    `
  );
}

/** One with something to read stays until it is closed. */
export function Toast() {
  const shown = useShared(toast);
  useEffect(() => {
    if (!shown || shown.isError || shown.hint) return undefined;
    const timer = setTimeout(() => toast.set(null), TOAST_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [shown]);
  return html`
    <div class="toasts" role="status">
      ${shown &&
      html`
        <div class=${shown.isError ? "toast failed" : "toast"}>
          <${Icon} name=${shown.isError ? "warning" : "done"} />
          <div>
            <p><${Sentence} text=${shown.text} /></p>
            ${shown.hint &&
            html`
              <p class="hint"><${Sentence} text=${shown.hint} /></p>
            `}
          </div>
          ${shown.canUndo &&
          html`
            <${Button} label=${t("undo.label")} keys="u" onClick=${() => undo()} />
          `}
          <${Button}
            look="icon-only quiet"
            icon="close"
            label=${t("app.close")}
            onClick=${() => toast.set(null)}
          />
        </div>
      `}
    </div>
  `;
}
