// The frame that column and line charts share: a scale of round numbers, and labels along the foot.

import { svg } from "../parts/dom.js";

const HEIGHT = 280;
const TOP = 20;
const RIGHT = 12;
const FOOT = 30;
export const LETTER_WIDTH = 7;
const BRIEF = { notation: "compact", maximumSignificantDigits: 3 };

/** Returns the drawing, `x(index)` and `y(value)` within it, and the width that a point has. */
export function axes(points, width) {
  const brief = new Intl.NumberFormat(undefined, BRIEF);
  const marks = roundNumbers(points.map((point) => point.value));
  const [low, high] = [marks[0], marks.at(-1)];
  const left = 14 + LETTER_WIDTH * Math.max(...marks.map((mark) => brief.format(mark).length));
  const slot = (width - left - RIGHT) / points.length;
  const x = (index) => left + slot * (index + 0.5);
  const y = (value) => TOP + ((HEIGHT - TOP - FOOT) * (high - value)) / (high - low);
  const widest = LETTER_WIDTH * Math.max(...points.map((point) => point.label.length));
  const every = Math.ceil((widest + 8) / slot);
  // Labels are counted back from the last, which matters most.
  const fits = (index) => (points.length - 1 - index) % every === 0;
  const drawing = svg(
    "svg.plot",
    { width, height: HEIGHT, role: "group" },
    marks.map((mark) => [
      svg(mark ? "line.rule" : "line.zero", { x1: left, x2: width, y1: y(mark), y2: y(mark) }),
      svg("text", { x: left - 10, y: y(mark) + 4, "text-anchor": "end" }, brief.format(mark)),
    ]),
    points.map(
      ({ label }, index) =>
        fits(index) && svg("text", { x: x(index), y: HEIGHT - 8, "text-anchor": "middle" }, label),
    ),
  );
  return { drawing, x, y, slot };
}

/** A shape that stands for one point, and says its figure to the pointer and to a screen reader. */
export function shape(name, point, settings) {
  const said = `${point.label}: ${point.text}`;
  return svg(name, { ...settings, role: "img", "aria-label": said }, svg("title", {}, said));
}

/** About five evenly spaced numbers that take in zero and every value. */
function roundNumbers(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = Math.max((high - low) / 5, values.every(Number.isInteger) ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((each) => each * power >= rough);
  const first = Math.floor(low / step);
  const length = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}
