// Modal dialogs. The browser traps the focus inside one, and closes it on Escape.

import { el, newId, withKey } from "./dom.js";
import { button, iconButton } from "./icons.js";

/** Shows a dialog, which leaves the page when it closes. `mayClose` can hold it open. */
export function openDialog(title, content, { kind = "sheet", mayClose = () => true } = {}) {
  const id = newId();
  const opener = document.activeElement?.dataset.key;
  const leave = async () => (await mayClose()) && dialog.close();
  const dialog = el(
    `dialog.${kind}`,
    {
      "aria-labelledby": id,
      role: kind === "question" && "alertdialog",
      onkeydown(event) {
        if (event.key !== "Escape" || event.isComposing) return;
        event.preventDefault();
        leave();
      },
      onmousedown: (event) => event.target === dialog && leave(),
      onclose() {
        dialog.remove();
        // The browser gives the focus back, unless what had it has been redrawn meanwhile.
        if (opener && document.activeElement === document.body) withKey(document, opener)?.focus();
      },
    },
    el(
      "header",
      {},
      el("h2", { id, dir: "auto" }, title),
      kind === "sheet" && iconButton("close", "Close", { onclick: leave }),
    ),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Asks before something is lost. Resolves to whether the user agreed. */
export function confirm(question, detail, verb) {
  const answer = (value) => () => dialog.close(value);
  const buttons = [
    button("Cancel", answer("no"), { autofocus: true }),
    button(verb, answer("yes"), { kind: "danger" }),
  ];
  const content = [el("p.dialog-body.muted", {}, detail), el("footer", {}, buttons)];
  const dialog = openDialog(question, content, { kind: "question" });
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}
