// Line charts.

import { svg } from "../parts/dom.js";
import { axes, shape } from "./axes.js";

export function line(points, width) {
  const { drawing, x, y, slot } = axes(points, width);
  const corners = points.map((point, index) => `${x(index)},${y(point.value)}`).join(" ");
  const r = Math.max(Math.min(slot / 4, 4), 1.5);
  drawing.append(
    svg("polygon.area", { points: `${x(0)},${y(0)} ${corners} ${x(points.length - 1)},${y(0)}` }),
    svg("polyline.line", { points: corners }),
    ...points.map((point, index) =>
      shape("circle.dot", point, { cx: x(index), cy: y(point.value), r }),
    ),
  );
  return drawing;
}
