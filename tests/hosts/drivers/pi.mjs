import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { installed } from "../rig/packages.mjs";

function provider(url) {
  const model = {
    id: "mock-model",
    name: "mock",
    reasoning: false,
    input: ["text"],
    contextWindow: 200_000,
    maxTokens: 8000,
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  };
  const mock = {
    baseUrl: `${url}/v1`,
    apiKey: "dummy",
    api: "openai-completions",
    models: [model],
  };
  return `export default (pi) => pi.registerProvider("mock", ${JSON.stringify(mock)});\n`;
}

function driver(folder, extraSettings = {}) {
  return {
    agent: "pi",

    prepare({ url, home }) {
      const extension = join(home, "mock-provider.js");
      writeFileSync(extension, provider(url));
      // By default a conversation as short as these has nothing to compact.
      const compaction = { keepRecentTokens: 1 };
      const settings = { compaction, defaultProjectTrust: "always", ...extraSettings };
      writeFileSync(join(home, ".pi", "agent", "settings.json"), JSON.stringify(settings));
      const program = join(folder, JSON.parse(readFileSync(join(folder, "package.json"))).bin.pi);
      return {
        command: [process.execPath, program, "-e", extension, "--model", "mock/mock-model"],
        env: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" },
      };
    },

    once: (prompt) => ["-p", prompt],

    open: ["--mode", "rpc"],

    converse(host, { refuse }) {
      host.onMessage(({ type, method, id, message }) => {
        if (type !== "extension_ui_request" || method !== "confirm") return;
        host.send({ type: "extension_ui_response", id, confirmed: !refuse(message) });
      });
      return {
        say(message) {
          host.send({ type: "prompt", message, streamingBehavior: "followUp" });
          return host.next(({ type }) => type === "agent_end");
        },
        async compact() {
          host.send({ type: "compact" });
          const { success, error } = await host.next(({ command }) => command === "compact");
          if (!success) throw new Error(error);
        },
      };
    },

    compacts: true,

    read: (path) => ({ name: "read", args: { path } }),
    edit: (path, oldText, newText) => ({
      name: "edit",
      args: { path, edits: [{ oldText, newText }] },
    }),
    write: (path, content) => ({ name: "write", args: { path, content } }),
  };
}

export const pi = {
  ...driver(installed("pi-new", "@earendil-works/pi-coding-agent"), {
    defaultTools: ["+codemode"],
  }),
  mcp: (tool, args) => ({ name: `mcp__mam__${tool}`, args }),
  script: (command) => ({
    name: "codemode",
    args: { code: `await tools.bash(${JSON.stringify({ command })}); return "done";` },
  }),
};
export const piOld = driver(installed(".", "@mariozechner/pi-coding-agent"));
