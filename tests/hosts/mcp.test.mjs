// What each real host does with the MCP server after `mam install --mcp`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { DRIVERS } from "./drivers/index.mjs";
import { Model } from "./rig/model.mjs";
import { notesWith } from "./rig/notes.mjs";
import { User } from "./rig/user.mjs";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "mam-mcp-")));
const places = { vault: join(scratch, "vault"), project: join(scratch, "airship") };

before(() => execFileSync("git", ["init", "--quiet", places.project]));

after(() => {
  if (process.env.MAM_KEEP) console.log(`kept ${scratch}`);
  else rmSync(scratch, { recursive: true, force: true });
});

for (const name of process.env.MAM_HOSTS.split(" ").filter((host) => DRIVERS[host].mcp)) {
  describe(`${name} over MCP`, () => {
    const driver = DRIVERS[name];
    const proposal = `The mast of ${name} is greased weekly.`;
    let user;
    let model;
    let conversation;
    const call = (tool, args) => {
      const steps = [driver.mcp(`memory_${tool}`, args)].flat();
      return model.during(() => conversation.say("Go ahead."), steps);
    };

    /** Makes a call that needs no consent, wherever a rule can say so. */
    async function callUnasked(tool, args) {
      if (driver.lacks?.includes("allow rules")) user.agreed = [];
      await call(tool, args);
      user.agreed = undefined;
    }

    before(async () => {
      user = new User(join(scratch, name), places);
      model = await Model.start(join(user.folder, "requests.jsonl"));
      user.mam("install", "--agent", driver.agent, "--mcp");
      conversation = await user.converse(driver, model);
      // Some hosts connect their servers only while the first prompt is being answered.
      await model.during(() => conversation.say("Good morning."));
    });

    after(async () => {
      await conversation?.close();
      model?.stop();
    });

    it("lets the model propose unasked, in this project and under the host's name", async () => {
      await callUnasked("propose", { text: proposal });
      assert.deepEqual(user.refused.splice(0), []);
      const [{ project, proposed_by }] = notesWith(user, "candidate", proposal);
      assert.deepEqual([project, proposed_by], ["airship", driver.agent]);
    });

    it("gives the model the result of a search", async () => {
      const id = user.mam("propose", `The gondola of ${name} leaks.`).split("\t")[0];
      await callUnasked("search", { query: `gondola ${name}`, include_candidates: true, limit: 1 });
      await model.request((request) => request.includes(id));
      assert.deepEqual(user.refused.splice(0), []);
    });

    for (const tool of ["confirm", "forget"]) {
      it(`holds the model's ${tool} for the person`, async () => {
        const [{ id }] = notesWith(user, "candidate", proposal);
        await call(tool, { id });
        assert.equal(notesWith(user, "candidate", proposal).length, 1);
        assert.notDeepEqual(user.refused.splice(0), []);
      });
    }

    if (driver.elicits) {
      it("shows the person the note, and their yes satisfies `confirm_by: human`", async () => {
        user.mam("config", "set", "confirm_by", "human");
        user.agreed = [];
        await call("confirm", { id: notesWith(user, "candidate", proposal)[0].id });
        assert.ok(user.agreed.some((question) => question.includes(proposal)));
        assert.equal(notesWith(user, "active", proposal).length, 1);
      });
    }
  });
}
