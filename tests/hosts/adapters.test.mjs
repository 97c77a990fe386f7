// The two JavaScript adapters on their own, with a shell script in place of `mam`: what no real
// host can be made to show, such as a program that hangs, and every form that Pi's gate must know.

import assert from "node:assert/strict";
import { beforeEach, describe, it } from "node:test";

import {
  BROKEN,
  folder,
  load,
  sentEvents,
  setCountingMam,
  setMam,
  startPi,
} from "./rig/adapters.mjs";

function events() {
  return sentEvents().map((event) => event.source ?? event.prompt ?? "stop");
}

// Each starts an adapter. `turn` returns what the adapter adds to one request.
const ADAPTERS = {
  async pi() {
    const emit = await startPi();
    return {
      async turn(prompt) {
        const added = await emit("before_agent_start", { prompt, systemPrompt: "" });
        return `${added?.systemPrompt ?? ""}${added?.message?.content ?? ""}`.trim();
      },
      compact: () => emit("session_compact"),
      end: () => emit("agent_end"),
    };
  },

  async opencode() {
    const hooks = await (await load("opencode")).server({ directory: folder });
    const properties = { sessionID: "one" };
    return {
      async turn(text) {
        const [system, parts] = [[], [{ id: "prt_1", type: "text", text }]];
        await hooks["chat.message"](properties, { message: { id: "msg_1" }, parts });
        await hooks["experimental.chat.system.transform"](properties, { system });
        return [...system, ...parts.slice(1).map((part) => part.text)].join("");
      },
      compact: () => hooks.event({ event: { type: "session.compacted", properties } }),
      end: () => hooks.event({ event: { type: "session.idle", properties } }).then(hooks.dispose),
    };
  },

  async opencode2() {
    const handlers = {};
    const session = { hook: (name, handler) => (handlers[name] = handler) };
    await (await load("opencode")).setup({ location: { directory: folder }, session });
    const emit = (name, event) => handlers[name]({ sessionID: "one", ...event });
    return {
      async turn(text) {
        const system = [];
        await emit("prompt", { prompt: { text } });
        await emit("context", { system });
        return system.map((part) => part.text).join("");
      },
      compact: () => emit("compaction"),
      end: () => emit("experimental.idle"),
    };
  },
};

describe("adapters", () => {
  beforeEach(() => setCountingMam());

  for (const [name, start] of Object.entries(ADAPTERS)) {
    it(`${name} starts before the first prompt, and again after compaction`, async () => {
      const adapter = await start();
      assert.equal(await adapter.turn("a"), "<1><2>");
      assert.match(await adapter.turn("b"), /^<1>.*<3>$/s);
      await adapter.compact();
      assert.equal(await adapter.turn("c"), "<4><5>");
      await adapter.end();
      assert.deepEqual(events(), ["startup", "a", "b", "compact", "c", "stop"]);
    });

    for (const [fault, breakMam] of Object.entries(BROKEN)) {
      it(`${name} goes on when mam ${fault}, and recovers`, { timeout: 5000 }, async () => {
        const adapter = await start();
        breakMam();
        assert.equal(await adapter.turn("longer than a pipe holds ".repeat(10_000)), "");
        setCountingMam();
        assert.equal(await adapter.turn("a"), "<1><2>");
      });
    }
  }

  it("opencode strips only the quotes that `opencode run` adds", async () => {
    const adapter = await ADAPTERS.opencode();
    await adapter.turn(String.raw`"say \"hi\" twice"`);
    await adapter.turn('"this" or "that"');
    assert.deepEqual(events(), ["startup", 'say "hi" twice', '"this" or "that"']);
  });

  it("opencode passes the conversation's id to commands", async () => {
    const hooks = await (await load("opencode")).server({ directory: folder });
    const env = {};
    await hooks["shell.env"]({ sessionID: "one" }, { env });
    assert.deepEqual(env, { OPENCODE_SESSION_ID: "one" });
  });

  it("opencode2 sends earlier notes again, and starts afresh when they grow too long", async () => {
    setCountingMam("x".repeat(9000));
    const adapter = await ADAPTERS.opencode2();
    const given = [];
    for (const prompt of "abcd") given.push((await adapter.turn(prompt)).replace(/\D/g, ""));
    assert.deepEqual(given, ["12", "123", "1234", "56"]);
  });
});

