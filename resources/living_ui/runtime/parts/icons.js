// Line icons on a grid of 24, and the buttons that carry them.

import { el, svg } from "./dom.js";

const FRAME = "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z";
const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18z";
const PATHS = {
  add: "M12 5v14M5 12h14",
  back: "M14.5 6l-6 6l6 6",
  board: `${FRAME}M8.5 8v6M12 8v3M15.5 8v8`,
  calendar: `${FRAME}M4 9.5h16M8.5 2.5v3M15.5 2.5v3`,
  chart: "M4 4v14a2 2 0 0 0 2 2h14M9 16v-4M13.5 16V7M18 16v-6",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  custom: "M12 3l2.3 6.7L21 12l-6.7 2.3L12 21l-2.3-6.7L3 12l6.7-2.3z",
  down: "M12 5v14M7 14l5 5l5-5",
  form: `${FRAME}M8 9h8M8 12.5h8M8 16h4`,
  forward: "M9.5 6l6 6l-6 6",
  grip: "M9 6h.01M15 6h.01M9 12h.01M15 12h.01M9 18h.01M15 18h.01",
  keyboard:
    "M4 6h16a1 1 0 0 1 1 1v10a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1V7a1 1 0 0 1 1-1zM8 14.5h8M7 10h.01M10.3 10h.01M13.7 10h.01M17 10h.01",
  open: "M14 5h5v5M19 5l-5.5 5.5M10 19H5v-5M5 19l5.5-5.5",
  search: "M11 4.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13zM16 16l4 4",
  star: "M12 3.5l2.6 5.5l5.9.8l-4.3 4.2l1 6l-5.2-2.9L6.8 20l1-6l-4.3-4.2L9.4 9z",
  table: `${FRAME}M4 9.5h16M4 14.7h16M9.5 9.5V20`,
  totals: "M17.5 7.5V5h-11l6 7l-6 7h11v-2.5",
  trash: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l.8 12.5h9.4L17.5 7M10.3 11v5M13.7 11v5",
  undo: "M8.5 5L4.5 9l4 4M4.5 9H14a5 5 0 0 1 0 10h-4",
  up: "M12 19V5M7 10l5-5l5 5",
  warning: `${RING}M12 7.5V13M12 16.3h.01`,
};

export function icon(name) {
  const settings = { viewBox: "0 0 24 24", "aria-hidden": true, "data-icon": name };
  return svg("svg.icon", settings, svg("path", { d: PATHS[name] }));
}

/** A button that shows only an icon. The label is its name and its tooltip. */
export function iconButton(name, label, settings = {}) {
  const named = { type: "button", "aria-label": label, title: label, ...settings };
  return el("button.icon-button", named, icon(name));
}

export function button(label, onclick, { kind = "plain", picture, ...settings } = {}) {
  const content = [picture && icon(picture), el("span", {}, label)];
  return el(`button.button.${kind}`, { type: "button", onclick, ...settings }, content);
}
