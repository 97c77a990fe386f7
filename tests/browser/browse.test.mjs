// Finding, reading and correcting notes.

import assert from "node:assert/strict";
import { note, notes } from "./sample.mjs";
import { assertUsable, click, lists, scenario, sees } from "./session.mjs";

scenario(
  "search, filters and links have addresses that can be bookmarked",
  { vault: [notes] },
  async ({ page, open }) => {
    await sees(page, "Queues run on Postgres", "article");
    await page.keyboard.press("/");
    await page.keyboard.type("webho");
    await lists(page, ["Webhooks can arrive twice", "Queues run on Postgres"]);
    await sees(page, /^webhooks$/, ".row mark");
    await page.keyboard.press("Enter");
    await page.keyboard.press("j");
    await sees(page, /^webhooks$/, "article mark");
    await page.reload();
    await sees(page, "src/jobs/worker.ts:40-72", ".ties");
    await sees(page, "Queues run on Redis", ".ties");
    await sees(page, "Webhooks can arrive twice", ".ties");
    const obsidian = await page
      .getByRole("link", { name: "Open in Obsidian" })
      .getAttribute("href");
    assert.match(obsidian ?? "", /^obsidian:\/\/open\?path=%2F.*queues\.md$/);
    await page.getByRole("link", { name: "how webhooks are retried", exact: true }).click();
    await sees(page, "Webhooks can arrive twice", "#note-title");
    await page.goBack();
    await sees(page, "Queues run on Postgres", "#note-title");

    await page.getByRole("link", { name: "billing 2" }).click();
    const global = ["Use pnpm, never npm", "Commit messages say why", "Rerun nothing blindly"];
    await lists(page, ["Money is stored in cents", "时区统一用 UTC", ...global]);
    await page.getByLabel("Type").selectOption("decision");
    await lists(page, ["Money is stored in cents"]);
    await open("browse?tag=payments&agent=codex");
    await lists(page, ["Webhooks can arrive twice"]);
    await open("browse?status=superseded");
    await lists(page, ["Queues run on Redis"]);
    await open(`browse?q=${encodeURIComponent("时区")}`);
    await sees(page, /^时区$/, ".row mark");
  },
);

scenario(
  "a note is added, edited, pinned, moved, forgotten and purged",
  {},
  async ({ home, page }) => {
    await sees(page, "One memory for all your agents");
    await page.keyboard.press("n");
    await page.getByLabel("Title").fill("Tabs");
    await page.getByLabel("Tags").fill("style");
    await page.getByLabel("Text").fill("Indent with tabs.");
    await page.keyboard.press("Control+Enter");
    await sees(page, "Indent with tabs.", ".prose");
    const [{ id }] = JSON.parse(home.mam(["list", "--json"])).results;

    await page.keyboard.press("e");
    await page.getByLabel("Text").fill("Indent with spaces.");
    await page.getByLabel("Tags").fill("format");
    await page.keyboard.press("Control+Enter");
    await sees(page, "Indent with spaces.", ".prose");
    await page.keyboard.press("p");
    await sees(page, "Pinned", ".facts");
    await page.keyboard.press("m");
    await page.getByRole("dialog").getByRole("combobox").selectOption("project");
    await page.getByLabel("Name").fill("shop");
    await assertUsable(page);
    await page.keyboard.press("Enter");
    await sees(page, "shop", ".facts");
    await page.keyboard.press("f");
    await sees(page, "This note is forgotten");
    const { status, project, pinned, tags } = home.show(id);
    assert.deepEqual([status, project, pinned, tags], ["deprecated", "shop", true, ["format"]]);

    await page.keyboard.press("#");
    await page.getByRole("dialog").getByRole("button", { name: "Purge" }).click();
    await sees(page, "One memory for all your agents");
    assert.throws(() => home.show(id), /not found/);
  },
);

scenario(
  "a scope is forgotten only once its name is typed",
  { vault: [notes] },
  async ({ home, page, open }) => {
    await open("browse?in=project:billing");
    await click(page, "Forget this scope");
    await sees(page, "2 notes are retired");
    assert.ok(await page.getByRole("dialog").getByRole("button", { name: "Forget" }).isDisabled());
    await page.keyboard.type("billing\n");
    await sees(page, "Forgot 2 notes");
    assert.deepEqual(
      ["money", "pnpm"].map((id) => home.show(id).status),
      ["deprecated", "active"],
    );
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await page.keyboard.press("u");
    await sees(page, "billing", "nav");
  },
);

scenario(
  "an edit made elsewhere appears without a reload",
  { vault: [notes] },
  async ({ home, page, open }) => {
    await open("browse?note=staging");
    await sees(page, "Postgres 15", ".prose");
    for (const version of ["16", "17"]) {
      const file = "10-projects/staging.md";
      home.write(file, home.read(file).replace(/Postgres \d+/, `Postgres ${version}`));
      await sees(page, `Postgres ${version}`, ".prose");
    }
    note(home, "fresh", { title: "Fresh from Obsidian", project: "garden" }, "Water the ferns.");
    await sees(page, "Fresh from Obsidian", ".list");
    await sees(page, "garden", "nav");
  },
);
