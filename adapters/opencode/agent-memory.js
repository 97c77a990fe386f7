// mam-managed
// Connects OpenCode 1 and 2 to `mam hook`. `mam install` writes this file and replaces any edit.

import { Buffer } from "node:buffer";
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";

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
    const child = execFile("mam", ["hook", "opencode"], options, (error, output) => {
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

const SHELL_TOOLS = ["bash", "shell"];
/** The tools that a guard can refuse. */
const GUARDED_TOOLS = [...SHELL_TOOLS, "edit", "multiedit", "write", "patch", "apply_patch"];
/** The tools whose results can bring notes. No process is started for any other. */
const WATCHED_TOOLS = [...GUARDED_TOOLS, "read"];

/** @typedef {Record<string, unknown> | undefined} ToolInput */

/**
 * Keeps the arguments that name files and commands, and drops the contents of files.
 * @param {ToolInput} input
 */
function withoutContents(input) {
  const { filePath, path, command, workdir, patchText } = input ?? {};
  if (typeof patchText !== "string") return { filePath, path, command, workdir };
  const headers = patchText.split("\n").filter((line) => line.trimStart().startsWith("***"));
  return { patchText: headers.join("\n") };
}

/** A server outlives its conversations. One that is dropped starts again at its next request. */
const MAX_CONVERSATIONS = 200;
/** The most text from earlier prompts that is sent again with each request. */
const MAX_KEPT_CHARACTERS = 24_000;

/** What the model has to be given in one conversation. */
class Conversation {
  /** @type {Promise<string> | undefined} */
  #brief;
  #source = "startup";
  #identity;
  /** What prompts have brought up, where the host's history does not hold it. */
  kept = "";

  /**
   * @param {string} id
   * @param {string} directory
   */
  constructor(id, directory) {
    this.#identity = { session_id: id, cwd: directory };
  }

  /** The protocol and the brief. They are fetched once, so the provider's prompt cache holds. */
  brief() {
    this.#brief ??= contextFor({
      hook_event_name: "SessionStart",
      ...this.#identity,
      source: this.#source,
    });
    return this.#brief;
  }

  /**
   * The notes and corrections for a prompt, which `mam` gives only once.
   * @param {string} prompt
   */
  async notesFor(prompt) {
    // A start that failed is tried again at each prompt, not at each request.
    if (this.#brief && !(await this.#brief)) this.#brief = undefined;
    if (!(await this.brief())) return "";
    return contextFor({
      hook_event_name: "UserPromptSubmit",
      ...this.#identity,
      prompt: unquote(prompt),
    });
  }

  /**
   * Throws the reason if a guard refuses the call, which is how a plugin stops one.
   * @param {string} tool
   * @param {ToolInput} input
   */
  async checkGuards(tool, input) {
    if (!GUARDED_TOOLS.includes(tool)) return;
    const reason = await refusalOf(await this.#toolCall(tool, input));
    if (reason) throw new Error(reason);
  }

  /**
   * Returns the notes for a call that has run. `mam` gives them only once.
   * @param {string} tool
   * @param {ToolInput} input
   * @param {{ output: string, exitCode?: number }} result
   */
  async notesAfterTool(tool, input, { output, exitCode }) {
    if (!WATCHED_TOOLS.includes(tool)) return "";
    const isShell = SHELL_TOOLS.includes(tool);
    return contextFor({
      hook_event_name: "PostToolUse",
      ...(await this.#toolCall(tool, input)),
      tool_response: isShell ? { output: shorten(output), exit_code: exitCode } : {},
    });
  }

  /**
   * Returns the notes for a call that the tool could not carry out.
   * @param {string} tool
   * @param {ToolInput} input
   * @param {string} error
   */
  async notesAfterFailure(tool, input, error) {
    if (!WATCHED_TOOLS.includes(tool)) return "";
    return contextFor({
      hook_event_name: "PostToolUseFailure",
      ...(await this.#toolCall(tool, input)),
      error: shorten(error),
    });
  }

  /**
   * Builds the fields that all tool events share. It first waits for the start event, which
   * after a compaction makes `mam` forget what it gave.
   * @param {string} tool
   * @param {ToolInput} input
   */
  async #toolCall(tool, input) {
    await this.brief();
    return { ...this.#identity, tool_name: tool, tool_input: withoutContents(input) };
  }

  /** Starts afresh, so that `mam` no longer counts on the model having what it gave before. */
  compacted() {
    this.#brief = undefined;
    this.#source = "compact";
    this.kept = "";
  }

  /** Not for subagents, whose receipts would repeat that of the conversation that began them. */
  async turnEnded() {
    await send({ hook_event_name: "Stop", ...this.#identity });
  }
}

/**
 * Finds conversations by id, and keeps those last used.
 * @param {string} directory
 */
function conversationsIn(directory) {
  /** @type {Map<string, Conversation>} */
  const open = new Map();
  return (/** @type {string} */ id) => {
    const conversation = open.get(id) ?? new Conversation(id, directory);
    open.delete(id);
    open.set(id, conversation);
    const [oldest] = open.keys();
    if (oldest && open.size > MAX_CONVERSATIONS) open.delete(oldest);
    return conversation;
  };
}

/**
 * `opencode run` puts a prompt that has spaces in double quotes, and escapes those within it.
 * @param {string} prompt
 */
function unquote(prompt) {
  const quoted = /^"(.*)"$/s.exec(prompt.trim())?.[1];
  return quoted === undefined || /(?<!\\)"/.test(quoted) ? prompt : quoted.replaceAll('\\"', '"');
}

/**
 * @typedef {{ id?: string, type: string, text?: string, synthetic?: boolean }} Part
 * @typedef {{ message: { id: string }, parts: (Part & Record<string, unknown>)[] }} Message
 * @typedef {{ env: Record<string, string> }} Shell
 * @typedef {{ sessionID?: string, info?: { id: string, parentID?: string } }} Properties
 * @typedef {{ tool: string, sessionID: string, args?: ToolInput }} Call
 * @typedef {{ output: string, metadata?: { exit?: number } }} Result
 */

/**
 * OpenCode 1. Notes become a hidden part of the user's message, or the end of a tool's output.
 * Both stay in the history.
 * @param {{ directory: string }} plugin
 */
async function server({ directory }) {
  const conversation = conversationsIn(directory);
  /** @type {WeakSet<Conversation>} */
  const subagents = new WeakSet();
  /** @type {Promise<unknown>} */
  let saving = Promise.resolve();
  return {
    /** @type {(input: { sessionID?: string }, output: { system: string[] }) => Promise<void>} */
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const brief = sessionID && (await conversation(sessionID).brief());
      if (brief) system.push(brief);
    },

    /** @type {(input: { sessionID: string }, output: Message) => Promise<void>} */
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const text = await conversation(sessionID).notesFor(
        typed.map((part) => part.text).join("\n"),
      );
      if (!text) return;
      // Parts are ordered by id, and this one belongs after the prompt.
      const id = `${parts.at(-1)?.id ?? `prt_${randomUUID()}`}mam`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    /** @type {(input: { sessionID?: string }, output: Shell) => Promise<void>} */
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID;
    },

    /** @type {(call: Call, output: { args: ToolInput }) => Promise<void>} */
    "tool.execute.before": ({ tool, sessionID }, { args }) =>
      conversation(sessionID).checkGuards(tool, args),

    // The host has already cut a long output, and does not call this for a tool that failed.
    /** @type {(call: Call, result: Result | undefined) => Promise<void>} */
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (typeof result?.output !== "string") return;
      const outcome = { output: result.output, exitCode: result.metadata?.exit };
      const notes = await conversation(sessionID).notesAfterTool(tool, args, outcome);
      if (notes) result.output += `\n\n${notes}`;
    },

    /** @type {(input: { event: { type: string, properties?: Properties } }) => Promise<void>} */
    event: async ({ event }) => {
      const { sessionID, info } = event.properties ?? {};
      if (event.type === "session.created" && info?.parentID) {
        subagents.add(conversation(info.id));
      } else if (event.type === "session.compacted" && sessionID) {
        conversation(sessionID).compacted();
      } else if (event.type === "session.idle" && sessionID) {
        const current = conversation(sessionID);
        if (!subagents.has(current)) saving = current.turnEnded();
      }
    },

    // The host does not wait for `event`, and `opencode run` exits as soon as the turn ends.
    dispose: () => saving,
  };
}

/**
 * @typedef {{
 *   prompt: { sessionID: string, prompt: { text?: string } },
 *   context: { sessionID: string, system: Part[] },
 *   compaction: { sessionID: string },
 *   "experimental.idle": { sessionID: string },
 * }} Events
 * @typedef {<Name extends keyof Events>(
 *   name: Name, handler: (event: Events[Name]) => unknown) => unknown} On
 * @typedef {(query: { sessionID: string }) => Promise<{ parentID?: string }>} Get
 *
 * @typedef {{ tool: string, sessionID: string, input: ToolInput }} ToolEvent
 * @typedef {{ content?: string | Part[], metadata?: { exit?: number, truncated?: boolean } }} Reply
 * @typedef {ToolEvent & { status: "completed", result: Reply }} Completed
 * @typedef {ToolEvent & { status: "error", error: { message: string, error?: unknown } }} Failed
 * @typedef {{ "execute.before": ToolEvent, "execute.after": Completed | Failed }} ToolEvents
 * @typedef {<Name extends keyof ToolEvents>(
 *   name: Name, handler: (event: ToolEvents[Name]) => unknown) => unknown} OnTool
 */

/**
 * Adds the notes for a completed call to its result, on OpenCode 2.
 * @param {Conversation} conversation
 * @param {Completed} event
 */
async function addNotesToResult(conversation, event) {
  const { content = [], metadata } = event.result;
  const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
  // The host fills an empty result in from the tool's data, and notes would take its place.
  if (parts.length === 0) return;
  const outcome = { output: parts.map((part) => part.text).join("\n"), exitCode: metadata?.exit };
  const text = await conversation.notesAfterTool(event.tool, event.input, outcome);
  if (!text) return;
  const notes = { type: "text", text };
  // Unless the tool limits its own output, the host goes on to cut the end off a long one.
  const mayBeCut = metadata?.truncated === undefined;
  event.result = { ...event.result, content: mayBeCut ? [notes, ...parts] : [...parts, notes] };
}

/**
 * Adds the notes for a failed call to its error, on OpenCode 2.
 * @param {Conversation} conversation
 * @param {Failed} event
 */
async function addNotesToError(conversation, { tool, input, error }) {
  // When an error has a cause, the model is shown only the cause, and notes would be lost.
  if (error.error !== undefined) return;
  const notes = await conversation.notesAfterFailure(tool, input, error.message);
  if (notes) error.message += `\n\n${notes}`;
}

/**
 * OpenCode 2. What a plugin adds for a prompt does not stay in the history, so every request gets
 * it again. What it adds to a tool's result does stay.
 * @param {object} plugin
 * @param {{ directory: string }} plugin.location
 * @param {{ hook?: On, get?: Get }} [plugin.session]
 * @param {{ hook: OnTool }} [plugin.tool]
 */
async function setup({ location, session, tool }) {
  // OpenCode 1 calls this too.
  if (!session?.hook) return;
  const conversation = conversationsIn(location.directory);

  await session.hook("prompt", async ({ sessionID, prompt }) => {
    const current = conversation(sessionID);
    if (current.kept.length > MAX_KEPT_CHARACTERS) current.compacted();
    const notes = await current.notesFor(prompt.text ?? "");
    if (notes) current.kept = `${current.kept}\n\n${notes}`.trimStart();
  });

  await session.hook("context", async ({ sessionID, system }) => {
    const current = conversation(sessionID);
    for (const text of [await current.brief(), current.kept]) {
      if (text) system.push({ type: "text", text });
    }
  });

  await session.hook("compaction", ({ sessionID }) => conversation(sessionID).compacted());

  await session.hook("experimental.idle", async ({ sessionID }) => {
    const info = await session.get?.({ sessionID }).catch(() => undefined);
    if (!info?.parentID) await conversation(sessionID).turnEnded();
  });

  await tool?.hook("execute.before", (event) =>
    conversation(event.sessionID).checkGuards(event.tool, event.input),
  );

  await tool?.hook("execute.after", async (event) => {
    const current = conversation(event.sessionID);
    if (event.status === "completed") await addNotesToResult(current, event);
    else if (event.status === "error") await addNotesToError(current, event);
  });
}

export default { id: "mam", server, setup };
