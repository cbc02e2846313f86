// A record as a card, for boards, calendars and forms.

import { isFresh, rule, valueOf } from "../data/store.js";
import { textOf, titleOf } from "../data/wording.js";
import { display, timestamp } from "../fields/display.js";
import { editRecord } from "../fields/editor.js";
import { isSelected, selector, showsSelectors } from "../page/selection.js";
import { el, words } from "../parts/dom.js";
import { followDrag } from "../parts/drag.js";
import { icon } from "../parts/icons.js";

const MOST_DETAILS = 5;

/**
 * `among` is the list that it can be selected in. `aim` is as for `followDrag`, and `nudge(event)`
 * moves it by the keyboard. `without` names a field that goes without saying.
 */
export function card(record, { collection, fields }, { without, among, aim, nudge } = {}) {
  const first = titleField(record, collection, fields, without);
  const others = fields.filter((field) => field !== first && field.name !== without);
  const tick = others.find((field) => field.type === "yes_no");
  const details = others.filter((field) => field !== tick && valueOf(record, field) !== null);
  const canMove = aim && rule("reorder");
  const label =
    first === collection.fields[0] ? titleOf(record) : textOf(first, valueOf(record, first));
  const element = el(
    "li.card",
    {
      "data-id": record.id,
      "data-selected": isSelected(record),
      "data-fresh": isFresh(record),
      onclick: ({ target }) => target.closest("a, input") || editRecord(record),
      onpointerdown: canMove ? (event) => followDrag(event, { item: element, label, aim }) : null,
      onkeydown(event) {
        if (!canMove || !event.altKey || !event.key.startsWith("Arrow")) return;
        event.preventDefault();
        nudge(event);
      },
    },
    el(
      "div.card-top",
      {},
      tick && display(record, tick),
      el("button.card-title", { "data-key": `card ${record.id}`, dir: "auto" }, label),
      canMove && el("span.grip", {}, icon("grip")),
      among && showsSelectors() && selector(record, among),
    ),
    details.length > 0 &&
      el(
        "div.details",
        {},
        details.slice(0, MOST_DETAILS).map((field) => detail(record, field)),
      ),
    rule("timestamps") && timestamp(record),
  );
  return element;
}

/** Where the column already names the record, the next thing that is known of it leads. */
function titleField(record, { fields: [first] }, shown, without) {
  const tells = (field) =>
    field !== first && field.type !== "yes_no" && valueOf(record, field) !== null;
  return (first.name === without && shown.find(tells)) || first;
}

/** A bare number or tick would not say what it is. */
function detail(record, field) {
  const isBare = field.type === "yes_no" || (field.type === "number" && !field.unit);
  return el(
    "span.detail",
    { title: field.label },
    isBare && words(field.label),
    display(record, field),
  );
}
