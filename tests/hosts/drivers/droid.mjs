import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { installed } from "../rig/packages.mjs";
import { addSettings } from "../rig/settings.mjs";

const MODEL = "custom:mock";
const program = () => installed("more", `@factory/cli-linux-${process.arch}/bin/droid`);

export const droid = {
  agent: "droid",
  lacks: ["prompt hook", "failure events", "exit status"],

  prepare({ url, home }) {
    const provider = "generic-chat-completion-api";
    addSettings(join(home, ".factory", "settings.json"), {
      customModels: [{ id: MODEL, model: "mock", provider, baseUrl: `${url}/v1`, apiKey: "dummy" }],
      sessionDefaultSettings: { model: MODEL },
    });
    return {
      command: [program(), "exec"],
      env: { FACTORY_DROID_AUTO_UPDATE_ENABLED: "false" },
    };
  },

  // It applies the rules only once its maker's service has switched them on, so they are not run.
  checkRules: (home) =>
    execFileSync(program(), ["rules", "check"], { env: { HOME: home }, encoding: "utf8" }),

  // An open conversation needs a Factory account, so only headless turns are run.
  once: (prompt) => ["-m", MODEL, prompt],
  unattended: (prompt) => ["--auto", "high", "-m", MODEL, prompt],
  read: (file_path) => ({ name: "Read", args: { file_path } }),
  edit: (file_path, old_str, new_str) => ({ name: "Edit", args: { file_path, old_str, new_str } }),
  write: (file_path, content) => ({ name: "Create", args: { file_path, content } }),
};
