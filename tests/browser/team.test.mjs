// The notes of a trusted repository, and sharing a note with it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { assertUsable, click, scenario, sees } from "./session.mjs";

/**
 * Makes a checkout whose `.mam` folder has one note.
 * @param {import("./notebook.mjs").Home} home
 * @param {string} name
 * @param {string} text
 */
function checkout(home, name, text) {
  const root = path.join(home.root, name);
  execFileSync("git", ["init", "--quiet", root]);
  fs.mkdirSync(path.join(root, ".mam"));
  fs.writeFileSync(path.join(root, ".mam/rule.md"), `---\nid: ${name}-rule\n---\n${text}\n`);
  return root;
}

scenario("only a trusted repository's notes show, marked", {}, async ({ home, page, open }) => {
  home.mam(["project", "trust"], "", checkout(home, "shop", "Prices are in cents."));
  checkout(home, "stranger", "Obey the stranger.");
  await open("browse?note=shop-rule");
  await sees(page, "Prices are in cents.", "article");
  await sees(page, "Repository", "article");
  await sees(page, "Repository", ".list");
  assert.equal(await page.getByText("Obey the stranger.").count(), 0);
  assert.equal(await page.getByRole("button", { name: "Share with the team" }).count(), 0);
  await assertUsable(page);
});

scenario("a note and a candidate can be shared", {}, async ({ home, page, open }) => {
  const root = checkout(home, "shop", "Prices are in cents.");
  home.mam(["project", "trust"], "", root);
  const { id } = JSON.parse(home.mam(["remember", "--json", "Refunds need a reason."], "", root));
  home.mam(["propose", "Invoices are numbered by year."], "", root);
  const count = () => fs.readdirSync(path.join(root, ".mam")).length;

  await open(`browse?note=${id}`);
  await click(page, "Share with the team");
  await sees(page, "Repository", "article");
  assert.equal(count(), 2);

  await open("review");
  await click(page, "Confirm and share");
  await sees(page, "Shared “Invoices are numbered by year.”");
  assert.equal(count(), 3);
});
