// What the agent sees, and whether memory has helped.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { note, rules } from "./sample.mjs";
import { assertUsable, click, scenario, sees } from "./session.mjs";

/**
 * Sends a hook an event, and returns what the agent is given.
 * @param {import("./notebook.mjs").Home} home
 * @param {string} cwd
 * @param {object} event
 */
function hook(home, cwd, event) {
  const reply = home.mam(["hook", "claude"], JSON.stringify({ session_id: "s", cwd, ...event }));
  return reply && JSON.parse(reply).hookSpecificOutput.additionalContext;
}

scenario("the preview is the hook's own text", {}, async ({ home, page, open }) => {
  const checkouts = ["acme", "bolt"].map((owner) => {
    const folder = path.join(home.root, owner, "api");
    execFileSync("git", ["init", "-q", folder]);
    execFileSync("git", [
      "-C",
      folder,
      "remote",
      "add",
      "origin",
      `https://example.com/${owner}/api`,
    ]);
    note(
      home,
      owner,
      { title: owner, project: "api", repo: `example.com/${owner}/api` },
      `Only ${owner}.`,
    );
    return folder;
  });
  home.write(
    "../../../.config/multi-agent-memory/settings.yaml",
    "folders:\n  ~/acme: {workspace: work}\n",
  );
  note(home, "work", { title: "At work", scope: "workspace", workspace: "work" }, "Tickets first.");
  await open("agent");
  await page.getByLabel("Project").selectOption({ label: "api (acme)" });
  await sees(page, "Tickets first.", ".given");
  const given = hook(home, checkouts[0] ?? "", { hook_event_name: "SessionStart" });
  assert.equal(await page.locator(".given").textContent(), given);
  await page.getByLabel("Project").selectOption({ label: "api (bolt)" });
  await sees(page, "Only bolt.", ".given");
  assert.doesNotMatch(String(await page.locator(".given").textContent()), /Tickets|Only acme/);
});

scenario("a miss is mended in one click", { vault: [rules] }, async ({ home, page, open }) => {
  await open("agent");
  await page.getByLabel("Command").fill("git push --force");
  await sees(page, "mam stopped this call", ".given");
  await page.getByLabel("Command").fill("cd web && cargo watch");
  await page.getByLabel("Find it").fill("ulimit");
  await click(page, "Add the command cargo watch");
  await sees(page, "The watcher needs 4096 descriptors.", ".given");
  await assertUsable(page);
  await page.getByLabel("Command").fill("");
  await page.getByLabel("Prompt").fill("hot reloading crashes");
  await click(page, "Add this prompt as a cue");
  await sees(page, "Added “hot reloading crashes”");
  const { commands, cues } = home.show("ulimit");
  assert.deepEqual([commands, cues], [["cargo watch"], ["hot reloading crashes"]]);
});

scenario(
  "a note and Health say how memory has helped",
  { vault: [rules] },
  async ({ home, page, open }) => {
    hook(home, home.root, {
      hook_event_name: "UserPromptSubmit",
      prompt: "raise the ulimit for the watcher",
    });
    const call = { tool_name: "Bash", tool_input: { command: "git push --force" } };
    hook(home, home.root, { hook_event_name: "PreToolUse", ...call });
    await open("browse?note=force");
    await sees(page, /when it runs one of these commands.*Calls stopped: 1/s, ".arrival");
    await open("health");
    await sees(page, "Has memory helped?", ".section:first-of-type");
    assert.deepEqual(await page.locator(".weeks td").allTextContents(), ["1", "0", "1", "0", "0"]);
  },
);
