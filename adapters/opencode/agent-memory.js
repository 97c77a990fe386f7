// mam-managed
// Connects OpenCode 1 and 2 to `mam hook`. `mam install` writes this file and replaces any edit.

import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";

/** `mam hook` answers within about a second; this is for one that is stuck. */
const TIMEOUT_MS = 3000;
const MAX_OUTPUT_BYTES = 100_000;

/**
 * Sends one event to `mam hook`. Any failure gives the same as having nothing to say.
 * @param {Record<string, string>} event
 * @returns {Promise<string>} text for the model, or ""
 */
function hook(event) {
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
    .then((output) => JSON.parse(output).hookSpecificOutput.additionalContext)
    .then((text) => (typeof text === "string" ? text : ""))
    .catch(() => "");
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
    this.#brief ??= hook({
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
    return hook({
      hook_event_name: "UserPromptSubmit",
      ...this.#identity,
      prompt: unquote(prompt),
    });
  }

  /** Starts afresh, so that `mam` no longer counts on the model having what it gave before. */
  compacted() {
    this.#brief = undefined;
    this.#source = "compact";
    this.kept = "";
  }

  /** Not for subagents, whose receipts would repeat that of the conversation that began them. */
  async turnEnded() {
    await hook({ hook_event_name: "Stop", ...this.#identity });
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
 */

/**
 * OpenCode 1. Notes become a hidden part of the user's message, which stays in the history.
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
 */

/**
 * OpenCode 2. Nothing that a plugin adds stays in the history, so every request gets it again.
 * @param {{ location: { directory: string }, session?: { hook?: On, get?: Get } }} plugin
 */
async function setup({ location, session }) {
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
}

export default { id: "mam", server, setup };
