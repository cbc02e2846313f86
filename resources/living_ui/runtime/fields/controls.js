// The control that edits each type of field: `{element, read(), show(value), refresh?()}`.

import { alphabetically } from "../data/query.js";
import { recordsOf, remembered } from "../data/store.js";
import { titleOf } from "../data/wording.js";
import { el, newId } from "../parts/dom.js";
import { icon, iconButton } from "../parts/icons.js";

const LAST_DAY = "9999-12-31";

const CONTROLS = {
  text: () => typed(el("input", { type: "text", dir: "auto", autocomplete: "off" })),
  long_text: () => typed(el("textarea", { dir: "auto", rows: 3 })),
  number,
  money: number,
  date: () => typed(el("input", { type: "date", max: LAST_DAY })),
  date_time: () => typed(el("input", { type: "datetime-local", max: `${LAST_DAY}T23:59` })),
  link: () => typed(el("input", { type: "text", inputmode: "url", dir: "ltr" }), fullAddress),
  choice: (field) => chosen(field, () => field.choices.map((each) => [each, each]), String),
  reference: (field) => chosen(field, () => targets(field.to), Number),
  yes_no: yesNo,
  rating,
};

export function controlFor(field) {
  return CONTROLS[field.type](field);
}

function typed(element, meaning = (text) => text) {
  return {
    element,
    read: () => (element.value.trim() ? meaning(element.value) : null),
    show: (value) => (element.value = value ?? ""),
  };
}

function number() {
  return typed(el("input", { type: "number", step: "any" }), Number);
}

/** People leave out "https://" and "mailto:". */
function fullAddress(typedText) {
  const text = typedText.trim();
  if (/^[^\s:/@]+@[^\s:/@]+$/.test(text)) return `mailto:${text}`;
  return /^[^\s:/]+\.[^\s:/]+(:\d+)?([/?#]|$)/.test(text) ? `https://${text}` : text;
}

function targets(collectionName) {
  return remembered(`targets ${collectionName}`, () =>
    recordsOf(collectionName)
      .map((record) => [record.id, titleOf(record)])
      .sort((one, other) => alphabetically(one[1], other[1])),
  );
}

function chosen(field, listOptions, meaning) {
  const control = typed(el("select"), meaning);
  let listed;
  function refresh() {
    const options = [["", field.required ? "Choose…" : "None"], ...listOptions()];
    if (listed === JSON.stringify(options)) return;
    listed = JSON.stringify(options);
    const value = control.read();
    control.element.replaceChildren(...options.map(([key, label]) => new Option(label, key)));
    control.show(value);
  }
  refresh();
  return { ...control, refresh };
}

function yesNo() {
  const element = el("input.round", { type: "checkbox" });
  return {
    element,
    read: () => element.checked,
    show: (value) => (element.checked = Boolean(value)),
  };
}

function rating(field) {
  const name = newId();
  const radios = Array.from({ length: field.max ?? 5 }, (_, index) =>
    el("input", { type: "radio", name, "aria-label": `${index + 1} star${index ? "s" : ""}` }),
  );
  const read = () => radios.findIndex((radio) => radio.checked) + 1 || null;
  const show = (value) => radios.forEach((radio, index) => (radio.checked = index + 1 === value));
  function clear() {
    show(null);
    element.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const element = el(
    "div.stars",
    { role: "radiogroup" },
    radios.map((radio) => el("label", {}, radio, icon("star"))),
    !field.required && iconButton("close", "No rating", { onclick: clear }),
  );
  return { element, read, show };
}
