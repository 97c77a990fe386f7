// Clashing saves, a server that goes away, hostile notes, and used links.

import assert from "node:assert/strict";
import { note, notes } from "./sample.mjs";
import { assertUsable, click, scenario, sees } from "./session.mjs";

const FILE = "10-projects/staging.md";

scenario(
  "a save over an outside edit shows both versions and loses neither",
  { vault: [notes] },
  async ({ home, page, open, expectError }) => {
    expectError(/409/);
    /**
     * @param {string} mine
     * @param {string} theirs
     */
    async function clash(mine, theirs) {
      await open("browse?note=staging&edit=1");
      await page.getByLabel("Text").fill(mine);
      home.write(FILE, `${home.read(FILE)}${theirs}\n`);
      await page.keyboard.press("Control+Enter");
      assert.match(await page.getByLabel("Now in the vault").inputValue(), new RegExp(theirs));
      assert.equal(await page.getByLabel("Your version").inputValue(), mine);
      await page.keyboard.press("Control+Enter");
      assert.match(home.read(FILE), new RegExp(theirs));
    }
    await clash("Ask before a reset.", "Seeded from fixtures.");
    await assertUsable(page);
    await click(page, "Keep both: mine as a candidate");
    await sees(page, "Your version waits in Review");
    assert.match(home.mam(["list", "--status", "candidate", "--json"]), /Ask before a reset/);
    assert.match(home.read(FILE), /Seeded from fixtures/);

    await clash("Staging is gone.", "It has two replicas.");
    await click(page, "Save mine");
    await sees(page, "Staging is gone.", ".prose");
    await open("history");
    await page
      .getByRole("button", { name: /Edited/ })
      .first()
      .click();
    await sees(page, "It has two replicas.", ".diff del");
  },
);

scenario("an edit keeps a file's comments and line ends", {}, async ({ home, page, open }) => {
  const text =
    "\ufeff---\r\nid: odd-one\r\n# mine\r\n---\r\nUse port 80.\r\n%% a secret plan %%\r\n";
  home.write("30-learnings/odd.md", text);
  await open("browse?note=odd-one&edit=1");
  const field = page.getByLabel("Text");
  await field.fill((await field.inputValue()).replace("80", "8080"));
  await page.keyboard.press("Control+Enter");
  await sees(page, "Use port 8080.", ".prose");
  assert.equal(home.read("30-learnings/odd.md"), text.replace("80", "8080"));
});

scenario(
  "a lost connection shows a banner, and what was typed outlasts it",
  { vault: [notes] },
  async ({ home, page, open, expectError }) => {
    expectError(/net::ERR_/);
    await open("browse?note=staging&edit=1");
    await page.getByLabel("Text").fill("Typed while it was down.");
    // A file that is still on its way when the server stops would fail for good.
    await page.waitForFunction(() =>
      performance.getEntriesByType("resource").some(({ name }) => name.endsWith("charts.js")),
    );
    home.mam(["stop"]);
    await sees(page, "The server is not answering");
    await page.keyboard.press("Control+Enter");
    await sees(page, "The server did not answer.");
    home.link(new URL(page.url()).port);
    await page.locator(".banner").waitFor({ state: "detached" });
    await page.reload();
    await page.getByLabel("Text").press("Control+Enter");
    await sees(page, "Typed while it was down.", ".prose");
  },
);

scenario("a note's text, title, tags and links stay text", {}, async ({ home, page, open }) => {
  const markup = "<img src=x onerror=window.ran=1>";
  const body = [
    "<script>window.ran = 1</script>",
    `Inline ${markup} and <a href="javascript:window.ran=1">a tag</a>.`,
    "[one](javascript:window.ran=1) [two](JaVa&#x53;cript:window.ran=1) <javascript:window.ran=1>",
    "[three](data:text/html,hello) [four](/sign-out) [[javascript:window.ran=1]]",
    "![remote](https://images.invalid/pixel.png)",
    "<style>body { display: none }</style>",
  ].join("\n\n");
  const keys = { title: markup, tags: ['"><b>tag'], project: "<i>shop</i>", proposed_by: markup };
  note(home, "hostile", keys, body);
  note(home, "hostile-too", { ...keys, status: "candidate" }, `${body}\n\nOne more line.`);
  home.mam(["pin", "hostile"]);
  const project = encodeURIComponent(keys.project);
  for (const address of ["review", "history", `agent?project=${project}`, "browse?q=onerror"]) {
    await open(address);
    await sees(page, markup, address === "history" ? ".operations" : `main :is(.beside, .prose)`);
    assert.equal(await page.locator("body :is(img, script, style, i, iframe)").count(), 0);
  }
  await sees(page, "<script>window.ran = 1</script>", ".prose");
  const links = await page
    .locator(".prose a")
    .evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  assert.deepEqual(links, [
    "#/browse?q=onerror&note=%5B%5B%2Fsign-out%5D%5D",
    "https://images.invalid/pixel.png",
  ]);
  assert.equal(await page.evaluate("window.ran"), undefined);
});

scenario(
  "a sign-in link works once, and leaves nothing in the address bar",
  {},
  async ({ home, page, open, expectError }) => {
    expectError(/401/);
    assert.match(page.url(), /^http:\/\/127\.0\.0\.1:\d+\/$/);
    assert.equal(await page.evaluate("document.cookie"), "");
    const link = home.link();
    await page.goto(link);
    await open("settings");
    await click(page, "Sign out");
    await sees(page, "You are signed out");
    await page.goto(link);
    await sees(page, "Sign in from your terminal");
    await assertUsable(page);
  },
);

scenario(
  "a new note that repeats another is not lost, nor discarded unasked",
  { vault: [notes] },
  async ({ page }) => {
    const text = "A short imperative subject, and the reason in the body.";
    await page.keyboard.press("n");
    await page.getByLabel("Text").fill(text);
    await page.keyboard.press("Control+Enter");
    await sees(page, "A note already says this");
    await page.keyboard.press("Escape");
    await sees(page, "Discard what you typed?");
    await page.keyboard.press("Escape");
    assert.equal(await page.getByLabel("Text").inputValue(), text);
  },
);
