// Times the notebook in Chromium on 10,000 notes, and fails if a median misses its target.
//
// Usage: npm ci --prefix tests/browser && node benches/notebook/main.mjs target/release/mam

import console from "node:console";
import process from "node:process";
import { Home, launch } from "../../tests/browser/notebook.mjs";
import { note } from "../../tests/browser/sample.mjs";

const [NOTES, LOADS, SEARCHES, VOCABULARY] = [10_000, 9, 40, 50_000];
const SYLLABLES = "ba co dar fen gi hal ki lo mun nor pa rit so tum ver zo".split(" ");

let seed = 1;
/** A made-up word, with the frequencies of real ones. */
function word() {
  seed = (seed * 48_271) % 2_147_483_647;
  const rank = Math.floor(VOCABULARY ** (seed / 2_147_483_647));
  return [...rank.toString(16)].map((digit) => SYLLABLES[parseInt(digit, 16)]).join("");
}
const words = (/** @type {number} */ length) => Array.from({ length }, word).join(" ");

/** Runs in the page before its own scripts: marks the frame in which the first notes are drawn. */
function markNotes() {
  new MutationObserver((_, observer) => {
    if (!document.querySelector(".row")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => performance.mark("notes")));
  }).observe(document, { childList: true, subtree: true });
}

/**
 * Runs in the page: from a change of the search field to the frame with its results.
 * @param {string} query
 */
async function timeSearch(query) {
  const field = /** @type {HTMLInputElement} */ (document.querySelector("#search"));
  const list = /** @type {Element} */ (document.querySelector(".list .scroll"));
  const start = performance.now();
  await new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (list.ariaBusy === "true") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(resolve));
    }).observe(list, { attributeFilter: ["aria-busy"] });
    field.value = query;
    field.dispatchEvent(new Event("input"));
  });
  return performance.now() - start;
}

/**
 * @param {import("../../tests/browser/notebook.mjs").Page} page
 * @param {string} address
 */
async function timeLoad(page, address) {
  await page.goto(address);
  /** @param {string} name */
  async function when(name) {
    const read = (/** @type {string} */ entry) => performance.getEntriesByName(entry)[0]?.startTime;
    return Number(await (await page.waitForFunction(read, name, { polling: 500 })).jsonValue());
  }
  return { paint: await when("first-contentful-paint"), notes: await when("notes") };
}

/**
 * @param {string} name
 * @param {number[]} times
 * @param {number} [target]
 */
function report(name, times, target = Infinity) {
  const sorted = times.toSorted((one, other) => one - other);
  const [median = 0, slow = 0] = [0.5, 0.9].map(
    (share) => sorted[Math.floor(share * times.length)],
  );
  const verdict = median < target ? "" : `, over the target of ${target} ms`;
  console.log(
    `${name}: median ${median.toFixed(0)} ms, 90th percentile ${slow.toFixed(0)} ms${verdict}`,
  );
  if (verdict) process.exitCode = 1;
}

const [home, browser] = [new Home(process.argv[2] ?? "target/release/mam"), await launch()];
try {
  for (let number = 0; number < NOTES; number++) {
    const project = number % 2 ? { project: `p${(number >> 1) % 20}` } : {};
    note(home, `note-${number}`, { title: words(4), hours: number, ...project }, words(70));
  }
  home.mam(["rebuild-index"]);
  const first = [];
  const later = [];
  const searches = [];
  for (let round = 0; round < LOADS; round++) {
    const page = await browser.newPage();
    await page.addInitScript(markNotes);
    const link = home.link();
    // The browser's own start is not the page's.
    await page.goto(new URL("/health", link).href);
    await page.waitForTimeout(1000);
    first.push(await timeLoad(page, link));
    await page.waitForTimeout(1500);
    later.push(await timeLoad(page, new URL("/", link).href));
    await page.waitForTimeout(1500);
    while (round === 0 && searches.length < SEARCHES) {
      searches.push(await page.evaluate(timeSearch, words(2)));
      await page.waitForTimeout(200);
    }
    await page.close();
  }
  report(
    "First paint, empty cache",
    first.map(({ paint }) => paint),
    300,
  );
  report(
    "Notes on screen, empty cache",
    first.map(({ notes }) => notes),
  );
  report(
    "First paint, later visit",
    later.map(({ paint }) => paint),
    300,
  );
  report(
    "Notes on screen, later visit",
    later.map(({ notes }) => notes),
    300,
  );
  report("Search, from key to results", searches, 100);
} finally {
  await browser.close();
  home.remove();
}
