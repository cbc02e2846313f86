// Follows the server's news, in order, and takes it up again after a lost connection.

import { REOPEN } from "./api.js";
import { app, apply, describe, load, loadedChange } from "./store.js";

const RETRY_MS = 1000;

/** `report` is given what is wrong with the connection, or "" once it is mended. */
export function followChanges(report) {
  let source = null;
  let since = loadedChange();
  let queue = Promise.resolve();
  let isKeeper = false;

  const handlers = {
    async app(description) {
      const isSameSpec = JSON.stringify(description.spec) === JSON.stringify(app.spec);
      if (!isSameSpec) await reload(description);
      else if (JSON.stringify(description) !== JSON.stringify(app)) describe(description);
      report("");
    },
    records(change) {
      apply(change);
      since = change.change;
    },
    reload: ({ change }) => change === loadedChange() || reload(app),
    gone: ({ error }) => retry(error),
  };

  async function reload(description) {
    await load(description);
    // A save may have been answered while the records were on their way. This hears it again.
    since = loadedChange();
    disconnect();
    connect();
  }

  function connect() {
    if (source || (document.hidden && !isKeeper)) return;
    const own = (source = new EventSource(`api/events?since=${since}`));
    const inTurn = (step) => {
      queue = queue.then(() => source === own && step()).catch((error) => retry(error.message));
    };
    for (const [name, handle] of Object.entries(handlers)) {
      own.addEventListener(name, ({ data }) => inTurn(() => handle(JSON.parse(data))));
    }
    own.onerror = () => inTurn(() => retry(`Not connected. Trying again… ${REOPEN}`));
  }

  function disconnect() {
    source?.close();
    source = null;
  }

  function retry(problem) {
    disconnect();
    report(problem);
    setTimeout(connect, RETRY_MS);
  }

  // A browser has six connections to a server. So of all the hidden tabs of one app, only one
  // keeps its stream, which is enough to keep the server up.
  navigator.locks.request("stream", () => {
    isKeeper = true;
    connect();
    return new Promise(() => {});
  });
  document.addEventListener("visibilitychange", () =>
    document.hidden && !isKeeper ? disconnect() : connect(),
  );
  connect();
}
