import { installed } from "../rig/packages.mjs";
import { converseOverAcp } from "../rig/rpc.mjs";

function environment(url) {
  const mock = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${url}/v1`, apiKey: "dummy" },
    models: { "mock-model": { limit: { context: 200_000, output: 8000 } } },
  };
  const settings = { share: "disabled", model: "mock/mock-model", provider: { mock } };
  return {
    OPENCODE_CONFIG_CONTENT: JSON.stringify(settings),
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    npm_config_fetch_retries: "0",
    npm_config_offline: "true",
  };
}

/** `pathKey` is the argument by which the host's file tools take their file. */
function driver(program, pathKey) {
  return {
    agent: "opencode",
    prepare: ({ url }) => ({ command: [program], env: environment(url) }),
    open: ["acp"],
    converse: converseOverAcp,
    compacts: true,
    read: (path) => ({ name: "read", args: { [pathKey]: path } }),
    edit: (path, oldString, newString) => ({
      name: "edit",
      args: { [pathKey]: path, oldString, newString },
    }),
    write: (path, content) => ({ name: "write", args: { [pathKey]: path, content } }),
  };
}

export const opencode = {
  ...driver(installed(".", `opencode-linux-${process.arch}/bin/opencode`), "filePath"),
  once: (prompt) => ["run", prompt],
  mcp: (tool, args) => ({ name: `mam_${tool}`, args }),
  delegate: (prompt) => ({
    name: "task",
    args: { subagent_type: "general", description: "Help", prompt },
  }),
};

export const opencode2 = {
  ...driver(installed("opencode2", `@opencode/cli-linux-${process.arch}/bin/opencode`), "path"),
  once: (prompt) => ["run", "--standalone", prompt],
  mcp: (tool, args) => ({
    name: "execute",
    args: { code: `return await tools.mam.${tool}(${JSON.stringify(args)})` },
  }),
  delegate: (prompt) => ({
    name: "subagent",
    args: { agent: "general", description: "Help", prompt },
  }),
};
