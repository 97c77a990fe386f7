// The server's messages in Chinese and German: the matcher, and the catalogues against the Rust
// source. Needs no browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { literalsIn, readLiterals } from "./rust-messages.mjs";

/**
 * Loads one of the page's modules from its text, as older versions of Node take a `.js` file
 * outside a package for CommonJS.
 * @param {string} name
 */
function loadAsset(name) {
  const file = new URL(`../../src/doors/web/page/assets/${name}`, import.meta.url);
  return import(`data:text/javascript;base64,${readFileSync(file, "base64")}`);
}

/** @type {typeof import("../../src/doors/web/page/assets/lib/messages.js")} */
const { parseKey, translator } = await loadAsset("lib/messages.js");
/** @type {Record<string, string>} */
const zh = (await loadAsset("text/server/zh.js")).default;
/** @type {Record<string, string>} */
const de = (await loadAsset("text/server/de.js")).default;
const keys = Object.keys(de);
const { literals, messages } = readLiterals();

const translate = translator({
  "try again": "NOCHMAL",
  "try {what}": "VERSUCHE {what}",
  "try {what} first": "ZUERST {what}",
  "{} replaces {}": "{1} WEICHT {0}",
  "after {age:.0} days": "NACH {age} TAGEN",
  "{count} notes": "{count} NOTIZEN",
  "left out: {cause}": "AUSGELASSEN: {+cause}",
  "{path} is not a note of this vault": "{path} IST FREMD",
  "it failed; nothing was changed": "FEHLER",
  "{}; {hint}": "{+0}. {+hint}",
  "{place}: {error}": "{place}: {+error}",
});

test("an exact match comes first, and then the template with the most literal text", () => {
  assert.equal(translate("try again"), "NOCHMAL");
  assert.equal(translate("try this"), "VERSUCHE this");
  assert.equal(translate("try this first"), "ZUERST this");
});

test("blanks are filled by name or by place", () => {
  assert.equal(translate("new replaces old"), "old WEICHT new");
  assert.equal(translate("after 30 days"), "NACH 30 TAGEN");
});

test("an unknown message stays in English", () => {
  for (const message of ["", "constructor", "please try again", "all my notes", "a; b: c"]) {
    assert.equal(translate(message), message);
  }
});

test("a message within a message is translated in turn", () => {
  assert.equal(translate("left out: 3 notes"), "AUSGELASSEN: 3 NOTIZEN");
  assert.equal(translate("left out: who knows"), "AUSGELASSEN: who knows");
  assert.equal(translate("left out: a is not a note of this vault"), "AUSGELASSEN: a IST FREMD");
  assert.equal(translate("it failed; nothing was changed; try again"), "FEHLER. NOCHMAL");
});

test("the user's own text stays as it is", () => {
  assert.equal(translate("3 notes replaces try again"), "try again WEICHT 3 notes");
  assert.equal(translate("try {what} $& {0}"), "VERSUCHE {what} $& {0}");
  const quoting = ['see "plan: try this"', "see `plan: try this`", "„a replaces b“ bestätigt"];
  for (const message of quoting) assert.equal(translate(message), message);
});

test("each line is a message of its own", () => {
  assert.equal(translate("try again\nunknown\n2 notes"), "NOCHMAL\nunknown\n2 NOTIZEN");
});

test("a long message that almost fits many templates is quick", () => {
  const inGerman = translator(de);
  const started = performance.now();
  for (const piece of ["; ", "a: b; ", " is , ", "left out: ", "try again; ", ", line 1: "]) {
    inGerman(piece.repeat(2000 / piece.length));
  }
  assert.ok(performance.now() - started < 5000);
});

