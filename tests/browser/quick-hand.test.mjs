// An action hits only what was on the screen, once.

import assert from "node:assert/strict";
import { note, notes, waiting } from "./sample.mjs";
import { click, intercept, scenario, sees, slowDown } from "./session.mjs";

const vault = [notes, waiting];
/** Long enough for the first click's change to have moved the page. */
const BETWEEN_CLICKS = 100;

/**
 * @param {import("playwright-core").Page} page
 * @param {string} name
 */
async function doubleClick(page, name) {
  await page.getByRole("button", { name, exact: true }).first().dblclick({ delay: BETWEEN_CLICKS });
  await page.waitForTimeout(500);
}

/** @param {import("./notebook.mjs").Home} home */
const candidates = (home) =>
  JSON.parse(home.mam(["list", "--status", "candidate", "--json"])).results.length;

for (const name of ["Confirm", "Reject"]) {
  scenario(
    `a double click on ${name} decides one candidate`,
    { vault },
    async ({ home, page, open }) => {
      await open("review");
      await doubleClick(page, name);
      assert.equal(candidates(home), 3);
    },
  );
}

scenario("a double click on Roll back takes back one change", {}, async ({ home, page, open }) => {
  for (const text of ["Use tabs", "Deploy at noon", "Queues run on Postgres"])
    home.mam(["remember", text]);
  await open("history");
  await sees(page, "Queues run on Postgres");
  await doubleClick(page, "Roll back");
  assert.match(home.mam(["list"]), /Deploy at noon[^]*Use tabs/);
  assert.doesNotMatch(home.mam(["list"]), /Queues/);
});

scenario(
  "Apply is sent once, however slow it is, and ticks outlast Back",
  {},
  async ({ home, page, open }) => {
    note(home, "over", { title: "Freeze", expires: "2020-01-01" }, "No deploys this week.");
    note(home, "yes", { title: "Friday", hours: 72 }, "Deploy the storefront on Fridays.");
    note(home, "no", { title: "Not Friday" }, "Never deploy the storefront on Fridays.");
    await open("maintenance");
    await sees(page, "Never deploy the storefront on Fridays.", ".plan");
    await page.keyboard.type("jxjx");
    await page.getByRole("link", { name: "Freeze" }).click();
    await page.goBack();
    await page.locator(".plan input:checked").nth(1).waitFor();
    const requests = await slowDown(page, "**/tidy/apply");
    await doubleClick(page, "Apply");
    await page.keyboard.press("c");
    await sees(page, "Applied 2 suggestions");
    assert.equal(requests.count, 1);
  },
);

scenario(
  "after a failed undo, `u` tries the same change",
  { vault },
  async ({ home, page, open, expectError }) => {
    expectError(/Failed|NetworkError/);
    for (const id of ["money", "staging"]) {
      await open(`browse?note=${id}`);
      await sees(page, home.show(id).title, "#note-title");
      await page.keyboard.press("p");
      await sees(page, `Pinned “${home.show(id).title}”`);
    }
    await intercept(page, "**/undo", (route) => route.abort(), { times: 1 });
    await page.keyboard.press("u");
    await sees(page, "did not answer", ".toast.failed");
    await page.keyboard.press("u");
    await sees(page, "Undone");
    assert.deepEqual([home.show("money").pinned, home.show("staging").pinned], [true, false]);
  },
);

scenario("Move acts on what is ticked", { vault }, async ({ home, page, open }) => {
  await open("review");
  await page.getByLabel("Select: Carts last 30 days").check();
  await page.keyboard.press("o");
  await sees(page, "Carts last 30 days", "dialog");
  await page.getByLabel("Name").fill("billing");
  await page.locator("dialog").getByRole("button", { name: "Move" }).click();
  await sees(page, "Moved to billing");
  assert.deepEqual(
    [home.show("new-carts").project, home.show("new-deploys").project],
    ["billing", "storefront"],
  );
});

scenario("a new note does not take the open one's place", { vault }, async ({ home, page }) => {
  await sees(page, "Queues run on Postgres", "#note-title");
  home.mam(["remember", "The newest of all"]);
  await sees(page, "The newest of all", ".list");
  await page.waitForTimeout(300);
  assert.equal(await page.locator("#note-title").textContent(), "Queues run on Postgres");
});

scenario("Select all takes all 120", {}, async ({ home, page, open }) => {
  for (let number = 0; number < 120; number++)
    note(home, `n${number}`, { title: `Rule ${number}`, status: "candidate" }, `Word${number}`);
  await open("review");
  await click(page, "Select all");
  await sees(page, "120 candidates selected");
});

scenario("Space after a click decides nothing more", { vault }, async ({ home, page, open }) => {
  const before = candidates(home);
  await open("review");
  await click(page, "Confirm");
  await sees(page, /^Confirmed/);
  await page.keyboard.press("Space");
  await page.waitForTimeout(500);
  assert.equal(candidates(home), before - 1);
});

scenario("a tick on a note that has changed decides no other", {}, async ({ home, page, open }) => {
  note(home, "one", { title: "One", status: "candidate", hours: 2 }, "Tabs are four wide.");
  note(home, "two", { title: "Two", status: "candidate" }, "Mail goes out hourly.");
  await open("review");
  await page.locator(".list input[type=checkbox]").nth(1).check();
  note(home, "two", { title: "Changed", status: "candidate" }, "Mail goes out daily.");
  await sees(page, "Changed", ".list");
  await page.keyboard.press("c");
  await sees(page, "nothing was decided");
  assert.equal(candidates(home), 2);
});
