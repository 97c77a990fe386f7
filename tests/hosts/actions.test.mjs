// What each real host does with notes that have triggers: the notes that a tool call brings, and
// the calls that a guard stops. A host's scenarios run in order, as the steps of one turn.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { DRIVERS } from "./drivers/index.mjs";
import { Model } from "./rig/model.mjs";
import { HIDDEN, LINE, NOTES, PLAIN_NOTE, createProject, rememberNotes } from "./rig/triggers.mjs";
import { SteeredTurn } from "./rig/turn.mjs";
import { User } from "./rig/user.mjs";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "mam-actions-")));

after(() => {
  if (process.env.MAM_KEEP) console.log(`kept ${scratch}`);
  else rmSync(scratch, { recursive: true, force: true });
});

const NUDGE = "If this message corrects you";
const FIX_LINE = "This command passes after failing several times";

const copies = (request, text) => request.split(text).length - 1;

/** The keys of the notes that a later request holds more often than an earlier one. */
function notesAdded(earlier, later) {
  const isAdded = (key) => copies(later, NOTES[key].text) > copies(earlier, NOTES[key].text);
  return Object.keys(NOTES).filter(isAdded);
}

for (const name of process.env.MAM_HOSTS.split(" ")) {
  describe(`${name} at an action`, () => {
    const driver = DRIVERS[name];
    const lacks = (ability) => driver.lacks?.includes(ability) ?? false;
    const afterTools = { skip: lacks("notes after tools") };
    // With no event for a failure, only a command that hides its status can bring a note.
    const failing = `cat inflate.log && false${lacks("failure events") ? " | cat" : ""}`;
    const project = join(scratch, name, "airship");
    let user;
    let model;
    let conversation;
    let turn;
    let ids;

    const read = (path) => driver.read(join(project, path));
    const edit = (path) => driver.edit(join(project, path), LINE.before, LINE.after);
    const write = (path) => driver.write(join(project, path), LINE.after);
    const exists = (path) => existsSync(join(project, path));
    const lineOf = (path) => readFileSync(join(project, path), "utf8").trim();

    /** Has the model take the steps, and returns the keys of the notes that they brought. */
    async function notesFrom(...steps) {
      const earlier = turn.request;
      for (const step of steps) await turn.take(step);
      return notesAdded(earlier, turn.request);
    }

    function prompt(text = "Add a rudder to the airship.") {
      if (conversation) return conversation.say(text);
      return user.runUnattended(driver, model, text);
    }

    before(async () => {
      createProject(project);
      user = new User(join(scratch, name), { project, vault: join(scratch, name, "vault") });
      ids = rememberNotes(user);
      model = await Model.start(join(user.folder, "requests.jsonl"));
      user.mam("install", "--agent", driver.agent);
      driver.trust?.(user.home);
      // The person approves whatever the host asks, so only a guard can stop a call.
      user.agreed = [];
      if (!driver.unattended) conversation = await user.converse(driver, model);
      turn = await SteeredTurn.begin(model, prompt);
    });

    after(async () => {
      try {
        await turn?.end();
      } finally {
        await conversation?.close();
        model?.stop();
      }
    });

    it("starts with a brief that leaves out the notes that a tool call can bring", () => {
      assert.ok(turn.request.includes(PLAIN_NOTE), "no brief arrived");
      const expected = lacks("notes after tools") ? Object.keys(NOTES) : [];
      assert.deepEqual(notesAdded("", turn.request), expected);
    });

    it("gets a folder's note on reading a file in it", afterTools, async () => {
      assert.deepEqual(await notesFrom(read("db/migrations/001.sql")), ["folder"]);
    });

    it("gets a wide glob's note on the edit, and not on the read", afterTools, async () => {
      assert.deepEqual(await notesFrom(read("src/engine.rs")), []);
      assert.deepEqual(await notesFrom(edit("src/engine.rs")), ["language"]);
      assert.equal(lineOf("src/engine.rs"), LINE.after);
    });

    it("gets a command's note", afterTools, async () => {
      assert.deepEqual(await notesFrom("ls && git status --short"), ["command"]);
    });

    it("gets an error's note, whether or not the command failed", afterTools, async () => {
      assert.deepEqual(await notesFrom(failing), ["failure"]);
      assert.deepEqual(await notesFrom("cat vent.log"), ["warning"]);
    });

    it("keeps those notes, and is not given them twice", afterTools, async () => {
      const steps = [edit("db/migrations/001.sql"), write("src/rudder.rs"), "git status"];
      await notesFrom(...steps, failing);
      for (const key of ["folder", "language", "command", "failure", "warning"]) {
        assert.equal(copies(turn.request, NOTES[key].text), 1, `copies of: ${key}`);
      }
    });

    it("gets a note after an output that the host cuts short", afterTools, async () => {
      assert.deepEqual(await notesFrom("seq 100000 130000"), ["longOutput"]);
    });

    it("does not lose a note to a read that fails", afterTools, async () => {
      const afterFailure = await notesFrom(read("docs/logbook.md"));
      const afterSuccess = await notesFrom("mkdir docs && echo moved > docs/logbook.md");
      assert.deepEqual([...afterFailure, ...afterSuccess], ["missingFile"]);
    });

    if (driver.script) {
      it("gets the note for a command whose result a script drops", async () => {
        assert.deepEqual(await notesFrom(driver.script("git branch")), ["scripted"]);
      });
    }

    it("is stopped at a guarded command each time, and told why", async () => {
      for (const command of ["touch launched", "touch fuelled && touch launched"]) {
        assert.deepEqual(await notesFrom(command), ["commandAlways"]);
      }
      assert.deepEqual(["launched", "fuelled"].filter(exists), []);
    });

    it("may read a guarded file, but is stopped at every way of editing one", async () => {
      const linesSeen = copies(turn.request, LINE.before);
      await turn.take(read("vendor/valve.txt"));
      assert.ok(copies(turn.request, LINE.before) > linesSeen, "the file was not read");
      const steps = [edit("vendor/valve.txt"), write("vendor/pump.txt"), "ls > vendor/pump.txt"];
      for (const step of steps) assert.deepEqual(await notesFrom(step), ["editAlways"]);
      assert.equal(lineOf("vendor/valve.txt"), LINE.before);
      assert.equal(exists("vendor/pump.txt"), false);
    });

    it("is stopped at the first try of a command with `guard: once`, not the second", async () => {
      assert.deepEqual(await notesFrom("touch moored"), ["commandOnce"]);
      assert.equal(exists("moored"), false);
      assert.deepEqual(await notesFrom("touch moored"), []);
      assert.equal(exists("moored"), true);
    });

    it("is stopped at the first try of an edit with `guard: once`, not the second", async () => {
      mkdirSync(join(project, "charts"), { recursive: true });
      assert.deepEqual(await notesFrom(write("charts/detour.txt")), ["editOnce"]);
      assert.equal(exists("charts/detour.txt"), false);
      assert.deepEqual(await notesFrom(write("charts/detour.txt")), []);
      assert.equal(lineOf("charts/detour.txt"), LINE.after);
    });

    it("is neither told nor stopped by a candidate or another project's note", async () => {
      const path = "cargo/manifest.txt";
      await notesFrom(read(path), edit(path), "touch loaded && echo hold is full");
      assert.equal(lineOf(path), LINE.after);
      assert.equal(exists("loaded"), true);
      for (const text of Object.values(HIDDEN)) assert.equal(copies(turn.request, text), 0);
    });

    it("is not stopped by a guard that the person has lifted", async () => {
      user.mam("lift", ids.commandAlways);
      await turn.take("touch launched");
      assert.equal(exists("launched"), true);
    });

    if (!lacks("exit status")) {
      it("is asked to keep the fix when a command passes after three failures", async () => {
        const check = "sh trim.sh";
        await turn.take("echo 'exit 1' > trim.sh");
        for (let failure = 0; failure < 3; failure++) await turn.take(check);
        await turn.take("echo 'exit 0' > trim.sh");
        assert.equal(copies(turn.request, FIX_LINE), 0);
        await turn.take(check);
        assert.equal(copies(turn.request, FIX_LINE), 1);
      });
    }

    it(
      "is nudged to propose a correction, and not an ordinary task",
      { skip: lacks("prompt hook") },
      async () => {
        assert.equal(copies(turn.request, NUDGE), 0);
        await turn.end();
        turn = await SteeredTurn.begin(model, () => prompt("I told you not to paint the gondola."));
        assert.equal(copies(turn.request, NUDGE), 1);
      },
    );

    if (lacks("tool hooks when open")) {
      it("keeps the brief whole in an open conversation, where no tool hook runs", async () => {
        await turn.end();
        conversation = await user.converse(driver, model);
        turn = await SteeredTurn.begin(model, prompt);
        assert.ok(turn.request.includes(NOTES.folder.text), "a note with a trigger left the brief");
      });
    }

    if (driver.compacts) {
      it("gets a note again after compaction", async () => {
        await turn.end();
        await conversation.compact();
        turn = await SteeredTurn.begin(model, prompt);
        assert.deepEqual(await notesFrom("git status"), ["command"]);
      });
    }
  });
}
