// The page's copy of the app: its description and its records. Only the server's word changes it.

import { request } from "./api.js";

const FRESH_MS = 1500;

/** As `api/app` gives it: `spec`, `style`, `problem` and `notice`. */
export const app = {};

const listeners = new Set();
const arrivals = new Map();
const changeOf = new Map();
let byId = new Map();
let derived = new Map();
let loadedAt = 0;

/** Takes up a description together with its records, so that the two always fit each other. */
export async function load(description) {
  const fetchList = ({ name }) => request(`records/${encodeURIComponent(name)}`);
  const lists = await Promise.all(description.spec.collections.map(fetchList));
  byId = new Map();
  for (const list of lists) for (const each of list.records) byId.set(each.id, each);
  loadedAt = Math.min(...lists.map((list) => list.change));
  changeOf.clear();
  describe(description);
}

export function describe(description) {
  Object.assign(app, description);
  changed();
}

/** The number of the latest change that the loaded records are sure to include. */
export function loadedChange() {
  return loadedAt;
}

/** The page's own changes come twice, as an answer and as news, and in either order. */
export function apply({ change, by, saved, deleted }) {
  const isNews = ({ id }) => change > (changeOf.get(id) ?? loadedAt);
  const [newlySaved, newlyDeleted] = [saved.filter(isNews), deleted.filter(isNews)];
  for (const each of newlySaved) {
    byId.set(each.id, each);
    changeOf.set(each.id, change);
    if (by === "agent") arrivals.set(each.id, Date.now());
  }
  for (const { id } of newlyDeleted) {
    byId.delete(id);
    changeOf.set(id, change);
  }
  if (newlySaved.length || newlyDeleted.length) changed();
}

export function changed() {
  derived = new Map();
  for (const listener of listeners) listener();
}

/** Returns the function that ends the subscription. */
export function subscribe(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Works something out once, and keeps it until the app next changes. */
export function remembered(key, workOut) {
  if (!derived.has(key)) derived.set(key, workOut());
  return derived.get(key);
}

export function recordById(id) {
  return byId.get(id);
}

export function recordsOf(name) {
  return remembered(`records ${name}`, () =>
    [...byId.values()]
      .filter((each) => each.collection === name)
      .sort((one, other) => one.position - other.position || one.id - other.id),
  );
}

/** Null for an empty field, even one with a name that every object has, such as `constructor`. */
export function valueOf(record, field) {
  return Object.hasOwn(record.values, field.name) ? record.values[field.name] : null;
}

export function collectionNamed(name) {
  return app.spec.collections.find((each) => each.name === name);
}

export function fieldNamed(collection, name) {
  return collection.fields.find((each) => each.name === name);
}

/** Whether an optional rule, such as `search`, is switched on. */
export function rule(name) {
  return app.style.rules[name];
}

/** Whether the agent has only just changed it. */
export function isFresh(record) {
  return Date.now() - arrivals.get(record.id) < FRESH_MS;
}
