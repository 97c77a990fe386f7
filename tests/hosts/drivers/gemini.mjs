import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { installed } from "../rig/packages.mjs";
import { converseOverAcp } from "../rig/rpc.mjs";

/** Gemini has no flags for these. They go beside the installer's hooks. */
const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: "gemini-api-key" } },
  telemetry: { enabled: false },
};

export const gemini = {
  agent: "gemini",

  prepare({ url, home }) {
    const file = join(home, ".gemini", "settings.json");
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file)), ...SETTINGS }));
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
  open: ["--acp"],
  converse: converseOverAcp,
  mcp: (tool, args) => ({ name: `mcp_mam_${tool}`, args }),
};
