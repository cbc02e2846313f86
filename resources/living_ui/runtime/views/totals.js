// Totals: the figures above any view, and the view that breaks them down by a field.

import { grouped, measured } from "../data/groups.js";
import { filtered, recordsIn } from "../data/query.js";
import { fieldNamed, recordsOf } from "../data/store.js";
import { el, redraw, words } from "../parts/dom.js";
import { Paging } from "../parts/paging.js";

export function figures(view, collection) {
  const figure = (total) =>
    el(
      "div.surface",
      {},
      words(total.label, "dt"),
      el("dd", {}, totalOf(recordsIn(view), collection, total).text),
    );
  const hasFigures = view.totals.length > 0 && recordsOf(collection.name).length > 0;
  return hasFigures && el("dl.figures", {}, view.totals.map(figure));
}

function totalOf(records, collection, total) {
  return measured(filtered(records, collection, total.filter), collection, total);
}

export class Totals {
  element = el("div.breakdown.surface.scrolls", { tabindex: 0 });
  #paging = new Paging();

  refresh({ view, collection, records }) {
    const field = fieldNamed(collection, view.group_by);
    this.element.hidden = !field || !records.length;
    if (!field) return;
    const [groups, more] = this.#paging.some("groups", grouped(records, field, view.per));
    const cell = ({ value, text }) => el(value ? "td" : "td.muted", {}, text);
    const row = (group) =>
      el(
        "tr",
        {},
        el(
          "th",
          { scope: "row" },
          el("span.dotted", { "data-hue": group.hue }, words(group.label)),
        ),
        view.totals.map((total) => cell(totalOf(group.records, collection, total))),
      );
    const titles = [field, ...view.totals].map(({ label }) => el("th", { scope: "col" }, label));
    const head = el("thead", {}, el("tr", {}, titles));
    redraw(this.element, el("table", {}, head, el("tbody", {}, groups.map(row))), more);
  }
}
