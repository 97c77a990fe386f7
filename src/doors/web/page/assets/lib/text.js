// The page's words, numbers and dates in the reader's language.

import english from "../text/en.js";
import { Shared, stored } from "./ui.js";

/** @typedef {keyof typeof english} Key */

export const LANGUAGES = { en: "English", zh: "中文", de: "Deutsch" };
export const chosenLanguage = stored("localStorage", "language");
export const language = new Shared("en");
/** @type {Record<string, string | undefined>} */
let words = english;
/** @type {(message: string) => string} */
let translate = (message) => message;
let formats = formatsOf("en");

/** @param {string} locale */
function formatsOf(locale) {
  /**
   * @template T
   * @param {() => T} make
   */
  const once = (make) => {
    /** @type {T | undefined} */
    let made;
    return () => (made ??= make());
  };
  return {
    number: once(() => new Intl.NumberFormat(locale)),
    relative: once(() => new Intl.RelativeTimeFormat(locale, { numeric: "auto", style: "short" })),
    day: once(() => new Intl.DateTimeFormat(locale, { dateStyle: "medium" })),
    list: once(() => new Intl.ListFormat(locale)),
    clock: once(() => new Intl.DateTimeFormat(locale, { timeStyle: "short" })),
  };
}

/**
 * Without a choice, takes the first of the browser's languages that we have.
 * @param {string | null} choice
 */
export async function speak(choice) {
  const wanted = [choice ?? "", ...navigator.languages];
  const locale = wanted.find((tag) => Object.hasOwn(LANGUAGES, tag.split("-")[0] ?? "")) ?? "en";
  const [code = "en"] = locale.split("-");
  words = code === "en" ? english : (await import(`../text/${code}.js`)).default;
  translate = (message) => message;
  if (code !== "en") {
    const { translator } = await import("./messages.js");
    translate = translator((await import(`../text/server/${code}.js`)).default);
  }
  formats = formatsOf(locale);
  document.documentElement.lang = code === "zh" ? "zh-Hans" : code;
  language.set(code);
}

/**
 * A text, with its `{blanks}` filled in. In `one|many`, `count` chooses.
 * @param {Key} key
 * @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  const [one = key, many = one] = words[key]?.split("|") ?? [];
  return (values.count === 1 ? one : many).replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name] ?? "";
    return typeof value === "number" ? number(value) : value;
  });
}

/**
 * The name for one of the server's words. One that we do not know stands for itself.
 * @param {string} group
 * @param {string} value
 */
export const word = (group, value, otherwise = value) => words[`${group}.${value}`] ?? otherwise;

/**
 * One of the server's messages, which come in English, in the reader's language.
 * @param {string} message
 */
export const said = (message) => translate(message);

/** @param {number} value */
export const number = (value) => formats.number().format(value);

/** @param {string[]} items */
export const list = (items) => formats.list().format(items);

/** @param {string} time A date alone is that day here, and not in Greenwich. */
export function day(time) {
  const date = new Date(time.length === 10 ? `${time}T12:00` : time);
  return Number.isNaN(date.getTime()) ? time : formats.day().format(date);
}

/** @param {string} time */
export const clock = (time) => formats.clock().format(new Date(time));

/**
 * Within a week, how long ago; before that, the day.
 * @param {string} time
 */
export function ago(time) {
  const minutes = (Date.now() - Date.parse(time)) / 60_000;
  if (!(minutes > -1 && minutes < 7 * 24 * 60)) return day(time);
  if (minutes < 1) return formats.relative().format(0, "second");
  if (minutes < 60) return formats.relative().format(-Math.floor(minutes), "minute");
  if (minutes < 24 * 60) return formats.relative().format(-Math.floor(minutes / 60), "hour");
  return formats.relative().format(-Math.round(minutes / 24 / 60), "day");
}
