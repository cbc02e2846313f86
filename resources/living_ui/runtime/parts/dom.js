// Builds elements. Strings always become text nodes, so a record's text is never read as markup.

const SVG = "http://www.w3.org/2000/svg";
let lastId = 0;

/**
 * `el("button.primary", {onclick, "aria-label": "Add"}, "Add")`. Settings that are null or false
 * are left out, as such children are. `style` is an object, since the policy forbids style text.
 */
export function el(name, settings = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  return fill(document.createElement(tag), classes, settings, children);
}

export function svg(name, settings = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  return fill(document.createElementNS(SVG, tag), classes, settings, children);
}

function fill(node, classes, settings, children) {
  if (classes.length) node.classList.add(...classes);
  for (const [name, value] of Object.entries(settings)) {
    if (value == null) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") setStyle(node, value);
    else if (name.startsWith("aria-")) node.setAttribute(name, value);
    else if (value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false);
}

export function setStyle(node, properties) {
  for (const [name, value] of Object.entries(properties)) node.style.setProperty(name, value);
}

/** Replaces the children. The focus goes to whichever new element has the same `data-key`. */
export function redraw(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...present(children));
  if (key) withKey(parent, key)?.focus({ preventScroll: true });
}

export function withKey(parent, key) {
  return parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
}

/** Gives `parent` these children, and leaves alone those that are already in place. */
export function arrange(parent, children) {
  const focused = document.activeElement;
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index]);
  });
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/** The user's own words, in whichever direction they run. */
export function words(text, name = "span") {
  return el(name, { dir: "auto" }, text);
}

export function newId() {
  return `part-${++lastId}`;
}

export function isTyping(event) {
  return event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
}

/** -1 or 1 for the left and right arrows, in reading order. Otherwise 0. */
export function sideways(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0;
  return document.dir === "rtl" ? -step : step;
}

/** -1 or 1 for the up and down arrows. Otherwise 0. */
export function downwards(event) {
  return { ArrowUp: -1, ArrowDown: 1 }[event.key] ?? 0;
}
