// Runs inside a custom view's frame, before the view's own code, and gives it `sidekin`.
// The server puts this file inline, so it is no module and must not contain a closing script tag.

(() => {
  const watchers = [];
  let isReady = false;

  // A content policy does not cover peer connections, and a frame within this one would have them
  // afresh. Browsers that know the Connection-Allowlist header block them outright.
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;

  function ask(request, ...given) {
    const { port1, port2 } = new MessageChannel();
    parent.postMessage({ request, given }, "*", [port2]);
    return new Promise((resolve, reject) => {
      port1.onmessage = ({ data }) => {
        port1.close();
        if ("error" in data) reject(new Error(data.error));
        else resolve(data.result);
      };
    });
  }

  const draw = async (watcher) => watcher(await ask("records"));
  const requests = ["collections", "records", "add", "update", "remove", "edit"];
  window.sidekin = Object.freeze({
    ...Object.fromEntries(requests.map((name) => [name, (...given) => ask(name, ...given)])),
    watch(watcher) {
      watchers.push(watcher);
      if (isReady) draw(watcher);
    },
  });

  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    for (const [name, value] of Object.entries(data.theme)) {
      document.documentElement.style.setProperty(name, value);
    }
    if (isReady) watchers.forEach(draw);
  });
  addEventListener("DOMContentLoaded", () => {
    isReady = true;
    parent.postMessage({ request: "ready" }, "*");
  });
  addEventListener("error", ({ message }) => ask("report", message));
  addEventListener("unhandledrejection", ({ reason }) =>
    ask("report", String(reason?.message ?? reason)),
  );

  // In a layer, so that any style of the view's own comes first.
  document.head.appendChild(document.createElement("style")).textContent = `@layer {
    body {
      margin: calc(var(--spacing) * 2);
      font: 0.875rem/1.45 var(--font);
      color: var(--text);
      background: var(--surface);
    }
    button, input, select, textarea {
      padding: calc(var(--spacing) * 0.75) calc(var(--spacing) * 1.5);
      border: 1px solid var(--border);
      border-radius: var(--radius);
      font: inherit;
      color: var(--text);
      background: var(--surface);
      accent-color: var(--primary);
    }
  }`;
})();
