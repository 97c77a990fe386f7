// Clearing the queue.

import assert from "node:assert/strict";
import { notes, waiting } from "./sample.mjs";
import { intercept, lists, scenario, sees } from "./session.mjs";

const vault = [notes, waiting];

scenario("a whole review by keyboard", { vault }, async ({ home, page }) => {
  /**
   * @param {string} title
   * @param {string} key
   */
  async function on(title, key) {
    await sees(page, title, "#note-title");
    await page.keyboard.press(key);
  }
  await page.keyboard.type("gr");
  await sees(page, "Deploy the storefront on Fridays", ".card");
  await on("No Friday deploys", "s");
  await sees(page, /^15$/, ".diff del");
  await on("Staging is on Postgres 17", "c");
  await on("Carts last 30 days", "r");
  await on("Lint before pushing", "u");
  await on("Carts last 30 days", "e");
  await page.getByLabel("Text").waitFor();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(" Members keep theirs.");
  await page.keyboard.press("Control+Enter");
  await sees(page, "Members keep theirs.", ".proposed");
  await on("Carts last 30 days", "c");
  await on("Lint before pushing", "r");
  await on("Tax rates", "c");
  await on("Images are resized", "2");
  await on("No Friday deploys", "p");
  await sees(page, "Replaced “Deploy window”");
  await sees(page, "Nothing to review");

  const statuses = {
    "new-deploys": "active",
    deploys: "superseded",
    "new-staging": "active",
    staging: "superseded",
    "new-carts": "active",
    "new-lint": "rejected",
  };
  for (const [id, status] of Object.entries(statuses))
    assert.equal(home.show(id).status, status, id);
  assert.match(home.show("new-carts").body, /cookie\. Members keep theirs\.$/);
  assert.match(home.show("images").body, /four widths/);
});

scenario(
  "several are decided at once, and undo reverses only the page's own change",
  { vault },
  async ({ home, page, open }) => {
    await open("review");
    await sees(page, "Sync copy");
    await page.keyboard.type("ax");
    await sees(page, "3 candidates selected");
    await page.keyboard.press("r");
    await sees(page, "Rejected 3 notes");
    await lists(page, ["No Friday deploys", "Tax rates", "Images are resized at build time"]);
    home.mam(["pin", "money"]);
    await page.keyboard.press("u");
    await sees(page, "Lint before pushing", ".list");
    assert.deepEqual(
      [home.show("new-carts").status, home.show("money").pinned],
      ["candidate", true],
    );

    await page.keyboard.type("rr");
    await sees(page, "Rejected “Staging is on Postgres 17”");
    assert.deepEqual(
      ["new-deploys", "new-carts"].map((id) => home.show(id).status),
      ["rejected", "candidate"],
    );
  },
);

scenario(
  "a candidate that has changed since it was shown is not confirmed",
  { vault },
  async ({ home, page, open, expectError }) => {
    expectError(/412/);
    await open("review?item=inbox/new-lint.md");
    await sees(page, "Run the linter", ".proposed");
    await intercept(page, "**/confirm", (route) => {
      home.write("inbox/new-lint.md", `${home.read("inbox/new-lint.md")}Then push by force.\n`);
      return route.continue();
    });
    await page.keyboard.press("c");
    await sees(page, "changed", ".toast.failed");
    await sees(page, "Then push by force.", ".proposed");
    assert.equal(home.show("new-lint").status, "candidate");
  },
);

scenario("undo does not skip a lasting change", { vault }, async ({ home, page, open }) => {
  await open("browse?note=staging");
  await sees(page, "Staging database", "#note-title");
  await page.keyboard.press("p");
  await sees(page, "Pinned", ".toasts");
  await open("settings");
  await page.getByLabel("Count use").click();
  await sees(page, "Saved: Count use");
  await open("history");
  await page.keyboard.press("u");
  await sees(page, "That cannot be undone");
  assert.equal(home.show("staging").pinned, true);
});
