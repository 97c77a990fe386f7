// A note reads as it does in Obsidian.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { note, obsidianNote } from "./sample.mjs";
import { assertUsable, scenario, sees } from "./session.mjs";

scenario("Obsidian's own marks are drawn", { vault: [obsidianNote] }, async ({ page, open }) => {
  await open("browse?note=marks");
  await sees(page, "Mind the gap", ".prose aside[data-kind=warning] > header");
  await sees(page, "Tip", ".prose details:not([open]) > summary");
  await sees(page, "very", ".prose mark strong");
  await sees(page, "a == b and c == d", ".prose p");
  await sees(page, "https://example.com/a_(b)", ".prose a[target]");
  await sees(page, "the label", ".prose td.right a");
  await sees(page, "/", ".prose .task-state");
  assert.deepEqual(await page.locator(".footnotes > li").allTextContents(), [
    "Said inline",
    "Said below",
  ]);
  assert.doesNotMatch(String(await page.locator(".prose").textContent()), /\^rule|\[!|\[\^/);
  const sizes = await page
    .locator(".prose [class^=level-]")
    .evaluateAll((all) => all.map((heading) => globalThis.getComputedStyle(heading).fontSize));
  assert.equal(new Set(sizes).size, 6);
  await assertUsable(page);
});

scenario("a link leads to its heading or its block", {}, async ({ home, page, open }) => {
  const filler = "Filler.\n\n".repeat(80);
  note(
    home,
    "long",
    { title: "Long" },
    `[[#Far below]]\n\n${filler}## Far, below!\n\n${filler}The end ^end\n\n${filler}`,
  );
  note(home, "short", { title: "Short" }, "[[long#^end|block]] and [[long#Far below|heading]]");
  for (const [from, link, text] of [
    ["short", "block", "The end"],
    ["short", "heading", "Far, below!"],
    ["long", "#Far below", "Far, below!"],
  ]) {
    await open(`browse?note=${from}`);
    await page.locator(".prose").getByRole("link", { name: link }).click();
    const box = await page.locator(".prose").getByText(String(text)).boundingBox();
    assert.ok(box && box.y > 0 && box.y < 300, `${link}: ${box?.y}`);
  }
});

scenario("a note outside the memory opens in Obsidian", {}, async ({ home, page, open }) => {
  const outside = path.join(home.vault, "../Diary/Q&A 一.md");
  fs.mkdirSync(path.join(home.vault, "../.obsidian"));
  home.write("../Diary/Q&A 一.md", "Private");
  note(home, "linking", { title: "Linking" }, "[[Q&A 一#Last week]] and [[Nowhere]]");
  await open("browse?note=linking");
  await sees(page, "Nowhere", ".unresolved");
  const links = {
    ".prose a": `${outside}#Last week`,
    ".bar a[href^=obsidian]": home.show("linking").file,
  };
  for (const [selector, file] of Object.entries(links)) {
    // Obsidian's manual gives `obsidian://open?path=`, with every reserved character encoded.
    const address = String(await page.locator(selector).getAttribute("href"));
    assert.match(address, /^obsidian:\/\/open\?path=[\w.%-]+$/);
    assert.equal(new URL(address).searchParams.get("path"), file);
  }
});
