// A form that stays open for adding one record after another, with the latest ones beside it.

import { add } from "../data/actions.js";
import { presetsOf } from "../data/query.js";
import { plural } from "../data/wording.js";
import { addRecord } from "../fields/editor.js";
import { RecordForm } from "../fields/record_form.js";
import { el, redraw } from "../parts/dom.js";
import { button } from "../parts/icons.js";
import { card } from "./card.js";

const LATEST = 5;

export class Form {
  element = el("div.form-view.scrolls");
  #title = el("h2");
  #latest = el("section.agenda", { "aria-label": "Added lately" });
  #form;
  #shown;

  refresh(shown) {
    this.#shown = shown;
    const { collection, fields, records } = shown;
    if (!this.#form) this.#build();
    this.#title.textContent = `New ${collection.item}`;
    const needed = collection.fields.filter((field) => field.required && field.default === null);
    this.#form.follow([...new Set([...fields, ...needed])]);
    const latest = records.toSorted((one, other) => other.id - one.id).slice(0, LATEST);
    redraw(
      this.#latest,
      el("div.agenda-top", {}, el("h2", {}, "Added lately")),
      el(
        "ul.cards",
        {},
        latest.map((record) => card(record, shown)),
      ),
      !latest.length &&
        el("p.muted", {}, `No ${plural(collection)} yet. Fill in the form to add one.`),
    );
  }

  #build() {
    const save = async (values) => {
      await add(this.#shown.collection.name, { ...presetsOf(this.#shown.view), ...values });
      this.#form.clear();
      this.#form.focus();
    };
    const buttons = button("Add", null, { kind: "primary", type: "submit" });
    const presets = presetsOf(this.#shown.view);
    this.#form = new RecordForm({ presets, buttons, save, addTarget: addRecord });
    const sheet = el("div.surface", {}, el("header", {}, this.#title), this.#form.element);
    this.element.append(sheet, this.#latest);
  }
}
