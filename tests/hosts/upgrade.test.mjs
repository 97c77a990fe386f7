// What Codex does when `mam install` adds the tool hooks beside hooks that are already trusted.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { codex } from "./drivers/codex.mjs";
import { Model } from "./rig/model.mjs";
import { NOTES, PLAIN_NOTE, createProject, rememberNotes } from "./rig/triggers.mjs";
import { User } from "./rig/user.mjs";

/** The hooks that version 0.3.0 installs. */
const OLD_EVENTS = ["SessionStart", "UserPromptSubmit", "SubagentStart", "Stop"];
const OLD_HANDLER = { type: "command", command: "mam hook codex || true", timeout: 5 };

function installOldHooks(home) {
  const hooks = Object.fromEntries(OLD_EVENTS.map((event) => [event, [{ hooks: [OLD_HANDLER] }]]));
  mkdirSync(join(home, ".codex"));
  writeFileSync(join(home, ".codex", "hooks.json"), JSON.stringify({ hooks }));
}

const skip = !process.env.MAM_HOSTS.split(" ").includes("codex");

describe("codex after an upgrade", { skip }, () => {
  let scratch;
  let user;
  let model;

  /** Runs a guarded command in a new conversation. Returns its first request, and if it ran. */
  async function tryGuardedCommand() {
    const trace = join(user.project, "launched");
    rmSync(trace, { force: true });
    const conversation = await user.converse(codex, model);
    try {
      const request = await model.during(() => conversation.say("Go ahead."), ["touch launched"]);
      return { request, hasRun: existsSync(trace) };
    } finally {
      await conversation.close();
    }
  }

  before(async () => {
    scratch = realpathSync(mkdtempSync(join(tmpdir(), "mam-upgrade-")));
    const places = { vault: join(scratch, "vault"), project: join(scratch, "airship") };
    createProject(places.project);
    user = new User(scratch, places);
    rememberNotes(user);
    model = await Model.start(join(scratch, "requests.jsonl"));
    installOldHooks(user.home);
    codex.trust(user.home);
    user.mam("install", "--agent", "codex");
  });

  after(() => {
    model?.stop();
    if (process.env.MAM_KEEP) console.log(`kept ${scratch}`);
    else rmSync(scratch, { recursive: true, force: true });
  });

  it("runs the older hooks, with every note in the brief, and skips the new ones", async () => {
    assert.match(user.doctor(), /not trusted/);
    const { request, hasRun } = await tryGuardedCommand();
    assert.ok(request.includes(PLAIN_NOTE), "no brief arrived");
    assert.ok(request.includes(NOTES.folder.text), "a note with a trigger left the brief");
    assert.equal(hasRun, true);
  });

  it("guards, and frees the brief, once the person trusts the new hooks", async () => {
    codex.trust(user.home);
    assert.doesNotMatch(user.doctor(), /not trusted/);
    const { request, hasRun } = await tryGuardedCommand();
    assert.ok(request.includes(PLAIN_NOTE), "no brief arrived");
    assert.ok(!request.includes(NOTES.folder.text), "a note with a trigger is in the brief");
    assert.equal(hasRun, false);
  });
});
