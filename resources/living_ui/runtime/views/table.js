// A table. Only the rows in sight exist, so its length makes no difference to its speed.

import { move } from "../data/actions.js";
import { sorted } from "../data/query.js";
import { fieldNamed, rule } from "../data/store.js";
import { counted, titleOf } from "../data/wording.js";
import { editRecord } from "../fields/editor.js";
import { arrange, downwards, el, redraw, setStyle, sideways } from "../parts/dom.js";
import { followDrag, lineAt } from "../parts/drag.js";
import { CellEditor } from "./cell_editor.js";
import { columnsOf, headings, row } from "./table_rows.js";

const SPARE_ROWS = 6;
const isPhone = matchMedia("(max-width: 640px)");

export class Table {
  #head = el("div.row.head", { role: "row", "aria-rowindex": 1 });
  #body = el("div.rows", { role: "rowgroup" });
  #grid = el("div.grid", { role: "grid" }, this.#head, this.#body);
  #scroller = el("div.scrolls", { onscroll: () => this.#drawRows() }, this.#grid);
  #foot = el("p.table-foot");
  #editor = new CellEditor(this.#scroller, () => this.#focusCursor());
  element = el("div.table.surface", {}, this.#scroller, this.#foot);

  #shown;
  #columns;
  #records = [];
  #rows = new Map();
  #rowHeight;
  /** The user's own sorting, `{name, descending}`, which goes before the view's. */
  #order = null;
  /** The one cell that Tab stops at. */
  #cursor = { index: 0, column: null };

  constructor() {
    this.#body.addEventListener("focusin", ({ target }) => this.#moveCursor(this.#placeOf(target)));
    this.#body.addEventListener("click", (event) => this.#onClick(event));
    this.#body.addEventListener("keydown", (event) => this.#onKey(event));
    this.#body.addEventListener("pointerdown", (event) => this.#onPress(event));
    addEventListener("resize", () => this.element.isConnected && this.refresh(this.#shown));
  }

  refresh(shown) {
    this.#shown = shown;
    const hadFocus = this.#body.contains(document.activeElement);
    const current = this.#records[this.#cursor.index]?.id;
    const field = fieldNamed(shown.collection, this.#order?.name);
    if (!field) this.#order = null;
    this.#records = sorted(shown.records, field, this.#order?.descending);
    this.#columns = columnsOf(shown, this.#canReorder);
    this.#followCursor(current);
    this.#drawFrame();
    this.#rows.clear();
    this.#drawRows();
    if (hadFocus) this.#cursorCell()?.focus({ preventScroll: true });
    this.#editor.follow();
  }

  reveal(record) {
    const index = this.#records.findIndex(({ id }) => id === record.id);
    if (index >= 0) this.#scrollTo(index);
  }

  get #canReorder() {
    return rule("reorder") && !this.#order && !this.#shown.view.sort;
  }

  #drawFrame() {
    const { view, collection } = this.#shown;
    const { length } = this.#records;
    this.element.hidden = !length && !this.#editor.isOpen;
    this.#grid.ariaLabel = view.label;
    this.#grid.ariaRowCount = length + 1;
    const widths = this.#columns.map(({ width }) => width).join(" ");
    const least = this.#columns.reduce((sum, column) => sum + column.least, 0);
    setStyle(this.#grid, { "--columns": widths, "--least": `${least}rem`, "--rows": length });
    const order = this.#order ?? { name: view.sort, descending: view.descending };
    redraw(
      this.#head,
      headings(this.#columns, order, (name) => this.#sortBy(name, order)),
    );
    this.#foot.hidden = !rule("counts");
    this.#foot.textContent = counted(length, collection);
    this.#rowHeight = parseFloat(getComputedStyle(this.#grid).getPropertyValue("--row-height"));
  }

  /** Up, then down, then back to the view's own order. */
  #sortBy(name, order) {
    const isSame = order.name === name;
    const isThird = isSame && this.#order?.descending && name !== this.#shown.view.sort;
    this.#order = isThird ? null : { name, descending: isSame && !order.descending };
    this.#scroller.scrollTop = 0;
    this.refresh(this.#shown);
  }

  /** The cursor's row stays when it is out of sight, or the focus would go with it. */
  #drawRows() {
    const first = Math.floor(this.#scroller.scrollTop / this.#rowHeight) - SPARE_ROWS;
    const length = Math.ceil(innerHeight / this.#rowHeight) + 2 * SPARE_ROWS;
    const indexes = [this.#cursor.index, ...Array.from({ length }, (_, step) => first + step)]
      .filter((index) => this.#records[index])
      .sort((one, other) => one - other);
    const rowAt = (index) => this.#rows.get(index) ?? row(this.#records, index, this.#columns);
    this.#rows = new Map(indexes.map((index) => [index, rowAt(index)]));
    arrange(this.#body, [...this.#rows.values()]);
    this.#moveCursor(this.#cursor);
  }

  #followCursor(id) {
    const found = this.#records.findIndex((record) => record.id === id);
    const index = found >= 0 ? found : within(this.#cursor.index, this.#records);
    const firstField = this.#columns.findIndex(({ field }) => field);
    this.#cursor = { index, column: within(this.#cursor.column ?? firstField, this.#columns) };
  }

  #moveCursor(place) {
    if (!place) return;
    this.#body.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    this.#cursor = place;
    this.#cursorCell()?.setAttribute("tabindex", 0);
  }

  #cursorCell() {
    return this.#rows.get(this.#cursor.index)?.children[this.#cursor.column];
  }

  #focusCursor() {
    this.#scrollTo(this.#cursor.index);
    this.#cursorCell()?.focus();
  }

  #scrollTo(index) {
    const top = index * this.#rowHeight;
    const room = this.#scroller.clientHeight - this.#head.offsetHeight - this.#rowHeight;
    this.#scroller.scrollTop = Math.min(Math.max(this.#scroller.scrollTop, top - room), top);
    this.#drawRows();
  }

  #placeOf(target) {
    const cell = target.closest(".cell");
    if (!cell) return null;
    const { ariaRowIndex, children } = cell.parentElement;
    return { index: ariaRowIndex - 2, column: [...children].indexOf(cell) };
  }

  #onClick({ target }) {
    const line = target.closest(".row");
    if (!line || target.closest("a, input, button, .grip")) return;
    const control = target.closest(".cell")?.querySelector("input");
    if (control) control.click();
    else if (isPhone.matches) editRecord(this.#records[line.ariaRowIndex - 2]);
    else if (this.#placeOf(target)) this.#activate(this.#placeOf(target));
  }

  #activate({ index, column }) {
    const [record, { field }] = [this.#records[index], this.#columns[column]];
    const control = this.#rows.get(index).children[column].querySelector("input");
    if (control) control.click();
    else if (field && !isPhone.matches) this.#editor.open(record, field);
    else editRecord(record);
  }

  #onKey(event) {
    const { index, column } = this.#cursor;
    const page = Math.floor(this.#scroller.clientHeight / this.#rowHeight) - 1;
    const far = { PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }[event.key];
    const down = far ?? downwards(event);
    if (event.altKey) {
      if (!downwards(event) || !this.#canReorder) return;
      if (this.#records[index + down])
        this.#moveTo(this.#records[index], index + down + (down > 0));
    } else if (down || sideways(event)) {
      this.#moveCursor({
        index: within(index + down, this.#records),
        column: within(column + sideways(event), this.#columns),
      });
      this.#focusCursor();
    } else if (["Enter", " ", "F2"].includes(event.key) && event.target.matches(".cell")) {
      this.#activate(this.#cursor);
    } else return;
    event.preventDefault();
  }

  #onPress(event) {
    if (!event.target.closest(".grip")) return;
    // With the cursor on it, the row stays in the page however far the drag scrolls.
    this.#moveCursor(this.#placeOf(event.target));
    const record = this.#records[this.#cursor.index];
    const aim = (_, y) => {
      const box = this.#body.getBoundingClientRect();
      const place = Math.min(
        Math.max(Math.round((y - box.top) / this.#rowHeight), 0),
        this.#records.length,
      );
      return {
        box: lineAt(box, box.top + place * this.#rowHeight),
        drop: () => this.#moveTo(record, place),
      };
    };
    followDrag(event, { item: event.target.closest(".row"), label: titleOf(record), aim });
  }

  async #moveTo(record, place) {
    await move(record, { before: this.#records[place] ?? null });
    this.reveal(record);
  }
}

function within(index, list) {
  return Math.max(Math.min(index, list.length - 1), 0);
}
