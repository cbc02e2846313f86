// Puts the page together, and brings it up to date whenever the app changes.

import { Refusal } from "../data/api.js";
import { today } from "../data/dates.js";
import { followChanges } from "../data/live.js";
import { presetsOf, recordsIn, searched, sorted } from "../data/query.js";
import { app, changed, collectionNamed, fieldNamed, subscribe } from "../data/store.js";
import { addRecord } from "../fields/editor.js";
import { arrange, el, redraw } from "../parts/dom.js";
import { betweenPresses } from "../parts/presses.js";
import { showError, toasts } from "../parts/toasts.js";
import { Board } from "../views/board.js";
import { Calendar } from "../views/calendar.js";
import { Chart } from "../views/chart.js";
import { Custom } from "../views/custom.js";
import { Form } from "../views/form.js";
import { Table } from "../views/table.js";
import { figures, Totals } from "../views/totals.js";
import { Header } from "./header.js";
import { banners, emptyState, refreshBanners, showConnection } from "./notices.js";
import { followSelection, selectionBar } from "./selection.js";
import { listenForShortcuts } from "./shortcuts.js";
import { applyTheme } from "./theme.js";

/**
 * A view has an `element` and `refresh({view, collection, fields, records})`. It outlives changes
 * of tab and of spec, and so does whatever is being typed into it.
 */
const VIEWS = {
  table: Table,
  board: Board,
  calendar: Calendar,
  form: Form,
  totals: Totals,
  chart: Chart,
  custom: Custom,
};
const SELECTABLE = ["table", "board", "calendar"];
const MINUTE_MS = 60_000;

const commands = { add, show, clearSearch, refresh, search: () => header.focusSearch() };
const header = new Header(commands);
const above = el("div.above");
const stage = el("div.stage");
const panel = el("div.panel", { role: "tabpanel" }, above, stage);
const made = new Map();

export function start() {
  // Whatever fails, and wherever, it is said on the screen.
  addEventListener("error", showError);
  addEventListener("unhandledrejection", (event) => {
    showError(event.reason);
    if (event.reason instanceof Refusal) event.preventDefault();
  });
  const foot = el("div.foot", {}, toasts, selectionBar);
  document.body.append(el("div.page", {}, banners, header.element, el("main", {}, panel), foot));
  refresh();
  header.revealTab();
  subscribe(betweenPresses(refresh));
  addEventListener("hashchange", () => show(currentView()));
  listenForShortcuts(commands);
  followChanges(showConnection);
  let day = today();
  setInterval(() => {
    if (day !== today()) changed();
    day = today();
  }, MINUTE_MS);
}

function refresh() {
  const view = currentView();
  const collection = collectionNamed(view.collection);
  applyTheme();
  refreshBanners();
  const canSelect = SELECTABLE.includes(view.type);
  header.refresh(view, collection, canSelect);
  const named = (name) => fieldNamed(collection, name);
  const found = searched(recordsIn(view), collection, header.query);
  const shown = {
    view,
    collection,
    fields: view.fields.length ? view.fields.map(named) : collection.fields,
    records: sorted(found, named(view.sort), view.descending),
  };
  followSelection(canSelect ? shown : { collection, records: [] });
  panel.ariaLabel = view.label;
  redraw(above, figures(view, collection), emptyState(shown, header.query, commands));
  arrange(stage, [partFor(view).element]);
  partFor(view).refresh(shown);
}

function currentView() {
  const { views } = app.spec;
  return views.find((view) => addressOf(view) === location.hash) ?? views[0];
}

function addressOf(view) {
  return `#${encodeURIComponent(view.name)}`;
}

function partFor(view) {
  const key = `${view.name} ${view.type} ${view.collection}`;
  if (!made.has(key)) made.set(key, new VIEWS[view.type]());
  return made.get(key);
}

function show(view) {
  history.replaceState(null, "", addressOf(view));
  clearSearch();
  header.revealTab();
}

function clearSearch() {
  header.clearSearch();
  refresh();
}

async function add() {
  const view = currentView();
  const added = await addRecord(collectionNamed(view.collection), presetsOf(view));
  if (added) partFor(view).reveal?.(added);
}