test("messages that the server puts together are translated whole", () => {
  const expected = {
    "not saved: `port` must be a whole number between 1 and 65535":
      "未保存：`port` 必须是 1 到 65535 之间的整数",
    "a.md, line 3: `guard` is set twice; the first counts; the file was not changed":
      "a.md 第 3 行：`guard` 设置了两次，以第一次为准；文件未被修改",
    "searched by keywords only: no model is installed; run `mam model install`":
      "仅按关键词搜索：尚未安装模型；请运行 `mam model install`",
    "not reranked: the rerank provider timed out after 2s": "未重排：重排服务在 2s 后超时",
    "left out: n1 is candidate, and only a confirmed note is shared":
      "已略过：n1 的状态是“待审核”，而只有已确认的笔记才能分享",
    "they disagree; the one of 2027-02-03 supersedes the one of 2026-01-01, and takes its pin":
      "它们互相矛盾；2027-02-03 的那条将取代 2026-01-01 的那条，并沿用其置顶",
    'it contradicts "try again"': "它与“try again”矛盾",
  };
  const inChinese = translator(zh);
  for (const [message, text] of Object.entries(expected)) assert.equal(inChinese(message), text);
});

test("both catalogues have the same keys", () => {
  assert.deepEqual(Object.keys(zh), keys);
});

test("each translation has the blanks of its key, and closes its backticks", () => {
  for (const [key, translation] of [...Object.entries(zh), ...Object.entries(de)]) {
    const blanks = [...translation.matchAll(/\{\+?(\w*)\}/g)].map(([, name]) => name);
    assert.deepEqual(new Set(blanks), new Set(parseKey(key).names), translation);
    assert.equal(translation.split("`").length % 2, 1, translation);
  }
});

test("both catalogues translate the same blanks in turn", () => {
  const marked = (text = "") => new Set(text.match(/\{\+\w+\}/g));
  for (const key of keys) assert.deepEqual(marked(zh[key]), marked(de[key]), key);
});

test("no key hides another", () => {
  for (const catalogue of [zh, de]) {
    const inLanguage = translator(catalogue);
    for (const [key, translation] of Object.entries(catalogue)) {
      if (!/[a-z]/.test(parseKey(key).pieces.join(""))) continue;
      const message = parseKey(key).pieces.join("7");
      assert.equal(inLanguage(message), translation.replace(/\{\+?\w+\}/g, "7"), key);
    }
  }
});

/**
 * Returns the literals of the source that a key is made of, or none if it is stale. Where grammar
 * needs it, a key spells out one blank of a template, as `cannot read {}` does `cannot {verb} {}`.
 * One that starts with `{before}` is for text that the server appends to another message.
 * @param {string} key
 * @returns {string[]}
 */
function sourcesOf(key) {
  const text = key.replace(/^\{before\}/, "");
  if (literals.has(text)) return [text];
  const sources = [];
  for (const template of literals) {
    for (const blank of template.matchAll(/\{\w*\}/g)) {
      const opening = template.slice(0, blank.index);
      const closing = template.slice(blank.index + blank[0].length);
      if (!text.startsWith(opening) || !text.endsWith(closing)) continue;
      const filling = text.slice(opening.length, text.length - closing.length);
      if (literals.has(filling)) sources.push(template, filling);
    }
  }
  return sources;
}

test("every key is still in the source", () => {
  assert.deepEqual(
    keys.filter((key) => sourcesOf(key).length === 0),
    [],
  );
});

test("every message that can reach the page has a translation", () => {
  assert.ok(messages.length > 400, "the messages are no longer found in the source");
  const translated = new Set(keys.flatMap(sourcesOf));
  const missing = messages.filter(({ text }) => !translated.has(text));
  assert.deepEqual(
    missing.map(({ file, text }) => `${file}: ${text}`),
    [],
  );
});

test("messages are found in Rust code, but not in its comments or tests", () => {
  const found = literalsIn(`
    // Error::invalid("a comment")
    let message = format!("{} is (not \\
        here", '"');
    Error::new(kind, message).with_hint("say \\"so\\"").with_command_line_hint("use --flag");
    #[cfg(test)]
    mod tests { Error::invalid("a test") }`);
  assert.deepEqual(found, [
    { text: "{} is (not here", isMessage: true },
    { text: 'say "so"', isMessage: true },
    { text: "use --flag", isMessage: false },
  ]);
});
