// A person with a scratch home, a copy of `mam` on their PATH, and one host.

import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

import { HostProcess } from "./process.mjs";

export class User {
  /** What the host has asked this person to approve. They refuse it all, until they agree. */
  refused = [];
  /** Once this is a list, they approve every call and form, and it holds what they saw. */
  agreed = undefined;

  constructor(folder, { vault, project }) {
    this.folder = folder;
    this.project = project;
    this.home = join(folder, "home");
    this.program = join(folder, "bin", "mam");
    const temporary = join(folder, "tmp");
    for (const path of [this.home, dirname(this.program), temporary]) {
      mkdirSync(path, { recursive: true, mode: 0o700 });
    }
    copyFileSync(process.env.MAM, this.program);
    this.env = {
      HOME: this.home,
      PATH: `${dirname(this.program)}:${process.env.PATH}`,
      LANG: "C.UTF-8",
      SHELL: "/bin/bash",
      TERM: "xterm-256color",
      TMPDIR: temporary,
      XDG_RUNTIME_DIR: temporary,
      DO_NOT_TRACK: "1",
    };
    this.mam("config", "set", "vault", vault);
  }

  /** Runs `mam` in the project, and throws if it fails. */
  mam(...args) {
    return execFileSync(this.program, args, { ...this.#place(), stdio: "pipe" });
  }

  /** What `mam doctor` prints, whether or not it finds a problem. */
  doctor() {
    const { stdout, stderr } = spawnSync(this.program, ["doctor"], this.#place());
    return stdout + stderr;
  }

  deleteMam() {
    rmSync(this.program);
  }

  /** Gives the host one prompt on its command line, and waits for it to exit. */
  runOnce(driver, model, prompt, env = {}) {
    return this.#start(driver, model, driver.once(prompt), env).finish();
  }

  /** Like `runOnce`, but with the host told to approve every tool call. */
  runUnattended(driver, model, prompt) {
    return this.#start(driver, model, driver.unattended(prompt)).finish();
  }

  /** Starts a host that stays open. `say` gives it a prompt and waits for the turn to end. */
  async converse(driver, model) {
    const host = this.#start(driver, model, driver.open);
    const refuse = (request) => {
      (this.agreed ?? this.refused).push(JSON.stringify(request));
      return !this.agreed;
    };
    const fill = ({ message }) =>
      refuse(message) ? { action: "decline" } : { action: "accept", content: { confirm: true } };
    try {
      const conversation = await driver.converse(host, { project: this.project, refuse, fill });
      return { ...conversation, close: () => host.stop() };
    } catch (error) {
      await host.stop();
      throw error;
    }
  }

  #start(driver, model, args, extra) {
    const { command, env } = driver.prepare({ url: model.url, home: this.home });
    return new HostProcess([...command, ...args], {
      cwd: this.project,
      env: { ...this.env, PWD: this.project, ...env, ...extra },
      log: join(this.folder, "host.log"),
    });
  }

  #place() {
    return { cwd: this.project, env: this.env, encoding: "utf8" };
  }
}
