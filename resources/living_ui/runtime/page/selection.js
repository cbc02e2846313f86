// The records that are ticked, and the bar that changes or deletes them all at once.

import { remove, update } from "../data/actions.js";
import { changed, fieldNamed, rule } from "../data/store.js";
import { counted, titleOf } from "../data/wording.js";
import { RecordForm } from "../fields/record_form.js";
import { openDialog } from "../parts/dialogs.js";
import { el, newId, redraw } from "../parts/dom.js";
import { button, iconButton } from "../parts/icons.js";

const selected = new Set();
let listed = [];
let anchor = null;
let isSelecting = false;
// With no pointer to bring it up, a box would always show, and an empty one reads as "not done".
const isHandheld = matchMedia("(hover: none), (max-width: 640px)");
isHandheld.addEventListener("change", () => changed());

export function showsSelectors() {
  return rule("bulk") && (isSelecting || !isHandheld.matches);
}

/** The button that shows and hides the boxes, where they are not always there. */
export function selectionSwitch() {
  if (!rule("bulk") || !isHandheld.matches) return null;
  function toggle() {
    isSelecting = !isSelecting;
    selectAll(false);
  }
  return button(isSelecting ? "Cancel" : "Select", toggle, { "data-key": "selecting" });
}

export const selectionBar = el("div.selection-bar", { role: "toolbar", "aria-label": "Selection" });

/** Only what is listed stays selected, so nothing out of sight is changed by accident. */
export function followSelection({ records, collection }) {
  listed = rule("bulk") ? records : [];
  const kept = selectedRecords();
  selected.clear();
  for (const { id } of kept) selected.add(id);
  selectionBar.hidden = !kept.length;
  const onBar = (key, picture) => ({ kind: "inherit", picture, "data-key": `selection ${key}` });
  redraw(
    selectionBar,
    el("b", {}, `${kept.length.toLocaleString()} selected`),
    button("Change…", () => changeAll(kept, collection), onBar("change", "form")),
    button("Delete", () => remove(kept), onBar("delete", "trash")),
    iconButton("close", "Clear the selection", { onclick: () => selectAll(false) }),
  );
}

export function selectedRecords() {
  return selected.size ? listed.filter(isSelected) : [];
}

export function isSelected(record) {
  return selected.has(record.id);
}

export function selectAll(isOn) {
  select(listed, isOn);
}

export function select(records, isOn) {
  for (const { id } of records) isOn ? selected.add(id) : selected.delete(id);
  if (selected.size) isSelecting = true;
  changed();
}

/** With Shift, it takes in all of `among` from the one that was ticked before. */
export function selector(record, among) {
  function onclick({ shiftKey, target }) {
    const ends = [among.indexOf(record), among.findIndex(({ id }) => id === anchor)];
    const range = shiftKey && ends[1] >= 0 && among.slice(Math.min(...ends), Math.max(...ends) + 1);
    anchor = record.id;
    select(range || [record], target.checked);
  }
  const named = { "aria-label": `Select ${titleOf(record)}`, "data-key": `select ${record.id}` };
  return el("input.selector", { type: "checkbox", checked: isSelected(record), onclick, ...named });
}

export function allSelector() {
  const box = el("input.selector", {
    type: "checkbox",
    checked: selected.size > 0 && selected.size === listed.length,
    "aria-label": "Select all",
    "data-key": "select all",
    onclick: () => selectAll(box.checked),
  });
  box.indeterminate = selected.size > 0 && !box.checked;
  return box;
}

function changeAll(records, collection) {
  async function save(values) {
    await update(records, values);
    dialog.close();
  }
  const buttons = [
    button("Cancel", () => dialog.close()),
    button("Change", null, { kind: "primary", type: "submit" }),
  ];
  const form = new RecordForm({ buttons, save });
  const showField = () => form.follow([fieldNamed(collection, which.value)]);
  const options = collection.fields.map((field) => new Option(field.label, field.name));
  const which = el("select", { id: newId(), onchange: showField }, options);
  which.selectedIndex = Math.max(
    collection.fields.findIndex(({ type }) => type === "choice"),
    0,
  );
  showField();
  const choosing = el("div.entry.which", {}, el("label", { for: which.id }, "Field"), which);
  const dialog = openDialog(`Change ${counted(records.length, collection)}`, [
    choosing,
    form.element,
  ]);
  which.focus();
}
