// Edits one cell in place. It floats over the table, so rows can be redrawn under what is typed.

import { update } from "../data/actions.js";
import { changed, recordById, valueOf } from "../data/store.js";
import { Entry } from "../fields/entry.js";
import { el, setStyle } from "../parts/dom.js";

const LEAST_WIDTH = 180;

export class CellEditor {
  #area;
  #giveFocusBack;
  /** While it is open: `{record, entry, box, saving}`. */
  #edit = null;

  constructor(area, giveFocusBack) {
    this.#area = area;
    this.#giveFocusBack = giveFocusBack;
  }

  get isOpen() {
    return this.#edit !== null;
  }

  async open(record, field) {
    // What could not be saved is not dropped for another cell.
    if (this.#edit && !(await this.#save())) return this.#edit.entry.focus();
    const entry = new Entry(field, valueOf(recordById(record.id) ?? record, field));
    const listeners = {
      onkeydown: (event) => this.#onKey(event),
      // Choosing is the whole edit, except that arrow keys only pass over stars.
      oninput: ({ target }) => target.matches("select, .stars") && this.#save(),
      onpointerup: ({ target }) => target.matches("[type=radio]") && setTimeout(() => this.#save()),
      onfocusout: ({ relatedTarget }) =>
        box.contains(relatedTarget) || !document.hasFocus() || this.#save(),
    };
    const box = el("div.cell-editor", { tabindex: -1, ...listeners }, entry.element);
    this.#edit = { record, entry, box };
    this.#area.append(box);
    this.follow();
    entry.focus();
    box.scrollIntoView({ block: "nearest", inline: "nearest" });
    box.querySelector("select")?.showPicker?.();
  }

  /** Keeps it over its cell. If the cell has gone, it stays where it was. */
  follow() {
    if (!this.#edit) return;
    const { record, entry, box } = this.#edit;
    const cell = this.#area.querySelector(
      `[data-id="${record.id}"] [data-field="${entry.field.name}"]`,
    );
    if (!cell) return;
    entry.follow(valueOf(recordById(record.id) ?? record, entry.field));
    const [place, area] = [cell.getBoundingClientRect(), this.#area.getBoundingClientRect()];
    const width = Math.max(place.width, LEAST_WIDTH);
    const left = Math.min(place.left - area.left, this.#area.clientWidth - width);
    setStyle(box, {
      left: `${left + this.#area.scrollLeft}px`,
      top: `${place.top - area.top + this.#area.scrollTop}px`,
      width: `${width}px`,
    });
  }

  #onKey(event) {
    const isNewLine = event.shiftKey && event.target.matches("textarea");
    if (event.isComposing) return;
    if (event.key === "Escape") this.#close();
    else if (event.key === "Enter" && !isNewLine && !event.target.matches("button")) this.#save();
    else return;
    event.preventDefault();
  }

  /** Resolves to whether it closed. Leaving and pressing Enter at once make one save. */
  #save() {
    const edit = this.#edit;
    if (!edit) return true;
    return (edit.saving ??= this.#write(edit).finally(() => (edit.saving = null)));
  }

  async #write(edit) {
    const { record, entry } = edit;
    if (entry.isChanged) {
      if (!entry.check()) return this.#hold(edit);
      try {
        await update([record], { [entry.field.name]: entry.value });
      } catch (error) {
        entry.complain(Object.values(error.fields ?? {})[0] ?? error.message);
        return this.#hold(edit);
      }
    }
    if (this.#edit === edit) this.#close();
    return true;
  }

  #hold({ box }) {
    box.scrollIntoView({ block: "nearest" });
    return false;
  }

  #close() {
    const { box } = this.#edit;
    this.#edit = null;
    if (box.contains(document.activeElement)) this.#giveFocusBack();
    box.remove();
    changed();
  }
}
