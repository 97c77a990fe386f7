// What the two JavaScript adapters send `mam` around a tool call, and what they do with its reply.

import assert from "node:assert/strict";
import { beforeEach, describe, it } from "node:test";

import { BROKEN, folder, load, sentEvents, setAnsweringMam, startPi } from "./rig/adapters.mjs";

const NOTE = "A note.";
const DENIAL = { permissionDecision: "deny", permissionDecisionReason: "A reason." };

const textPart = (text) => ({ type: "text", text });
const textOf = (parts) => parts.map((part) => part.text).join("\n\n");
const messageOf = (error) => error.message;

// Each starts an adapter. `before` returns the reason for a refusal, if there is one. `after` and
// `failed` return what the model is shown.
const ADAPTERS = {
  async pi() {
    const emit = await startPi();
    async function result(text, event) {
      const content = [textPart(text)];
      const change = await emit("tool_result", { toolCallId: "1", content, ...event });
      return textOf(change?.content ?? content);
    }
    return {
      shell: "bash",
      pathKey: "path",
      before: async (toolName, input) => (await emit("tool_call", { toolName, input }))?.reason,
      after: (toolName, input, output, exit_code = 0) => {
        const structuredContent = { output, exit_code };
        return result(output, { toolName, input, structuredContent, isError: exit_code !== 0 });
      },
      failed: (toolName, input, error) => result(error, { toolName, input, isError: true }),
      compact: () => emit("session_compact"),
    };
  },

  async opencode() {
    const hooks = await (await load("opencode")).server({ directory: folder });
    const properties = { sessionID: "one" };
    return {
      shell: "bash",
      pathKey: "filePath",
      before: (tool, args) =>
        hooks["tool.execute.before"]({ tool, ...properties }, { args }).catch(messageOf),
      async after(tool, args, output, exit = 0) {
        const result = { output, metadata: { exit } };
        await hooks["tool.execute.after"]({ tool, args, ...properties }, result);
        return result.output;
      },
      compact: () => hooks.event({ event: { type: "session.compacted", properties } }),
    };
  },

  async opencode2() {
    const emit = await startOpenCode2();
    return {
      shell: "shell",
      pathKey: "path",
      before: (tool, input) => emit("execute.before", { tool, input }).then(() => {}, messageOf),
      async after(tool, input, output, exit = 0) {
        const result = { content: [textPart(output)], metadata: { exit, truncated: false } };
        const event = await emit("execute.after", { tool, input, status: "completed", result });
        return textOf(event.result.content);
      },
      async failed(tool, input, message) {
        const error = { message };
        return (await emit("execute.after", { tool, input, status: "error", error })).error.message;
      },
      compact: () => emit("compaction"),
    };
  },
};

/** Returns a function that sends the adapter an event, and gives the event as it was left. */
async function startOpenCode2() {
  const handlers = {};
  const hook = (name, handler) => (handlers[name] = handler);
  const location = { directory: folder };
  await (await load("opencode")).setup({ location, session: { hook }, tool: { hook } });
  return async (name, fields) => {
    const event = { sessionID: "one", ...fields };
    await handlers[name](event);
    return event;
  };
}

const toolEvents = () => sentEvents().filter((event) => event.tool_name);

