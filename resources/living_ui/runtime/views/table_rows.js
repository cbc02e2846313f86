// The columns of a table, and how their headings and cells are drawn.

import { isFresh, rule } from "../data/store.js";
import { titleOf } from "../data/wording.js";
import { display, timestamp } from "../fields/display.js";
import { editRecord } from "../fields/editor.js";
import { allSelector, isSelected, selector, showsSelectors } from "../page/selection.js";
import { el, words } from "../parts/dom.js";
import { icon, iconButton } from "../parts/icons.js";

/** The least width in rem, and the share of what is left over. */
const WIDTHS = {
  text: [10, 1.5],
  long_text: [12, 2],
  link: [10, 1.5],
  date_time: [11, 1],
  reference: [10, 1],
};
const TITLE_WIDTH = [13, 3];
const OTHER_WIDTH = [8, 1];

/** Each has a `kind`, its widths, `draw(record, records)`, and its `field` if it shows one. */
export function columnsOf({ collection, fields }, canReorder) {
  const title = fields.includes(collection.fields[0])
    ? collection.fields[0]
    : fields.find(({ type }) => type !== "yes_no");
  const tick = fields.find(({ type }) => type === "yes_no");
  const kindOf = (field) => (field === title ? "title" : field === tick ? "tick" : "field");
  const fixed = (kind, least, label, draw) => ({ kind, least, width: `${least}rem`, label, draw });
  const opener = (record) =>
    iconButton("open", `Open ${titleOf(record)}`, { onclick: () => editRecord(record) });
  return [
    canReorder && fixed("grip", 1.5, "Order", () => icon("grip")),
    showsSelectors() && fixed("select", 2, null, selector),
    ...fields.map((field) => fieldColumn(field, kindOf(field))),
    rule("timestamps") && fixed("changed", 11, "Changed", timestamp),
    fixed("open", 2.75, "Open", opener),
  ].filter(Boolean);
}

function fieldColumn(field, kind) {
  let [least, share] = kind === "title" ? TITLE_WIDTH : (WIDTHS[field.type] ?? OTHER_WIDTH);
  if (field.type === "yes_no") [least, share] = [Math.min(2.5 + field.label.length / 2, 9), 0];
  if (field.type === "rating") least = Math.max(least, 2 + (field.max ?? 5) * 1.1);
  const width = share ? `minmax(${least}rem, ${share}fr)` : `${least}rem`;
  const draw = (record) => display(record, field);
  return { kind, field, least, width, draw };
}

export function headings(columns, order, sortBy) {
  return columns.map(({ kind, field, label }) => {
    const settings = { role: "columnheader", "data-type": field?.type };
    if (!field)
      return el(`div.cell.${kind}`, settings, label ? el("span", {}, label) : allSelector());
    const direction =
      order.name === field.name ? (order.descending ? "descending" : "ascending") : null;
    const sorting = el(
      "button",
      { onclick: () => sortBy(field.name), "data-key": `sort ${field.name}` },
      words(field.label, "span.value"),
      direction && icon(order.descending ? "down" : "up"),
    );
    return el(`div.cell.${kind}`, { ...settings, "aria-sort": direction }, sorting);
  });
}

export function row(records, index, columns) {
  const record = records[index];
  const cell = ({ kind, field, draw }) => {
    const settings = {
      role: "gridcell",
      tabindex: -1,
      "data-type": field?.type,
      "data-field": field?.name,
    };
    return el(
      `div.cell.${kind}`,
      { ...settings, "data-label": field?.label },
      draw(record, records),
    );
  };
  const settings = {
    role: "row",
    style: { "--index": index },
    "aria-rowindex": index + 2,
    "data-id": record.id,
    "data-selected": isSelected(record),
    "data-fresh": isFresh(record),
  };
  const element = el("div.row", settings, columns.map(cell));
  // The arrows move between cells, so Tab passes over what is in them.
  for (const control of element.querySelectorAll("a, input, button")) control.tabIndex = -1;
  return element;
}
