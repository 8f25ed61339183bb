// The small line drawings on buttons and badges.
import { svg } from "../browser/dom.js";

const PATHS = {
  add: "M12 5v14M5 12h14",
  back: "M15 5l-7 7 7 7",
  bot: "M7 8h10a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-5a3 3 0 0 1 3-3zM12 8V4M9 13v1M15 13v1",
  close: "M6 6l12 12M18 6L6 18",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  crown: "M4 18L3 7l5.5 4L12 5l3.5 6L21 7l-1 11z",
  difference: "M5 9h14M5 15h14M15 4L9 20",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9.5a2.5 2.5 0 1 0 .1 0z",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  forward: "M9 5l7 7-7 7",
  help: "M8.5 8.5a3.5 3.5 0 1 1 5.5 2.9c-1.3.9-2 1.6-2 3.1M12 19v.1",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  invite: "M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7zM2.5 20a6.5 6 0 0 1 13 0M19 8v6M16 11h6",
  leave: "M10 4H5v16h5M10 12h11M17 8l4 4-4 4",
  offline: "M3 9a13 13 0 0 1 18 0M7 13.5a7.5 7.5 0 0 1 10 0M12 18.5v.1M4 21L20 3",
  pause: "M8 5v14M16 5v14",
  play: "M7 4.5v15l12-7.5z",
  scores: "M4 4h16v16H4zM4 10h16M10 4v16",
};

/** @typedef {keyof typeof PATHS} IconName */

/**
 * Makes an icon. Screen readers skip it, so whatever holds it needs a label.
 * @param {IconName} name
 */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
}
