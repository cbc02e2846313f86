// Long lists that are drawn a part at a time, so that thousands of records never stall the page.

import { changed } from "../data/store.js";
import { button } from "./icons.js";

const PART = 50;

export class Paging {
  #lengths = new Map();

  /** The start of the list that `key` names, and a button for more if there is more. */
  some(key, items) {
    const length = this.#lengths.get(key) ?? PART;
    const showMore = () => {
      this.#lengths.set(key, length + PART);
      changed();
    };
    const more =
      items.length > length && button("Show more", showMore, { "data-key": `more ${key}` });
    return [items.slice(0, length), more];
  }
}
