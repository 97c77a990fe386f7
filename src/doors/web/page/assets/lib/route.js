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
 * What the page needs of `/counts` to name notes and places.
 * @type {Shared<import("../types").Counts | undefined>}
 */
export const latestCounts = new Shared(undefined);

/**
 * A note's id, which outlasts a move, or its path where other files have that id too.
 * @param {{ id: string, status?: string, path?: string }} note
 */
export function nameOf({ id, status, path }) {
  const isShared = status === "conflict" || latestCounts.value?.repeated_ids.includes(id);
  return (isShared && path) || id;
}

/**
 * In Browse, the list beside the note stays as it is.
 * @param {string} name
 * @param {string} [at] A heading, or `^` and a block's id.
 */
export const noteAddress = (name, at) =>
  route.value.view === "browse"
    ? addressWith({ note: name, at, edit: undefined })
    : address("browse", { note: name, at });
