// A value as it is shown in a row or on a card.

import { update } from "../data/actions.js";
import { spokenStamp } from "../data/dates.js";
import { hueOf } from "../data/groups.js";
import { valueOf } from "../data/store.js";
import { isDated, textOf, titleOf } from "../data/wording.js";
import { el, words } from "../parts/dom.js";
import { icon } from "../parts/icons.js";

const OPENS = /^(https?:\/\/|mailto:)/i;
const LONGEST_SHOWN = 300;

/** Null for an empty one. */
export function display(record, field) {
  const value = valueOf(record, field);
  if (field.type === "yes_no") return tick(record, field, value);
  if (value === null) return null;
  if (field.type === "rating") return stars(value, field.max ?? 5);
  if (field.type === "link") return link(value);
  const text = textOf(field, value).slice(0, LONGEST_SHOWN);
  if (isDated(field)) return el("time.value", { datetime: value }, text);
  if (field.type !== "choice" && field.type !== "reference") return words(text, "span.value");
  return el("span.tag", { "data-hue": hueOf(field, value) }, words(text, "span.value"));
}

/** When a record last changed, and in its tooltip when it was added. */
export function timestamp(record) {
  const settings = { datetime: record.updated, title: `Added ${spokenStamp(record.created)}` };
  return el("time.value.stamp", settings, spokenStamp(record.updated));
}

function tick(record, field, value) {
  return el("input.round", {
    type: "checkbox",
    checked: Boolean(value),
    "aria-label": `${field.label}: ${titleOf(record)}`,
    "data-key": `tick ${record.id} ${field.name}`,
    async onchange({ target }) {
      try {
        await update([record], { [field.name]: target.checked });
      } catch (error) {
        target.checked = Boolean(value);
        throw error;
      }
    },
  });
}

function stars(value, most) {
  const star = (_, index) => el(index < value ? "span.lit" : "span", {}, icon("star"));
  const named = { role: "img", "aria-label": `${value} of ${most} stars` };
  return el("span.stars", named, Array.from({ length: most }, star));
}

function link(address) {
  const text = address.replace(/^(https?:\/\/|mailto:|tel:)|\/$/gi, "");
  if (!OPENS.test(address)) return words(text, "span.value");
  return el("a.value", { href: address, target: "_blank", rel: "noopener noreferrer" }, text);
}
