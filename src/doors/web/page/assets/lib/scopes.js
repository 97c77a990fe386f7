// A place is a scope with its name, written as the server counts them: `global`, `project:shop`.

import { word } from "./text.js";

export const SCOPES = ["global", "project", "workspace", "user", "tenant"];
export const TYPES = ["preferences", "decision", "learning", "project", "session", "reference"];

/** @param {string} place */
export function splitPlace(place) {
  const [scope = "", ...name] = place.split(":");
  return { scope, name: name.join(":") };
}

/** @param {import("../types").Note} note */
export function placeOf({ scope, project, workspace, user, tenant }) {
  const name = { project, workspace, user, tenant }[scope];
  return name ? `${scope}:${name}` : scope;
}

/** @param {string} place */
export function placeName(place) {
  const { scope, name } = splitPlace(place);
  return name || word("scope", scope);
}

/**
 * The query with which a request acts in a place.
 * @param {string} place
 */
export function actingIn(place) {
  const { scope, name } = splitPlace(place);
  return name ? { [scope]: name } : {};
}

/**
 * The names in one scope that have notes.
 * @param {import("../types").Counts | undefined} counts
 * @param {string} scope
 */
export const namesIn = (counts, scope) =>
  Object.keys(counts?.by_scope ?? {})
    .map(splitPlace)
    .filter((place) => place.scope === scope && place.name)
    .map((place) => place.name);
