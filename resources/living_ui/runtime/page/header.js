// The top of the page: the title, the buttons, the tabs and the search box.

import { canUndo, undo } from "../data/actions.js";
import { recordsIn } from "../data/query.js";
import { app, rule } from "../data/store.js";
import { plural } from "../data/wording.js";
import { el, redraw, sideways, withKey, words } from "../parts/dom.js";
import { button, icon, iconButton } from "../parts/icons.js";
import { selectionSwitch } from "./selection.js";
import { showShortcuts } from "./shortcuts.js";

const COUNTED = ["table", "board"];
const SEARCHED = ["table", "board", "calendar"];

export class Header {
  #top = el("div.top");
  #tabs = el("div.tabs", { role: "tablist", "aria-label": "Views" });
  #input = el("input", { type: "search", dir: "auto" });
  #search = el("label.search", {}, icon("search"), this.#input);
  #page;

  constructor(page) {
    this.#page = page;
    this.#input.addEventListener("input", page.refresh);
    this.element = el("header", {}, this.#top, el("div.bar", {}, this.#tabs, this.#search));
  }

  get query() {
    return this.#search.hidden ? "" : this.#input.value;
  }

  clearSearch() {
    this.#input.value = "";
  }

  focusSearch() {
    this.#input.focus();
    this.#input.select();
  }

  refresh(current, collection, canSelect) {
    const { title, description, views } = app.spec;
    const heading = words(title, "h1");
    const undoing = { onclick: undo, disabled: !canUndo(), "data-key": "undo" };
    const helping = { onclick: showShortcuts, "data-key": "shortcuts" };
    const adding = { kind: "primary", picture: "add", "data-key": "add" };
    redraw(
      this.#top,
      el("span.mark", { "aria-hidden": true }, [...title][0].toLocaleUpperCase()),
      el("div.titles", {}, heading, description ? words(description, "p.muted") : null),
      rule("shortcuts") && iconButton("keyboard", "Keyboard shortcuts", helping),
      rule("undo") && iconButton("undo", "Undo the last change", undoing),
      canSelect && selectionSwitch(),
      button(`Add ${collection.item}`, this.#page.add, adding),
    );
    document.title = title;
    // An app that is named in Arabic or Hebrew is laid out from the right.
    document.dir = heading.matches(":dir(rtl)") ? "rtl" : "ltr";
    redraw(
      this.#tabs,
      views.map((view) => this.#tab(view, view === current)),
    );
    this.#search.hidden = !rule("search") || !SEARCHED.includes(current.type);
    this.#input.placeholder = this.#input.ariaLabel = `Search ${plural(collection)}`;
  }

  revealTab() {
    const tab = this.#tabs.querySelector("[aria-selected=true]");
    tab.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #tab(view, isCurrent) {
    const { views } = app.spec;
    const onkeydown = (event) => {
      if (!sideways(event)) return;
      const next = views.at((views.indexOf(view) + sideways(event)) % views.length);
      withKey(this.#tabs, `tab ${next.name}`).focus();
      this.#page.show(next);
    };
    const settings = {
      role: "tab",
      tabindex: isCurrent ? 0 : -1,
      "aria-selected": isCurrent,
      "data-key": `tab ${view.name}`,
      onclick: () => this.#page.show(view),
      onkeydown,
    };
    const hasCount = rule("counts") && COUNTED.includes(view.type);
    const count = hasCount && el("span.count", {}, recordsIn(view).length.toLocaleString());
    return el("button", settings, icon(view.type), words(view.label), count);
  }
}
