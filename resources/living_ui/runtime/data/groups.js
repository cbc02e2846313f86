// Records in groups by the value of a field, and the figures that are measured over them.

import { formatDay, later, shortDay, startOf } from "./dates.js";
import { alphabetically } from "./query.js";
import { fieldNamed, recordsOf, remembered, valueOf } from "./store.js";
import { isDated, isNumeric, textOf } from "./wording.js";

export const HUES = 10;
const MOST_PERIODS = 400;

/** Each is `{value, label, hue, records}`. Records with no value come last, if there are any. */
export function grouped(records, field, per = "day") {
  const found = Map.groupBy(records, (record) => {
    const value = valueOf(record, field);
    return value && isDated(field) ? startOf(per, value) : value;
  });
  const values = valuesOf(
    field,
    [...found.keys()].filter((value) => value !== null),
    per,
  );
  if (found.has(null) && !values.includes(null)) values.push(null);
  return values.map((value) => ({
    value,
    label: labelOf(field, value, per),
    hue: hueOf(field, value),
    records: found.get(value) ?? [],
  }));
}

/** The colour that a value has wherever it shows. Null for none. */
export function hueOf(field, value) {
  if (value === null) return null;
  if (field.type === "choice") return field.choices.indexOf(value) % HUES;
  if (field.type === "reference") return placesIn(field.to).get(value) % HUES;
  return typeof value === "string" ? null : Math.abs(Math.round(value) - 1) % HUES;
}

/** By age, so that reordering changes no colours. */
function placesIn(collectionName) {
  return remembered(`places ${collectionName}`, () => {
    const ids = recordsOf(collectionName).map(({ id }) => id);
    return new Map(ids.sort((one, other) => one - other).map((id, place) => [id, place]));
  });
}

function valuesOf(field, found, per) {
  if (field.type === "choice") return [...field.choices];
  if (field.type === "yes_no") return [null, true];
  if (field.type === "rating") return Array.from({ length: field.max ?? 5 }, (_, at) => at + 1);
  if (field.type === "reference") return recordsOf(field.to).map((record) => record.id);
  if (isDated(field)) return withoutGaps(found.sort(), per);
  return found.sort(isNumeric(field) ? (one, other) => one - other : alphabetically);
}

/** A month with nothing in it is part of the picture, unless such months would crowd the rest out. */
function withoutGaps(days, per) {
  const all = days.slice(0, 1);
  while (all.at(-1) < days.at(-1)) {
    if (all.push(later(all.at(-1), 1, per)) > MOST_PERIODS) return days;
  }
  return all;
}

function labelOf(field, value, per) {
  if (field.type === "yes_no")
    return value ? field.label : `Not ${field.label.toLocaleLowerCase()}`;
  if (value === null) return `No ${field.label.toLocaleLowerCase()}`;
  if (!isDated(field)) return textOf(field, value);
  if (per === "year") return value.slice(0, 4);
  return per === "month" ? formatDay(value, { month: "short", year: "numeric" }) : shortDay(value);
}

/** `{value, text}` for a view or one of its totals. The average of nothing is null. */
export function measured(records, collection, { measure, value: name }) {
  if (measure === "count") return { value: records.length, text: records.length.toLocaleString() };
  const field = fieldNamed(collection, name);
  const numbers = records.map((record) => valueOf(record, field)).filter((each) => each !== null);
  if (!numbers.length && measure !== "sum") return { value: null, text: "–" };
  const sum = () => numbers.reduce((total, each) => total + each, 0);
  const value = {
    // Fractions are binary, so a long sum gathers stray digits.
    sum: () => Number(sum().toFixed(6)),
    average: () => Number((sum() / numbers.length).toFixed(2)),
    min: () => numbers.reduce((least, each) => Math.min(least, each)),
    max: () => numbers.reduce((most, each) => Math.max(most, each)),
  }[measure]();
  return { value, text: textOf(field, value) };
}
