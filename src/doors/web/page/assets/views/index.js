// The views, in the sidebar's order. A new one needs a row here, and `view.NAME` in `text/`.

import { get } from "../lib/api.js";
import { lazy } from "../lib/ui.js";
import Browse from "./browse/view.js";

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
 * @property {(byStatus: import("../types").Tally) => Promise<number>} [waiting] Shown by its name.
 */

/** @type {View[]} */
export const VIEWS = [
  { name: "browse", icon: "notes", key: "b", component: Browse },
  {
    name: "review",
    icon: "inbox",
    key: "r",
    component: lazy(() => import("./review/view.js")),
    waiting: async ({ conflict = 0 }) => (await get("/queue", { limit: 1 })).total + conflict,
  },
  { name: "agent", icon: "eye", key: "a", component: lazy(() => import("./agent.js")) },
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
