// Short messages at the foot of the page. News goes by itself; an error stays until dismissed.

import { el, words } from "./dom.js";
import { button, icon, iconButton } from "./icons.js";

const NEWS_SHOWN_MS = 6000;
const news = el("div", { role: "status" });
const errors = el("div", { role: "alert" });
let timer;

export const toasts = el("div.toasts", {}, errors, news);

/** `undo`, if given, is offered beside the message. */
export function showNews(message, undo) {
  const offer = undo && button("Undo", undo, { kind: "inherit" });
  news.replaceChildren(el("div.toast", {}, words(message), offer));
  clearTimeout(timer);
  timer = setTimeout(() => news.replaceChildren(), NEWS_SHOWN_MS);
}

export function showError(error) {
  const dismiss = iconButton("close", "Dismiss", { onclick: () => errors.replaceChildren() });
  errors.replaceChildren(
    el("div.toast.failed", {}, icon("warning"), words(error.message), dismiss),
  );
}
