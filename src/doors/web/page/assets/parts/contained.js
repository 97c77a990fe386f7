// Keeps an error in one view from taking down the rest of the page.

import { useEffect, useErrorBoundary } from "preact/hooks";
import { t } from "../lib/text.js";
import { html } from "../lib/ui.js";
import { Button, Empty, Header } from "./controls.js";

/**
 * Shows its children or their error, and tries again when `address` changes.
 * @param {{ title: string, address: string, children: import("../types").Markup }} props
 */
export function Contained({ title, address, children }) {
  const [error, tryAgain] = useErrorBoundary((thrown) => console.error(thrown));
  useEffect(() => (error ? tryAgain() : undefined), [address]);
  if (!error) return children;
  return html`
    <div class="pane">
      <${Header} title=${title} />
      <${Empty} icon="warning" title=${t("app.broken")} text=${String(error)}>
        <${Button} label=${t("app.reload")} onClick=${() => location.reload()} />
      <//>
    </div>
  `;
}
