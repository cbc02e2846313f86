// The form for one record. It follows changes to the record and the spec, and keeps what is typed.

import { momentOf, today } from "../data/dates.js";
import { collectionNamed, valueOf } from "../data/store.js";
import { isDated } from "../data/wording.js";
import { arrange, el } from "../parts/dom.js";
import { iconButton } from "../parts/icons.js";
import { Entry } from "./entry.js";

export class RecordForm {
  #entries = [];
  #grid = el("div.entries");
  #problem = el("p.problem", { role: "alert" });
  #isSaving = false;
  #options;

  /**
   * `save(all, changed)` is given the values by field name. `addTarget(collection)` lets the user
   * add a record to refer to, and resolves to it. `presets` go before the fields' defaults.
   */
  constructor(options) {
    this.#options = { presets: {}, ...options };
    const listeners = {
      onsubmit(event) {
        event.preventDefault();
        submit();
      },
      onkeydown(event) {
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        submit();
      },
    };
    const submit = () => this.#submit();
    const body = el("div.dialog-body", {}, this.#grid, this.#problem, options.notes);
    const footer = el("footer", {}, options.buttons);
    this.element = el("form", { novalidate: true, ...listeners }, body, footer);
  }

  get isChanged() {
    return this.#entries.some((entry) => entry.isChanged);
  }

  /** Shows these fields, with the values of `record` if there is one. */
  follow(fields, record) {
    const focused = this.#entries.find((entry) => entry.element.contains(document.activeElement));
    this.#entries = fields.map((field) => this.#entryFor(field, record));
    arrange(
      this.#grid,
      this.#entries.map((entry) => entry.element),
    );
    if (focused && !focused.element.isConnected) this.#named(focused.field.name)?.focus();
  }

  clear() {
    for (const entry of this.#entries) entry.reset(this.#initial(entry.field));
  }

  /** On the first thing that is still to be filled in. */
  focus() {
    const isMissing = (entry) => entry.field.required && entry.value === null;
    (this.#entries.find(isMissing) ?? this.#entries[0]).focus();
  }

  /** Runs `work`, and shows its failure beside the fields that caused it, or else below them. */
  async attempt(work) {
    this.#problem.textContent = "";
    try {
      await work();
    } catch (error) {
      const wrong = this.#entries.filter(({ field }) =>
        Object.hasOwn(error.fields ?? {}, field.name),
      );
      for (const entry of wrong) entry.complain(error.fields[entry.field.name]);
      if (wrong.length) return wrong[0].focus();
      this.#problem.textContent = error.message;
      this.#problem.scrollIntoView({ block: "nearest" });
    }
  }

  async #submit() {
    const wrong = this.#entries.filter((entry) => !entry.check());
    if (wrong.length || this.#isSaving) return wrong[0]?.focus();
    const values = (entries) =>
      Object.fromEntries(entries.map((each) => [each.field.name, each.value]));
    const changed = this.#entries.filter((entry) => entry.isChanged);
    this.#isSaving = true;
    await this.attempt(() => this.#options.save(values(this.#entries), values(changed)));
    this.#isSaving = false;
  }

  #entryFor(field, record) {
    const earlier = this.#named(field.name);
    const value = record ? valueOf(record, field) : this.#initial(field);
    if (JSON.stringify(earlier?.field) === JSON.stringify(field)) {
      earlier.follow(value);
      return earlier;
    }
    const entry = new Entry(field, value, this.#adder(field));
    if (earlier?.isChanged) entry.value = earlier.value;
    return entry;
  }

  #adder(field) {
    if (!field.to || !this.#options.addTarget) return null;
    const onclick = async () => {
      const added = await this.#options.addTarget(collectionNamed(field.to));
      const entry = this.#named(field.name);
      if (!added || !entry) return;
      entry.follow();
      entry.value = added.id;
    };
    return iconButton("add", `New ${collectionNamed(field.to).item}`, { onclick });
  }

  #initial(field) {
    const { presets } = this.#options;
    if (Object.hasOwn(presets, field.name)) return presets[field.name];
    if (!isDated(field) || !["today", "now"].includes(field.default)) return field.default;
    return field.type === "date" ? today() : momentOf(new Date());
  }

  #named(name) {
    return this.#entries.find((entry) => entry.field.name === name);
  }
}
