// Line icons on a grid of 24.

import { html } from "../lib/ui.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";
const PATHS = {
  notes:
    "M7 3h10a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2M9 8h6M9 12h6M9 16h3",
  inbox: "M3 13l3-8h12l3 8v5a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1zM3 13h5l1.5 3h5l1.5-3h5",
  eye: "M2 12s3.5-7 10-7 10 7 10 7-3.5 7-10 7S2 12 2 12M12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
  clock: `${RING}M12 7v5l3 2`,
  sparkle: "M11 4l2 6 6 2-6 2-2 6-2-6-6-2 6-2zM19 3v4m-2-2h4",
  pulse: "M3 12h4l3-7 4 14 3-7h4",
  sliders:
    "M4 7h9m4 0h3M4 17h3m4 0h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4M9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  global: `${RING}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  project: "M3 7a2 2 0 0 1 2-2h4l2 3h8a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  workspace: "M12 4l9 5-9 5-9-5zM3 14l9 5 9-5",
  user: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M5 20c1-6 13-6 14 0",
  tenant: "M6 21V4h12v17M3 21h18M10 8h4m-4 4h4m-2 5v4",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14M16 16l4.5 4.5",
  plus: "M12 5v14M5 12h14",
  check: "M5 12.5l4.5 4.5L19 7",
  done: `${RING}M8.5 12.5l2.5 2.5 4.5-5.5`,
  close: "M6 6l12 12M18 6L6 18",
  back: "M14.5 6l-6 6 6 6",
  next: "M9.5 6l6 6-6 6",
  menu: "M4 7h16M4 12h16M4 17h16",
  pencil: "M4 20l1-4.5L16 4.5a2 2 0 0 1 3.5 3.5L8.5 19zM14 6.5l3.5 3.5",
  pin: "M8 4h8M9.5 4v6L6.5 15h11l-3-5V4M12 15v6",
  move: "M4 12h11M11 7l5 5-5 5M20 5v14",
  archive: "M3 5h18v4H3zM5 9v10h14V9M10 13h4",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5m4-5v5",
  out: "M14 4h6v6M20 4l-9 9M18 14v5H5V6h5",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  warning: "M12 4l9.5 16h-19zM12 10v4m0 3v.1",
  info: `${RING}M12 11v5m0-8v.1`,
  keyboard: "M3 6h18v12H3zM7 10h.1m3.2 0h.1m3.2 0h.1m3.2 0h.1M8 14h8",
  share: "M12 15V4M8 8l4-4 4 4M5 12v8h14v-8",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
};

/** @param {{ name: string }} props */
export function Icon({ name }) {
  const path = /** @type {Record<string, string>} */ (PATHS)[name] ?? PATHS.info;
  return html`
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${path} /></svg>
  `;
}
