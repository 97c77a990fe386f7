// Puts the server's messages, which come in English, into another language.
//
// A catalogue's key is a message as the Rust source has it, with the blanks of `format!`. Its
// translation has the same blanks, and calls those without a name `{0}`, `{1}` and so on. A blank
// is copied as it is, since most hold the user's own text. One that is written `{+name}` in the
// translation holds another of our messages, and is translated in turn.

/**
 * @typedef {object} Template
 * @property {string[]} pieces The literal text before, between and after the blanks.
 * @property {string[]} names The names of the blanks.
 * @property {number} letters How many letters the pieces have.
 * @property {string} translation
 */

/**
 * A translation, and how many letters of the message it accounts for.
 * @typedef {{ text: string, letters: number }} Match
 */

const KEY_BLANK = /\{(\w*)(?::[.?\d]+)?\}/;
const TRANSLATION_BLANK = /\{(\+?)(\w+)\}/g;
/** How deep messages may lie within messages. With `MOST_TRIES`, it bounds the work. */
const DEEPEST = 5;
/** At how many places a template's first blank may end. */
const MOST_TRIES = 4;

/**
 * Returns a function that translates each line of a message. An unknown line stays in English.
 * @param {Record<string, string>} catalogue
 * @returns {(message: string) => string}
 */
export function translator(catalogue) {
  /** @type {Map<string, string>} */
  const exact = new Map();
  /** @type {Template[]} */
  const templates = [];
  for (const [key, translation] of Object.entries(catalogue)) {
    const { pieces, names } = parseKey(key);
    if (names.length === 0) exact.set(key, translation);
    else templates.push({ pieces, names, letters: countLetters(pieces.join("")), translation });
  }
  /**
   * The parts of the current message that have been looked up, by depth and text.
   * @type {Map<string, Match>}
   */
  const seen = new Map();

  /**
   * Finds the translation that accounts for most of `text`, counting the messages within it.
   * @param {string} text
   * @param {number} depth
   * @returns {Match}
   */
  function bestMatch(text, depth) {
    const translation = exact.get(text);
    if (translation !== undefined) return { text: translation, letters: countLetters(text) };
    const known = seen.get(`${depth} ${text}`);
    if (known) return known;

    let best = { text, letters: 0 };
    if (depth === DEEPEST) return best;
    for (const template of templates) {
      for (const values of waysToFill(template, text)) {
        const match = fill(template, values, (inner) => bestMatch(inner, depth + 1));
        if (match && match.letters > best.letters) best = match;
      }
    }
    seen.set(`${depth} ${text}`, best);
    return best;
  }

  return (message) => {
    const lines = message.split("\n").map((line) => bestMatch(line, 0).text);
    seen.clear();
    return lines.join("\n");
  };
}

/**
 * Splits a key into its literal pieces and the names of the blanks between them.
 * @param {string} key
 */
export function parseKey(key) {
  const pieces = [];
  const names = [];
  let unnamed = 0;
  for (const [place, part] of key.split(KEY_BLANK).entries()) {
    if (place % 2 === 0) pieces.push(part);
    else names.push(part || String(unnamed++));
  }
  return { pieces, names };
}

/**
 * Lists the values of the blanks with which a template gives `text`. The first blank is tried at
 * several lengths, as in `{}; {hint}` the first message may have a semicolon of its own.
 * @param {Template} template
 * @param {string} text
 * @returns {string[][]}
 */
function waysToFill({ pieces }, text) {
  const opening = pieces[0] ?? "";
  const closing = pieces.at(-1) ?? "";
  if (!text.startsWith(opening) || !text.endsWith(closing)) return [];
  if (text.length <= opening.length + closing.length) return [];
  const inside = text.slice(opening.length, text.length - closing.length);
  const separators = pieces.slice(1, -1);
  if (separators.length === 0) return [[inside]];

  const ways = [];
  let shortest = 0;
  while (ways.length < MOST_TRIES) {
    const values = splitAt(inside, separators, shortest);
    if (!values) break;
    ways.push(values);
    // Nothing shows where a blank ends if another follows at once, so the second takes all.
    if (separators[0] === "") break;
    shortest = (values[0] ?? "").length + 1;
  }
  return ways;
}

/**
 * Splits `text` at each separator in turn, or returns null if one is missing.
 * @param {string} text
 * @param {string[]} separators
 * @param {number} shortest The least length of the first part.
 */
function splitAt(text, separators, shortest) {
  const parts = [];
  let start = 0;
  for (const separator of separators) {
    const end = text.indexOf(separator, Math.max(start, shortest));
    if (end < 0) return null;
    parts.push(text.slice(start, end));
    start = end + separator.length;
  }
  return [...parts, text.slice(start)];
}

/**
 * Puts the values into a template's translation, or returns null if they do not suit it.
 * @param {Template} template
 * @param {string[]} values
 * @param {(text: string) => Match} translate
 * @returns {Match | null}
 */
function fill({ pieces, names, letters, translation }, values, translate) {
  // The template's own words must not be found inside a title that the message quotes.
  if (pieces[0] === "" && endsInQuotes(values[0] ?? "")) return null;
  /** @type {Map<string, string>} */
  const filled = new Map();
  let accounted = letters;
  let before = "";
  for (const [place, name] of names.entries()) {
    const value = values[place] ?? "";
    before += pieces[place];
    // Otherwise `{count} notes` would match any sentence that ends in that word.
    if (name === "count" && !/^\d+$/.test(value)) return null;
    if (translation.includes(`{+${name}}`)) {
      const inner = endsInQuotes(before) ? { text: value, letters: 0 } : translate(value);
      // A template of punctuation alone fits too much, unless its parts are known.
      if (letters === 0 && inner.letters === 0) return null;
      accounted += inner.letters;
      filled.set(name, inner.text);
    } else {
      filled.set(name, value);
    }
    before += value;
  }
  const text = translation.replace(TRANSLATION_BLANK, (_, _mark, name) => filled.get(name) ?? "");
  return { text, letters: accounted };
}

/**
 * Tells whether a quotation mark or a backtick is still open at the end of `text`.
 * @param {string} text
 */
const endsInQuotes = (text) => [/["„“”]/, /`/].some((mark) => text.split(mark).length % 2 === 0);

/** @param {string} text */
const countLetters = (text) => text.replace(/[^a-z]/gi, "").length;
