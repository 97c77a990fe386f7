// The views, in the sidebar's order. A new one needs a row here, and `view.NAME` in `text/`.

import { lazy } from "../lib/ui.js";
import Browse from "./browse/view.js";
import { useWaiting } from "./review/waiting.js";

/**
 * What every view is given.
 * @typedef {object} ViewProps
 * @property {import("../lib/route.js").Params} params
 * @property {import("../types").Counts} [counts]
 */

/**
 * @typedef {object} View
 * @property {string} name Its address is `#/NAME`.
 * @property {string} icon
 * @property {string} key The letter that opens it after `g`.
 * @property {import("preact").ComponentType<ViewProps> & { fetchCode?: () => unknown }} component
 * @property {() => number} [useWaiting] The count that is shown by its name.
 */

/** @type {View[]} */
export const VIEWS = [
  { name: "browse", icon: "notes", key: "b", component: Browse },
  {
    name: "review",
    icon: "inbox",
    key: "r",
    component: lazy(() => import("./review/view.js")),
    useWaiting,
  },
  { name: "agent", icon: "eye", key: "a", component: lazy(() => import("./agent/view.js")) },
  { name: "history", icon: "clock", key: "h", component: lazy(() => import("./history.js")) },
  {
    name: "maintenance",
    icon: "sparkle",
    key: "m",
    component: lazy(() => import("./maintenance/view.js")),
  },
  { name: "health", icon: "pulse", key: "d", component: lazy(() => import("./health/view.js")) },
  { name: "settings", icon: "sliders", key: "s", component: lazy(() => import("./settings.js")) },
];
