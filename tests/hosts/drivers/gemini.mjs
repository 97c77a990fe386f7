import { join } from "node:path";

import { installed } from "../rig/packages.mjs";
import { converseOverAcp } from "../rig/rpc.mjs";
import { addSettings } from "../rig/settings.mjs";

/** Gemini has no flags for these. They go beside the installer's hooks. */
const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: "gemini-api-key" } },
  telemetry: { enabled: false },
};

export const gemini = {
  agent: "gemini",
  lacks: ["tool hooks when open"],

  prepare({ url, home }) {
    addSettings(join(home, ".gemini", "settings.json"), SETTINGS);
    const program = installed(".", "@google/gemini-cli/bundle/gemini.js");
    return {
      command: [process.execPath, program, "--model", "gemini-2.5-pro"],
      env: {
        GEMINI_API_KEY: "dummy",
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GOOGLE_GEMINI_BASE_URL: url,
      },
    };
  },

  once: (prompt) => ["-p", prompt],
  unattended: (prompt) => ["--approval-mode", "yolo", "-p", prompt],
  open: ["--acp"],
  converse: converseOverAcp,
  read: (file_path) => ({ name: "read_file", args: { file_path } }),
  edit: (file_path, old_string, new_string) => ({
    name: "replace",
    args: { file_path, old_string, new_string, instruction: "Change the line." },
  }),
  write: (file_path, content) => ({ name: "write_file", args: { file_path, content } }),
  mcp: (tool, args) => ({ name: `mcp_mam_${tool}`, args }),
};
