// Every state has a way on, and what is to be decided is on show.

import assert from "node:assert/strict";
import { note, notes } from "./sample.mjs";
import { assertUsable, click, intercept, scenario, sees } from "./session.mjs";

const vault = [notes];
const PHONE = { viewport: { width: 390, height: 760 } };
/** A value for each setting that is typed, where `7` will not do. */
const TYPED = [
  [/_url$/, "http://127.0.0.1:9/v1"],
  [/^telegram_users$/, "12345, 678"],
  [/^sync_every$/, "15m"],
  [/^sync_remote$/, "/nowhere/memory.git"],
  [/^(context_budget|port)$/, "4321"],
  [/^include$/, "a, b"],
  [/_(model|key|token)$|^user$/, "plain-words"],
];

scenario("every setting makes a round trip", {}, async ({ page, open }) => {
  await open("settings");
  await page.locator("#setting-port").waitFor();
  const fields = page.locator("input[id^=setting-][type=text]:not([readonly])");
  /** @type {Map<string, string>} */
  const typed = new Map();
  for (const id of await fields.evaluateAll((all) => all.map((field) => field.id))) {
    const name = id.replace("setting-", "");
    const value = String(TYPED.find(([pattern]) => name.match(pattern ?? ""))?.[1] ?? "7");
    await page.locator(`#${id}`).fill(value);
    const saved = page.waitForResponse((answer) => answer.request().method() === "PATCH");
    await page.keyboard.press("Enter");
    assert.equal((await saved).status(), 200, name);
    typed.set(id, /_(key|token)$/.test(name) ? "" : value);
  }
  await page.reload();
  assert.ok(typed.size > 20);
  for (const [id, value] of typed)
    assert.equal(await page.locator(`#${id}`).inputValue(), value, id);
});

scenario(
  "an error in one view leaves the others",
  { vault },
  async ({ page, open, expectError }) => {
    expectError(/TypeError|Error/);
    await intercept(page, "**/api/v1/settings", (route) =>
      route.fulfill({ json: { settings: null } }),
    );
    await open("settings");
    await sees(page, "This view has failed");
    await page.getByRole("link", { name: "Browse" }).click();
    await sees(page, "Queues run on Postgres", "#note-title");
  },
);

scenario("conflict markers can be edited out", {}, async ({ home, page, open }) => {
  const both = "<<<<<<< ours\nAt noon\n=======\nAt night\n>>>>>>> theirs";
  const file = note(home, "deploys", { title: "Deploys" }, both);
  await open("review");
  await click(page, "Edit");
  await page.getByLabel("Text").fill(home.read(file).replace(both, "At night"));
  await page.keyboard.press("Control+Enter");
  await sees(page, "Nothing to review");
});

scenario(
  "two notes with one id open, and Health leads to them",
  {},
  async ({ home, page, open, expectError }) => {
    expectError(/409/);
    for (const name of ["One", "Other"])
      home.write(`30-learnings/${name}.md`, `---\nid: same\n---\nText of ${name}\n`);
    await open("browse?note=same");
    await page.getByRole("link", { name: "30-learnings/Other.md" }).click();
    await sees(page, "Text of Other", ".prose");
    await page.locator(".list").getByText("Text of One").click();
    await sees(page, "Text of One", ".prose");
    await open("health");
    await page.locator(".findings").getByRole("link").first().click();
    await sees(page, "Text of", ".prose");
  },
);

/** @param {import("playwright-core").Page} page */
async function confirmBringBack(page) {
  await page.waitForTimeout(550);
  await page.getByRole("dialog").getByRole("button", { name: "Bring back" }).click();
}

