// mam-managed
// Connects Pi to `mam hook`, and asks before the model changes a memory, since Pi has no
// permissions of its own. `mam install` writes this file and replaces any edit.

import { Buffer } from "node:buffer";
import { execFile } from "node:child_process";

/** The commands that run unasked, such as "search" or "project list". The installer fills it. */
const ALLOWED = /** @type {string[]} */ ([]);
/** The same for the tools of the MCP server, whose names in Pi have this prefix. */
const ALLOWED_TOOLS = /** @type {string[]} */ ([]);
const TOOL_PREFIX = "mcp__mam__";

/** `mam hook` answers within about a second; this is for one that is stuck. */
const TIMEOUT_MS = 3000;
const MAX_OUTPUT_BYTES = 100_000;

/**
 * Sends one event to `mam hook` and returns its reply. Any failure gives an empty reply.
 * @param {Record<string, unknown>} event
 * @returns {Promise<Record<string, unknown>>}
 */
function send(event) {
  return new Promise((resolve, reject) => {
    const options = { maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
    const child = execFile("mam", ["hook", "pi"], options, (error, output) => {
      clearTimeout(timer);
      if (error) reject(error);
      else resolve(output);
    });
    const timer = setTimeout(() => {
      resolve("");
      child.kill("SIGKILL");
      child.stdout?.destroy();
      child.stderr?.destroy();
    }, TIMEOUT_MS);
    // A program that exits without reading breaks the pipe, which would otherwise end the host.
    child.stdin?.on("error", () => {}).end(JSON.stringify(event));
  })
    .then((output) => JSON.parse(output).hookSpecificOutput ?? {})
    .catch(() => ({}));
}

/**
 * Sends an event and returns the text that `mam` has for the model, or "".
 * @param {Record<string, unknown>} event
 */
async function contextFor(event) {
  const { additionalContext } = await send(event);
  return typeof additionalContext === "string" ? additionalContext : "";
}

/**
 * Announces a tool call and returns the reason why a guard refuses it, or "" if it may go ahead.
 * @param {Record<string, unknown>} call
 */
async function refusalOf(call) {
  const reply = await send({ hook_event_name: "PreToolUse", ...call });
  const reason = reply.permissionDecisionReason;
  return reply.permissionDecision === "deny" && typeof reason === "string" ? reason : "";
}

/** How much of each end of a long output is sent to `mam`. */
const OUTPUT_END_BYTES = 512 * 1024;

/**
 * Cuts the middle out of a long output. Going through bytes also replaces half a surrogate pair,
 * which `mam` would reject as invalid JSON.
 * @param {string} output
 */
function shorten(output) {
  const bytes = Buffer.from(output);
  if (bytes.length <= 2 * OUTPUT_END_BYTES) return bytes.toString();
  return `${bytes.subarray(0, OUTPUT_END_BYTES)}\n${bytes.subarray(-OUTPUT_END_BYTES)}`;
}

const MAM = /^(mam|memoryctl|multi-agent-memory)$/;
/** Programs that run another, named somewhere among their arguments. */
const WRAPPERS = new RegExp(
  "^(builtin|busybox|command|direnv|doas|env|exec|flock|ionice|mise|nice|nohup|parallel|pipx|" +
    "poetry|setsid|stdbuf|strace|sudo|time|timeout|uv|uvx|watch|xargs)$",
);
/** Programs that run text, which can be an argument or come down a pipe. */
const SHELLS = /^((ba|da|fi|k|z)?sh|cmd|eval|powershell|pwsh|script|su|trap|watch)$/;
/** Common programs after which, even behind a wrapper, "mam" is only an argument. */
const BYSTANDERS = /^(cargo|cat|cp|echo|[ef]?grep|git|ls|rg|sed|which)$/;
/** Words that can stand before a command's program. */
const PREAMBLE = /^([!{]|if|then|elif|else|while|until|do|coproc|\w+\+?=.*)$/s;

/** @typedef {{ words: string[], input: string[] }} Command `input` is what is redirected. */

/** Splits shell text into its simple commands, those inside substitutions included. */
class ShellReader {
  /** @type {Command[]} */
  commands = [];
  #rest;

  /** @param {string} text */
  constructor(text) {
    this.#rest = text;
  }

  /**
   * Reads commands up to a closing character, or to the end.
   * @param {string} [closer]
   */
  script(closer) {
    /** @type {{ command: Command, end: string, expands: boolean }[]} */
    const documents = [];
    let command = this.#begin();
    while (this.#rest && !(closer && this.#skip(closer))) {
      if (this.#take(/^([^\S\n]+|\\\n|#.*)/)) continue;
      if (this.#take(/^[<>]?\(/)) {
        this.script(")");
      } else if (this.#take(/^\d*<<(?!<)-?[ \t]*/)) {
        const expands = !/^\w*['"\\]/.test(this.#rest);
        documents.push({ command, expands, end: this.#word(closer) });
      } else if (this.#take(/^(\d*|&)[<>]+[&|]?[ \t]*/)) {
        command.input.push(this.#word(closer));
      } else if (this.#skip("\n")) {
        for (const document of documents.splice(0)) this.#hereDocument(document);
        command = this.#begin();
      } else if (this.#take(/^[;&|)]/)) {
        command = this.#begin();
      } else {
        const word = this.#word(closer);
        if (word === "{") command = this.#begin();
        else command.words.push(word);
      }
    }
    return this;
  }

  #begin() {
    /** @type {Command} */
    const command = { words: [], input: [] };
    this.commands.push(command);
    return command;
  }

  /** @param {string} [closer] */
  #word(closer) {
    let word = "";
    while (/^[^\s;&|()<>]/.test(this.#rest) && this.#rest[0] !== closer) {
      if (this.#take(/^\$?"/)) word += this.#expanding('"');
      else if (this.#skip("$'")) word += this.#take(/^(\\.|[^'])*'?/s).replace(/'$/, "");
      else if (this.#skip("'")) word += this.#take(/^[^']*'?/).replace(/'$/, "");
      else word += this.#piece();
    }
    return word;
  }

  /**
   * Reads text in which only substitutions and backslashes are special.
   * @param {string} [closer]
   */
  #expanding(closer) {
    let text = "";
    while (this.#rest && !(closer && this.#skip(closer))) text += this.#piece();
    return text;
  }

  /** Reads a character or a substitution. `$(which mam)` stands for its last word. */
  #piece() {
    const opener = this.#take(/^(\$\(|`)/);
    if (opener) {
      this.script(opener === "`" ? "`" : ")");
      return this.commands.at(-1)?.words.at(-1) ?? "";
    }
    if (this.#skip("\\\n")) return "";
    // A backslash before a letter may be a Windows path's, so `names` decides.
    return this.#take(/^\\\W/).slice(1) || this.#take(/^./s);
  }

  /** @param {{ command: Command, end: string, expands: boolean }} document */
  #hereDocument({ command, end, expands }) {
    let body = "";
    while (this.#rest) {
      const line = this.#take(/^[^\n]*\n?/);
      if (line.trim() === end.replaceAll("\\", "")) break;
      body += line;
    }
    command.input.push(body);
    if (!expands) return;
    const reader = new ShellReader(body);
    reader.#expanding();
    this.commands.push(...reader.commands);
  }

  /** @param {RegExp} pattern */
  #take(pattern) {
    const text = pattern.exec(this.#rest)?.[0] ?? "";
    this.#rest = this.#rest.slice(text.length);
    return text;
  }

  /** @param {string} text */
  #skip(text) {
    const found = this.#rest.startsWith(text);
    if (found) this.#rest = this.#rest.slice(text.length);
    return found;
  }
}

/**
 * Whether a word names one of these programs, alone or by its path.
 * @param {RegExp} programs
 * @param {string} word
 */
function names(programs, word) {
  const path = word.toLowerCase().replace(/\.exe$/, "");
  // A backslash is an escape, or else a separator on Windows.
  return ["", "/"].some((backslash) =>
    programs.test(path.replaceAll("\\", backslash).split("/").at(-1) ?? ""),
  );
}

/**
 * A command's words from the program that does the work on: past `if`, `NAME=value` or `sudo`.
 * @param {string[]} words
 * @returns {string[]}
 */
function invocation(words) {
  const [first = "", ...rest] = words;
  if (PREAMBLE.test(first)) return invocation(rest);
  if (first === "command" && /^-[vV]$/.test(rest[0] ?? "")) return [];
  const executes = first === "find" ? rest.findIndex((word) => /^-(exec|ok)/.test(word)) : -1;
  if (executes < 0 && !names(WRAPPERS, first)) return words;
  const inner = rest.findIndex(
    (word, at) => at > executes && [MAM, SHELLS, BYSTANDERS].some((known) => names(known, word)),
  );
  return inner < 0 ? words : rest.slice(inner);
}

/**
 * Whether shell text runs `mam` in a way that is not allowed. This catches what a model writes
 * in good faith; no reading of the text can stop one that sets out to hide a command.
 * @param {string} text
 * @returns {boolean}
 */
function needsConsent(text) {
  if (!/mam|memory/i.test(text)) return false;
  const commands = new ShellReader(text).script().commands.map(({ words, input }) => {
    const [program = "", ...args] = invocation(words);
    return { program, args, input, isShell: names(SHELLS, program) };
  });
  // A shell without a script runs what the other commands print.
  const piped = commands.some(
    ({ isShell, args }) => isShell && args.every((arg) => arg[0] === "-"),
  );
  return commands.some(({ program, args, input, isShell }) => {
    if (names(MAM, program)) {
      return !ALLOWED.some((prefix) => prefix.split(" ").every((word, at) => word === args[at]));
    }
    if (!isShell && !piped) return false;
    const scripts = args.map((arg, at) => (names(MAM, arg) ? args.slice(at).join(" ") : arg));
    return [...scripts, ...input].some(needsConsent);
  });
}

/**
 * @typedef {object} Context
 * @property {string} cwd
 * @property {boolean} hasUI
 * @property {{ confirm(title: string, message: string): Promise<boolean> }} ui
 * @property {{ getSessionId(): string }} sessionManager
 *
 * @typedef {{ toolName: string, input?: { command?: unknown, path?: unknown } }} ToolCall
 *
 * @typedef {object} Outcome
 * @property {string} toolCallId
 * @property {string} [parentToolCallId] Set when a script, and not the model, made the call.
 * @property {{ type: string, text?: string }[]} content
 * @property {{ output?: string, exit_code?: number }} [structuredContent]
 * @property {boolean} isError
 *
 * @typedef {ToolCall & Outcome} ToolResult
 *
 * @typedef {object} Events
 * @property {{ reason?: string }} session_start
 * @property {unknown} session_compact
 * @property {unknown} session_tree
 * @property {{ prompt?: string, systemPrompt: string }} before_agent_start
 * @property {unknown} agent_end
 * @property {ToolCall} tool_call
 * @property {ToolResult} tool_result
 *
 * @typedef {<Name extends keyof Events>(
 *   name: Name, handler: (event: Events[Name], context: Context) => unknown) => void} On
 */

/** @param {Context} context */
function identity(context) {
  return { session_id: context.sessionManager.getSessionId(), cwd: context.cwd };
}

const SHELL_TOOLS = ["bash", "powershell"];
/** The tools that a guard can refuse. */
const GUARDED_TOOLS = [...SHELL_TOOLS, "edit", "write"];
/** The tools whose results can bring notes. No process is started for any other. */
const WATCHED_TOOLS = [...GUARDED_TOOLS, "read"];

/**
 * Builds the fields that all tool events share, leaving out the contents of files.
 * @param {ToolCall} call
 * @param {Context} context
 */
function callFields({ toolName, input }, context) {
  // Pi takes `@src/main.rs` to mean `src/main.rs`.
  const path = typeof input?.path === "string" ? input.path.replace(/^@/, "") : undefined;
  const tool_input = { path, command: input?.command };
  return { ...identity(context), tool_name: toolName, tool_input };
}

/**
 * Builds the fields that say how a call ended.
 * @param {ToolResult} result
 */
function outcomeFields({ toolName, content, structuredContent, isError }) {
  const text = content.map((part) => part.text).join("\n");
  // A command that ran to its end has a status, except in Pi 0.73.
  const { output = text, exit_code } = structuredContent ?? {};
  if (isError && exit_code === undefined) {
    return { hook_event_name: "PostToolUseFailure", error: shorten(text) };
  }
  const isShell = SHELL_TOOLS.includes(toolName);
  const tool_response = isShell ? { output: shorten(output), exit_code } : {};
  return { hook_event_name: "PostToolUse", tool_response };
}

/**
 * Asks the person about a call that changes a memory. Returns why it may not run, or "".
 * @param {ToolCall} call
 * @param {Context} context
 */
async function askConsent({ toolName, input }, { hasUI, ui }) {
  const tool = toolName.startsWith(TOOL_PREFIX) && toolName.slice(TOOL_PREFIX.length);
  const command = tool ? `${tool} ${JSON.stringify(input)}` : input?.command;
  if (typeof command !== "string") return "";
  if (tool ? ALLOWED_TOOLS.includes(tool) : !needsConsent(command)) return "";
  if (!hasUI) return "This mam command needs the user's approval. Ask them to run it themselves.";
  if (await ui.confirm("Let the agent run this memory command?", command)) return "";
  return "The user did not approve this mam command.";
}

/** @param {{ on: On }} pi */
export default function (pi) {
  /**
   * The protocol and the brief. They are kept, because a system prompt lasts for one turn.
   * @type {Promise<string> | undefined}
   */
  let brief;
  let source = "startup";
  /**
   * The notes for the calls that a script has made, by the id of the script's own call.
   * @type {Map<string, string[]>}
   */
  const notesByScript = new Map();

  /**
   * Sends the start event if it is due, and returns the brief. Pi can compact in the middle of a
   * turn, so tool events wait for this too: it makes `mam` forget what it gave before.
   * @param {Context} context
   */
  function start(context) {
    brief ??= contextFor({ hook_event_name: "SessionStart", ...identity(context), source });
    return brief;
  }

  /** @param {string} reason */
  function restart(reason) {
    brief = undefined;
    source = reason;
  }

  pi.on("session_start", ({ reason }) => restart(reason === "resume" ? "resume" : "startup"));
  pi.on("session_compact", () => restart("compact"));
  // Another branch of the conversation lacks the notes that this one was given.
  pi.on("session_tree", () => restart("compact"));

  pi.on("before_agent_start", async ({ prompt, systemPrompt }, context) => {
    const who = identity(context);
    // Pi 0.73 does not tell the model's commands which conversation they belong to.
    process.env.PI_SESSION_ID = who.session_id;
    // A start that failed is tried again at each prompt, not at each tool call.
    if (brief && !(await brief)) brief = undefined;
    const opening = await start(context);
    if (!opening) return undefined;
    const content =
      prompt && (await contextFor({ hook_event_name: "UserPromptSubmit", ...who, prompt }));
    return {
      systemPrompt: `${systemPrompt}\n\n${opening}`,
      message: content ? { customType: "agent-memory", content, display: false } : undefined,
    };
  });

  pi.on("agent_end", async (_, context) => {
    await send({ hook_event_name: "Stop", ...identity(context) });
  });

  // Guards come first, so that the person is not asked about a call that is then refused.
  pi.on("tool_call", async (call, context) => {
    if (GUARDED_TOOLS.includes(call.toolName)) {
      await start(context);
      const refusal = await refusalOf(callFields(call, context));
      if (refusal) return { block: true, reason: refusal };
    }
    const reason = await askConsent(call, context);
    return reason ? { block: true, reason } : undefined;
  });

  pi.on("tool_result", async (result, context) => {
    const { toolName, toolCallId, parentToolCallId, content, structuredContent } = result;
    const notes = notesByScript.get(toolCallId) ?? [];
    notesByScript.delete(toolCallId);
    if (WATCHED_TOOLS.includes(toolName)) {
      await start(context);
      const text = await contextFor({ ...callFields(result, context), ...outcomeFields(result) });
      if (text) notes.push(text);
    }
    if (notes.length === 0) return undefined;
    // The model does not see the result of a script's call, so its notes go with the script's.
    if (parentToolCallId) {
      const earlier = notesByScript.get(parentToolCallId) ?? [];
      notesByScript.set(parentToolCallId, [...earlier, ...notes]);
      return undefined;
    }
    // Pi drops `structuredContent` unless it is returned with the new content.
    return { content: [...content, { type: "text", text: notes.join("\n\n") }], structuredContent };
  });
}
