// A mock model on loopback. It records each request, and calls the tools it is told to.

import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import zlib from "node:zlib";

import { protocolFor } from "./protocols.mjs";

/** The arguments of each host's shell tool, by its name. */
const SHELL_TOOLS = {
  Bash: (command) => ({ command, description: "run" }),
  bash: (command) => ({ command, description: "run" }),
  Execute: (command) => ({ command, summary: "run", riskLevel: "low", riskLevelReason: "safe" }),
  exec_command: (cmd) => ({ cmd }),
  run_shell_command: (command) => ({ command }),
  shell: (command) => ({ command }),
  shell_command: (command) => ({ command }),
};

const DECODERS = { gzip: zlib.gunzipSync, zstd: zlib.zstdDecompressSync };

function toolsIn(declared, namespace) {
  return (declared ?? []).flatMap((tool) => {
    if (tool.functionDeclarations) return toolsIn(tool.functionDeclarations);
    if (tool.type === "namespace" || tool.type === "additional_tools") {
      return toolsIn(tool.tools, tool.name);
    }
    const name = tool.name ?? tool.function?.name;
    return name ? [{ name, namespace }] : [];
  });
}

function offeredTools(body) {
  const input = Array.isArray(body.input) ? body.input : [];
  const added = input.filter((item) => item.type === "additional_tools");
  return toolsIn([...(body.tools ?? []), ...added]);
}

function shellCall(tools, command) {
  // Codex offers one tool, which takes JavaScript that calls the others.
  const exec = tools.find(({ name }) => name === "exec");
  if (exec) {
    return { ...exec, code: `text(await tools.exec_command(${JSON.stringify({ cmd: command })}))` };
  }
  const shell = tools.find(({ name }) => name in SHELL_TOOLS);
  return shell && { ...shell, args: SHELL_TOOLS[shell.name](command) };
}

/** A step is a shell command, or the `name` and the `args` or `code` of another tool. */
function callFor(tools, step) {
  if (typeof step === "string") return shellCall(tools, step);
  const tool = tools.find(({ name }) => name === step.name);
  return tool && { ...tool, ...step };
}

export class Model {
  /** While it is set, this is given each request's text, and the model waits for its step. */
  chooseStep = undefined;
  #server = createServer((request, response) => this.#answer(request, response));
  #log;
  #count = 0;
  #steps = [];
  #requests = [];

  static async start(log) {
    const model = new Model();
    model.#log = log;
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  get url() {
    return `http://127.0.0.1:${this.#server.address().port}`;
  }

  /**
   * Has the model take `steps`, one to a request, while `turn` goes on. Returns the text of the
   * turn's first request, leaving out those that a host makes without tools, as for a title.
   */
  async during(turn, steps = []) {
    this.#steps = [...steps];
    this.#requests = [];
    await turn();
    if (this.#requests.length === 0) throw new Error("the prompt did not reach the model");
    if (this.#steps.length > 0) throw new Error(`no tool for ${JSON.stringify(this.#steps[0])}`);
    return this.#requests[0];
  }

  /** Waits for a request since the last turn began, such as a background subagent's. */
  async request(wanted) {
    for (let tries = 0; tries < 300; tries++) {
      const request = this.#requests.find(wanted);
      if (request) return request;
      await sleep(100);
    }
    throw new Error("no such request reached the model");
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #answer(request, response) {
    const [path] = request.url.split("?");
    const protocol = protocolFor(path);
    const bytes = await buffer(request).catch(() => undefined);
    if (!protocol || !bytes?.length) return response.writeHead(404).end("{}");

    const body = JSON.parse(DECODERS[request.headers["content-encoding"]]?.(bytes) ?? bytes);
    appendFileSync(this.#log, `${JSON.stringify({ path, body })}\n`);
    const id = ++this.#count;
    const call = /tokens$/i.test(path) ? undefined : await this.#take(body);
    const { type, text } = protocol({
      path,
      body,
      id,
      call: call && { ...call, id: `call_${id}` },
    });
    return response.writeHead(200, { "content-type": type }).end(text);
  }

  /** Records a request, and gives the next step's call if the request offers its tool. */
  async #take(body) {
    const tools = offeredTools(body);
    if (tools.length > 0) this.#requests.push(JSON.stringify(body));
    if (tools.length > 0 && this.chooseStep) {
      const step = await this.chooseStep(this.#requests.at(-1));
      return step && callFor(tools, step);
    }
    const call = this.#steps.length > 0 ? callFor(tools, this.#steps[0]) : undefined;
    if (call) this.#steps.shift();
    return call;
  }
}
