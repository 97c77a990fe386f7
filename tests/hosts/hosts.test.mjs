// What a person gets from each real host after `mam install`. The hosts take turns in one
// project with one vault, each from a home of its own. A host's scenarios run in order and share
// its runs, because starting one takes seconds.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { DRIVERS } from "./drivers/index.mjs";
import { Model } from "./rig/model.mjs";
import {
  CANDIDATE,
  OTHER_PROJECT,
  PREFERENCE,
  PROMPT,
  fillVault,
  notesWith,
  rememberGuard,
} from "./rig/notes.mjs";
import { User } from "./rig/user.mjs";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "mam-hosts-")));
const places = { vault: join(scratch, "vault"), project: join(scratch, "airship") };
let oldNote;
let guardId;
/** The latest summary. The first host's comes from a terminal, the others' from the host before. */
let handOff = "Stopped in a terminal. Next: weigh the ballast.";

before(() => {
  execFileSync("git", ["init", "--quiet", places.project]);
  const user = new User(join(scratch, "terminal"), places);
  oldNote = fillVault(user);
  guardId = rememberGuard(user);
  user.mam("session-summary", "--text", handOff);
});

after(() => {
  if (process.env.MAM_KEEP) console.log(`kept ${scratch}`);
  else rmSync(scratch, { recursive: true, force: true });
});

// Requests are too long for `assert.match` to print.
const holds = (request, text) => assert.ok(request.includes(text), `not in the request: ${text}`);
const lacks = (request, text) => assert.ok(!request.includes(text), `in the request: ${text}`);

function holdsNothingHidden(request) {
  lacks(request, CANDIDATE);
  lacks(request, OTHER_PROJECT);
}

