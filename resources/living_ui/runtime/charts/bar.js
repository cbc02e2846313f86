// Bar charts. A point is `{label, value, text}`, where `text` is the value as it is shown.

import { el, svg, words } from "../parts/dom.js";
import { axes, LETTER_WIDTH, shape } from "./axes.js";

const WIDEST_COLUMN = 56;

/** Upright, for a run of dates. */
export function columns(points, width) {
  const { drawing, x, y, slot } = axes(points, width);
  const thickness = Math.min(slot * 0.68, WIDEST_COLUMN);
  const column = (point, index) =>
    shape("rect", point, {
      x: x(index) - thickness / 2,
      y: y(Math.max(point.value, 0)),
      width: thickness,
      height: Math.abs(y(point.value) - y(0)),
    });
  const figure = ({ value, text }, index) => {
    const place = { x: x(index), y: y(Math.max(value, 0)) - 6, "text-anchor": "middle" };
    return svg("text.figure", { ...place, "aria-hidden": true }, text);
  };
  drawing.append(...points.map(column));
  if (points.every(({ text }) => text.length * LETTER_WIDTH < slot))
    drawing.append(...points.map(figure));
  return drawing;
}

/** On their side, which leaves room for names of any length. */
export function bars(points) {
  const values = points.map((point) => point.value);
  const low = Math.min(0, ...values);
  const percent = (value) => `${(100 * value) / (Math.max(0, ...values) - low || 1)}%`;
  const row = (point) => {
    const x = percent(Math.min(point.value, 0) - low);
    const bar = shape("rect", point, { x, width: percent(Math.abs(point.value)), height: "100%" });
    return [words(point.label), svg("svg", { role: "group" }, bar), el("b", {}, point.text)];
  };
  return el("div.bars", {}, points.map(row));
}
