// A place is a scope with its name: `global`, `project:shop`. Where two projects have one name, the
// origin follows: `project:api//example.com/acme/api`.

import { latestCounts } from "./route.js";
import { word } from "./text.js";

/** @typedef {import("../types").Counts["places"][number]} KnownPlace */

export const SCOPES = ["global", "project", "workspace", "user", "tenant"];
export const TYPES = ["preferences", "decision", "learning", "project", "session", "reference"];

/** @param {string} place */
export function splitPlace(place) {
  const [scope = "", ...rest] = place.split(":");
  const [name = "", repo] = rest.join(":").split("//");
  return { scope, name, repo };
}

/**
 * Lists the known places of a scope that have this name, in any letter case.
 * @param {string} scope
 * @param {string} name
 */
const namesakes = (scope, name) =>
  (latestCounts.value?.places ?? []).filter(
    (other) => other.scope === scope && other.name.toLowerCase() === name.toLowerCase(),
  );

/**
 * Whether a place has no origin, and a name that several projects have.
 * @param {string} place
 */
export function isAmbiguous(place) {
  const { scope, name, repo } = splitPlace(place);
  return !repo && namesakes(scope, name).length > 1;
}

/** @param {KnownPlace} place */
function spell({ scope, name, repos: [repo] }) {
  const origin = repo && namesakes(scope, name).length > 1 ? `//${repo}` : "";
  return `${scope}:${name}${origin}`;
}

/** @param {import("../types").Note} note */
export function placeOf({ scope, project, workspace, user, tenant, repo = [] }) {
  const name = { project, workspace, user, tenant }[scope];
  if (!name) return scope;
  const origins = scope === "project" ? repo : [];
  const byOrigin = latestCounts.value?.places.find(({ repos }) =>
    repos.some((it) => origins.includes(it)),
  );
  const [byName, another] = namesakes(scope, name);
  const place = byOrigin ?? (another ? undefined : byName);
  return place ? spell(place) : `${scope}:${name}`;
}

/** @param {string} place */
export function placeName(place) {
  const { scope, name, repo } = splitPlace(place);
  if (!repo) return name || word("scope", scope);
  // As little of the origin as tells it from the others.
  const owner = (/** @type {string} */ origin) => origin.split("/").at(-2);
  const alike = namesakes(scope, name).filter(({ repos }) => owner(repos[0] ?? "") === owner(repo));
  return `${name} (${alike.length > 1 ? repo : owner(repo)})`;
}

/**
 * The query with which a request acts in a place.
 * @param {string} place
 */
export function actingIn(place) {
  const { scope, name, repo } = splitPlace(place);
  if (!name) return {};
  const [only, another] = namesakes(scope, name);
  return { [scope]: name, repo: repo ?? (another ? undefined : only?.repos[0]) };
}

/**
 * The query that tells the server which project a name in the request's body means. It leaves the
 * notes of every scope in reach.
 * @param {string} place
 */
export const originOf = (place) => ({ repo: actingIn(place).repo });

/**
 * The places of one scope that have notes, each with how many.
 * @param {string} scope
 */
export const placesIn = (scope) =>
  (latestCounts.value?.places ?? [])
    .filter((place) => place.scope === scope)
    .map((place) => ({ place: spell(place), count: place.count }));