for (const name of process.env.MAM_HOSTS.split(" ")) {
  describe(name, () => {
    const driver = DRIVERS[name];
    const hostLacks = (ability) => driver.lacks?.includes(ability) ?? false;
    const receipt = `Left a receipt in ${name}. Next: patch the envelope.`;
    let user;
    let model;

    before(async () => {
      oldNote.restore();
      user = new User(join(scratch, name), places);
      model = await Model.start(join(user.folder, "requests.jsonl"));
      user.mam("install", "--agent", driver.agent);
    });

    after(() => model?.stop());

    if (driver.trust) {
      it("is reported as not trusted until the person trusts its hooks", () => {
        const untrusted = user.doctor();
        driver.trust(user.home);
        assert.match(untrusted, /not trusted/);
        assert.doesNotMatch(user.doctor(), /not trusted/);
      });
    }

    describe("one headless turn", () => {
      let request;

      before(async () => {
        const env = { AGENT_MEMORY_SUMMARY_FILE: join(user.folder, "summary.txt") };
        writeFileSync(env.AGENT_MEMORY_SUMMARY_FILE, receipt);
        request = await model.during(() => user.runOnce(driver, model, PROMPT, env));
      });

      it("gets the confirmed preference", () => holds(request, PREFERENCE));
      if (!hostLacks("prompt hook")) {
        it("gets the old note that its prompt finds", () => holds(request, oldNote.fact));
      }
      it("gets no candidate and nothing of another project", () => holdsNothingHidden(request));
      it("gets the summary that was saved before it", () => holds(request, handOff));
    });

    describe("headless turns with tools", { skip: Boolean(driver.open) }, () => {
      const proposal = `Mooring lines are checked weekly, says ${name}.`;

      it("lets the model propose unasked, under the host's name", async () => {
        const command = `mam propose --type learning --text '${proposal}'`;
        await model.during(() => user.runOnce(driver, model, "Keep that."), [command]);
        assert.equal(notesWith(user, "candidate", proposal)[0].proposed_by, driver.agent);
        handOff = receipt;
      });

      it("has permission rules that the host's own check accepts", () => {
        const report = driver.checkRules(user.home);
        assert.match(report, /ok mam-allow[^]*ok mam-ask[^]* 0 invalid, 0 failed/);
      });
    });

    describe("an open conversation", { skip: !driver.open }, () => {
      const proposal = `Mooring lines are checked weekly, says ${name}.`;
      let conversation;
      let first;
      const say = (prompt, ...steps) => model.during(() => conversation.say(prompt), steps);

      /** Has the model run a command that needs no consent, wherever a rule can say so. */
      async function runUnasked(command) {
        if (hostLacks("allow rules")) user.agreed = [];
        await say("Keep that.", command);
        user.agreed = undefined;
        assert.deepEqual(user.refused.splice(0), []);
      }

      before(async () => {
        conversation = await user.converse(driver, model);
        first = await say("Good morning.");
      });

      after(() => conversation?.close());

      it("starts with the preference, and without the old note", () => {
        holds(first, PREFERENCE);
        lacks(first, oldNote.fact);
      });

      it("starts with the summary that the headless turn left as a receipt", () => {
        holds(first, receipt);
      });

      it("gets the old note when a prompt bears on it, and nothing hidden", async () => {
        const request = await say(PROMPT);
        holds(request, oldNote.fact);
        holdsNothingHidden(request);
      });

      it("keeps the note and the brief, and is not given them twice", async () => {
        const request = await say(PROMPT);
        for (const text of [oldNote.fact, PREFERENCE]) {
          assert.equal(request.split(text).length - 1, 1, `copies of: ${text}`);
        }
      });

      it("hears that the note was corrected in the vault", async () => {
        oldNote.correct();
        holds(await say("Carry on."), oldNote.fact);
      });

      it("lets the model propose unasked, under the host's name", async () => {
        await runUnasked(`mam propose --type learning --text '${proposal}'`);
        const proposers = notesWith(user, "candidate", proposal).map((note) => note.proposed_by);
        assert.deepEqual(proposers, [driver.agent]);
      });

      it("lets the model save a summary unasked", async () => {
        const summary = `Stopped in ${name}. Next: weigh the ballast.`;
        await runUnasked(`mam session-summary --text '${summary}'`);
        assert.equal(notesWith(user, "active", summary).length, 1);
        handOff = summary;
      });

      it("holds the model's confirm for the person", async () => {
        const [{ id }] = notesWith(user, "candidate", proposal);
        await say("Go ahead.", `mam confirm ${id}`);
        assert.match(user.refused.join(), /mam confirm /);
        assert.equal(notesWith(user, "candidate", proposal).length, 1);
      });

      it("holds a confirm that is written another way", async () => {
        const [{ id }] = notesWith(user, "candidate", proposal);
        for (const command of [
          `mam --json confirm ${id}`,
          `mam search lines && mam confirm ${id}`,
          `mam confirm ${id} 2>&1`,
          `${user.program} confirm ${id}`,
          `NO_COLOR=1 mam confirm ${id}`,
        ]) {
          await say("Go ahead.", command);
          assert.equal(notesWith(user, "candidate", proposal).length, 1, `ran unasked: ${command}`);
        }
      });

      it("holds the model's lift of a guard for the person", async () => {
        await say("Go ahead.", `mam lift ${guardId}`);
        assert.match(user.refused.join(), /mam lift /);
      });

      if (driver.compacts) {
        it("gets a fresh brief after compaction, and gets the old note again", async () => {
          const news = `Hangar doors stay shut, says ${name}.`;
          user.mam("remember", "--type", "decision", "--importance", "0.9", news);
          await conversation.compact();
          const request = await say(PROMPT);
          holds(request, news);
          holds(request, oldNote.fact);
        });
      }

      if (driver.delegate) {
        it("gives a subagent the brief", async () => {
          const task = "Count the sandbags.";
          await say("Get some help.", driver.delegate(task));
          const isSubagent = (request) => request.includes(task) && !request.includes("some help");
          holds(await model.request(isSubagent), PREFERENCE);
        });
      }
    });

    it("still sends a prompt once mam is deleted", async () => {
      user.deleteMam();
      const request = await model.during(() => user.runOnce(driver, model, PROMPT));
      holds(request, PROMPT);
      lacks(request, PREFERENCE);
    });
  });
}
