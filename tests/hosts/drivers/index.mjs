// A driver says how to run one host:
//   agent                              its name for `mam install --agent`
//   prepare({url, home})               the `command` and `env` that point it at the mock model
//   once(prompt)                       the arguments for one headless turn
//   open                               the arguments for a conversation over stdin and stdout
//   unattended(prompt)                 those for a headless turn with every call approved, if an
//                                      open conversation is missing or has fewer tool hooks
//   lacks                              what the host cannot do, of: "allow rules", "prompt hook",
//                                      "notes after tools", "failure events", "exit status",
//                                      "repository hooks" and "tool hooks when open"
//   converse(host, person)             begins one, and returns its `say(prompt)` and `compact()`;
//                                      `person` has the `project`, `refuse` and `fill`
//   compacts                           whether the host tells hooks of a compaction
//   read(path), write(path, line)      the steps that read a file and create one
//   edit(path, before, after)          the step that replaces a line of a file
//   script(command)                    the step that runs a command from a script and drops its
//                                      result, if an adapter has to pass the notes on
//   delegate(task)                     the tool call that starts a subagent, if hooks hear of one
//   mcp(tool, args)                    the step or steps that call one of the MCP server's tools
//   elicits                            whether it shows a server's form, which `fill` answers
//   checkRules(home)                   its own report on the rules, if it has no open conversation
//   trust(home)                        what a person must do before hooks run, if anything

import { claude } from "./claude.mjs";
import { codex } from "./codex.mjs";
import { copilot } from "./copilot.mjs";
import { droid } from "./droid.mjs";
import { gemini } from "./gemini.mjs";
import { kimi } from "./kimi.mjs";
import { opencode, opencode2 } from "./opencode.mjs";
import { pi, piOld } from "./pi.mjs";
import { qwen } from "./qwen.mjs";

export const DRIVERS = {
  claude,
  codex,
  copilot,
  droid,
  gemini,
  kimi,
  opencode,
  opencode2,
  pi,
  "pi-old": piOld,
  qwen,
};
