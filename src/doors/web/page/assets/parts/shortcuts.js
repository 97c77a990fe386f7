// The list that `?` opens.

import { activeGroups, MODIFIER } from "../lib/keys.js";
import { t } from "../lib/text.js";
import { html } from "../lib/ui.js";
import { Dialog } from "./dialog.js";

export function Shortcuts() {
  const editing = [
    { label: t("editor.save"), keys: [`${MODIFIER} ↵`] },
    { label: t("app.cancel"), keys: ["Escape"] },
  ];
  const groups = [...activeGroups(), { title: t("keys.editing"), shortcuts: editing }];
  /** @param {{ label: string, keys: string[] }} shortcut */
  const row = ({ label, keys: [first = ""] }) => html`
    <div>
      <dt>${label}</dt>
      <dd>
        ${first.split(" ").map(
          (key) => html`
            <kbd>${key.replace("Escape", "Esc")}</kbd>
          `,
        )}
      </dd>
    </div>
  `;
  return html`
    <${Dialog} title=${t("keys.title")} look="wide">
      <div class="shortcuts">
        ${groups
          .filter(({ shortcuts }) => shortcuts.length > 0)
          .map(
            ({ title, shortcuts }) => html`
              <section>
                <h3>${title}</h3>
                <dl>${shortcuts.map(row)}</dl>
              </section>
            `,
          )}
      </div>
    <//>
  `;
}
