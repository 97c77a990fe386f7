// The views of one column, and every view in each look and language.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { notes, waiting } from "./sample.mjs";
import { assertUsable, click, scenario, sees } from "./session.mjs";

/** @param {import("./notebook.mjs").Home} home */
const pinned = (home) => home.mam(["pin", "money"]);

scenario(
  "the preview is the hook's own text, with reasons",
  { vault: [notes, waiting] },
  async ({ home, page, open }) => {
    await open("agent");
    await page.getByRole("combobox").selectOption("billing");
    await sees(page, "Money is stored in cents", "pre");
    const cwd = `${home.root}/billing`;
    execFileSync("git", ["init", "--quiet", cwd]);
    const start = JSON.stringify({
      hook_event_name: "SessionStart",
      session_id: "one",
      cwd,
    });
    const hook = JSON.parse(home.mam(["hook", "claude"], start));
    const text = hook.hookSpecificOutput.additionalContext;
    assert.equal(await page.locator("pre").textContent(), text);
    await sees(
      page,
      `${new TextEncoder().encode(text).length.toLocaleString("en")} of 9,000 bytes`,
    );
    await page.getByLabel("Prompt").fill("how do we round the invoice total?");
    await sees(page, "Has it already");
    await page.getByLabel("Find it").fill("webhooks");
    await sees(page, "Other scope");
  },
);

scenario(
  "history shows a diff, and rolls back to the exact bytes",
  { vault: [notes] },
  async ({ home, page, open }) => {
    const before = home.read("20-decisions/money.md");
    home.mam(["edit", "money", "--text", "Amounts are decimals."]);
    await open("history");
    await page.getByRole("button", { name: /Edited/ }).click();
    await sees(page, "decimals", ".diff ins");
    await click(page, "Roll back");
    await sees(page, "Undone", ".operations");
    assert.equal(home.read("20-decisions/money.md"), before);
  },
);

scenario(
  "health has findings with remedies, hosts and charts",
  { vault: [notes] },
  async ({ home, page, open }) => {
    home.mam(["install", "--agent", "claude"]);
    home.write("30-learnings/broken.md", "---\nimportance: very\n---\nText.\n");
    await open("health");
    await sees(page, "30-learnings/broken.md:2");
    await sees(page, "a number from 0 to 1");
    await sees(page, "No contact yet");
    home.mam(
      ["hook", "claude"],
      JSON.stringify({ hook_event_name: "SessionStart", session_id: "one" }),
    );
    await click(page, "Rebuild");
    await sees(page, "Last contact");
    await sees(page, /^11$/, ".growth");
    await page.locator(".bars").getByRole("link", { name: "Decision 3" }).click();
    await sees(page, "Deploy window", ".list");
  },
);

scenario(
  "settings are saved, keys stay masked, and the look is kept",
  {},
  async ({ home, page, open, expectError }) => {
    expectError(/400/);
    await open("settings");
    const limit = page.getByLabel("Notes in a search");
    await limit.fill("900");
    await limit.press("Enter");
    await sees(page, "between 1 and 100");
    assert.equal(await limit.inputValue(), "900");
    await limit.fill("12");
    await limit.press("Enter");
    await sees(page, "Saved: Notes in a search");
    await page.getByLabel("Reranker key").fill("plain words");
    await page.keyboard.press("Control+Enter");
    await sees(page, "Saved: Reranker key");
    assert.match(home.read(home.mam(["config", "path"]).trim()), /recall_limit: 12\n.*plain words/);

    const token = page.getByLabel("Telegram bot token", { exact: true });
    await token.fill("123:abc");
    assert.equal(await token.getAttribute("type"), "password");
    await token.press("Enter");
    await sees(page, "Saved: Telegram bot token");
    const labels = await page.locator(".settings label").allTextContents();
    assert.deepEqual(
      labels.filter((label) => label.includes("_")),
      [],
    );

    await page.getByLabel("Theme").selectOption("dark");
    await page.getByLabel("Language").selectOption("de");
    await sees(page, "Einstellungen", "h1");
    await page.reload();
    assert.equal(await page.getByLabel("Reranker: Schlüssel", { exact: true }).inputValue(), "");
    assert.doesNotMatch(await page.content(), /plain words/);
    assert.equal(await page.evaluate("getComputedStyle(document.body).colorScheme"), "dark");
  },
);

/** Each address, with something that is there once it has loaded. */
const FULL = {
  "browse?note=queues": ".ties",
  "browse?in=project:billing": ".divider",
  "browse?edit=new": "textarea",
  "review?item=inbox/new-deploys.md": ".proposed",
  "agent?project=billing&prompt=invoice": "pre",
  history: ".operations",
  health: ".growth",
  settings: "#setting-port",
};
const phone = { width: 360, height: 740 };
const LOOKS = /** @type {const} */ ([
  ["English, light", "All notes", {}],
  ["Chinese, dark", "全部笔记", { locale: "zh-CN", colorScheme: "dark" }],
  ["German, on a phone", "Alle Notizen", { locale: "de-AT", viewport: phone }],
]);

for (const [look, title, options] of LOOKS) {
  scenario(
    `every view is usable: ${look}`,
    { vault: [notes, waiting, pinned], ...options },
    async ({ page, open }) => {
      await sees(page, title, "h1");
      for (const [address, loaded] of Object.entries(FULL)) {
        await open(address);
        await page.locator(loaded).first().waitFor();
        await assertUsable(page);
      }
      await page.keyboard.press("?");
      await page.getByRole("dialog").waitFor();
      await assertUsable(page);
    },
  );
}

scenario(
  "an empty vault teaches the next step, also on a phone",
  { viewport: phone },
  async ({ page }) => {
    await sees(page, "mam setup");
    const lessons = {
      Review: "mam propose",
      History: "No changes yet",
      Health: "No agent is connected",
    };
    for (const [view, lesson] of Object.entries(lessons)) {
      await click(page, "Menu");
      await page.getByRole("link", { name: view }).click();
      await sees(page, lesson);
      await assertUsable(page);
    }
  },
);