scenario("bringing back undoes every later version and merge", {}, async ({ home, page, open }) => {
  /** @param {string[]} words */
  const remember = (...words) => JSON.parse(home.mam(["remember", "--json", ...words])).id;
  const [first, other] = [remember("Queues are in Redis."), remember("Mail goes out hourly.")];
  const second = remember("Jobs wait in Kafka.", "--supersedes", first, "--supersedes", other);
  const third = remember("Postgres holds all background work.", "--supersedes", second);
  await open(`browse?note=${first}`);
  await click(page, "Bring back");
  await confirmBringBack(page);
  await sees(page, "holds again");
  const statuses = [first, other, second, third].map((id) => home.show(id).status);
  assert.deepEqual(statuses, ["active", "active", "superseded", "deprecated"]);
});

scenario("a replaced or expired note is brought back", { vault }, async ({ home, page, open }) => {
  note(home, "over", { title: "Freeze", expires: "2020-01-01" }, "No deploys this week.");
  for (const id of ["redis", "over"]) {
    await open(`browse?note=${id}`);
    await sees(page, home.show(id).title, "#note-title");
    await click(page, "Bring back");
    if (id === "redis") await confirmBringBack(page);
    await sees(page, `“${home.show(id).title}” holds again`);
    assert.equal(home.show(id).status, "active");
  }
  assert.equal(home.show("queues").status, "deprecated");
});

scenario("a long diff is shown to its end", {}, async ({ home, page, open }) => {
  home.mam(["remember", Array.from({ length: 600 }, (_, line) => `Line ${line}`).join("\n")]);
  await open("history");
  await page.locator(".operation").click();
  await page.getByRole("button", { name: /more lines/ }).click();
  await sees(page, "Line 599", ".diff");
});

scenario("a phone keeps its place, and edits the whole file", PHONE, async ({ home, page }) => {
  for (let number = 0; number < 30; number++)
    note(home, `n${number}`, { title: `Rule ${number}`, hours: number + 1 }, `Word${number}`);
  await page.getByRole("link", { name: /Rule 25/ }).click();
  await click(page, "Edit");
  await click(page, "Edit the whole file");
  await assertUsable(page);
  await click(page, "Cancel");
  await page.evaluate("history.back()");
  await sees(page, "Rule 25", ".list");
  assert.ok((await page.locator(".list .scroll").evaluate((list) => list.scrollTop)) > 500);
});

scenario(
  "a conflict shows every version and its header",
  { vault },
  async ({ home, page, open }) => {
    const original = home.read("30-learnings/images.md");
    const copy = (/** @type {number} */ day) =>
      `30-learnings/images.sync-conflict-2026010${day}-120000-ABCDEFG.md`;
    home.write(
      copy(1),
      original.replace("three", "four").replace("---\n", "---\npinned: true\nowner: ann\n"),
    );
    home.write(copy(2), original.replace("three", "five"));
    note(
      home,
      "never",
      { title: "Never", project: "storefront" },
      "Never deploy the storefront on Fridays before noon.",
    );
    await open("review");
    for (const text of [
      "three widths",
      "four widths",
      "five widths",
      "owner: ann",
      "Pinned",
      "docs-site",
    ])
      await sees(page, text, ".conflict-versions");
    await sees(page, /^2$/, ".sidebar .urgent");
    await assertUsable(page);
  },
);

scenario(
  "a project is one however it is spelled, and two origins are two",
  {},
  async ({ home, page }) => {
    note(home, "a", { title: "Upper", project: "Shop" }, "A");
    note(home, "b", { title: "Lower", project: "shop" }, "B");
    for (const owner of ["acme", "bolt"])
      note(
        home,
        owner,
        { title: `Of ${owner}`, project: "api", repo: `example.com/${owner}/api` },
        owner,
      );
    await page.locator(".sidebar").getByRole("link", { name: "api (bolt)" }).click();
    await sees(page, "Of bolt", "#note-title");
    assert.deepEqual(await page.locator(".list .row-title").allTextContents(), ["Of bolt"]);
    assert.equal(await page.locator(".sidebar").getByRole("link", { name: /shop/i }).count(), 1);
  },
);
