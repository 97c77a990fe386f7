import { installed } from "../rig/packages.mjs";
import { converseOverAcp } from "../rig/rpc.mjs";

export const copilot = {
  agent: "copilot",
  lacks: ["allow rules"],

  prepare: ({ url }) => ({
    command: [installed("more", `@github/copilot-linux-${process.arch}/copilot`)],
    env: {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: "mock",
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
    },
  }),

  once: (prompt) => ["-p", prompt],
  open: ["--acp"],
  converse: converseOverAcp,
  compacts: true,
  delegate: (prompt) => ({
    name: "task",
    args: { agent_type: "general-purpose", name: "helper", description: "Help", prompt },
  }),
  read: (path) => ({ name: "view", args: { path } }),
  edit: (path, old_str, new_str) => ({ name: "edit", args: { path, old_str, new_str } }),
  write: (path, file_text) => ({ name: "create", args: { path, file_text } }),
};
