// Reads the string literals of the Rust source, and tells which are messages for the page.

import { readdirSync, readFileSync } from "node:fs";

const SOURCE = new URL("../../src/", import.meta.url);
const ADAPTERS = new URL("../../adapters/", import.meta.url);

/** Test code, and the doors other than the web's. */
const OTHER_CODE = /(^|\/)(tests?|testing|fuzzing)(\/|\.rs$)|^bin\/|^doors\/(?!web\/)/;

/** The starts of the paths whose messages no route of the page can give. */
const NEVER_ON_THE_PAGE = [
  // Starting the server, and making tokens.
  "doors/web/access/token",
  "doors/web/detach.rs",
  "machine/watch/service/",
  // Installing the model.
  "semantic/encoder/convert.rs",
  "semantic/encoder/download.rs",
  "semantic/encoder/tokenizer.rs",
  // The page has its own words for why a note is given.
  "services/conversation/explain.rs",
  // `mam export`, `mam import` and `mam restore`.
  "services/recall/export.rs",
  "services/tidy/skill.rs",
  "services/transfer/backup/archive.rs",
  "services/transfer/backup/restore.rs",
  "services/transfer/export.rs",
  "services/transfer/import/",
];

/** A comment, a raw string, a character, or a string, whose content is the second group. */
const TOKEN = /\/\/.*|\br(#*)"[^]*?"\1|'(?:\\.|[^\\'])'|"((?:\\[^]|[^\\"])*)"/g;
const TEST_MODULE = /#\[cfg\((?:all\()?test\b.*\]\s*mod \w+ \{/;
/** A call that makes a phrase such as `3 notes`. */
const COUNTED = /\bcounted\([^"]*"([^"]+)"\)/g;
const CONSTRUCTOR = /\b(?:(?:Http)?Error::(?:new|invalid|malformed|internal)|Problem::\w+)\(/g;
const HELPER = /\b(?:with_hint|notice|refuse|refusal|warn)\(/g;
const VARIABLE = /\blet (?:mut )?(?:message|hint|fix|reason) =/g;

/**
 * Returns every literal outside the tests and the other doors, and those among them that are
 * messages which can reach the page.
 */
export function readLiterals() {
  /** @type {Set<string>} */
  const literals = new Set();
  /** @type {{ file: string, text: string }[]} */
  const messages = [];
  for (const name of readdirSync(SOURCE, { recursive: true, encoding: "utf8" }).sort()) {
    const file = name.replaceAll("\\", "/");
    if (!file.endsWith(".rs") || OTHER_CODE.test(file)) continue;
    const source = readFileSync(new URL(file, SOURCE), "utf8");
    for (const [, noun] of source.matchAll(COUNTED)) {
      literals.add(`{count} ${noun}`).add(`{count} ${noun}s`);
    }
    const canReachPage = !NEVER_ON_THE_PAGE.some((start) => file.startsWith(start));
    for (const { text, isMessage } of literalsIn(source)) {
      literals.add(text);
      if (isMessage && canReachPage) messages.push({ file, text });
    }
  }
  // An adapter says how its agent comes to trust hooks, which is the fix for a health problem.
  for (const name of readdirSync(ADAPTERS, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith("adapter.json")) continue;
    const { trust } = JSON.parse(readFileSync(new URL(name, ADAPTERS), "utf8"));
    if (!trust) continue;
    literals.add(trust);
    messages.push({ file: name, text: trust });
  }
  return { literals, messages };
}

/**
 * Lists the literals of one file. A message is one of several words that is given to an error, a
 * problem or a notice, or to a variable that is named for one.
 * @param {string} source
 */
export function literalsIn(source) {
  const [code = ""] = source.split(TEST_MODULE);
  // With strings and comments blanked out, every bracket that is left is Rust's own.
  const bare = code.replace(TOKEN, (token) => " ".repeat(token.length));
  const spans = [];
  for (const pattern of [CONSTRUCTOR, HELPER, VARIABLE]) {
    for (const opening of bare.matchAll(pattern)) {
      const start = opening.index + opening[0].length;
      spans.push({ start, end: endOfExpression(bare, start) });
    }
  }

  const found = [];
  for (const { 2: content, index } of code.matchAll(TOKEN)) {
    if (content === undefined) continue;
    const text = content.replace(/\\\r?\n\s*/g, "").replace(/\\(["\\])/g, "$1");
    const hasWords = text.includes(" ") && /[a-z]{2}/.test(text.replace(/\{\w*\}/g, ""));
    const isGiven = spans.some(({ start, end }) => start <= index && index < end);
    found.push({ text, isMessage: hasWords && isGiven });
  }
  return found;
}

/**
 * Finds the semicolon or the closing bracket that ends what begins at `start`.
 * @param {string} code
 * @param {number} start
 */
function endOfExpression(code, start) {
  let depth = 0;
  for (let place = start; place < code.length; place++) {
    const character = code.charAt(place);
    if ("([{".includes(character)) depth++;
    if (")]}".includes(character)) depth--;
    if (depth < 0 || (depth === 0 && character === ";")) return place;
  }
  return code.length;
}
