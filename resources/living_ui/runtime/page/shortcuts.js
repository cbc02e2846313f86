// Keyboard shortcuts, and the sheet that lists them. Arrows, Tab and Enter work without these.

import { remove, undo } from "../data/actions.js";
import { app, recordById, rule } from "../data/store.js";
import { editRecord } from "../fields/editor.js";
import { openDialog } from "../parts/dialogs.js";
import { el, isTyping } from "../parts/dom.js";
import { isSelected, select, selectAll, selectedRecords } from "./selection.js";

const IS_APPLE = navigator.userAgent.includes("Mac");
const NAMES = { Control: IS_APPLE ? "⌘" : "Ctrl", Alt: IS_APPLE ? "⌥" : "Alt", Escape: "Esc" };

/** `run` is given the page's commands, the record that has the focus, and the key. */
const SHORTCUTS = [
  { keys: "N", does: "Add an item", run: (page) => page.add() },
  { keys: "/", does: "Search", needs: "search", run: (page) => page.search() },
  { keys: "1–9", also: /^[1-9]$/, does: "Go to a view", run: goToView },
  { keys: "O", does: "Open the item", run: (_, record) => record && editRecord(record) },
  { keys: "X", does: "Select the item", needs: "bulk", run: toggle },
  { keys: "Control+A", does: "Select all", needs: "bulk", run: () => selectAll(true) },
  { keys: "Escape", does: "Clear the selection", needs: "bulk", run: () => selectAll(false) },
  { keys: "Delete", also: /^Backspace$/, does: "Delete the item or selection", run: deleteChosen },
  { keys: "Alt+Arrows", does: "Move the item", needs: "reorder" },
  { keys: "Control+Z", does: "Undo", needs: "undo", run: undo },
  { keys: "?", does: "Show this list", run: showShortcuts },
];

export function listenForShortcuts(page) {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey || isTyping(event)) return;
    if (!rule("shortcuts") || document.querySelector("dialog[open]")) return;
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const pressed =
      event.ctrlKey || event.metaKey ? `Control+${event.shiftKey ? "Shift+" : ""}${key}` : key;
    const found = available().find(({ keys, also }) => keys === pressed || also?.test(pressed));
    if (!found) return;
    event.preventDefault();
    found.run(page, recordById(Number(event.target.closest("[data-id]")?.dataset.id)), key);
  });
}

export function showShortcuts() {
  const row = ({ keys, does }) => [
    el("dt", {}, does),
    el(
      "dd",
      {},
      keys.split("+").map((key) => el("kbd", {}, NAMES[key] ?? key)),
    ),
  ];
  openDialog("Keyboard shortcuts", el("dl.dialog-body.shortcuts", {}, available().map(row)));
}

function available() {
  return SHORTCUTS.filter(({ needs }) => !needs || rule(needs));
}

function goToView(page, _, digit) {
  const view = app.spec.views[digit - 1];
  if (view) page.show(view);
}

function toggle(_, record) {
  if (record) select([record], !isSelected(record));
}

function deleteChosen(_, record) {
  const records = selectedRecords();
  if (records.length || record) remove(records.length ? records : [record]);
}