describe("adapters at a tool call", () => {
  beforeEach(() => setAnsweringMam({ additionalContext: NOTE }));

  for (const [name, start] of Object.entries(ADAPTERS)) {
    it(`${name} reports a command before and after it runs, and adds the notes`, async () => {
      const adapter = await start();
      const tool_input = { command: "make" };
      assert.equal(await adapter.before(adapter.shell, tool_input), undefined);
      assert.equal(await adapter.after(adapter.shell, tool_input, "No.", 2), `No.\n\n${NOTE}`);
      const call = { session_id: "one", cwd: folder, tool_name: adapter.shell, tool_input };
      assert.deepEqual(toolEvents(), [
        { hook_event_name: "PreToolUse", ...call },
        { hook_event_name: "PostToolUse", ...call, tool_response: { output: "No.", exit_code: 2 } },
      ]);
    });

    it(`${name} stops a command or an edit that mam refuses, and never a read`, async () => {
      setAnsweringMam(DENIAL);
      const adapter = await start();
      for (const tool of [adapter.shell, "edit", "write"]) {
        assert.equal(await adapter.before(tool, {}), DENIAL.permissionDecisionReason);
      }
      assert.equal(await adapter.before("read", {}), undefined);
    });

    it(`${name} starts no process before a read, or for another tool`, async () => {
      const adapter = await start();
      await adapter.before("read", {});
      await adapter.before("grep", {});
      assert.equal(await adapter.after("grep", {}, "Found."), "Found.");
      await adapter.failed?.("grep", {}, "Failed.");
      assert.deepEqual(sentEvents(), []);
    });

    it(`${name} sends the path of a file and none of its contents`, async () => {
      const adapter = await start();
      const path = { [adapter.pathKey]: "src/main.rs" };
      await adapter.before("write", { ...path, content: "contents" });
      await adapter.after("read", path, "contents");
      const inputs = toolEvents().map((event) => event.tool_input);
      assert.deepEqual(inputs, [path, path]);
      assert.doesNotMatch(JSON.stringify(sentEvents()), /contents/);
    });

    it(`${name} sends both ends of a huge output, as valid text`, async () => {
      const adapter = await start();
      await adapter.after(adapter.shell, {}, `first${"🎈".repeat(5_000_000)}last`);
      await adapter.after(adapter.shell, {}, "🎈".slice(0, 1));
      const [huge, halfPair] = toolEvents().map((event) => event.tool_response.output);
      assert.ok(huge.startsWith("first") && huge.endsWith("last"));
      assert.ok(Buffer.byteLength(huge) < 1024 * 1024 + 20);
      assert.ok(huge.isWellFormed() && halfPair.isWellFormed());
    });

    it(`${name} starts again, once, before the calls that follow a compaction`, async () => {
      const adapter = await start();
      await adapter.after("read", {}, "");
      await adapter.compact();
      await adapter.before("edit", {});
      await adapter.after("edit", {}, "");
      const order = sentEvents().map((event) => event.source ?? event.tool_name);
      assert.deepEqual(order, ["startup", "read", "compact", "edit", "edit"]);
    });
  }

  for (const [fault, breakMam] of Object.entries(BROKEN)) {
    it(`each lets a call go ahead when mam ${fault}`, { timeout: 9000 }, async () => {
      const adapters = await Promise.all(Object.values(ADAPTERS).map((start) => start()));
      for (const adapter of adapters) await adapter.after("read", {}, "");
      breakMam();
      const calls = adapters.flatMap((adapter) => [
        adapter.before(adapter.shell, { command: "make" }),
        adapter.after(adapter.shell, { command: "make" }, "Done."),
      ]);
      const untouched = adapters.flatMap(() => [undefined, "Done."]);
      assert.deepEqual(await Promise.all(calls), untouched);
    });
  }

  for (const name of ["pi", "opencode2"]) {
    it(`${name} adds notes to the error of a tool that failed`, async () => {
      const adapter = await ADAPTERS[name]();
      assert.equal(await adapter.failed("read", { path: "a" }, "Missing."), `Missing.\n\n${NOTE}`);
      const [{ hook_event_name, error }] = toolEvents();
      assert.deepEqual([hook_event_name, error], ["PostToolUseFailure", "Missing."]);
    });
  }

  it("opencode sends only the lines of a patch that name files", async () => {
    const headers = ["*** Begin Patch", "*** Update File: a", "*** Move to: b", "*** End Patch"];
    const patchText = headers.toSpliced(3, 0, "@@", "-old", "+new").join("\n");
    await (await ADAPTERS.opencode()).before("apply_patch", { patchText });
    assert.deepEqual(toolEvents()[0].tool_input, { patchText: headers.join("\n") });
  });

  it("opencode2 puts notes first in a result whose end the host may cut", async () => {
    const emit = await startOpenCode2();
    const result = { content: "Edited." };
    const event = await emit("execute.after", { tool: "edit", status: "completed", result });
    assert.deepEqual(event.result.content, [textPart(NOTE), textPart("Edited.")]);
  });

  it("opencode2 asks for no notes when the host would show only an error's cause", async () => {
    const emit = await startOpenCode2();
    const error = { message: "Unable to edit.", error: new Error("Permission denied.") };
    await emit("execute.after", { tool: "edit", status: "error", error });
    assert.deepEqual(sentEvents(), []);
  });

  it("pi drops the `@` before a path, as the host does", async () => {
    await (await ADAPTERS.pi()).before("edit", { path: "@src/main.rs" });
    assert.deepEqual(toolEvents()[0].tool_input, { path: "src/main.rs" });
  });

  it("pi keeps the structured result when it adds notes", async () => {
    const structuredContent = { output: "", exit_code: 0 };
    const result = { toolName: "bash", content: [], structuredContent };
    const change = await (await startPi())("tool_result", result);
    assert.equal(change.structuredContent, structuredContent);
  });
});
