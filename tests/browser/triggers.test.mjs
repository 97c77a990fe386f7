// Triggers and guards: seeing them before a decision, editing them, and lifting a guard.

import assert from "node:assert/strict";
import { note, rules } from "./sample.mjs";
import { assertUsable, click, scenario, sees } from "./session.mjs";

/** @typedef {import("./notebook.mjs").Home} Home */

const vault = [rules];

/**
 * Tells the hook that an agent is about to run a command, and returns whether it is refused.
 * @param {Home} home
 * @param {string} command
 */
function isStopped(home, command) {
  const event = {
    hook_event_name: "PreToolUse",
    session_id: "one",
    cwd: home.root,
    tool_name: "Bash",
    tool_input: { command },
  };
  return home.mam(["hook", "claude"], JSON.stringify(event)).includes('"deny"');
}

scenario("every way to confirm shows triggers and guard", { vault }, async ({ page, open }) => {
  /** @param {string} within */
  async function seesAll(within) {
    for (const text of ["gen/**/*.{ts,js}", "make gen", "<b>stale</b>, regenerate", "Once"])
      await sees(page, text, within);
  }
  await open("review?item=inbox/new-generated.md");
  await seesAll(".proposed");
  await seesAll(".list");
  await page.keyboard.press("a");
  await sees(page, "2 candidates selected");
  await seesAll("article");
  await open("browse?note=new-generated");
  await sees(page, "No agent is given this");
  await seesAll("article");
  assert.equal(await page.getByRole("button", { name: "Lift for an hour" }).count(), 0);
});

scenario("Replace shows what is inherited", { vault }, async ({ home, page, open }) => {
  await open("review?item=inbox/new-migrations.md");
  for (const text of ["migrations/**", "Always", "schema change"])
    await sees(page, text, ".inherited");
  await click(page, "Replace it");
  await sees(page, "Replaced “Migrations”");
  const { paths, guard } = home.show("new-migrations");
  assert.deepEqual([paths, guard], [["migrations/**"], "always"]);
});

scenario("a candidate's page shows the guard it replaces", {}, async ({ home, page, open }) => {
  rules(home);
  note(home, "new-force", { title: "Pushes", status: "candidate", supersedes: "[[force]]" }, "No.");
  await open("browse?note=new-force");
  await sees(page, "git push --force", ".inherited");
  await sees(page, "Always", ".inherited");
});

scenario("the kept side of a contradiction inherits", {}, async ({ home, page, open }) => {
  const guarded = { title: "Fridays", commands: ["make deploy"], guard: "once", hours: 9 };
  note(home, "old", guarded, "Deploy the storefront on Fridays before noon.");
  note(home, "new", { title: "No Fridays" }, "Never deploy the storefront on Fridays before noon.");
  await open("review");
  await sees(page, "make deploy", ".conflict-versions");
  await sees(page, "takes over the other's triggers and guard");
  await click(page, "Keep the second");
  await sees(page, "Conflict settled");
  const { commands, guard } = home.show("new");
  assert.deepEqual([commands, guard], [["make deploy"], "once"]);
});

scenario("each side of a conflict shows its own triggers", {}, async ({ home, page, open }) => {
  const file = note(home, "lint", { title: "Lint", commands: ["git push"] }, "Lint first.");
  const copy = home.read(file).replace("git push", "git commit");
  home.write("30-learnings/lint.sync-conflict-20260101-120000-ABCDEFG.md", copy);
  await open("review");
  await sees(page, "git push", ".conflict-versions > li:first-child");
  await sees(page, "git commit", ".conflict-versions > li:last-child");
  await assertUsable(page);
});

scenario("an imported guard is confirmed or dropped", { vault }, async ({ home, page, open }) => {
  const address = "review?item=30-learnings/imported.md";
  await open(address);
  await sees(page, "An import copied this guard");
  await sees(page, "Unconfirmed guard", ".proposed");
  await page.keyboard.press("d");
  await sees(page, "Dropped the guard");
  const { status, guard, unconfirmed_guard: unconfirmed } = home.show("imported");
  assert.deepEqual([status, guard, unconfirmed], ["active", undefined, undefined]);

  await page.keyboard.press("u");
  await sees(page, "Unconfirmed guard", ".proposed");
  assert.equal(isStopped(home, "npm publish"), false);
  await click(page, "Still holds");
  await sees(page, "still holds", ".toasts");
  assert.equal(isStopped(home, "npm publish"), true);
});

