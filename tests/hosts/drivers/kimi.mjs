import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { installed } from "../rig/packages.mjs";
import { converseOverAcp } from "../rig/rpc.mjs";

/** These go before the installer's tables, where keys belong to no table. */
const settings = (url) => `default_model = "mock"
telemetry = false
providers.mock = { type = "openai", base_url = "${url}/v1", api_key = "dummy" }
models.mock = { provider = "mock", model = "mock", max_context_size = 1000000 }
`;

export const kimi = {
  agent: "kimi",
  // It reads permission rules and does not apply them, so it asks before every command.
  lacks: ["allow rules", "notes after tools", "exit status", "repository hooks"],

  prepare({ url, home }) {
    const file = join(home, ".kimi-code", "config.toml");
    const installedText = readFileSync(file, "utf8");
    writeFileSync(file, `${settings(url)}\n${installedText.slice(installedText.indexOf("[["))}`);
    return {
      command: [process.execPath, installed("more", "@moonshot-ai/kimi-code/dist/main.mjs")],
      env: { KIMI_CODE_NO_AUTO_UPDATE: "1" },
    };
  },

  once: (prompt) => ["-p", prompt],
  open: ["acp"],
  converse: converseOverAcp,
  mcp: (tool, args) => ({ name: `mcp__mam__${tool}`, args }),
  read: (path) => ({ name: "Read", args: { path } }),
  edit: (path, old_string, new_string) => ({
    name: "Edit",
    args: { path, old_string, new_string },
  }),
  write: (path, content) => ({ name: "Write", args: { path, content } }),
};
