// Keeps an error in one view from taking down the rest of the page.

import { useErrorBoundary } from "preact/hooks";
import { t } from "../lib/text.js";
import { html } from "../lib/ui.js";
import { Button, Empty, Header } from "./controls.js";

/** @param {{ title: string, children: import("../types").Markup }} props */
export function Contained({ title, children }) {
  const [error] = useErrorBoundary((thrown) => console.error(thrown));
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
