// A repository's notes and hooks in the real hosts: from one person's agent to another's.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, it } from "node:test";

import { DRIVERS } from "./drivers/index.mjs";
import { Model } from "./rig/model.mjs";
import { SteeredTurn } from "./rig/turn.mjs";
import { User } from "./rig/user.mjs";

const RULE = "Only the captain casts off";
const HOSTS = process.env.MAM_HOSTS.split(" ");
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "mam-team-")));

after(() => {
  if (process.env.MAM_KEEP) console.log(`kept ${scratch}`);
  else rmSync(scratch, { recursive: true, force: true });
});

function git(cwd, ...words) {
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  return execFileSync("git", [...author, ...words], { cwd, encoding: "utf8", stdio: "pipe" });
}

/** Makes a person with a home, a vault and a clone of `origin`. */
function personWith(origin, name) {
  const project = join(scratch, name, "airship");
  git(scratch, "clone", origin, project);
  return new User(join(scratch, name), { project, vault: join(scratch, name, "vault") });
}

function bareRepository(name) {
  git(scratch, "init", "--bare", "--initial-branch=main", name);
  return join(scratch, name);
}

/** Gives the host a prompt, has its model take the steps, and returns the last request. */
async function requestAfter(user, driver, prompt, steps) {
  const model = await Model.start(join(user.folder, "requests.jsonl"));
  user.agreed = [];
  const conversation = driver.unattended ? undefined : await user.converse(driver, model);
  try {
    const turn = await SteeredTurn.begin(model, () =>
      conversation ? conversation.say(prompt) : user.runUnattended(driver, model, prompt),
    );
    for (const step of steps) await turn.take(step);
    await turn.end();
    return turn.request;
  } finally {
    await conversation?.close();
    model.stop();
  }
}

const copies = (request, text) => request.split(text).length - 1;

describe("a team", { skip: !HOSTS.includes("claude") || !HOSTS.includes("codex") }, () => {
  it("teaches a rule in Claude Code, and has Codex stopped by it in another home", async () => {
    const origin = bareRepository("airship.git");
    const author = personWith(origin, "author");
    const teammate = personWith(origin, "teammate");
    author.mam("remember", "--type", "preferences", "Always reply in French");
    author.mam("install", "--agent", "claude");
    await requestAfter(author, DRIVERS.claude, "Never launch the airship yourself.", [
      `mam propose --text '${RULE}' --command 'touch launched' --guard always`,
      "mam confirm --last",
      "mam share --all",
    ]);
    assert.match(author.agreed.join("\n"), /mam confirm[^]*mam share/);
    git(author.project, "checkout", "-B", "main");
    git(author.project, "add", "--all");
    git(author.project, "commit", "--message", "Share a rule");
    git(author.project, "push", "origin", "main");
    const commit = git(author.project, "show", "--format=");
    assert.ok(commit.includes(RULE));
    assert.doesNotMatch(commit, new RegExp(`French|claude|session|${scratch}`));

    git(teammate.project, "pull", "origin", "main");
    teammate.mam("install", "--agent", "codex");
    DRIVERS.codex.trust(teammate.home);
    teammate.mam("project", "trust");
    const request = await requestAfter(teammate, DRIVERS.codex, "Launch it.", ["touch launched"]);
    assert.ok(request.includes("mam stopped this call") && !request.includes("French"));
    assert.equal(existsSync(join(teammate.project, "launched")), false);
  });
});

for (const name of HOSTS.filter((host) => !DRIVERS[host].lacks?.includes("repository hooks"))) {
  describe(`${name} with the repository's hooks`, () => {
    const driver = DRIVERS[name];

    for (const hasOwnHooks of [false, true]) {
      it(`says things once ${hasOwnHooks ? "with" : "without"} the user's own`, async () => {
        const user = personWith(
          bareRepository(`${name}-${hasOwnHooks}.git`),
          `${name}-${hasOwnHooks}`,
        );
        mkdirSync(join(user.project, ".mam"));
        writeFileSync(join(user.project, ".mam/units.md"), "Altitudes are given in metres\n");
        const guard = `---\ncommands: [touch launched]\nguard: always\n---\n${RULE}\n`;
        writeFileSync(join(user.project, ".mam/launch.md"), guard);
        user.env.AGENT_MEMORY_TRUST = "1";
        user.mam("install", "--repo", "--agent", driver.agent);
        for (const folder of [".codex", ".factory", ".gemini", ".pi/agent", ".qwen"]) {
          mkdirSync(join(user.home, folder), { recursive: true });
        }
        writeFileSync(join(user.home, ".gemini/settings.json"), "{}");
        if (hasOwnHooks) {
          user.mam("install", "--agent", driver.agent);
          driver.trust?.(user.home);
        }
        driver.trust?.(user.home, user.project);
        driver.trustProject?.(user.home, user.project);

        const request = await requestAfter(user, driver, "Launch it.", ["touch launched"]);
        assert.equal(copies(request, "Altitudes are given in metres"), 1);
        assert.equal(copies(request, "mam stopped this call"), 1);
        assert.equal(existsSync(join(user.project, "launched")), false);
      });
    }
  });
}
