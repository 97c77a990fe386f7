// A scratch home with a running server, and a browser that has signed in to it.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import process from "node:process";
import { chromium, firefox } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

/** Starts the Firefox that `FIREFOX` names, or else Chromium. */
export const launch = () =>
  process.env.FIREFOX
    ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX })
    : chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });

export class Home {
  root = fs.mkdtempSync(path.join(tmpdir(), "mam-"));
  vault = path.join(this.root, "Documents/Obsidian/AgentMemory");

  /** @param {string} program */
  constructor(program) {
    this.program = path.resolve(program);
    fs.mkdirSync(this.vault, { recursive: true });
  }

  /**
   * Runs `mam`, and returns what it prints.
   * @param {string[]} words
   */
  mam(words, input = "", cwd = this.root) {
    const env = { HOME: this.root, PATH: `${path.dirname(this.program)}:/usr/bin:/bin` };
    return execFileSync(this.program, words, {
      cwd,
      env,
      input,
      stdio: "pipe",
    }).toString();
  }

  /**
   * A note as the command line sees it.
   * @param {string} name
   */
  show(name) {
    return JSON.parse(this.mam(["show", name, "--json"]));
  }

  /**
   * Writes a file, as Obsidian would.
   * @param {string} name
   * @param {string} text
   */
  write(name, text) {
    const file = path.join(this.vault, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }

  /** @param {string} name */
  read(name) {
    return fs.readFileSync(path.resolve(this.vault, name), "utf8");
  }

  /** Starts the server if need be, and returns a link that signs in once. */
  link(port = "0") {
    return this.mam(["ui", "--no-open", "--port", port]).trim();
  }

  remove() {
    this.mam(["stop"]);
    fs.rmSync(this.root, { recursive: true, force: true });
  }
}
