// Requests to the server.

import { t } from "./text.js";
import { Shared } from "./ui.js";

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

export const ROOT = "/api/v1";
export const connection = new Shared(/** @type {"up" | "lost" | "signedOut"} */ ("up"));

/** A refusal by the server, or `offline` if it did not answer. */
export class Failure extends Error {
  /** @param {{ code: string, message: string, hint?: string | null }} cause */
  constructor({ code, message, hint }) {
    super(message);
    this.code = code;
    this.hint = hint;
  }

  /** @param {unknown} thrown */
  static of(thrown) {
    return thrown instanceof Failure
      ? thrown
      : new Failure({ code: "internal", message: String(thrown) });
  }
}

/**
 * Leaves out what is empty.
 * @param {Query} query
 */
export function queryString(query) {
  const pairs = Object.entries(query).filter(([, value]) => value);
  const text = String(new URLSearchParams(pairs.map(([key, value]) => [key, String(value)])));
  return text && `?${text}`;
}

/** @param {string} name An id or a path. */
export const noteRoute = (name) => `/notes/${encodeURIComponent(name)}`;

/**
 * @param {string} route
 * @param {Query} [query]
 * @param {AbortSignal} [signal]
 */
export const get = (route, query = {}, signal) => request(route + queryString(query), { signal });

/**
 * @param {"POST" | "PUT" | "PATCH" | "DELETE"} method
 * @param {string} route
 * @param {object} [body]
 * @param {string} [revision] The change is refused unless the note still has this one.
 */
export function send(method, route, body, revision) {
  const headers = new Headers({ "content-type": "application/json" });
  if (revision) headers.set("if-match", `"${revision}"`);
  return request(route, { method, headers, body: body && JSON.stringify(body) });
}

/**
 * @param {string} route
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
async function request(route, options) {
  let response, answer;
  try {
    response = await fetch(ROOT + route, options);
    answer = await response.json();
  } catch {
    throw new Failure({ code: "offline", message: t("connection.failed") });
  }
  if (response.status === 401) connection.set("signedOut");
  if (!response.ok) throw new Failure(answer.error);
  return answer;
}
