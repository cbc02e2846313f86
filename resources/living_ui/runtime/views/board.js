// A board: a column of cards for each value of a field.

import { move } from "../data/actions.js";
import { grouped } from "../data/groups.js";
import { presetsOf } from "../data/query.js";
import { fieldNamed, rule } from "../data/store.js";
import { addRecord } from "../fields/editor.js";
import { downwards, el, redraw, sideways, withKey, words } from "../parts/dom.js";
import { lineAt } from "../parts/drag.js";
import { button } from "../parts/icons.js";
import { Paging } from "../parts/paging.js";
import { card } from "./card.js";

export class Board {
  element = el("div.board.scrolls");
  #paging = new Paging();
  #shown;
  #groups;

  refresh(shown) {
    this.#shown = shown;
    this.#groups = grouped(shown.records, fieldNamed(shown.collection, shown.view.group_by));
    const [groups, more] = this.#paging.some("columns", this.#groups);
    redraw(
      this.element,
      groups.map((group) => this.#column(group)),
      more,
    );
  }

  reveal(record) {
    withKey(this.element, `card ${record.id}`)?.scrollIntoView({
      block: "nearest",
      inline: "nearest",
    });
  }

  #column(group) {
    const { view, collection } = this.#shown;
    const [records, more] = this.#paging.some(`column ${group.value}`, group.records);
    const presets = { ...presetsOf(view), [view.group_by]: group.value };
    const adding = {
      picture: "add",
      "aria-label": `Add to ${group.label}`,
      "data-key": `add ${group.value}`,
    };
    return el(
      "section.column",
      { "aria-label": group.label },
      el(
        "h2",
        { "data-hue": group.hue },
        words(group.label, "span.value"),
        rule("counts") && el("span.count", {}, group.records.length.toLocaleString()),
      ),
      el(
        "ul.cards",
        {},
        records.map((record) => this.#card(record, group)),
      ),
      more,
      button("Add", () => addRecord(collection, presets), adding),
    );
  }

  #card(record, group) {
    return card(record, this.#shown, {
      without: this.#shown.view.group_by,
      among: group.records,
      aim: (x, y) => this.#aim(record, x, y),
      nudge: (event) => this.#nudge(record, group, event),
    });
  }

  #aim(record, x, y) {
    const columns = [...this.element.querySelectorAll(".column")];
    const index = columns.map(boxOf).findIndex((box) => x >= box.left && x <= box.right);
    if (index < 0) return null;
    const [column, group] = [columns[index], this.#groups[index]];
    if (this.#shown.view.sort) return { box: boxOf(column), drop: () => this.#move(record, group) };
    const cards = [...column.querySelectorAll(".card")].map(boxOf);
    const place = cards.filter((box) => box.top + box.height / 2 < y).length;
    const list = boxOf(column.querySelector(".cards"));
    const box = lineAt(list, place < cards.length ? cards[place].top - 3 : list.bottom + 3);
    return { box, drop: () => this.#move(record, group, group.records[place] ?? null) };
  }

  async #nudge(record, group, event) {
    const beside = this.#groups[this.#groups.indexOf(group) + sideways(event)];
    const place = group.records.indexOf(record) + downwards(event);
    if (beside && beside !== group) await this.#move(record, beside);
    else if (downwards(event) && !this.#shown.view.sort && group.records[place]) {
      await this.#move(record, group, group.records[place + (downwards(event) > 0)] ?? null);
    }
    this.reveal(record);
  }

  #move(record, group, before) {
    return move(record, { before, values: { [this.#shown.view.group_by]: group.value } });
  }
}

function boxOf(element) {
  return element.getBoundingClientRect();
}
