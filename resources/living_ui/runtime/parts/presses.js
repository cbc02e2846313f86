// Redrawing under a pressed button would lose the click, or the drag. So redrawing waits for it.

/** Returns a function that runs `work` soon, and once however often it is called. */
export function betweenPresses(work) {
  let isPressed = false;
  let isDue = false;

  function run() {
    if (isPressed || !isDue) return;
    isDue = false;
    work();
  }

  function release() {
    if (!isPressed) return;
    isPressed = false;
    setTimeout(run);
  }

  // A list that drops down keeps the release to itself.
  addEventListener("pointerdown", ({ button, target }) => {
    isPressed = button === 0 && !target.closest("select, dialog");
  });
  for (const name of ["pointerup", "pointercancel", "blur"]) addEventListener(name, release);
  addEventListener("pointermove", ({ buttons }) => buttons || release());
  return () => {
    isDue = true;
    queueMicrotask(run);
  };
}
