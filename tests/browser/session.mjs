// What every browser test starts from. None may leave an error, or a request to elsewhere.

import assert from "node:assert/strict";
import process from "node:process";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";
import { Home, launch } from "./notebook.mjs";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").BrowserContextOptions} BrowserOptions */
/**
 * @typedef {object} Session
 * @property {Home} home
 * @property {Page} page
 * @property {(address: string) => Promise<unknown>} open Goes to what follows `#/`.
 * @property {(pattern: RegExp) => void} expectError Allows what Chromium logs of a failed request.
 */

const PATIENCE = 6_000;
const DOUBLE_CLICK = 550;
const browser = await launch();
after(() => browser.close());

/**
 * @param {string} name
 * @param {{ vault?: ((home: Home) => unknown)[] } & BrowserOptions} options
 * @param {(session: Session) => Promise<void>} run
 */
export function scenario(name, { vault = [], ...options }, run) {
  test(name, async (context) => {
    const home = new Home(process.env.MAM ?? "target/release/mam");
    const profile = await browser.newContext({
      locale: "en-GB",
      reducedMotion: "reduce",
      ...options,
    });
    context.after(() => profile.close().then(() => home.remove()));
    for (const fill of vault) fill(home);
    const link = home.link();
    const { origin } = new URL(link);
    const page = await profile.newPage();
    page.setDefaultTimeout(PATIENCE);
    /** @type {string[]} */
    const errors = [];
    /** @type {RegExp[]} */
    const expected = [];
    page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
    page.on("pageerror", (error) => errors.push(String(error.stack)));
    page.on("request", (request) => request.url().startsWith(origin) || errors.push(request.url()));
    await page.goto(link);
    await page.getByRole("main").waitFor();
    await run({
      home,
      page,
      open: (address) => page.goto(`${origin}/#/${address}`),
      expectError: (pattern) => void expected.push(pattern),
    });
    assert.deepEqual(
      errors.filter((error) => !expected.some((pattern) => pattern.test(error))),
      [],
    );
  });
}

/**
 * Waits for a text within a part of the page.
 * @param {Page} page
 * @param {string | RegExp} text
 */
export const sees = (page, text, within = "body") =>
  page.locator(within).getByText(text).filter({ visible: true }).first().waitFor();

/**
 * Waits until the list has just these notes.
 * @param {Page} page
 * @param {string[]} titles
 */
export async function lists(page, titles) {
  const shown = () => page.locator(".list .row-title").allTextContents();
  const end = Date.now() + PATIENCE;
  while (String(await shown()) !== String(titles) && Date.now() < end)
    await page.waitForTimeout(30);
  assert.deepEqual(await shown(), titles);
}

let lastClick = 0;

/**
 * Clicks a button, late enough not to be the second half of a double click.
 * @param {Page} page
 * @param {string} name
 */
export async function click(page, name) {
  await sleep(Math.max(0, lastClick + DOUBLE_CLICK - Date.now()));
  await page.getByRole("button", { name, exact: true }).click();
  lastClick = Date.now();
}

/**
 * No serious finding of axe-core, and nothing that is wider than its pane.
 * @param {Page} page
 */
export async function assertUsable(page) {
  if (!(await page.evaluate("!!window.axe"))) await page.evaluate(axe.source);
  /** @type {import("axe-core").AxeResults} */
  const { violations } = await page.evaluate(
    "axe.run({ preload: false, resultTypes: ['violations'] })",
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
  );
  const overflowing = await page
    .locator("html, .scroll, .bar")
    .evaluateAll((panes) =>
      panes.filter((pane) => pane.scrollWidth > pane.clientWidth).map((pane) => pane.className),
    );
  assert.deepEqual(overflowing, []);
}

/**
 * Hands requests to `handler`, from the very next one. After `page.route` alone, Chromium still
 * lets a request through now and then, so this waits until one has been caught.
 * @param {Page} page
 * @param {string} route
 * @param {(route: import("playwright-core").Route) => unknown} handler
 * @param {{ times?: number }} [options]
 */
export async function intercept(page, route, handler, options) {
  await page.route(route, handler, options);
  await page.route("**/whoami?probe", (probe) => probe.fulfill({ body: "caught" }));
  const probe = "fetch('/api/v1/whoami?probe').then((answer) => answer.text())";
  while ((await page.evaluate(probe)) !== "caught") await sleep(10);
}

/**
 * Holds each change that is sent to `route` for a second, and counts them.
 * @param {Page} page
 * @param {string} route
 */
export async function slowDown(page, route) {
  const requests = { count: 0 };
  await intercept(page, route, async (held) => {
    if (held.request().method() !== "GET") {
      requests.count++;
      await sleep(1000);
    }
    await held.continue();
  });
  return requests;
}
