// Starts the page: the frame around the current view, and the keys that work everywhere.

import { options, render } from "preact";
import { useEffect } from "preact/hooks";
import { get } from "./lib/api.js";
import { undo } from "./lib/changes.js";
import { ignoreDoubleClicks } from "./lib/clicks.js";
import { dropPurgedDrafts } from "./lib/drafts.js";
import { useKeys } from "./lib/keys.js";
import { followChanges, onChange, useLive } from "./lib/live.js";
import { address, go, latestCounts, route } from "./lib/route.js";
import { chosenLanguage, language, speak, t, word } from "./lib/text.js";
import { html, useShared } from "./lib/ui.js";
import { Contained } from "./parts/contained.js";
import { drawer, Empty } from "./parts/controls.js";
import { dialog } from "./parts/dialog.js";
import { Banner, Toast } from "./parts/notices.js";
import { Shortcuts } from "./parts/shortcuts.js";
import { Sidebar } from "./parts/sidebar.js";
import { Editor } from "./views/browse/note.js";
import { VIEWS } from "./views/index.js";

/** By then the opening view has had the machine to itself. */
const SETTLED_MILLISECONDS = 500;

/** @param {import("./lib/route.js").Params} params Kept if Browse is open already. */
function browse(params) {
  const { view, params: current } = route.value;
  go(address("browse", { ...(view === "browse" ? current : {}), edit: undefined, ...params }));
}

function focusSearch() {
  const field = () => /** @type {HTMLInputElement | null} */ (document.querySelector("#search"));
  if (!field()?.checkVisibility({ visibilityProperty: true })) browse({ note: undefined });
  queueMicrotask(() => {
    field()?.focus();
    field()?.select();
  });
}

function App() {
  const { view, params } = useShared(route);
  const isDrawerOpen = useShared(drawer);
  const spoken = useShared(language);
  /** @type {{ data?: import("./types").Counts }} */
  const { data: counts } = useLive((signal) => get("/counts", {}, signal), []);
  // Every part that is drawn after this names its notes and places by them.
  latestCounts.value = counts;
  const help = () =>
    dialog.set(html`
      <${Shortcuts} />
    `);
  useKeys(t("keys.everywhere"), [
    { keys: ["/"], label: t("browse.search"), run: focusSearch },
    { keys: ["n"], label: t("editor.new"), run: () => browse({ edit: "new" }) },
    { keys: ["u"], label: t("undo.label"), run: () => undo() },
    { keys: ["?"], label: t("keys.title"), run: help },
    isDrawerOpen && { keys: ["Escape"], label: t("app.close"), run: () => drawer.set(false) },
  ]);
  useKeys(
    t("keys.go"),
    VIEWS.map(({ name, key }) => ({
      keys: [`g ${key}`],
      label: word("view", name),
      run: () => go(address(name)),
    })),
  );
  useEffect(() => void (document.title = `${word("view", view)} · mam`), [view, spoken]);
  useEffect(() => {
    if (isDrawerOpen) /** @type {HTMLElement | null} */ (document.querySelector("nav a"))?.focus();
  }, [isDrawerOpen]);
  const View = VIEWS.find(({ name }) => name === view)?.component;
  return html`
    <div class=${isDrawerOpen ? "app drawer-open" : "app"}>
      <button class="button skip" onClick=${() => document.querySelector("main")?.focus()}>
        ${t("app.skip")}
      </button>
      <${Sidebar} view=${view} place=${params.in} counts=${counts} onHelp=${help} />
      <div class="scrim" onClick=${() => drawer.set(false)}></div>
      <main tabindex="-1">
        <${Banner} />
        ${View
          ? html`
              <${Contained} key=${view} title=${word("view", view)} address=${location.hash}>
                <${View} params=${params} counts=${counts} />
              <//>
            `
          : html`
              <${Empty} icon="search" title=${t("app.noView")}>
                <a href="#/browse">${t("view.browse")}</a>
              <//>
            `}
        <${Toast} />
      </main>
      ${useShared(dialog)}
    </div>
  `;
}

// Drawn before the next key is read, so that quick keys act on what the last one left.
options.debounceRendering = queueMicrotask.bind(window);
ignoreDoubleClicks();
// If that fails, the next change tries again.
onChange(() => void dropPurgedDrafts().catch(() => {}));
await speak(chosenLanguage.read());
document.body.replaceChildren();
render(
  html`
    <${App} />
  `,
  document.body,
);
setTimeout(() => {
  followChanges();
  // Fetched now, so that a view opens at once, and also while the server is away.
  // A failure shows when the view is opened.
  Promise.allSettled(
    [Editor, ...VIEWS.map((view) => view.component)].map((it) => it.fetchCode?.()),
  );
}, SETTLED_MILLISECONDS);
