// The dialog that adds a record, or changes or deletes one.

import { add, remove, update } from "../data/actions.js";
import { spokenStamp } from "../data/dates.js";
import { collectionNamed, recordById, rule, subscribe } from "../data/store.js";
import { confirm, openDialog } from "../parts/dialogs.js";
import { el, redraw, words } from "../parts/dom.js";
import { button } from "../parts/icons.js";
import { RecordForm } from "./record_form.js";

/** Resolves to the new record, or to undefined if the user adds none. */
export function addRecord(collection, presets = {}) {
  return openEditor(collection, null, presets);
}

export function editRecord(record) {
  return openEditor(collectionNamed(record.collection), record.id, {});
}

function openEditor(collection, id, presets) {
  let added, lastSeen;
  const notes = el("div.notes");
  const deleting = button("Delete", () => form.attempt(deleteIt), {
    kind: "risky",
    picture: "trash",
  });
  const buttons = [
    deleting,
    button("Cancel", () => dialog.close()),
    button(id ? "Save" : "Add", null, { kind: "primary", type: "submit" }),
  ];
  const form = new RecordForm({ presets, notes, buttons, save, addTarget: addRecord });

  async function save(all, changed) {
    if (recordById(id)) await update([recordById(id)], changed);
    else added = await add(collection.name, all);
    dialog.close();
  }

  async function deleteIt() {
    if (await remove([recordById(id)])) dialog.close();
  }

  function follow() {
    const [record, current] = [recordById(id), collectionNamed(collection.name)];
    lastSeen = record ?? lastSeen;
    if (current) form.follow(current.fields, lastSeen);
    deleting.hidden = !record;
    const gone = `This ${collection.item} has been deleted. Saving adds it again.`;
    redraw(notes, record ? notesOn(record) : id && el("p.problem", {}, gone));
  }

  follow();
  const mayClose = () =>
    !form.isChanged || confirm("Discard what you entered?", "It has not been saved.", "Discard");
  const dialog = openDialog(`${id ? "Edit" : "New"} ${collection.item}`, form.element, {
    mayClose,
  });
  form.focus();
  dialog.addEventListener("close", subscribe(follow));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(added)));
}

function notesOn({ aside, created, updated }) {
  const kept = ([name, value]) =>
    el("p", {}, `Set aside when the app changed. ${name}: `, words(String(value)));
  const stamps = `Added ${spokenStamp(created)} · Changed ${spokenStamp(updated)}`;
  return [Object.entries(aside).map(kept), rule("timestamps") && el("p.stamp", {}, stamps)];
}
