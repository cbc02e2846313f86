// Dragging with a mouse, pen or finger. A finger drags only by a grip, so that lists still scroll.

import { el, setStyle } from "./dom.js";

const START_DISTANCE = 5;
const EDGE = 48;
const SCROLL_STEP = 10;

/**
 * Follows the press that `event` began. `aim(x, y)` answers with null, or with
 * `{box, drop}`: the rectangle to mark, and what to do if the item is let go there.
 */
export function followDrag(event, { item, label, aim }) {
  if (event.button !== 0) return;
  if (event.pointerType === "touch" && !event.target.closest(".grip")) return;
  const ghost = el("div.drag-ghost", { dir: "auto" }, label);
  const marker = el("div.drag-marker");
  const listening = new AbortController();
  let [x, y] = [event.clientX, event.clientY];
  let target = null;

  function move(moved) {
    [x, y] = [moved.clientX, moved.clientY];
    if (ghost.isConnected) return follow();
    if (Math.hypot(x - event.clientX, y - event.clientY) < START_DISTANCE) return;
    document.body.append(marker, ghost);
    item.classList.add("dragged");
    eachFrame();
  }

  function follow() {
    setStyle(ghost, { left: `${x}px`, top: `${y}px` });
    target = aim(x, y);
    marker.hidden = !target;
    for (const side of target ? ["left", "top", "width", "height"] : []) {
      marker.style.setProperty(side, `${target.box[side]}px`);
    }
  }

  function eachFrame() {
    if (listening.signal.aborted) return;
    scrollNearEdges(x, y);
    follow();
    requestAnimationFrame(eachFrame);
  }

  function end(dropped) {
    listening.abort();
    if (!ghost.isConnected) return;
    ghost.remove();
    marker.remove();
    item.classList.remove("dragged");
    swallowClick();
    if (dropped) target?.drop();
  }

  const options = { signal: listening.signal };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", () => end(true), options);
  addEventListener("pointercancel", () => end(false), options);
  addEventListener("keydown", ({ key }) => key === "Escape" && end(false), options);
}

/** The line across `box` at that height, where a dragged item would go. */
export function lineAt(box, top) {
  return { left: box.left, width: box.width, top: top - 1, height: 2 };
}

function scrollNearEdges(x, y) {
  const step = (at, start, end) => SCROLL_STEP * ((at > end - EDGE) - (at < start + EDGE));
  for (const area of document.elementsFromPoint(x, y)) {
    if (!area.matches(".scrolls")) continue;
    const box = area.getBoundingClientRect();
    area.scrollBy(
      area.matches(".board") ? step(x, box.left, box.right) : 0,
      step(y, box.top, box.bottom),
    );
  }
}

/** Letting go also makes a click, which would open the item. */
function swallowClick() {
  const swallow = (click) => click.stopPropagation();
  addEventListener("click", swallow, { capture: true, signal: AbortSignal.timeout(0) });
}
