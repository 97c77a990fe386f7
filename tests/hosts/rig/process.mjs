// A running host, and the lines of JSON that go to it and come from it.

import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 120_000;

export class HostProcess {
  #child;
  #log;
  #output = "";
  #exited;
  #listeners = new Set();

  constructor([program, ...args], { cwd, env, log }) {
    this.#log = log;
    this.#child = spawn(program, args, { cwd, env, detached: true });
    this.#exited = new Promise((resolve) => {
      this.#child.on("exit", (status, signal) => resolve(status ?? signal));
      this.#child.on("error", (error) => resolve(error.message));
    });
    this.#child.stdin.on("error", (error) => this.#record(`${error.message}\n`));
    this.#child.stderr.on("data", (bytes) => this.#record(bytes));
    createInterface(this.#child.stdout).on("line", (line) => this.#receive(line));
  }

  send(message) {
    const line = `${JSON.stringify(message)}\n`;
    this.#record(`> ${line}`);
    this.#child.stdin.write(line);
  }

  onMessage(listener) {
    this.#listeners.add(listener);
  }

  /** The next message that `wanted` accepts. */
  async next(wanted) {
    const { promise, resolve } = Promise.withResolvers();
    const listener = (message) => wanted(message) && resolve(message);
    this.#listeners.add(listener);
    const early = this.#exited.then((status) => this.#fail(`exited early (${status})`));
    try {
      return await this.#inTime(Promise.race([promise, early]));
    } finally {
      this.#listeners.delete(listener);
    }
  }

  /** Waits for a host that was given its prompt as an argument. */
  async finish() {
    this.#child.stdin.end();
    try {
      const status = await this.#inTime(this.#exited);
      if (status !== 0) this.#fail(`exited with ${status}`);
    } finally {
      await this.stop();
    }
  }

  /** Ends the host and whatever it started. */
  async stop() {
    try {
      process.kill(-this.#child.pid, "SIGKILL");
    } catch {
      // They have all exited, or never started.
    }
    await this.#exited;
  }

  #inTime(promise) {
    const late = sleep(PATIENCE_MS, undefined, { ref: false });
    return Promise.race([promise, late.then(() => this.#fail("took too long"))]);
  }

  #fail(what) {
    throw new Error(`the host ${what}; its last output:\n${this.#output.slice(-2000)}`);
  }

  #record(text) {
    this.#output += text;
    appendFileSync(this.#log, text);
  }

  #receive(line) {
    this.#record(`${line}\n`);
    let message;
    try {
      message = JSON.parse(line);
    } catch {
      return;
    }
    for (const listener of this.#listeners) listener(message);
  }
}
