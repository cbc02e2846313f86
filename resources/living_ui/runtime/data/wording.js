// Values, records and numbers of records, in words.

import { spoken } from "./dates.js";
import { collectionNamed, recordById, remembered, valueOf } from "./store.js";

const LONGEST_QUOTE = 60;
const CENTS = { minimumFractionDigits: 2, maximumFractionDigits: 2 };

export function textOf(field, value) {
  if (field.type === "yes_no") return value ? "Yes" : "No";
  if (value === null) return "";
  if (field.type === "reference") return titleOf(recordById(value));
  if (isDated(field)) return remembered(`day ${value}`, () => spoken(value));
  return isNumeric(field) ? numberText(field, value) : String(value);
}

export function isDated(field) {
  return field.type === "date" || field.type === "date_time";
}

export function isNumeric(field) {
  return ["number", "money", "rating"].includes(field.type);
}

function numberText({ type, currency, unit }, value) {
  const money = currency ? { style: "currency", currency } : CENTS;
  const options = type === "money" ? money : { maximumFractionDigits: 10 };
  const make = () => new Intl.NumberFormat(undefined, options);
  const number = remembered(`format ${type} ${currency}`, make).format(value);
  return [number, type === "rating" ? "★" : unit].filter(Boolean).join(" ");
}

/** Its first field. That may refer to a record that refers back, so the steps are counted. */
export function titleOf(record, stepsLeft = 5) {
  const field = record && collectionNamed(record.collection)?.fields[0];
  if (!field || !stepsLeft) return "Untitled";
  const value = valueOf(record, field);
  if (field.type === "reference") return titleOf(recordById(value), stepsLeft - 1);
  return textOf(field, value) || "Untitled";
}

export function plural(collection) {
  return collection.label.toLocaleLowerCase();
}

/** Such as "1 task" or "12 tasks". */
export function counted(count, collection) {
  return `${count.toLocaleString()} ${count === 1 ? collection.item : plural(collection)}`;
}

/** One record by its name, and several by their number. The name keeps its own direction. */
export function mention(records) {
  if (records.length > 1) return counted(records.length, collectionNamed(records[0].collection));
  const letters = [...titleOf(records[0])];
  const name =
    letters.slice(0, LONGEST_QUOTE).join("") + (letters.length > LONGEST_QUOTE ? "…" : "");
  return `“\u2068${name}\u2069”`;
}
