// Every change that the page makes. Each is announced and can be undone, and deleting asks first.

import { confirm } from "../parts/dialogs.js";
import { showNews } from "../parts/toasts.js";
import { request, Silence } from "./api.js";
import { app, apply, changed, recordsOf, rule, valueOf } from "./store.js";
import { counted, mention } from "./wording.js";

const history = [];
let lastWrite = Promise.resolve();

export async function add(collectionName, values) {
  const { saved } = await change({ create: [{ collection: collectionName, values }] }, "Added");
  return saved[0];
}

export function update(records, values) {
  return change({ update: records.map(({ id }) => ({ id, values })) }, "Changed", records);
}

/** Puts it before another record, or last for null. With `before` left out, only `values` change. */
export function move(record, { before, values }) {
  const body = {
    move: before === undefined ? [] : [{ id: record.id, before: before?.id ?? null }],
    update: values ? [{ id: record.id, values }] : [],
  };
  return change(body, "Moved", [record]);
}

/** Resolves to whether the user agreed. */
export async function remove(records) {
  const detail = [
    ...dependants(records).map((some) => `This also deletes ${some}.`),
    rule("undo") ? "You can undo this while the page is open." : "This cannot be undone.",
  ];
  if (!(await confirm(`Delete ${mention(records)}?`, detail.join(" "), "Delete"))) return false;
  await change({ delete: records.map(({ id }) => id) }, "Deleted", records);
  return true;
}

export function canUndo() {
  return history.length > 0;
}

export async function undo() {
  await lastWrite;
  const last = history.pop();
  if (!last) return showNews("There is nothing to undo.");
  try {
    await write({ undo: last.change });
    showNews(`Undone: ${last.news}`);
  } catch (error) {
    if (error instanceof Silence) history.push(last);
    throw error;
  } finally {
    changed();
  }
}

async function change(body, verb, records) {
  const subject = records && mention(records);
  const answer = await write(body);
  if (answer.change === null) return answer;
  const news = `${verb} ${subject ?? mention(answer.saved)}`;
  history.push({ change: answer.change, news });
  showNews(news, rule("undo") && undo);
  changed();
  return answer;
}

/** One at a time, so that quick changes reach the server in the order that they were made. */
async function write(body) {
  const asking = lastWrite.then(() => request("write", body));
  lastWrite = asking.catch(() => {});
  const answer = await asking;
  apply(answer);
  return answer;
}

/** What cannot exist without these records, such as ["12 check-ins"]. */
function dependants(records) {
  const gone = new Set(records.map(({ id }) => id));
  const lost = new Map();
  for (let size = 0; size < gone.size;) {
    size = gone.size;
    for (const collection of app.spec.collections) {
      const needs = collection.fields.filter((field) => field.to && field.required);
      for (const record of recordsOf(collection.name)) {
        if (gone.has(record.id) || !needs.some((field) => gone.has(valueOf(record, field))))
          continue;
        gone.add(record.id);
        lost.set(collection, (lost.get(collection) ?? 0) + 1);
      }
    }
  }
  return [...lost].map(([collection, count]) => counted(count, collection));
}
