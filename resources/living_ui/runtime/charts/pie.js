// Pie charts, drawn as a ring with its total inside and a key beside it.

import { el, svg, words } from "../parts/dom.js";
import { shape } from "./axes.js";

const GAP = 0.5;

/** Each point has a `hue` too. Only those above zero have a slice, but the key lists them all. */
export function pie(points, totalText) {
  const whole = points.reduce((sum, point) => sum + Math.max(point.value, 0), 0);
  const percent = new Intl.NumberFormat(undefined, { style: "percent" });
  let start = 0;
  const slice = (point) => {
    const share = (100 * point.value) / whole;
    const drawn = share === 100 ? share : Math.max(share - GAP, share / 2);
    const dashes = { "stroke-dasharray": `${drawn} ${100 - drawn}`, "stroke-dashoffset": -start };
    start += share;
    return shape("circle.slice", point, {
      r: 42,
      pathLength: 100,
      "data-hue": point.hue,
      ...dashes,
    });
  };
  const entry = (point) =>
    el(
      "li",
      { "data-hue": point.hue },
      words(point.label),
      el("b", {}, point.text),
      el("span.muted", {}, point.value > 0 && percent.format(point.value / whole)),
    );
  const slices = points.filter((point) => point.value > 0).map(slice);
  const ring = svg("svg", { viewBox: "-50 -50 100 100", role: "group" }, slices);
  return el(
    "div.pie",
    {},
    el("div.ring", {}, ring, el("b", {}, totalText)),
    el("ul.key", {}, points.map(entry)),
  );
}
