// What the page says about itself: a lost connection, a fault in the spec, and an empty view.

import { app, recordsOf } from "../data/store.js";
import { plural } from "../data/wording.js";
import { el, redraw, words } from "../parts/dom.js";
import { button, icon, iconButton } from "../parts/icons.js";

/** These still have something to show when they are empty, so they get one line. */
const KEEP_THEIR_SHAPE = ["board", "calendar"];
let connectionProblem = "";
let said;

export const banners = el("div.banners", { role: "alert" });

export function showConnection(problem) {
  connectionProblem = problem;
  refreshBanners();
}

export function refreshBanners() {
  const spec = app.problem && `${app.problem} Until that is mended, the app stays as it was.`;
  const notice = app.notice && app.notice !== localStorage.getItem("dismissed") && app.notice;
  // A screen reader would read an unchanged banner out again.
  const saying = JSON.stringify([connectionProblem, spec, notice]);
  if (saying === said) return;
  said = saying;
  function onclick() {
    localStorage.setItem("dismissed", notice);
    refreshBanners();
  }
  const banner = (text, extra) =>
    text ? el("p.banner", {}, icon("warning"), words(text), extra) : null;
  redraw(
    banners,
    banner(connectionProblem),
    banner(spec),
    banner(notice, iconButton("close", "Dismiss", { onclick })),
  );
}

/** Why a view has no records, and the step that gives it some. */
export function emptyState({ view, collection, records }, query, page) {
  if (records.length || view.type === "form" || view.type === "custom") return null;
  const { item } = collection;
  const step = (label, run) => button(label, run, { kind: "outlined", "data-key": "first step" });
  let [title, detail, action] = [
    `No ${plural(collection)} yet`,
    "Add one here, or ask Sidekin to add it for you.",
    step(`Add the first ${item}`, page.add),
  ];
  if (query.trim()) {
    [title, detail] = ["Nothing found", `No ${item} in this view has all of those words.`];
    action = step("Clear the search", page.clearSearch);
  } else if (recordsOf(collection.name).length) {
    [title, detail] = [`No ${plural(collection)} here`, "This view shows only some of them."];
    action = step(`New ${item}`, page.add);
  }
  return el(
    KEEP_THEIR_SHAPE.includes(view.type) ? "div.empty.slim" : "div.empty",
    {},
    el("span.picture", {}, icon(query.trim() ? "search" : view.type)),
    el("h2", {}, title),
    el("p.muted", {}, detail),
    action,
  );
}
