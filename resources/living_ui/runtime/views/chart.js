// A chart of a measure by a field. The drawing is in charts/.

import { bars, columns } from "../charts/bar.js";
import { line } from "../charts/line.js";
import { pie } from "../charts/pie.js";
import { grouped, HUES, measured } from "../data/groups.js";
import { fieldNamed } from "../data/store.js";
import { isDated } from "../data/wording.js";
import { el, redraw, words } from "../parts/dom.js";

const MOST_BARS = 30;
const MOST_POINTS = 400;
const MEASURES = { sum: "Total", average: "Average", min: "Lowest", max: "Highest" };

export class Chart {
  #title = el("figcaption");
  #drawing = el("div");
  element = el("figure.chart.surface.scrolls", { tabindex: 0 }, this.#title, this.#drawing);
  #shown;
  #width;

  constructor() {
    const redrawIfResized = () =>
      this.#width === this.#drawing.clientWidth || this.refresh(this.#shown);
    new ResizeObserver(() => requestAnimationFrame(redrawIfResized)).observe(this.#drawing);
  }

  refresh(shown) {
    this.#shown = shown;
    const { view, collection, records } = shown;
    const field = fieldNamed(collection, view.group_by);
    this.element.hidden = !records.length;
    this.#width = this.#drawing.clientWidth;
    if (!this.#width) return;
    const what =
      view.measure === "count"
        ? collection.label
        : `${MEASURES[view.measure]} ${fieldNamed(collection, view.value).label.toLocaleLowerCase()}`;
    const by = isDated(field) ? view.per : field.label.toLocaleLowerCase();
    redraw(this.#title, words(`${what} by ${by}`, "h2"));
    redraw(this.#drawing, this.#draw(field));
  }

  #draw(field) {
    const { view, records } = this.#shown;
    const all = grouped(records, field, view.per).map((group) => this.#point(group));
    const points = all.filter(({ value }) => value !== null);
    if (!points.length) return el("p.muted", {}, "None of these has a figure yet.");
    if (view.chart === "pie") {
      const slices = this.#largest(
        points.filter((point) => point.records.length),
        HUES,
      );
      return pie(withOwnHues(slices), this.#point({ records }).text);
    }
    if (view.chart === "bar" && !isDated(field)) return bars(this.#largest(points, MOST_BARS));
    const draw = view.chart === "line" ? line : columns;
    const isCut = points.length > MOST_POINTS;
    const note =
      isCut && el("p.muted", {}, `The last ${MOST_POINTS} of ${points.length.toLocaleString()}.`);
    return [draw(points.slice(-MOST_POINTS), this.#width), note];
  }

  #point(group) {
    return { ...group, ...measured(group.records, this.#shown.collection, this.#shown.view) };
  }

  /** Past `most`, the smallest are put together. */
  #largest(points, most) {
    if (points.length <= most) return points;
    const kept = points.toSorted((one, other) => other.value - one.value);
    const records = kept.splice(most - 1).flatMap((point) => point.records);
    return [...kept, this.#point({ label: "All the rest", hue: null, records })];
  }
}

/** Slices keep the colours that their values have elsewhere, unless two would then be alike. */
function withOwnHues(points) {
  const areDistinct = new Set(points.map(({ hue }) => hue)).size === points.length;
  return areDistinct ? points : points.map((point, hue) => ({ ...point, hue }));
}