scenario(
  "the editor adds and removes triggers, whole and in order",
  {},
  async ({ home, page, open, expectError }) => {
    expectError(/400/);
    await open("browse?edit=new");
    await page.getByLabel("Text").fill("Never edit generated code.");
    await page.getByLabel("Guard").selectOption("once");
    await page.keyboard.press("Control+Enter");
    await sees(page, "guard needs a path or a command");
    await page.getByLabel("Files").fill("gen/{a");
    await page.keyboard.press("Control+Enter");
    await sees(page, "not a usable glob");
    await page.getByLabel("Files").fill("gen/**/*.{ts,js}\n\n!gen/index.ts\n");
    await page.getByLabel("Commands").fill("cut -d, -f1\nmake gen");
    await page.getByLabel("Errors").fill("expected a, found b");
    await page.keyboard.press("Control+Enter");
    await sees(page, "cut -d, -f1", ".field-list");
    const [{ id }] = JSON.parse(home.mam(["list", "--json"])).results;
    const stored = () => ["paths", "commands", "errors", "guard"].map((key) => home.show(id)[key]);
    assert.deepEqual(stored(), [
      ["gen/**/*.{ts,js}", "!gen/index.ts"],
      ["cut -d, -f1", "make gen"],
      ["expected a, found b"],
      "once",
    ]);

    await page.keyboard.press("e");
    await page.getByLabel("Files").fill("gen/**\n!gen/index.ts");
    await page.getByLabel("Commands").fill("make gen");
    await page.getByLabel("Errors").fill("");
    await page.getByLabel("Guard").selectOption("none");
    await page.keyboard.press("Control+Enter");
    await sees(page, /^gen\/\*\*$/, ".field-list");
    assert.deepEqual(stored(), [["gen/**", "!gen/index.ts"], ["make gen"], undefined, undefined]);
  },
);

scenario("a guard is lifted, put back and counted", { vault }, async ({ home, page, open }) => {
  const before = home.read("30-learnings/force.md");
  await open("browse?note=force");
  await click(page, "Lift for an hour");
  await sees(page, /lifted until \d\d:\d\d/);
  assert.equal(isStopped(home, "git push --force"), false);
  await click(page, "Guard again now");
  await sees(page, "This guard is in force");
  assert.equal(isStopped(home, "git push --force"), true);
  assert.equal(home.read("30-learnings/force.md"), before);

  await open("health");
  for (const count of ["Given at an action: ", "Calls stopped: 1", "Failures answered: 0"])
    await sees(page, count);
  await open("agent?about=ulimit");
  await sees(page, "It waits for its file, command or error");
  await open("agent?about=force");
  await sees(page, "Calls stopped: 1");
});

scenario("tidy offers triggers for an older note", {}, async ({ home, page, open }) => {
  note(home, "lint", { title: "Lint" }, "Run the linter before `git push`.");
  await open("maintenance");
  await page.getByLabel(/Triggers.*git push/).check();
  await click(page, "Apply");
  await sees(page, "Applied 1 suggestion");
  assert.deepEqual(home.show("lint").commands, ["git push"]);
});

const LOOKS = /** @type {const} */ ([
  ["Chinese, dark", { locale: "zh-CN", colorScheme: "dark" }],
  ["German, on a phone", { locale: "de-AT", viewport: { width: 360, height: 740 } }],
]);
/** Each address, with something that is there once it has loaded. */
const VIEWS = {
  review: ".row .field-list",
  "review?item=inbox/new-migrations.md": ".inherited",
  "review?item=30-learnings/imported.md": ".proposed .guard",
  "browse?note=force": "article .callout button",
  "browse?note=force&edit=1": ".trigger-inputs",
};

for (const [look, options] of LOOKS) {
  scenario(`triggers are usable: ${look}`, { vault, ...options }, async ({ page, open }) => {
    for (const [address, loaded] of Object.entries(VIEWS)) {
      await open(address);
      await page.locator(loaded).first().waitFor();
      await assertUsable(page);
    }
  });
}
