import { join } from "node:path";

import { installed } from "../rig/packages.mjs";
import { converseOverAcp } from "../rig/rpc.mjs";
import { addSettings } from "../rig/settings.mjs";

export const qwen = {
  agent: "qwen",

  prepare({ url, home }) {
    addSettings(join(home, ".qwen", "settings.json"), {
      general: { enableAutoUpdate: false },
      // Its request for suggestions would take the steps that are meant for the next turn.
      ui: { enableFollowupSuggestions: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "openai" } },
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
    });
    return {
      command: [process.execPath, installed("more", "@qwen-code/qwen-code/cli-entry.js")],
      env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "dummy", OPENAI_MODEL: "mock" },
    };
  },

  once: (prompt) => ["-p", prompt],
  // Over its protocol for editors, it drops what a hook says after a failure.
  unattended: (prompt) => ["--yolo", "-p", prompt],
  open: ["--acp", "--approval-mode", "default"],
  converse: converseOverAcp,
  read: (file_path) => ({ name: "read_file", args: { file_path } }),
  edit: (file_path, old_string, new_string) => ({
    name: "edit",
    args: { file_path, old_string, new_string },
  }),
  write: (file_path, content) => ({ name: "write_file", args: { file_path, content } }),
};
