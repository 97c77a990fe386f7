// What is typed is never lost, and "Saved" is true.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { note, notes } from "./sample.mjs";
import { click, scenario, sees, slowDown } from "./session.mjs";

/** @typedef {import("./notebook.mjs").Home} Home */
/** @typedef {import("playwright-core").Page} Page */

const vault = [notes];
const save = (/** @type {Page} */ page) =>
  page.getByRole("button", { name: /^Save/ }).first().click();
const text = (/** @type {Page} */ page) => page.locator(".versions textarea").first();
const waitingNote = (/** @type {Home} */ home) =>
  home.show(JSON.parse(home.mam(["list", "--status", "candidate", "--json"])).results[0].id);

for (const isWhole of [true, false]) {
  scenario(
    `Keep both keeps every key${isWhole ? " of the whole file" : ""}`,
    {},
    async ({ home, page, open, expectError }) => {
      expectError(/409/);
      const keys = {
        project: "api",
        repo: "example.com/acme/api",
        agent: "ann",
        cues: ["old cue"],
      };
      const file = note(home, "mine", { title: "Old title", ...keys }, "Only for Ann.");
      await open("browse?note=mine&edit=1");
      if (isWhole) {
        await click(page, "Edit the whole file");
        await text(page).fill(
          home.read(file).replace("Old title", "New title").replace("old cue", "new cue"),
        );
      } else {
        await page.getByLabel("Title").fill("New title");
        await page.getByLabel("Cues").fill("new cue");
      }
      home.write(file, `${home.read(file)}And more.\n`);
      await save(page);
      await click(page, "Keep both: mine as a candidate");
      await sees(page, "Your version waits in Review");
      const { title, cues, agent, repo } = waitingNote(home);
      assert.deepEqual([title, cues, agent, repo], ["New title", ["new cue"], "ann", [keys.repo]]);
    },
  );
}

scenario(
  "a tag is removed, or the page says why not",
  {},
  async ({ home, page, open, expectError }) => {
    expectError(/400/);
    note(home, "tagged", { title: "Tagged", tags: ["two words"] }, "About #inline things.");
    await open("browse?note=tagged&edit=1");
    await page.getByLabel("Tags").fill("");
    await save(page);
    await sees(page, "is written in the note's text");
    await page.getByLabel("Tags").fill("inline");
    await page.keyboard.press("Control+Enter");
    await sees(page, "Saved", ".toasts");
    assert.deepEqual(home.show("tagged").tags, ["inline"]);
  },
);

scenario(
  "a new note that repeats a candidate keeps its title and type",
  {},
  async ({ home, page, open }) => {
    note(
      home,
      "first",
      { title: "Lint", status: "candidate" },
      "Run the linter before every push.",
    );
    await open("browse?edit=new");
    await page.getByLabel("Title").fill("Linting");
    await page.locator(".editor").getByLabel("Type").selectOption("decision");
    await text(page).fill("Run the linter before every push.");
    await save(page);
    await sees(page, "Linting", "#note-title");
    assert.deepEqual([home.show("first").type, home.show("first").status], ["decision", "active"]);
  },
);

for (const [address, route] of [
  ["note=money&edit=1", "**/notes/money"],
  ["edit=new", "**/remember"],
]) {
  scenario(
    `words typed during a slow save stay: ${address}`,
    { vault },
    async ({ home, page, open }) => {
      await open(`browse?${address}`);
      await text(page).fill("Zebras first.");
      await slowDown(page, route ?? "");
      await save(page);
      await text(page).fill("Zebras first. Then giraffes.");
      await sees(page, "Saved", ".toasts");
      await sees(page, "Unsaved", ".list");
      await page.waitForTimeout(2000);
      assert.equal(await text(page).inputValue(), "Zebras first. Then giraffes.");
      await save(page);
      await sees(page, "Then giraffes.", ".prose");
      assert.equal(home.mam(["search", "zebras"]).trim().split("\n").length, 1);
    },
  );
}

scenario("a key goes only when that is asked for", {}, async ({ home, page, open }) => {
  home.mam(["config", "set", "llm_key", "plain-words"]);
  const stored = () => fs.readFileSync(home.mam(["config", "path"]).trim(), "utf8");
  await open("settings");
  await page.locator("#setting-llm_key").pressSequentially("x");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Tab");
  await click(page, "Remove: Key");
  assert.match(stored(), /plain-words/);
  await click(page, "Remove");
  await sees(page, "Saved: Key");
  assert.doesNotMatch(stored(), /plain-words/);
});

scenario(
  "a draft shows on its note, keeps to its project and goes with a purge",
  { vault },
  async ({ home, page, open, expectError }) => {
    expectError(/404/);
    await open("browse?in=project:billing&edit=new");
    await text(page).fill("For billing only");
    await open("browse?in=project:storefront&edit=new");
    await page.getByLabel("Name").and(page.locator("[list]")).waitFor();
    assert.equal(await text(page).inputValue(), "");

    await open("browse?note=money&edit=1");
    await text(page).fill("Quokka");
    await open("browse?note=money");
    await sees(page, "are not saved");
    await sees(page, "Unsaved", ".list");
    home.mam(["purge", "money", "--yes"]);
    const isErased = () => !JSON.stringify({ ...sessionStorage }).includes("Quokka");
    for (let tries = 0; tries < 100 && !(await page.evaluate(isErased)); tries++)
      await page.waitForTimeout(60);
    assert.ok(await page.evaluate(isErased));
  },
);

scenario(
  "a note that was deleted meanwhile is saved again",
  { vault },
  async ({ home, page, open, expectError }) => {
    expectError(/404/);
    await open("browse?note=money&edit=1");
    await text(page).fill("Cents, always.");
    fs.rmSync(path.join(home.vault, "20-decisions/money.md"));
    await save(page);
    await click(page, "Save as a new note");
    await sees(page, "Cents, always.", ".prose");
    assert.deepEqual(
      [home.show("money").project, home.show("money").status],
      ["billing", "active"],
    );
  },
);

scenario("`[[` offers notes", { vault }, async ({ page, open }) => {
  await open("browse?edit=new");
  await text(page).pressSequentially("See [[webho");
  await page.getByRole("option", { name: "Webhooks can arrive twice", selected: true }).waitFor();
  await page.waitForTimeout(300);
  await page.keyboard.press("Enter");
  await page.keyboard.type(".");
  assert.equal(await text(page).inputValue(), "See [[webhooks|Webhooks can arrive twice]].");
});
