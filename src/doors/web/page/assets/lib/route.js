// The address: `#/VIEW?KEY=VALUE`. It holds all that a bookmark needs.

import { queryString } from "./api.js";
import { Shared } from "./ui.js";

/** @typedef {Record<string, string | undefined>} Params */

function current() {
  const [, view, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  /** @type {Params} */
  const params = Object.fromEntries(new URLSearchParams(query));
  return { view: view || "browse", params };
}

export const route = new Shared(current());
addEventListener("hashchange", () => route.set(current()));

/**
 * @param {string} view
 * @param {Params} [params]
 */
export const address = (view, params = {}) => `#/${view}${queryString(params)}`;

/**
 * The address of this view with some parameters changed.
 * @param {Params} params
 */
export const addressWith = (params) =>
  address(route.value.view, { ...route.value.params, ...params });

/** @param {string} to */
export function go(to) {
  history.pushState(null, "", to);
  route.set(current());
}

/**
 * Changes parameters without a new step for the Back button.
 * @param {Params} params
 */
export function adjust(params) {
  const to = addressWith(params);
  route.set({ ...route.value, params: { ...route.value.params, ...params } });
  try {
    history.replaceState(null, "", to);
  } catch {
    // Safari refuses more than a few changes a second, and the next one catches up.
  }
}

/**
 * A sync tool's copy has its original's id.
 * @param {{ id: string, status?: string, path?: string }} note
 */
export const nameOf = (note) => (note.status === "conflict" && note.path) || note.id;

/**
 * In Browse, the list beside the note stays as it is.
 * @param {string} name
 */
export const noteAddress = (name) =>
  route.value.view === "browse"
    ? addressWith({ note: name, edit: undefined })
    : address("browse", { note: name });
