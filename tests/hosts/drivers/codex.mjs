import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { installed } from "../rig/packages.mjs";
import { jsonRpc } from "../rig/rpc.mjs";

function settings(url) {
  return [
    'model="gpt-6.1-sol"',
    'model_provider="mock"',
    `model_providers.mock={name="mock",base_url="${url}/v1",wire_api="responses"}`,
    "check_for_update_on_startup=false",
    "analytics.enabled=false",
    "feedback.enabled=false",
    // The scratch vault is in the temporary folder, which the sandbox would let commands write.
    "sandbox_workspace_write.exclude_slash_tmp=true",
    // A login shell would drop the scratch folder from PATH.
    "allow_login_shell=false",
  ];
}

function withSortedKeys(_, value) {
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** What Codex records when a person trusts a hook. */
function trustedHash(event_name, matcher, handler) {
  const identity = {
    event_name,
    matcher: event_name === "stop" ? undefined : matcher,
    hooks: [{ async: false, timeout: 600, ...handler }],
  };
  return createHash("sha256").update(JSON.stringify(identity, withSortedKeys)).digest("hex");
}

/** The step that applies a patch made of these lines. */
function patch(...lines) {
  const text = ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
  return { name: "exec", code: `text(await tools.apply_patch(${JSON.stringify(text)}))` };
}

export const codex = {
  agent: "codex",
  lacks: ["exit status"],

  prepare: ({ url }) => ({
    command: [
      process.execPath,
      installed(".", "@openai/codex/bin/codex.js"),
      ...settings(url).flatMap((setting) => ["-c", setting]),
    ],
  }),

  once: (prompt) => ["exec", prompt],

  open: ["app-server"],

  async converse(host, { project, refuse, fill }) {
    const call = jsonRpc(host, (method, params) => {
      // Codex asks for its own approval of a tool in the same way as the server asks.
      if (method === "mcpServer/elicitation/request") return fill(params);
      if (!method.endsWith("/requestApproval")) return undefined;
      return { decision: refuse(params.command) ? "decline" : "accept" };
    });
    await call("initialize", { clientInfo: { name: "mam-tests", version: "1" } });
    host.send({ method: "initialized" });
    const { thread } = await call("thread/start", { cwd: project, sandbox: "workspace-write" });
    const threadId = thread.id;
    const ended = ({ method, params }) =>
      method === "turn/completed" && params.threadId === threadId;
    const turn = (method, params) => Promise.all([host.next(ended), call(method, params)]);
    return {
      say: (text) => turn("turn/start", { threadId, input: [{ type: "text", text }] }),
      compact: () => turn("thread/compact/start", { threadId }),
    };
  },

  compacts: true,

  // Codex has no tool for reading.
  read: (path) => `cat ${path}`,
  edit: (path, before, after) => patch(`*** Update File: ${path}`, "@@", `-${before}`, `+${after}`),
  write: (path, line) => patch(`*** Add File: ${path}`, `+${line}`),

  mcp: (tool, args) => ({
    name: "exec",
    code: `text(await tools.mcp__mam__${tool}(${JSON.stringify(args)}))`,
  }),

  elicits: true,

  delegate: (message) => ({
    name: "spawn_agent",
    args: { task_name: "help", fork_turns: "none", message },
  }),

  /** Trusts the hooks in `folder`, which is the home folder or a checkout. */
  trust(home, folder = home) {
    const file = join(folder, ".codex", "hooks.json");
    const config = join(home, ".codex", "config.toml");
    const recorded = existsSync(config) ? readFileSync(config, "utf8") : "";
    if (folder !== home)
      appendFileSync(config, `\n[projects."${folder}"]\ntrust_level = "trusted"\n`);
    for (const [name, groups] of Object.entries(JSON.parse(readFileSync(file)).hooks)) {
      const event = name.replace(/\B[A-Z]/g, "_$&").toLowerCase();
      for (const [group, { matcher, hooks }] of groups.entries()) {
        for (const [place, handler] of hooks.entries()) {
          const table = `[hooks.state."${file}:${event}:${group}:${place}"]`;
          const entry = `trusted_hash = "sha256:${trustedHash(event, matcher, handler)}"`;
          if (!recorded.includes(table)) appendFileSync(config, `\n${table}\n${entry}\n`);
        }
      }
    }
  },
};
