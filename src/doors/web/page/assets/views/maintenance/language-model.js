// The two things to do with the language model, under its settings.

import { useState } from "preact/hooks";
import { get, send } from "../../lib/api.js";
import { report, toast } from "../../lib/changes.js";
import { address } from "../../lib/route.js";
import { t } from "../../lib/text.js";
import { html } from "../../lib/ui.js";
import { Button } from "../../parts/controls.js";
import { dreamed } from "./view.js";

async function check() {
  const { model } = await send("POST", "/language-model/check");
  toast.set({ text: model ? t("llm.answers", { model }) : t("llm.unset") });
}

async function dream() {
  const { token } = await get("/tidy");
  dreamed.set({ plan: await send("POST", "/tidy/dream"), over: token });
  location.assign(address("maintenance", {}));
}

export function LanguageModelActions() {
  const [isBusy, setBusy] = useState(false);
  /** @param {() => Promise<void>} work */
  async function run(work) {
    setBusy(true);
    await work().catch(report);
    setBusy(false);
  }
  return html`<div class="buttons">
    <${Button} label=${t("llm.check")} disabled=${isBusy} onClick=${() => run(check)} />
    <${Button} label=${t("llm.dream")} disabled=${isBusy} onClick=${() => run(dream)} />
  </div>`;
}
