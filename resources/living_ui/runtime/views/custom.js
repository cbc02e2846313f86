// A custom view: foreign code in a sandboxed frame, and the few things that it may ask of the page.

import { add, remove, update } from "../data/actions.js";
import { Refusal } from "../data/api.js";
import { app, collectionNamed, recordById, recordsOf } from "../data/store.js";
import { editRecord } from "../fields/editor.js";
import { themeProperties } from "../page/theme.js";
import { el } from "../parts/dom.js";
import { showError } from "../parts/toasts.js";

/** Each is given what the view shows, and then the frame's arguments. frame.js is the other end. */
const REQUESTS = {
  collections: () => app.spec.collections,
  records: (shown, name) => (name == null ? shown.records : recordsOf(existing(name))),
  add: (shown, values, name) => add(existing(name ?? shown.collection.name), values),
  async update(_, id, values) {
    await update([stored(id)], values);
    return stored(id);
  },
  remove: (_, id) => alone(() => remove([stored(id)])),
  edit: (_, id) => alone(() => editRecord(stored(id))),
  report: (shown, text) =>
    showError({ message: `${shown.view.label} failed: ${String(text).slice(0, 300)}` }),
};

export class Custom {
  element = el("div.custom.surface");
  #frame;
  #shown;

  constructor() {
    addEventListener("message", ({ source, data, ports }) => {
      if (!source || source !== this.#frame?.contentWindow) return;
      if (data?.request === "ready") this.#tell();
      else if (ports.length) this.#answer(data, ports[0]);
    });
  }

  refresh(shown) {
    this.#shown = shown;
    const { frame: src, label: title } = shown.view;
    if (this.#frame?.getAttribute("src") === src) return this.#tell();
    this.#frame = el("iframe", {
      sandbox: "allow-scripts",
      referrerpolicy: "no-referrer",
      title,
      src,
    });
    this.element.replaceChildren(this.#frame);
  }

  /** The frame has no origin to name. The page's policy keeps it from going to any other site. */
  #tell() {
    this.#frame.contentWindow?.postMessage({ theme: themeProperties() }, "*");
  }

  async #answer(message, port) {
    try {
      if (!Object.hasOwn(REQUESTS, message?.request))
        throw new Refusal("There is no such request.");
      port.postMessage({ result: await REQUESTS[message.request](this.#shown, ...message.given) });
    } catch (error) {
      port.postMessage({ error: error.message });
    }
  }
}

function existing(name) {
  if (!collectionNamed(name)) throw new Refusal(`This app has no collection named ${name}.`);
  return name;
}

function stored(id) {
  if (!recordById(id)) throw new Refusal("That item no longer exists.");
  return recordById(id);
}

/** A view cannot bury the page in dialogs. */
function alone(openOne) {
  if (document.querySelector("dialog[open]")) throw new Refusal("Answer the open question first.");
  return openOne();
}
