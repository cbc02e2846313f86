// One field being filled in: its label, its control, and what is wrong with it, right beside it.

import { isDated } from "../data/wording.js";
import { el, newId } from "../parts/dom.js";
import { controlFor } from "./controls.js";

const LINK = /^(https?:\/\/[^\s/?#]\S*|mailto:\S+@\S+|tel:\+?[\d().-]+)$/i;

export class Entry {
  #control;
  #problem = el("p.problem", { id: newId(), role: "alert" });
  #shown;

  /** `extra` goes beside the control. */
  constructor(field, value, extra) {
    this.field = field;
    this.#control = controlFor(field);
    const input = this.#control.element;
    const label = el("label", { id: newId(), for: (input.id = newId()), dir: "auto" }, field.label);
    input.setAttribute("aria-labelledby", label.id);
    input.setAttribute("aria-describedby", this.#problem.id);
    input.setAttribute("aria-required", this.#isRequired);
    const unit = field.currency ?? field.unit;
    this.element = el(
      "div.entry",
      {
        "data-type": field.type,
        "data-required": this.#isRequired,
        oninput: () => this.#problem.textContent && this.check(),
        onfocusout: () => this.isChanged && this.check(),
      },
      label,
      el("div.control", {}, input, unit ? el("span.muted", {}, unit) : null, extra),
      this.#problem,
    );
    this.reset(value);
  }

  get value() {
    return this.#control.read();
  }

  /** As if the user had entered it. */
  set value(value) {
    this.#control.show(value);
    this.complain("");
  }

  get isChanged() {
    return this.value !== this.#shown || this.#isUnreadable;
  }

  reset(value) {
    this.value = value;
    this.#shown = this.value;
  }

  /** Takes up a change from elsewhere, unless the user has entered something of their own. */
  follow(value) {
    this.#control.refresh?.();
    if (value !== undefined && value !== this.#shown && !this.isChanged) this.reset(value);
  }

  /** Points out the common mistakes at once. The server has the last word, through `complain`. */
  check() {
    this.complain(this.#complaint());
    return !this.#problem.textContent;
  }

  complain(text) {
    this.#problem.textContent = text;
    this.#control.element.setAttribute("aria-invalid", Boolean(text));
  }

  focus() {
    const input = this.#control.element;
    (input.querySelector("input:checked") ?? input.querySelector("input") ?? input).focus();
  }

  get #isRequired() {
    return this.field.required && this.field.type !== "yes_no";
  }

  get #isUnreadable() {
    return Boolean(this.#control.element.validity?.badInput);
  }

  #complaint() {
    const { field, value } = this;
    if (this.#isUnreadable)
      return isDated(field) ? "Enter a whole date that exists." : "Enter a number.";
    if (value === null) return this.#isRequired ? "Fill this in." : "";
    if (field.min !== null && value < field.min) return `Enter ${field.min} or more.`;
    if (field.max !== null && value > field.max) return `Enter ${field.max} or less.`;
    return field.type === "link" && !LINK.test(value) ? "Enter a web or mail address." : "";
  }
}
