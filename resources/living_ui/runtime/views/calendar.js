// A calendar: a month of days, and beside it the cards of the chosen day.

import { move } from "../data/actions.js";
import { formatDay, later, startOf, today } from "../data/dates.js";
import { hueOf } from "../data/groups.js";
import { presetsOf, sorted } from "../data/query.js";
import { fieldNamed, rule, valueOf } from "../data/store.js";
import { counted, titleOf } from "../data/wording.js";
import { addRecord, editRecord } from "../fields/editor.js";
import { downwards, el, redraw, sideways, withKey, words } from "../parts/dom.js";
import { followDrag } from "../parts/drag.js";
import { button, iconButton } from "../parts/icons.js";
import { Paging } from "../parts/paging.js";
import { card } from "./card.js";

const MOST_CHIPS = 3;
const LONG_DAY = { weekday: "long", day: "numeric", month: "long" };

export class Calendar {
  element = el("div.calendar.scrolls");
  #paging = new Paging();
  #day = today();
  #shown;
  #field;
  #byDay;

  refresh(shown) {
    this.#shown = shown;
    this.#field = fieldNamed(shown.collection, shown.view.date);
    const dayOf = (record) => valueOf(record, this.#field)?.slice(0, 10) ?? null;
    this.#byDay = Map.groupBy(
      shown.view.sort ? shown.records : sorted(shown.records, this.#field),
      dayOf,
    );
    this.#choose(this.#day);
  }

  reveal(record) {
    this.#choose(valueOf(record, this.#field)?.slice(0, 10) ?? this.#day);
  }

  #choose(day) {
    this.#day = day;
    redraw(
      this.element,
      el("div.month.surface", {}, this.#heading(), this.#days()),
      this.#agenda(),
    );
  }

  #heading() {
    const first = startOf("month", this.#day);
    const going = (key, day) => ({ onclick: () => this.#choose(day), "data-key": key });
    return el(
      "div.month-top",
      {},
      el("h2", {}, formatDay(first, { month: "long", year: "numeric" })),
      iconButton("back", "Previous month", going("previous", later(first, -1, "month"))),
      button("Today", null, going("today", today())),
      iconButton("forward", "Next month", going("next", later(first, 1, "month"))),
    );
  }

  #days() {
    const first = startOf("month", this.#day);
    const end = later(first, 1, "month");
    const days = [];
    for (let day = startOf("week", first); days.length < 42; day = later(day, 1)) {
      if (days.length % 7 === 0 && days.length >= 28 && day >= end) break;
      days.push(day);
    }
    const name = (day) => el("span", {}, formatDay(day, { weekday: "short" }));
    return [
      el("div.weekdays", { "aria-hidden": true }, days.slice(0, 7).map(name)),
      el(
        "div.days",
        {},
        days.map((day) => this.#cell(day)),
      ),
    ];
  }

  #cell(day) {
    const records = this.#byDay.get(day) ?? [];
    const chips = records.slice(0, records.length > MOST_CHIPS ? MOST_CHIPS - 1 : MOST_CHIPS);
    const onkeydown = (event) => {
      if (!daysMoved(event) || event.altKey) return;
      event.preventDefault();
      this.#choose(later(day, daysMoved(event)));
      withKey(this.element, `day ${this.#day}`).focus();
    };
    const settings = {
      tabindex: day === this.#day ? 0 : -1,
      "aria-label": `${formatDay(day, LONG_DAY)}, ${counted(records.length, this.#shown.collection)}`,
      "aria-pressed": day === this.#day,
      "aria-current": day === today() ? "date" : null,
      "data-day": day,
      "data-key": `day ${day}`,
      "data-outside": !day.startsWith(this.#day.slice(0, 7)),
      onclick: ({ detail }) => (detail === 2 ? this.#add(day) : this.#choose(day)),
      onkeydown,
    };
    return el(
      "button.day",
      settings,
      el("span.number", {}, Number(day.slice(8))),
      el(
        "span.chips",
        {},
        chips.map((record) => this.#chip(record)),
      ),
      records.length > chips.length && el("span.more", {}, `+${records.length - chips.length}`),
    );
  }

  #chip(record) {
    const label = titleOf(record);
    const tag = this.#shown.fields.find(({ type }) => type === "choice" || type === "reference");
    const dragging = (event) => followDrag(event, { item: chip, label, aim: this.#aimer(record) });
    const settings = {
      "data-hue": tag ? hueOf(tag, valueOf(record, tag)) : 1,
      onpointerdown: rule("reorder") ? dragging : null,
      onclick(event) {
        event.stopPropagation();
        editRecord(record);
      },
    };
    const chip = el("span.tag", settings, words(label, "span.value"));
    return chip;
  }

  #agenda() {
    const adding = { onclick: () => this.#add(this.#day), "data-key": "add on day" };
    const title = formatDay(this.#day, LONG_DAY);
    return el(
      "div.agenda",
      {},
      this.#list(this.#day, title, iconButton("add", "Add on this day", adding)),
      this.#byDay.has(null) && this.#list(null, "Without a date"),
    );
  }

  #list(day, title, extra) {
    const among = this.#byDay.get(day) ?? [];
    const [records, more] = this.#paging.some(`day ${day}`, among);
    const without = this.#field.type === "date" && this.#field.name;
    const draw = (record) => {
      const nudge = (event) => this.#move(record, later(this.#day, day ? daysMoved(event) : 0));
      return card(record, this.#shown, { without, among, nudge, aim: this.#aimer(record) });
    };
    const count = rule("counts") && el("span.count", {}, among.length.toLocaleString());
    return el(
      "section",
      { "aria-label": title },
      el("div.agenda-top", {}, el("h2", {}, title), count, extra),
      among.length
        ? el("ul.cards", {}, records.map(draw))
        : el("p.muted", {}, "Nothing on this day."),
      more,
    );
  }

  #aimer(record) {
    return (x, y) => {
      const cell = document.elementFromPoint(x, y)?.closest("[data-day]");
      return (
        cell && {
          box: cell.getBoundingClientRect(),
          drop: () => this.#move(record, cell.dataset.day),
        }
      );
    };
  }

  /** The day is chosen before the card is redrawn, so the card stays in sight and in focus. */
  async #move(record, day) {
    const earlier = this.#day;
    this.#day = day;
    try {
      await move(record, { values: this.#on(day, valueOf(record, this.#field)) });
    } catch (error) {
      this.#day = earlier;
      throw error;
    }
  }

  #add(day) {
    return addRecord(this.#shown.collection, { ...presetsOf(this.#shown.view), ...this.#on(day) });
  }

  /** The values that put a record on that day, at the time that it had. */
  #on(day, moment) {
    const time = this.#field.type === "date" ? "" : (moment?.slice(10) ?? "T09:00");
    return { [this.#field.name]: day + time };
  }
}

function daysMoved(event) {
  return sideways(event) + 7 * downwards(event);
}