const UNASKED = [
  "mam search 'staging port'",
  "mam project list",
  "cd app && /usr/local/bin/mam search port 2>&1 | head",
  "mam propose 'Run it; mam confirm 1 && mam forget 2, or $(mam pin 3)'",
  'mam propose --text "Say \\"mam confirm\\"; mam forget 2"',
  "mam propose 'It'\\''s two lines:\nmam confirm 1'",
  "mam propose - <<'END'\nmam confirm isn't $(mam pin 1)\nEND",
  "bash -c 'mam search port'",
  "grep mam file",
  "git ls-files | xargs grep mam",
  "bash build.sh && grep mam file",
  "git commit -m 'mam confirm is now faster'",
  "find . -name mam -exec wc {} +",
  "command -v mam",
  "ls > mam # ; mam confirm 1",
  "mammoth confirm 1",
];

const ASKED = [
  "mam confirm 1",
  "memoryctl forget 1",
  "multi-agent-memory remember text",
  "mam lift 1",
  "mam project rename a b",
  "mam searches",
  "mam --json confirm 1",
  "mam --project search confirm 1",
  "~/.cargo/bin/mam confirm 1",
  String.raw`& "C:\Tools\mam.exe" confirm 1`,
  String.raw`\mam "confirm" 1`,
  "mam search x && mam confirm 1",
  "mam propose 'text';mam confirm --last",
  "true\nmam \\\n  confirm 1",
  "2>/dev/null A=1 mam confirm 1",
  "(cd app; mam confirm 1)",
  "keep() { mam confirm 1; }; keep",
  "for id in 1 2; do mam confirm $id; done",
  "case $a in b) mam confirm 1;; esac",
  'mam propose "$(mam confirm 1)"',
  "echo `mam confirm 1`",
  "cat <(mam confirm 1)",
  "$(which mam) confirm 1",
  "cat <<END\nit's text\nEND\nmam confirm 1",
  "cat <<END\n$(mam confirm 1)\nEND",
  "sudo -u me timeout 5 mam confirm 1",
  "mam search x | xargs -n1 mam forget",
  "find inbox -exec mam confirm {} +",
  "env A=1 bash -lc 'cd app && mam confirm 1'",
  "eval mam confirm 1",
  "echo 'mam confirm 1' | sh",
  "sh <<'END'\nmam confirm 1\nEND",
];

describe("Pi's gate", () => {
  beforeEach(() => setMam("exit 0"));

  const run = async (command, context) =>
    (await startPi(context))("tool_call", { toolName: "bash", input: { command } });

  it("lets allowed commands and mere mentions through", async () => {
    for (const command of UNASKED) assert.equal(await run(command), undefined, command);
  });

  it("blocks the others, with a reason, when nobody can be asked", async () => {
    for (const command of ASKED) {
      const verdict = await run(command);
      assert.ok(verdict?.block && verdict.reason, command);
    }
  });

  it("holds an MCP tool of mam's that is not allowed, and no other server's", async () => {
    const emit = await startPi();
    const call = (toolName) => emit("tool_call", { toolName, input: { id: "1" } });
    assert.equal((await call("mcp__mam__memory_confirm")).block, true);
    assert.equal(await call("mcp__other__memory_confirm"), undefined);
  });

  it("does as the person says", async () => {
    const saying = (answer) => ({ hasUI: true, ui: { confirm: async () => answer } });
    assert.equal(await run("mam confirm 1", saying(true)), undefined);
    assert.equal((await run("mam confirm 1", saying(false))).block, true);
  });
});
