// Which records a view shows, and in what order: filters, search and sorting.

import { later, startOf, today } from "./dates.js";
import { collectionNamed, fieldNamed, recordsOf, remembered, valueOf } from "./store.js";
import { textOf } from "./wording.js";

export const alphabetically = new Intl.Collator(undefined, { numeric: true }).compare;

/** Those that pass the view's filter, in the order that they were added or dragged into. */
export function recordsIn(view) {
  return remembered(`view ${view.name}`, () =>
    filtered(recordsOf(view.collection), collectionNamed(view.collection), view.filter),
  );
}

export function filtered(records, collection, conditions) {
  return conditions.reduce((left, condition) => {
    const field = fieldNamed(collection, condition.field);
    const passes = testOf(field, condition);
    return left.filter((record) => passes(valueOf(record, field)));
  }, records);
}

function testOf(field, { test, value: wanted }) {
  if (test === "within") return within(wanted);
  const target = wanted === false ? null : wanted;
  return {
    is: (value) => value === target,
    is_not: (value) => value !== target,
    empty: (value) => value === null,
    filled: (value) => value !== null,
    at_least: (value) => value !== null && sortKey(field, value) >= sortKey(field, target),
    at_most: (value) => value !== null && sortKey(field, value) <= sortKey(field, target),
  }[test];
}

function within(period) {
  if (period === "past") return between("0", today());
  if (period === "future") return between(later(today(), 1), "a");
  const unit = period === "today" ? "day" : period;
  const start = startOf(unit, today());
  return between(start, later(start, 1, unit));
}

/** Days are compared as text, in which "0" comes before them all and "a" after. */
function between(start, end) {
  return (value) => value !== null && value >= start && value < end;
}

/** Those that have every word somewhere, whatever the case and the accents. */
export function searched(records, collection, query) {
  const wanted = plain(query).split(/\s+/).filter(Boolean);
  if (!wanted.length) return records;
  const fields = collection.fields.filter((field) => field.type !== "yes_no");
  const both = (field, value) => `${textOf(field, value)} ${field.to ? "" : (value ?? "")}`;
  const allText = (record) => fields.map((field) => both(field, valueOf(record, field))).join(" ");
  return records.filter((record) => {
    const text = remembered(record, () => plain(allText(record)));
    return wanted.every((word) => text.includes(word));
  });
}

function plain(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

/** Empty values go last, whichever way it runs. */
export function sorted(records, field, descending) {
  if (!field) return records;
  const isText = ["text", "long_text", "link", "reference"].includes(field.type);
  const compare = isText ? alphabetically : (one, other) => (one > other) - (one < other);
  const keyed = records.map((record) => ({ record, key: sortKey(field, valueOf(record, field)) }));
  const filled = keyed.filter(({ key }) => key !== null);
  filled.sort((one, other) => (descending ? -1 : 1) * compare(one.key, other.key));
  return [...filled, ...keyed.filter(({ key }) => key === null)].map(({ record }) => record);
}

function sortKey(field, value) {
  if (field.type === "yes_no") return Number(Boolean(value));
  if (value === null) return null;
  if (field.type === "choice") return field.choices.indexOf(value);
  return field.type === "reference" ? textOf(field, value) : value;
}

/** The values that a new record needs in order to show in this view, as far as they are plain. */
export function presetsOf(view) {
  const exact = view.filter.filter(({ test }) => test === "is");
  return Object.fromEntries(exact.map(({ field, value }) => [field, value]));
}
